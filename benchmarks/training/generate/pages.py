"""Sheets under construction, the figures that go on them, and the file that they become."""

import re
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from random import Random
from typing import Any

import xlsxwriter
from xlsxwriter.utility import quote_sheetname, xl_rowcol_to_cell

from .wording import Voice

LONGEST_SHEET_NAME = 31
# Kind of figure: its decimals, and whether it adds up across things and across time.
FIGURES = {
    "money": (2, True, True),
    "int": (0, True, True),
    "real": (1, True, True),
    "level": (0, True, False),
    "price": (2, False, False),
    "score": (0, False, False),
    "rate": (1, False, False),
    "percent": (3, False, False),
}


@dataclass(frozen=True)
class Figure:
    """A kind of number and its range, from text such as "money 20 900"."""

    kind: str
    low: float = 0
    high: float = 0

    @classmethod
    def parse(cls, text: str) -> "Figure":
        kind, low, high = text.split()
        return cls(kind, float(low), float(high))

    @property
    def adds_up(self) -> bool:
        return FIGURES[self.kind][1]

    @property
    def flows(self) -> bool:
        return FIGURES[self.kind][2]

    @property
    def decimals(self) -> int:
        return 0 if self.high >= 20_000 else FIGURES[self.kind][0]

    def at(self, position: float) -> float:
        value = self.low + (self.high - self.low) * position
        return round(value / 100 if self.kind == "percent" else value, self.decimals)


@dataclass(frozen=True)
class Look:
    """When a table was made, and the habits of whoever made it."""

    year: int
    currency: str
    date_format: str
    bold: bool
    fill: str
    as_text: float
    untidy: float
    missing: str | None
    formulas: bool
    rng: Random

    @classmethod
    def draw(cls, voice: Voice, figures_as_text: bool) -> "Look":
        rng = voice.rng
        return cls(
            year=rng.randint(2016, 2026),
            currency=voice.say("currency"),
            date_format=voice.say("date_format"),
            bold=voice.chance(0.75),
            fill=rng.choice(["", "", "#DDEBF7", "#E2EFDA", "#D9D9D9"]),
            as_text=1 if figures_as_text else rng.choice([0, 0, 0, 0, 0.1]),
            untidy=rng.choice([0, 0, 0, 0.08]),
            missing=rng.choice([None, None, None, "n/a", "-"]),
            formulas=voice.chance(0.5),
            rng=rng,
        )

    @property
    def heading(self) -> dict[str, Any]:
        return {"bold": self.bold} | ({"bg_color": self.fill, "bottom": 1} if self.fill else {})

    def number(self, value: float, figure: Figure) -> tuple[float | str, str]:
        """What the cell holds, and its number format."""
        sign = self.currency if figure.kind in ("money", "price") else ""
        if figure.kind == "percent":
            text, pattern = f"{value:.1%}", "0.0%"
        else:
            text = f"{sign}{abs(value):,.{figure.decimals}f}"
            text = f"({text})" if value < 0 else text
            pattern = (
                f'"{sign}"' * bool(sign) + "#,##0" + ("." + "0" * figure.decimals) * bool(figure.decimals)
            )
        return (text, "General") if self.rng.random() < self.as_text else (value, pattern)


@dataclass(frozen=True)
class Spot:
    """A cell's address."""

    sheet: str
    row: int
    column: int

    @property
    def local(self) -> str:
        return str(xl_rowcol_to_cell(self.row, self.column))

    def __str__(self) -> str:
        return f"{quote_sheetname(self.sheet)}!{self.local}"


@dataclass
class Page:
    """One sheet. Tables are drawn on it from the top down."""

    name: str
    left: int = 0
    cells: dict[tuple[int, int], tuple[Any, dict[str, Any]]] = field(default_factory=dict)
    formulas: dict[tuple[int, int], str] = field(default_factory=dict)
    merges: dict[tuple[int, int], tuple[int, int]] = field(default_factory=dict)
    hidden: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.name = re.sub("[:/]", "-", self.name)[:LONGEST_SHEET_NAME].strip(" '")

    @property
    def free_row(self) -> int:
        """The first row for a new block: the top, or one clear of what is there."""
        return max((row + 2 for row, _ in self.cells), default=0)

    def put(self, row: int, column: int, value: Any, **style: Any) -> Spot:
        self.cells[row, column] = value, style
        return Spot(self.name, row, column)

    def stretch(self, first: Spot, row: int, column: int) -> None:
        """Merge from `first` as far as this cell."""
        if (row, column) != (first.row, first.column):
            self.merges[first.row, first.column] = row, column

    def titled(self, lines: list[str], look: Look, gap: bool) -> int:
        """Write a block's title lines and give the row on which its table starts."""
        row = self.free_row
        for offset, line in enumerate(lines):
            self.put(row + offset, self.left, line, bold=look.bold and not offset)
        return row + len(lines) + (gap and bool(lines))


def sum_formula(parts: list[Spot]) -> str:
    first, last = parts[0], parts[-1]
    if (last.row - first.row + 1) * (last.column - first.column + 1) == len(parts):
        return f"=SUM({first.local}:{last.local})"
    return "=" + "+".join(part.local for part in parts)


def save(path: Path, pages: list[Page], active: Page) -> None:
    with xlsxwriter.Workbook(path, {"strings_to_urls": False, "strings_to_formulas": False}) as book:
        book.set_properties({"created": datetime(2025, 1, 1)})  # or no two runs give the same bytes
        styles: dict[str, Any] = {}
        for page in pages:
            sheet = book.add_worksheet(page.name)
            sheet.set_column(0, 20, 16)
            for place, (value, style) in sorted(page.cells.items()):
                if repr(style) not in styles:
                    styles[repr(style)] = book.add_format(style)
                look = styles[repr(style)]
                if place in page.merges:
                    sheet.merge_range(*place, *page.merges[place], "", look)
                if place in page.formulas and not isinstance(value, str | date):
                    sheet.write_formula(*place, page.formulas[place], look, value)
                else:
                    sheet.write(*place, value, look)
            for row in page.hidden:
                sheet.set_row(row, options={"hidden": True})
            if page is active:
                sheet.activate()
