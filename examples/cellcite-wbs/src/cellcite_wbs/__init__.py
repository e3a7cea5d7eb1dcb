"""A construction mode for Cellcite that nests rows by their codes."""

import cellcite


@cellcite.hookimpl
def register_builders(register: cellcite.Register) -> None:
    register("wbs", ".builder:build", "Rows nested by codes such as 1.2.3, each parent a total")
