"""Financial ratios for Cellcite."""

import cellcite


@cellcite.hookimpl
def register_reasoners(register: cellcite.Register) -> None:
    register("ratios", ".reasoner:reason", "Margins, current and quick ratio, leverage and CAGR")
