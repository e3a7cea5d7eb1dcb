"""The ways in which people lay a register out."""

from collections.abc import Callable
from datetime import date
from typing import Any

from .pages import Page, Spot, sum_formula
from .registers import FORMULAS, Column, Register
from .wording import Term, Voice

WIDEST_SIDEWAYS = 16


def draw_register(register: Register, page: Page, title: list[str], voice: Voice) -> list[Page]:
    """Draw it on `page`, or on one new page for each group. Gives the pages used."""
    group = register.columns.get(register.about.get("group", ""))
    layout = voice.expand(
        register.about.get("layouts", "flat|flat|flat|flat|merged|sections|sheets|sideways")
    )
    groups = (
        group.groups(range(register.size)) if group and layout in ("merged", "sections", "sheets") else {}
    )
    if group and groups and layout == "sheets":
        pages = [Page(term.label, page.left) for term in groups]
        for own, (term, records) in zip(pages, groups.items(), strict=True):
            lines = Lines(register, own, [f"{line} - {term.label}" for line in title[:1]], voice, group)
            lines.records(records)
        return pages
    sideways = layout == "sideways" and register.size <= WIDEST_SIDEWAYS
    lines = Lines(register, page, title, voice, group if groups and layout == "sections" else None, sideways)
    everything = list(range(register.size))
    if group and groups:
        lines.grouped(group, groups)
    else:
        lines.records(everything)
        if not sideways and voice.chance(0.1):
            register.hidden = set(voice.rng.sample(everything, register.size // 4))
            page.hidden += [register.shown[0].cells[record].row for record in sorted(register.hidden)]
    if not sideways and voice.chance(float(register.about.get("totalled", 0.3))):
        lines.total(voice.say("total"), everything)
    if voice.chance(0.15):
        page.put(page.free_row, page.left, voice.say("footnote"), italic=True)
    return [page]


def draw_form(form: Register, page: Page, title: list[str], voice: Voice) -> None:
    """One to three fields on a row, each with its label beside it, above it or in the same cell."""
    top = page.titled(title, form.look, voice.chance(0.6))
    across, step = voice.rng.choice([1, 2, 2, 3]), voice.rng.choice([2, 3])
    colon, merged = voice.rng.choice(["", ":"]), step == 3 and voice.chance(0.5)
    placing = voice.rng.choices(["beside", "above", "within"], [8, across > 1, 1])[0]
    for index, column in enumerate(form.shown):
        row, left = (
            top + index // across * (3 if placing == "above" else 1),
            page.left + index % across * step,
        )
        value, style = _content(form, column, column.values[0], voice)
        if placing == "within" and column.terms:
            column.cells[0] = page.put(row, left, f"{column.name.label}: {value}")
            continue
        page.put(row, left, column.name.label + colon, **form.look.heading)
        row, left = (row + 1, left) if placing == "above" else (row, left + 1)
        column.cells[0] = page.put(row, left, value, **style)
        page.stretch(column.cells[0], row, left + merged)


def _content(register: Register, column: Column, value: Any, voice: Voice) -> tuple[Any, dict[str, Any]]:
    look = register.look
    if value is None:
        return look.missing, {}
    if isinstance(value, date):
        return value, {"num_format": look.date_format}
    if column.figure:
        content, pattern = look.number(value, column.figure)
        return content, {"num_format": pattern}
    slips: list[Callable[[str], str]] = [str.upper, str.lower, lambda text: text + " "]
    untidy = column.kind == "pick" and voice.chance(look.untidy)
    return voice.rng.choice(slips)(value.label) if untidy else value.label, {}


class Lines:
    """Writes a header, then line after line: down the page, or across it when `sideways`."""

    def __init__(
        self,
        register: Register,
        page: Page,
        title: list[str],
        voice: Voice,
        without: Column | None,
        sideways: bool = False,
    ) -> None:
        self.register, self.page, self.voice, self.sideways = register, page, voice, sideways
        self.columns = [column for column in register.shown if column is not without]
        self.top, self.line = page.titled(title, register.look, voice.chance(0.7)), 0
        case = str.upper if voice.chance(0.08) else str
        band, _, keys = register.about.get("band", "").partition(" > ")
        banded = [i for i, column in enumerate(self.columns) if column.key in keys.split()]
        if len(banded) > 1 and not sideways and voice.chance(0.6):
            first = self.put(banded[0], band, **register.look.heading)
            page.stretch(first, first.row, first.column + len(banded) - 1)
        else:
            banded = []
        for index, column in enumerate(self.columns):
            self.line = int(index in banded)
            spot = self.put(index, case(column.name.label), **register.look.heading)
            if banded:
                page.stretch(spot, self.top + 1, spot.column)
        self.line = int(bool(banded))

    def put(self, index: int, value: Any, **style: Any) -> Spot:
        down, across = (index, self.line) if self.sideways else (self.line, index)
        return self.page.put(self.top + down, self.page.left + across, value, **style)

    def records(self, records: list[int]) -> None:
        for record in records:
            self.line += 1
            for index, column in enumerate(self.columns):
                value, style = _content(self.register, column, column.values[record], self.voice)
                spot = column.cells[record] = self.put(index, value, **style)
                if column.kind in FORMULAS and self.register.look.formulas and not self.register.look.as_text:
                    operands = [
                        self.register.columns[key].cells[record].local for key in column.source.split()
                    ]
                    formula = f"=ROUND({FORMULAS[column.kind][1].join(operands)},2)"
                    self.page.formulas[spot.row, spot.column] = formula

    def grouped(self, group: Column, groups: dict[Term, list[int]]) -> None:
        """Each group under a heading, or with its name once in its own column."""
        subtotals, merged = self.voice.chance(0.35), self.voice.chance(0.8)
        subtotal = self.voice.say("subtotal", "$")
        for term, records in groups.items():
            if any(column is group for column in self.columns):
                self.records(records)
                first, last = group.cells[records[0]], group.cells[records[-1]]
                for record in records[1:]:
                    del self.page.cells[group.cells[record].row, first.column]
                if merged:
                    self.page.stretch(first, last.row, last.column)
            else:
                self.line += 1
                first = self.put(0, term.label, bold=True)
                self.records(records)
            group.cells |= dict.fromkeys(records, first)
            if subtotals:
                self.total(subtotal.replace("$", term.label), records)

    def total(self, label: str, records: list[int]) -> None:
        look = self.register.look
        sums = [(i, c, c.figure) for i, c in enumerate(self.columns) if i and c.figure and c.figure.adds_up]
        if not sums:
            return
        self.line += 1
        self.put(0, label, bold=look.bold)
        for index, column, figure in sums:
            total = round(sum(column.values[record] or 0 for record in records), 2)
            value, pattern = look.number(total, figure)
            spot = self.put(index, value, num_format=pattern, bold=look.bold, top=1)
            self.register.totals[column.key, tuple(records)] = spot
            if look.formulas and not look.as_text and not (column.gappy and look.missing):
                parts = sorted((column.cells[record] for record in records), key=lambda cell: cell.row)
                self.page.formulas[spot.row, spot.column] = sum_formula(parts)
