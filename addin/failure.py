"""What the user is told when a command fails."""

import sys

from ..core.errors import CellciteError
from .text import printable

ERROR = 2


def cause_of(error: BaseException) -> str:
    """One line for any exception."""
    if isinstance(error, CellciteError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return f"Cellcite failed ({type(error).__name__}: {error}). Set CELLCITE_DEBUG=1 to see where."


def complain(cause: str) -> None:
    print(f"cellcite: {printable(cause)}", file=sys.stderr)
