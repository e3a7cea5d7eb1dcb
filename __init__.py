"""Ask a spreadsheet a question; the answer cites its cells."""

from .addin.book import Book
from .addin.book import open_book as open
from .core.answer import Answer, Reading
from .core.errors import CellciteError

__all__ = ["Answer", "Book", "CellciteError", "Reading", "open"]
