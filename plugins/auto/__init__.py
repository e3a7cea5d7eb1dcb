"""The default builder and reasoner: local first, a model only where one is named and needed."""

from ...core.plugging.hookspecs import Register, hookimpl


@hookimpl
def register_builders(register: Register) -> None:
    register("auto", ".cascade:build", "The layout, then a model where the audit finds it wanting")


@hookimpl
def register_reasoners(register: Register) -> None:
    register("auto", ".cascade:reason", "The local reasoner, then a model when it is unsure")
