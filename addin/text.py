"""Text that is safe to print, measured in the columns that a terminal gives it."""

import re
from unicodedata import category, east_asian_width

# Control characters begin escape sequences; direction overrides and isolates reorder the rest of a line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+")


def printable(text: str) -> str:
    """One line that a terminal shows and never obeys."""
    return text if text.isprintable() else _UNSAFE.sub(" ", text)


def width_of(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_columns, text))


def _columns(character: str) -> int:
    if category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if east_asian_width(character) in "WF" else 1


def clipped(text: str, width: int) -> str:
    """Printable and at most `width` columns wide, with an ellipsis where it was cut."""
    text = printable(text)
    if width_of(text) <= width:
        return text
    room = width - 1
    for end, character in enumerate(text):
        room -= _columns(character)
        if room < 0:
            return text[:end] + "…"
    return text


def padded(text: str, width: int, right: bool = False) -> str:
    """Filled with spaces to `width` columns, the text at the left or at the right."""
    spaces = " " * (width - width_of(text))
    return spaces + text if right else text + spaces


def wrapped(text: str, width: int) -> list[str]:
    """Printable lines of about `width` columns, broken between words."""
    lines = [""]
    for word in printable(text).split():
        if lines[-1] and width_of(lines[-1]) + 1 + width_of(word) > width:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".lstrip()
    return lines


def printable_lines(text: str) -> str:
    """Like `printable`, but with the line breaks kept."""
    return "\n".join(map(printable, text.splitlines()))
