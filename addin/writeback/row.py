"""What is written for an answer, as plain data: the same in a file, in the task pane and in live Excel."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from datetime import time as time_of_day
from itertools import chain, count
from typing import Any

from ...core.answers.answer import Answer, Plain
from ...core.answers.citations import areas_of
from ...core.errors import WriteError
from ...core.plans.formula import is_array_formula
from ...core.sheets.address import Area
from ...core.sheets.number_formats import is_padded_id
from ...core.sheets.own_output import ANSWERS_SHEET
from ...core.sheets.stored_numbers import kind_of

SOURCE_FILL = "FFE699"
SOURCE_BORDER = "BF8F00"
CONTEXT_FILL = "DDEBF7"
HEADER_FILL = "1F3864"
HEADER_COLOR = "FFFFFF"
TIME_FORMAT = "yyyy-mm-dd hh:mm"
COLUMN_WIDTHS = (40, 26, 20, 52, 34, 18)  # in characters, for `core.own.ANSWERS_COLUMNS`

CELL_CHARACTERS = 32_767  # Excel's limit, in UTF-16 units
SOURCES_LISTED = 20
# Excel slows with every range in a rule, and nobody reads more scattered cells than this.
RANGES_HIGHLIGHTED = 2_000


@dataclass(frozen=True)
class AnswerRow:
    """One row of the Answers sheet. Every text is text, even one that begins with "=".

    `value` is what `formula` gives today. `links` are the listed sources, and `link` the first of them.
    """

    question: str
    answer: str
    formula: str | None
    is_array: bool
    value: Plain | datetime | time_of_day
    number_format: str
    reading: str
    sources: str
    link: str | None
    links: tuple[str, ...]
    time: datetime

    def to_dict(self) -> dict[str, Any]:
        """Ready for `json.dumps`."""
        value = self.value.isoformat() if isinstance(self.value, datetime | time_of_day) else self.value
        return vars(self) | {"value": value, "links": list(self.links), "time": self.time.isoformat(" ")}


def row_of(answer: Answer) -> AnswerRow:
    """The row for an answer, as of now. An unsure answer has none."""
    if answer.status != "answered":
        raise WriteError("Nothing was written, because Cellcite is not sure of the answer.")
    areas = areas_of(answer.cells)
    links = tuple(map(str, areas[:SOURCES_LISTED]))
    return AnswerRow(
        question=_fitted(answer.question or answer.plan or ""),
        answer=_fitted(answer.text),
        formula=answer.formula,
        is_array=bool(answer.formula and is_array_formula(answer.formula)),
        value=_result(answer),
        number_format=answer.number_format,
        reading=_fitted("\n".join([answer.reading, *answer.notes]).strip()),
        sources=", ".join(links) + _unlisted(areas),
        link=links[0] if links else None,
        links=links,
        time=datetime.now().replace(microsecond=0),
    )


def highlights_of(*answers: Answer) -> tuple[list[Area], list[Area]]:
    """The ranges to paint as sources, and those to paint as context."""
    sources = dict.fromkeys(area for answer in answers for area in areas_of(answer.cells))
    context = dict.fromkeys(area for answer in answers for area in areas_of(answer.context))
    return list(sources)[:RANGES_HIGHLIGHTED], list(context)[:RANGES_HIGHLIGHTED]


def free_sheet_name(is_taken: Callable[[str], bool]) -> str:
    """A name for a new Answers sheet."""
    ours = f"Cellcite {ANSWERS_SHEET}"
    names = chain([ANSWERS_SHEET, ours], (f"{ours} {number}" for number in count(2)))
    return next(name for name in names if not is_taken(name))


def _unlisted(areas: list[Area]) -> str:
    if len(areas) <= SOURCES_LISTED:
        return ""
    cells = sum(area.size for area in areas)
    cut = f"; the first {RANGES_HIGHLIGHTED:,} are highlighted" if len(areas) > RANGES_HIGHLIGHTED else ""
    return f", … ({cells:,} cells in {len(areas):,} ranges{cut})"


def _result(answer: Answer) -> Plain | datetime | time_of_day:
    """An answer gives dates and padded ids as text, where its formula gives the number behind them."""
    value = answer.values[0] if answer.values else None
    if not isinstance(value, str):
        return value
    if is_padded_id(answer.number_format) and value.isdecimal():
        return int(value)
    with suppress(ValueError):
        moment = time_of_day.fromisoformat(value) if value[2:3] == ":" else datetime.fromisoformat(value)
        # A date that was typed as text stays that text.
        return moment if kind_of(answer.number_format) == "date" else answer.text
    return _fitted(value)


def _fitted(text: str) -> str:
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * CELL_CHARACTERS:
        return units.decode("utf-16-le")
    return units[: 2 * (CELL_CHARACTERS - 1)].decode("utf-16-le", "ignore") + "…"
