"""What a cell can hold, and how labels are compared."""

import unicodedata
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta


@dataclass(frozen=True)
class ErrorValue:
    """An error that a cell shows, such as #DIV/0!. The same characters typed as text stay a `str`."""

    code: str

    def __str__(self) -> str:
        return self.code


Value = str | float | int | bool | date | datetime | time | timedelta | ErrorValue | None


def folded(text: str) -> str:
    """The form in which two spellings of a label are equal: no case, no spare spaces, no width."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def all_folded(texts: list[str]) -> list[str]:
    """Each text folded. It is several times quicker to fold them as one."""
    parts = folded("\0".join(texts)).split("\0")
    return [part.strip() for part in parts] if len(parts) == len(texts) else list(map(folded, texts))
