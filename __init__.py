"""Ask a spreadsheet a question; the answer cites its cells. docs/hooks.md describes each name here.

The names load on first use, so that the command line starts before numpy does.
"""

from importlib import import_module
from typing import TYPE_CHECKING

_HOMES = {
    "addin.book": "Book",
    "core.sheets.address": "Area Cell",
    "core.answers.answer": "Answer Reading",
    "core.trees.audit": "audit",
    "core.errors": "CellciteError InputError ModelError PlanError PluginError WriteError",
    "core.sheets.figures": "as_date as_number",
    "core.plugging.hookspecs": "Register hookimpl",
    "core.models.model": "Message ModelBusy Reply ReplyError Request",
    "core.models.prompting": "json_in",
    "core.question": "Candidate Question Verdict",
    "core.run": "Run",
    "core.settings": "Settings",
    "core.sheets.sheet": "Sheet Style Workbook",
    "core.models.shown_sheets": "sheets_about",
    "core.trees.tree": "Axis Header Leaf Table Total Tree",
    "core.sheets.values": "Value folded",
    "core.models.grid_text": "grid_text",
}

__all__ = [
    "Answer", "Area", "Axis", "Book", "Candidate", "Cell", "CellciteError", "Header", "InputError", "Leaf",
    "Message", "ModelBusy", "ModelError", "PlanError", "PluginError", "Question", "Reading", "Register",
    "Reply", "ReplyError", "Request", "Run", "Settings", "Sheet", "Style", "Table", "Total", "Tree", "Value",
    "Verdict", "Workbook", "WriteError", "as_date", "as_number", "audit", "folded", "grid_text", "hookimpl",
    "json_in", "open", "plan", "sheets_about",
]  # fmt: skip

if TYPE_CHECKING:
    from . import plan
    from .addin.book import Book
    from .addin.book import open_book as open
    from .core.answers.answer import Answer, Reading
    from .core.errors import CellciteError, InputError, ModelError, PlanError, PluginError, WriteError
    from .core.models.grid_text import grid_text
    from .core.models.model import Message, ModelBusy, Reply, ReplyError, Request
    from .core.models.prompting import json_in
    from .core.models.shown_sheets import sheets_about
    from .core.plugging.hookspecs import Register, hookimpl
    from .core.question import Candidate, Question, Verdict
    from .core.run import Run
    from .core.settings import Settings
    from .core.sheets.address import Area, Cell
    from .core.sheets.figures import as_date, as_number
    from .core.sheets.sheet import Sheet, Style, Workbook
    from .core.sheets.values import Value, folded
    from .core.trees.audit import audit
    from .core.trees.tree import Axis, Header, Leaf, Table, Total, Tree
else:
    # Out of a type checker's sight, so that it still reports a misspelt name.
    def __getattr__(name):
        if name in ("plan", "testing"):
            return import_module(f".{name}", __name__)
        if name == "open":
            return import_module(".addin.book", __name__).open_book
        for home, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f".{home}", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})
