"""The builder that reads a sheet's structure from its layout, with no language model."""

from ...core.plugging.hookspecs import Register, hookimpl


@hookimpl
def register_builders(register: Register) -> None:
    register("layout", ".build:build", "Tables from merges, indents, looks, formulas and figures")
