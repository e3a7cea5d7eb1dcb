"""Footnote marks, cut from the text that they follow."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

# Two private-use characters enclose a superscript run on its way from a reader to `label`.
RAISE, LOWER = "\ue001", "\ue002"

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴾᴿ⁽⁾⁻"
_RAISED = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_RUN = re.compile(f"{RAISE}([^{RAISE}{LOWER}]*){LOWER}")
_TAKES_A_SQUARE = re.compile(r"(?:(?<![^\W\d])(?:[kcdmµμ]?m|ft|in|mi|yd|[rxχ])|/s|/sec)$", re.IGNORECASE)
_TAKES_ANY_POWER = re.compile(r"(?:[x×*·]\s?|\()10$")
_PART_OF_A_WORD = frozenset(
    {"st", "nd", "rd", "th", "er", "re", "ère", "ème", "tm", "sm", "®", "™", "©", "°"}
)
_LONGEST_MARK = 12
_CONTEXT = 8  # characters before a superscript that can make it a power


class Marked(NamedTuple):
    """A text, and the footnote mark that was cut from it."""

    text: str
    mark: str


def raised(text: str) -> str:
    """A superscript run, to be joined with the other runs of its cell and given to `label`."""
    return f"{RAISE}{text}{LOWER}"


def with_runs(text: str, runs: Sequence[tuple[int, bool]]) -> str:
    """`text` with its superscripts `raised`, given where each run starts and whether it is one."""
    starts = [0, *sorted(start for start, _ in runs), len(text)]
    is_raised = {start for start, superscript in runs if superscript}
    pieces = ((start, text[start:end]) for start, end in pairwise(starts) if start < end)
    return "".join(raised(piece) if start in is_raised else piece for start, piece in pieces)


def label(text: str) -> str | Marked | None:
    """What a cell with this text holds: nothing if it is blank. Powers and ordinals are no marks."""
    if text.isascii():
        return text if text and not text.isspace() else None
    if not text.strip("\u200b\ufeff").strip():
        return None
    if RAISE in text:
        return _without_raised_runs(text.replace(LOWER + RAISE, ""))
    return _without_trailing_superscripts(text)


def _without_trailing_superscripts(text: str) -> str | Marked:
    trimmed = text.rstrip()
    if trimmed[-1] not in _SUPERSCRIPTS:
        return text
    before = trimmed.rstrip(_SUPERSCRIPTS + ",˒ ")
    mark = unicodedata.normalize("NFKC", trimmed[len(before) :]).replace("˒", ",").strip(", ")
    if not before or before.strip() == "10" or _is_power(before, mark) or mark in _PART_OF_A_WORD:
        return text
    return Marked(before, mark)


def _without_raised_runs(text: str) -> str | Marked | None:
    kept, *pieces = _RUN.split(text)
    marks = []
    for run, after in zip(pieces[::2], pieces[1::2], strict=True):
        mark = run.strip()
        if not kept.strip():  # The number of a footnote, before its text.
            kept += run + (" " if after[:1].strip() and not run.endswith(" ") else "")
        elif _is_power(kept, mark):
            kept += run.translate(_RAISED)
        elif not mark or mark.casefold() in _PART_OF_A_WORD or len(mark) > _LONGEST_MARK:
            kept += run
        else:
            marks.append(mark)
            kept += " " if run.endswith(" ") and after[:1].strip() else ""
        kept += after
    if not kept.strip():
        return None
    return Marked(kept.rstrip(), ",".join(marks)) if marks else kept


def _is_power(before: str, mark: str) -> bool:
    if re.fullmatch(r"[-−]\d+", mark):
        return True
    end = before[-_CONTEXT:]
    return bool(
        (mark in ("2", "3") and _TAKES_A_SQUARE.search(end))
        or (mark.isdigit() and _TAKES_ANY_POWER.search(end))
    )
