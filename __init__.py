"""Ask a spreadsheet a question; the answer cites its cells.

The names load on first use, so that the command line starts before numpy does.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .addin.book import Book
    from .addin.book import open_book as open
    from .core.answer import Answer, Reading
    from .core.errors import CellciteError

__all__ = ["Answer", "Book", "CellciteError", "Reading", "open"]

_HOMES = {
    "Answer": ".core.answer:Answer",
    "Book": ".addin.book:Book",
    "CellciteError": ".core.errors:CellciteError",
    "Reading": ".core.answer:Reading",
    "open": ".addin.book:open_book",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module, _, attribute = _HOMES[name].partition(":")
    return getattr(import_module(module, __name__), attribute)
