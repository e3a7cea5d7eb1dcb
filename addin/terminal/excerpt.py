"""A small piece of a sheet around an answer's cells, with the sources and their context marked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, pairwise

from ...core.sheets.address import Area, column_letters, first_lines
from ...core.trees.tree import Tree
from ..text import clipped, padded, width_of
from .colour import Ink, Screen

SOURCE_ROWS = 6
ROWS = 9
FEWEST_ROWS = 6  # Fewer are filled up with their neighbours, to show where in the table they are.
GAPS_DRAWN = 2  # Among scattered rows the numbers say it better.
COLUMNS = 12
COLUMN_WIDTH = 28
_BRACKETS: dict[Ink | None, str] = {"source": "[]", "context": "{}", None: "  "}


def legend(screen: Screen) -> str:
    return f"{_marked('source', 'source', screen)} {_marked('context', 'context', screen)}"


def _marked(text: str, role: Ink | None, screen: Screen) -> str:
    if screen.coloured:
        return screen.paint(f" {text} ", role) if role else f" {text} "
    return _BRACKETS[role][0] + text + _BRACKETS[role][1]


@dataclass(frozen=True)
class Excerpt:
    """The areas are those on the tree's own sheet, and `sources` has at least one."""

    tree: Tree
    sources: Sequence[Area]
    context: Sequence[Area]
    screen: Screen

    def lines(self) -> Iterator[str]:
        rows = self._rows()
        name = clipped(self.tree.sheet.name, COLUMN_WIDTH)
        margin = len(str(rows[-1]))
        widths = self._widths(rows, self.screen.width - margin - 5)
        letters = "".join(f"{column_letters(column):^{width + 2}}" for column, width in widths.items())
        yield f"{self.screen.paint(name, 'strong')}   {legend(self.screen)}"
        yield self.screen.paint(f"{'':{margin}} │{letters}".rstrip(), "faint")
        gaps = [row for before, row in pairwise(rows) if row > before + 1]
        for row in rows:
            if row in gaps and len(gaps) <= GAPS_DRAWN:
                yield self.screen.paint(f"{'':{margin}} ┊", "faint")
            yield (
                self.screen.paint(f"{row:>{margin}} │", "faint") + "".join(self._cells(row, widths))
            ).rstrip()
        if any(area.bottom > rows[-1] for area in self.sources):
            yield self.screen.paint(f"{'':{margin}} ┊", "faint")

    def _rows(self) -> list[int]:
        """The first source rows, the headers over them, and then the context that is nearest."""
        sheet = self.tree.sheet
        cited = first_lines(SOURCE_ROWS, (row for area in self.sources for row in area.rows))
        top = min(cited)
        table = self.tree.table_at(top, self.sources[0].left)
        headers = table.columns.keys[-3:] if table else ()
        context = {row for area in self.context[: 20 * ROWS] for row in area.rows[:ROWS]}
        above = sorted(row for row in context if not table or row < table.body.top)[-3:]
        rows = first_lines(
            ROWS, chain(cited, headers, above, sorted(context, key=lambda row: abs(row - top)))
        )
        near = (row + step for step in (-1, 1, -2, 2) for row in cited if row + step in sheet.rows)
        return sorted(first_lines(max(FEWEST_ROWS, len(rows)), chain(rows, near)))

    def _widths(self, rows: list[int], room: int) -> dict[int, int]:
        """As many columns as fit, the most telling first."""
        widths: dict[int, int] = {}
        for column in first_lines(COLUMNS, self._columns(rows)):
            width = min(self._width(rows, column), max(room - 2, 1) if not widths else COLUMN_WIDTH)
            if width + 2 > room:
                break
            widths[column] = width
            room -= width + 2
        return dict(sorted(widths.items()))

    def _columns(self, rows: list[int]) -> Iterator[int]:
        sheet, first = self.tree.sheet, self.sources[0]
        cited = first_lines(COLUMNS, (at for area in _crossing(self.sources, rows) for at in area.columns))
        table = self.tree.table_at(first.top, first.left)
        yield cited[0]
        yield from table.rows.keys[-2:] if table else ()
        yield from cited
        for area in _crossing(self.context, rows):
            # A merged header shows over any of its columns.
            merge = sheet.merge_at(area.top, area.left) if area.size == 1 else None
            if not merge or not any(column in merge.columns for column in cited):
                yield from area.columns
        around = table.area.columns if table else sheet.extent.columns
        near = (column + step for step in ((-1, 1) if cited[1:] else (-1, 1, -2, 2)) for column in cited)
        yield from (column for column in near if column in around and column not in sheet.hidden_columns)

    def _width(self, rows: list[int], column: int) -> int:
        sheet = self.tree.sheet
        widths = [len(column_letters(column)), 4]
        for row in rows:
            merge = sheet.merge_at(row, column)
            width = width_of(clipped(self._text(row, column), COLUMN_WIDTH))
            widths.append(min(width, COLUMN_WIDTH // 3) if merge and len(merge.columns) > 1 else width)
        return max(widths)

    def _text(self, row: int, column: int) -> str:
        _, row, column = self.tree.sheet.anchor(row, column)
        indent = min(self.tree.sheet.style(row, column).indent, 4)
        return " " * indent + " ".join(self.tree.sheet.text(row, column).split())

    def _cells(self, row: int, widths: dict[int, int]) -> Iterator[str]:
        sheet = self.tree.sheet
        for anchor, group in groupby(widths, lambda column: sheet.anchor(row, column)):
            columns = list(group)
            width = sum(widths[column] + 2 for column in columns) - 2
            text = clipped(self._text(row, columns[0]), width)
            if len(columns) > 1:
                text = padded(" " * ((width - width_of(text)) // 2) + text, width)
            else:
                is_figure = not isinstance(sheet.value(anchor.row, anchor.column), str)
                right = is_figure or sheet.style(anchor.row, anchor.column).align == "right"
                text = padded(text, width, right)
            yield _marked(text, self._role(anchor.row, anchor.column), self.screen)

    def _role(self, row: int, column: int) -> Ink | None:
        if any(area.holds(row, column) for area in self.sources):
            return "source"
        if any(area.holds(row, column) for area in self.context):
            return "context"
        return None


def _crossing(areas: Sequence[Area], rows: list[int]) -> Iterator[Area]:
    near = (area for area in areas if area.top <= rows[-1] and area.bottom >= rows[0])
    return (area for area in near if any(row in area.rows for row in rows))
