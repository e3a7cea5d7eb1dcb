"""The reasoner that needs no model: it drafts plans from the question's words and ranks them."""

from ...core.plugging.hookspecs import Register, hookimpl


@hookimpl
def register_reasoners(register: Register) -> None:
    register(
        "local", ".reasoner:reason", "Drafts plans from the question's words and ranks them, with no model"
    )
