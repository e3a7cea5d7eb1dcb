"""ASTRA: trees that a model builds (AdaSTR) and two ways to reason over a tree (DuTR). See docs/papers.md."""

from ...core.plugging.hookspecs import Register, hookimpl


@hookimpl
def register_builders(register: Register) -> None:
    register("astra", ".refine:build", "A model builds the tree, in the mode that suits the table's size")
    register("dsp", ".refine:build_dsp", "A model writes the tree out, values and all")
    register("sre", ".refine:build_sre", "A model writes the tree as addresses")
    register("pss", ".refine:build_pss", "A model writes a program that builds the tree")


@hookimpl
def register_reasoners(register: Register) -> None:
    register("astra", ".dual:reason", "navigate and symbolic at once, then the selector if they differ")
    register("navigate", ".navigate:reason", "A model walks the tree and names the answer's cells")
    register("symbolic", ".symbolic:reason", "A model writes a program over the tree, run in a sandbox")


@hookimpl
def register_selectors(register: Register) -> None:
    register("model", ".selector:select", "A model judges rival answers against the table, in both orders")
