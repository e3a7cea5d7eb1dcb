"""What the planner shows of a workbook: every cell where that fits, or else what the question points to."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from ...core.models.grid_text import literal
from ...core.models.model import count_tokens
from ...core.models.shown_sheets import sheets_about
from ...core.models.terms import terms_of
from ...core.question import Question
from ...core.sheets.own_output import is_answers_sheet
from ...core.sheets.sheet import Sheet
from .excerpt import MOST_LABELLED_ROWS, excerpt
from .lines import LEGEND, hint_lines, row_line
from .matching import Matches

PARTIAL_TOKENS = 4_000  # with the instructions and one repair, a prompt stays under 6,000
LONG_SHEET_TOKENS = 2_400  # past this, more rows of a long sheet add little
HINT_SHARE = 0.1
OTHERS_SHARE = 0.25
MOST_SHEETS_SHOWN = 4
LEAST_SHEET_TOKENS = 250
MOST_ROWS_FOLDED = 300
MOST_LABELS_UNLIKE = 3
GLIMPSE_CHARACTERS = 30
GLIMPSE_COLUMNS = range(1, 9)
NAMED_SHEET_WEIGHT = 2.0

_TOTALS_ADVICE = "A total(its parts) is left out when selected with its parts; + and options take any cell."


@dataclass(frozen=True)
class View:
    """`home` is the sheet of an address that names none. `text` is empty when the sheets are."""

    text: str
    home: str
    is_partial: bool = False


def view_of(question: Question, asked: str, room: int, sought: str = "") -> View:
    """At most about `room` tokens. `sought` holds words to look for in place of the question's."""
    sheets = [s for s in map(question.workbook.sheet, question.sheets) if s.rows and not is_answers_sheet(s)]
    if not sheets:
        return View("", "")
    if (grids := _whole(sheets, int(room * (1 - HINT_SHARE)))) is not None:
        for name in sheets_about(question):  # A builder that calls a model affords only the first few trees.
            question.tree(name)
        parts = [_part(question, sheet, grid, room // len(sheets)) for sheet, grid in grids.items()]
        return _view(parts, sheets, is_partial=False)
    room = min(room, PARTIAL_TOKENS)
    ranked = _ranked([Matches(sheet, sought or asked) for sheet in sheets])
    twins = _twins([matches.sheet for matches in ranked])
    leading = [matches for matches in ranked if matches.sheet in twins][:MOST_SHEETS_SHOWN]
    leading = [matches for matches in leading if matches.held] or leading
    leading = leading[: max(1, room // (2 * LEAST_SHEET_TOKENS))]
    others = _others([matches.sheet for matches in leading], twins, int(room * OTHERS_SHARE))
    parts = _leading_parts(question, leading, room - count_tokens("\n".join(others)))
    return _view([*parts, *others], [matches.sheet for matches in ranked], is_partial=True)


def _view(parts: list[str], sheets: list[Sheet], *, is_partial: bool) -> View:
    body, home = "\n".join(parts), sheets[0].name
    legend = "; ".join(meaning for mark, meaning in LEGEND.items() if mark in body)
    remarks = [
        legend and f"({legend})",
        ("total rows" in body or "total columns" in body) and _TOTALS_ADVICE,
        len(sheets) > 1 and f"An address without a sheet is on {literal(home)}.",
    ]
    return View("\n".join([body, *(remark for remark in remarks if remark)]), home, is_partial)


def _whole(sheets: list[Sheet], room: int) -> dict[Sheet, list[str]] | None:
    """Every row of these sheets, or None as soon as they pass the room."""
    grids: dict[Sheet, list[str]] = {}
    for sheet in sheets:
        grids[sheet] = []
        room -= count_tokens(f"Sheet {sheet.name}")
        for row in sheet.rows:
            if line := row_line(sheet, row, follows=True):
                grids[sheet].append(line)
                room -= count_tokens(line)
            if room < 0:
                return None
    return grids


def _part(question: Question, sheet: Sheet, lines: list[str], room: int) -> str:
    hints = _within(hint_lines(question.tree(sheet.name)), int(room * HINT_SHARE))
    hidden = " (hidden)" if sheet.name in question.workbook.hidden else ""
    return "\n".join([f"Sheet {literal(sheet.name)}{hidden}", *lines, *hints])


def _within(lines: Iterator[str], room: int) -> list[str]:
    kept = []
    for line in lines:
        room -= count_tokens(line)
        if room < 0:
            break
        kept.append(line)
    return kept


def _ranked(sheets: list[Matches]) -> list[Matches]:
    """The best first. A term that few sheets hold counts for more, and the active sheet wins ties."""
    spread = Counter(chain.from_iterable(matches.held for matches in sheets))

    def score(matches: Matches) -> float:
        name = terms_of(matches.sheet.name)
        named = NAMED_SHEET_WEIGHT * bool(name and name <= matches.terms)
        return named + sum(spread[term] ** -0.5 for term in matches.held)

    return sorted(sheets, key=score, reverse=True)


def _leading_parts(question: Question, leading: list[Matches], room: int) -> list[str]:
    """Each sheet takes the room that it needs, but leaves a third for those that follow."""
    parts: list[str] = []
    for position, matches in enumerate(leading, 1):
        sheet, following = matches.sheet, position < len(leading)
        own = room * 2 // 3 if following else room
        for_cells = int(own * (1 - HINT_SHARE))
        if grids := _whole([sheet], for_cells):
            lines = grids[sheet]
        else:
            most = LONG_SHEET_TOKENS if len(sheet.rows) > MOST_LABELLED_ROWS else for_cells
            lines = excerpt(question.tree(sheet.name), matches, min(most, for_cells))
        parts.append(_part(question, sheet, lines, own))
        room -= count_tokens(parts[-1])
    return parts


def _twins(sheets: list[Sheet]) -> dict[Sheet, list[Sheet]]:
    """Each first sheet of its layout, with the later ones that have its labels in the same cells."""
    twins: dict[Sheet, list[Sheet]] = {}
    firsts: dict[object, tuple[Sheet, dict[tuple[int, int], str]]] = {}
    for sheet in sheets:
        if len(sheet.rows) <= MOST_ROWS_FOLDED:
            labels = _labels(sheet)
            first, known = firsts.setdefault((tuple(sheet.rows), tuple(labels)), (sheet, labels))
            unlike = sum(known[place] != label for place, label in labels.items())
            if first is not sheet and unlike <= min(MOST_LABELS_UNLIKE, len(labels) // 3):
                twins[first].append(sheet)
                continue
        twins[sheet] = []
    return twins


def _labels(sheet: Sheet) -> dict[tuple[int, int], str]:
    return {(row, column): value for row, column, value in sheet.filled() if isinstance(value, str)}


def _others(shown: list[Sheet], twins: dict[Sheet, list[Sheet]], room: int) -> list[str]:
    """A line for the sheets that are not shown: with a glimpse of each if there is room, or by name."""
    for glimpses in (True, False):
        lines = [line for first in twins for line in _mentions(first, twins[first], first in shown, glimpses)]
        if count_tokens("\n".join(lines)) <= room:
            return lines
    names = (literal(s.name) for first in twins for s in (first, *twins[first]) if s not in shown)
    kept = _within((f"{name} " for name in names), room)
    left = sum(map(len, twins.values())) + len(twins) - len(shown) - len(kept)
    return [f"Sheets not shown: {''.join(kept)}" + (f"and {left:,} more" if left else "")]


def _mentions(first: Sheet, twins: list[Sheet], is_shown: bool, glimpses: bool) -> Iterator[str]:
    if not is_shown:
        rows = islice(first.rows, 3 if glimpses else 0)
        start = " ".join(row_line(first, row, GLIMPSE_COLUMNS, most=GLIMPSE_CHARACTERS) for row in rows)
        yield f"Sheet {literal(first.name)}, not shown, {first.extent.a1} {start}".strip()
    if twins:
        known = _labels(first)
        names = (literal(twin.name) + _differences(twin, known, glimpses) for twin in twins)
        yield f"Laid out like {literal(first.name)}, with their own figures: {', '.join(names)}"


def _differences(twin: Sheet, known: dict[tuple[int, int], str], with_titles: bool) -> str:
    """A label that differs is always told, unless it only repeats the sheet's name."""
    name = terms_of(twin.name)
    unlike = [
        place
        for place, label in _labels(twin).items()
        if known[place] != label and (with_titles or not name or not name <= terms_of(label))
    ]
    cells = (row_line(twin, row, (column,), most=2 * GLIMPSE_CHARACTERS) for row, column in unlike)
    return f" ({' '.join(cells)})" if unlike else ""
