"""Ask a spreadsheet a question; the answer cites its cells. docs/hooks.md describes each name here.

The names load on first use, so that the command line starts before numpy does.
"""

from importlib import import_module
from typing import TYPE_CHECKING

_HOMES = {
    "addin.book": "Book",
    "core.address": "Area Cell",
    "core.answer": "Answer Reading",
    "core.audit": "audit",
    "core.errors": "CellciteError InputError ModelError PlanError PluginError WriteError",
    "core.figures": "as_date as_number",
    "core.hookspecs": "Register hookimpl",
    "core.model": "Message ModelBusy Reply ReplyError Request",
    "core.prompting": "json_in",
    "core.question": "Candidate Question Verdict",
    "core.run": "Run",
    "core.settings": "Settings",
    "core.sheet": "Sheet Style Workbook",
    "core.shown_sheets": "sheets_about",
    "core.tree": "Axis Header Leaf Table Total Tree",
    "core.values": "Value folded",
    "core.views": "grid_text",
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
    from .core.address import Area, Cell
    from .core.answer import Answer, Reading
    from .core.audit import audit
    from .core.errors import CellciteError, InputError, ModelError, PlanError, PluginError, WriteError
    from .core.figures import as_date, as_number
    from .core.hookspecs import Register, hookimpl
    from .core.model import Message, ModelBusy, Reply, ReplyError, Request
    from .core.prompting import json_in
    from .core.question import Candidate, Question, Verdict
    from .core.run import Run
    from .core.settings import Settings
    from .core.sheet import Sheet, Style, Workbook
    from .core.shown_sheets import sheets_about
    from .core.tree import Axis, Header, Leaf, Table, Total, Tree
    from .core.values import Value, folded
    from .core.views import grid_text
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
