"""The ways in which people lay a cross-tab out."""

import re
from dataclasses import dataclass
from datetime import date
from itertools import product

from .axes import Axis, Member
from .crosstabs import Crosstab, Place
from .pages import Page, Spot, sum_formula
from .wording import Voice


@dataclass(frozen=True)
class Line:
    """A row or column: its members, and its labels from the outermost in, each with what it names."""

    members: Place
    path: tuple[tuple[str, Member], ...]


def draw_crosstab(table: Crosstab, page: Page, title: list[str], voice: Voice) -> list[Page]:
    """Draw it on `page`, or each block on a page of its own. Gives the pages used."""
    style = voice.rng.choice(["indented", "indented", "headed", "merged", "once", "repeated"])
    newest_first = voice.chance(0.4)
    rows = _lines(table.rows, style, voice, newest_first=False)
    columns = _lines(table.columns, "merged", voice, newest_first)
    pages, look = [page], table.look
    members = [m for axis in table.blocks for m in axis.members if m.stated]
    if not members:
        _block(table, page, page.titled(title, look, voice.chance(0.7)), rows, columns, (), style)
    elif voice.chance(0.3):
        page.titled(title, look, gap=False)
        for member in members:
            heading = table.labels[(member,), member] = page.put(
                page.free_row, page.left, member.term.label, bold=True
            )
            _block(table, page, heading.row + 1, rows, columns, (member,), style)
    else:
        pages = [Page(member.term.label, page.left) for member in members]
        for own, member in zip(pages, members, strict=True):
            lines = [f"{line} - {member.term.label}" for line in title[:1]] + title[1:]
            _block(table, own, own.titled(lines, look, gap=True), rows, columns, (member,), style)
    if table.look.formulas and not table.look.as_text:
        _add_formulas(table, {own.name: own for own in pages})
    if voice.chance(0.25):
        pages[0].put(pages[0].free_row, page.left, voice.say("footnote"), italic=True)
    return pages


def _lines(axes: list[Axis], style: str, voice: Voice, newest_first: bool) -> list[Line]:
    subtotal = voice.say("subtotal", "$")

    def along(axis: Axis) -> list[Line]:
        lines: list[Line] = []
        for member in axis.members[:: -1 if newest_first and axis.kind == "years" else 1]:
            own = (member.term.label, member)
            if member.group:
                lines.append(Line((member,), ((member.group.term.label, member.group), own)))
            elif member.stated and member in axis.groups and style == "headed":
                lines.insert(len(lines) - len(member.parts), Line((member,), (own,)))
            elif member.stated and member in axis.groups:
                name = own[0] if voice.language != "en" or axis.wheres else own[0][0].lower() + own[0][1:]
                lines.append(Line((member,), (own, (subtotal.replace("$", name), member))))
            elif member.stated:
                lines.append(Line((member,), (own,)))
        return lines

    return [
        Line(tuple(line.members[0] for line in nest), tuple(step for line in nest for step in line.path))
        for nest in product(*map(along, axes))
    ]


def _block(
    table: Crosstab, page: Page, top: int, rows: list[Line], columns: list[Line], block: Place, style: str
) -> None:
    look = table.look
    width = 1 if style in ("indented", "headed") else max(len(line.path) for line in rows)
    height = max(len(line.path) for line in columns)
    if width == len(table.rows) and not table.about.get("units"):
        for offset, axis in enumerate(table.rows):
            page.put(
                top + height - 1, page.left + offset, axis.nouns[0].split("/")[0].capitalize(), **look.heading
            )
    across = _nested(table, page, columns, (top, page.left + width), "across")
    start = (top + height, page.left)
    down = _indented(table, page, rows, start) if width == 1 else _nested(table, page, rows, start, style)
    for (row, row_labels), (column, column_labels) in product(
        zip(rows, down, strict=True), zip(columns, across, strict=True)
    ):
        place = row.members + column.members + block
        value, pattern = table.value(place), "General"
        if value is None:
            value = look.missing
        elif table.entries:
            value = value.label
        else:
            value, pattern = look.number(value, table.figure(place))
        bold = look.bold and any(member.parts for member in row.members)
        table.cells[place] = page.put(
            row_labels[-1].row, column_labels[-1].column, value, num_format=pattern, bold=bold
        )
        for (_, member), spot in zip(row.path + column.path, row_labels + column_labels, strict=True):
            table.labels.setdefault((place, member), spot)


def _label(page: Page, row: int, column: int, label: str, **style: object) -> Spot:
    """A year is written as a number, and a month's first day as a date."""
    if re.fullmatch(r"\d{4}-\d\d-01", label):
        return page.put(row, column, date.fromisoformat(label), num_format="mmm-yy", **style)
    return page.put(row, column, int(label) if label.isdigit() else label, **style)


def _shared(line: Line, previous: Line | None) -> int:
    """How many outer labels a line has in common with the one before."""
    pairs = list(zip(line.path, previous.path if previous else (), strict=False))
    return next((level for level, (a, b) in enumerate(pairs) if a != b), len(pairs))


def _indented(table: Crosstab, page: Page, lines: list[Line], start: tuple[int, int]) -> list[list[Spot]]:
    """Labels in one column, the outer ones on rows of their own."""
    row, column = start
    spots: list[list[Spot]] = [[]]
    for line, previous in zip(lines, [None, *lines], strict=False):
        own = spots[-1][: _shared(line, previous)]
        for level in range(len(own), len(line.path)):
            label, member = line.path[level]
            bold = table.look.bold and bool(member.parts or level < len(line.path) - 1)
            closes = level > 0 and line.path[level - 1][1] is member
            own.append(_label(page, row, column, label, bold=bold, indent=(level - closes) * table.look.bold))
            row += 1
        spots.append(own)
    return spots[1:]


def _nested(
    table: Crosstab, page: Page, lines: list[Line], start: tuple[int, int], style: str
) -> list[list[Spot]]:
    """A column of labels for each level, or with the style "across" a row."""
    spots: list[list[Spot]] = [[]]
    look = table.look.heading if style == "across" else {}
    for index, (line, previous) in enumerate(zip(lines, [None, *lines], strict=False)):
        own = [] if style == "repeated" else spots[-1][: _shared(line, previous)]
        for level, (label, _) in enumerate(line.path):
            down, across = (level, index) if style == "across" else (index, level)
            row, column = start[0] + down, start[1] + across
            if level >= len(own):
                own.append(_label(page, row, column, label, **look))
            elif style != "once":
                page.stretch(own[level], row, column)
        spots.append(own)
    return spots[1:]


def _add_formulas(table: Crosstab, pages: dict[str, Page]) -> None:
    for place, spot in table.cells.items():
        for index, axis in enumerate(table.rows + table.columns):
            parts = table.parts(place, index)
            plain = all(
                sign > 0 and part in table.cells and table.value(part) is not None for sign, part in parts
            )
            if parts and plain and table.adds_up(place, axis) and table.value(place) is not None:
                formula = sum_formula([table.cells[part] for _, part in parts])
                pages[spot.sheet].formulas[spot.row, spot.column] = formula
