"""Colour for a person at a terminal, and none for a pipe, a file or NO_COLOR."""

import os
import shutil
import sys
from dataclasses import dataclass
from typing import Literal

Ink = Literal["strong", "faint", "good", "doubt", "source", "context"]

# Black on yellow and on pale blue, as in the workbook; both read on dark and on light terminals.
_CODES: dict[Ink, str] = {
    "strong": "1",
    "faint": "2",
    "good": "1;32",
    "doubt": "1;33",
    "source": "38;5;16;48;5;221",
    "context": "38;5;16;48;5;153",
}
_NARROWEST = 40
_WIDEST = 140


@dataclass(frozen=True)
class Screen:
    """What the output can show."""

    coloured: bool = False
    width: int = 100

    @classmethod
    def of_stdout(cls) -> "Screen":
        width = min(max(shutil.get_terminal_size((cls.width, 0)).columns, _NARROWEST), _WIDEST)
        return cls(_takes_colour(), width)

    def paint(self, text: str, ink: Ink) -> str:
        return f"\x1b[{_CODES[ink]}m{text}\x1b[0m" if self.coloured and text else text


def _takes_colour() -> bool:
    setting = os.environ.get
    if setting("NO_COLOR") or setting("TERM") == "dumb":
        return False
    # The old Windows console prints the codes; every newer one announces itself.
    modern = sys.platform != "win32" or any(map(setting, ("WT_SESSION", "TERM_PROGRAM", "TERM")))
    return bool(setting("FORCE_COLOR")) or (sys.stdout.isatty() and modern)
