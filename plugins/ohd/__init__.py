"""OHD: a row tree and a column tree induced apart, and read along both. See docs/papers.md."""

from ...core.plugging.hookspecs import Register, hookimpl


@hookimpl
def register_builders(register: Register) -> None:
    register("ohd", ".build:build", "A model gives cell roles; row and column trees are induced from them")


@hookimpl
def register_reasoners(register: Register) -> None:
    register(
        "ohd", ".arbitrate:reason", "A model picks from the row-first and column-first texts, then answers"
    )
