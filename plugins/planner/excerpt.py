"""A sheet too large to show whole: its headers, what each column holds, and the rows that match."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np

from ...core.models.model import count_tokens
from ...core.plans.strip import Mask, Strip, strip_of
from ...core.trees.tree import Table, Tree
from .lines import row_line, shown
from .matching import Matches

CELL_CHARACTERS = 160
MATCHED_CELL_CHARACTERS = 700
VALUE_CHARACTERS = 60
HEADER_CHARACTERS = 16
MOST_COLUMNS = 40
TOP_ROWS = 6  # shown whatever the tree says, in case it is wrong
EDGE_ROWS = 2
BEST_ROWS = 6
MOST_MATCHING_ROWS = 20
SUMMARY_FROM_ROWS = 25
SMALL_CATEGORY = 40
EXAMPLES = 5
MOST_LABELLED_ROWS = 400

# How much of the room may be used up once each part is in.
_FRAME_SHARE, _BEST_SHARE, _SUMMARY_SHARE, _LABEL_SHARE = 0.3, 0.45, 0.75, 0.9


class _Page:
    """Rows and summaries, added in order of worth for as long as there is room."""

    def __init__(self, matches: Matches, columns: set[int] | None, room: int) -> None:
        self.sheet, self.columns, self.room = matches.sheet, columns, room
        self.rows: dict[int, str] = {}
        self.full: set[int] = set()
        self.summaries: list[str] = []
        self.used = 0

    def _take(self, tokens: int, share: float) -> bool:
        fits = self.used + tokens <= self.room * share
        self.used += tokens * fits
        return fits

    def add_rows(
        self, rows: Iterable[int], share: float, most: int = CELL_CHARACTERS, least: int = VALUE_CHARACTERS
    ) -> None:
        """Until one does not fit even with its texts cut to `least` characters."""
        for row in rows:
            if row not in self.full:
                cuts = (most, VALUE_CHARACTERS, least)
                lines = (row_line(self.sheet, row, self.columns, most=cut) for cut in cuts)
                before = count_tokens(self.rows.get(row, ""))
                line = next(
                    (line for line in lines if self._take(count_tokens(line) + 1 - before, share)), None
                )
                if line is None:
                    return
                self.rows[row] = line
                self.full.add(row)

    def add_labels(self, table: Table, share: float) -> None:
        """The labels of all of a table's other rows, or of none."""
        keys = table.rows.keys or table.columns.lines[:1]
        lines = {
            row: f"{line} …"
            for row in table.rows.lines
            if row not in self.rows and (line := row_line(self.sheet, row, keys, most=CELL_CHARACTERS))
        }
        if self._take(count_tokens("\n".join(lines.values())), share):
            self.rows |= lines

    def add_summary(self, wordings: Iterable[str], share: float) -> None:
        """The first of a summary's wordings that fits."""
        self.summaries += islice((text for text in wordings if self._take(count_tokens(text) + 1, share)), 1)

    def lines(self) -> Iterator[str]:
        left_out = False
        for row in self.sheet.rows:
            if row not in self.rows and not left_out:
                yield "…"
            left_out = row not in self.rows
            if self.rows.get(row):
                yield self.rows[row]
        yield from self.summaries


def excerpt(tree: Tree, matches: Matches, room: int) -> list[str]:
    """Lines of at most about `room` tokens."""
    tables = sorted(tree.tables, key=lambda table: -table.area.size)
    frame = list(dict.fromkeys(islice(_frame(tree), MOST_LABELLED_ROWS)))
    page = _Page(matches, _columns(tree, matches, frame), room)
    page.add_rows(frame, _FRAME_SHARE, least=HEADER_CHARACTERS)
    page.add_rows(matches.addressed, _SUMMARY_SHARE, MATCHED_CELL_CHARACTERS)
    page.add_rows(_with_parents(tree, matches.rows[:BEST_ROWS]), _BEST_SHARE, MATCHED_CELL_CHARACTERS)
    for table in tables:
        if len(table.rows.lines) >= SUMMARY_FROM_ROWS and table.kind != "form":
            _summarise(tree, table, matches, page)
    for table in tables:
        if len(table.rows.lines) <= MOST_LABELLED_ROWS:
            page.add_labels(table, _LABEL_SHARE)
    page.add_rows(_with_parents(tree, matches.rows[:MOST_MATCHING_ROWS]), 1)
    page.add_rows(frame, 1)
    if len(tree.sheet.rows) <= MOST_LABELLED_ROWS:
        best = matches.rows[:BEST_ROWS] or [0]
        page.add_rows(sorted(tree.sheet.rows, key=lambda row: min(abs(row - near) for near in best)), 1)
    cut = [] if page.columns is None else [f"Only {len(page.columns)} of the columns are shown."]
    return [*page.lines(), *cut]


def _frame(tree: Tree) -> Iterator[int]:
    """The rows that say what the rest mean, the most needed first."""
    rows = tree.sheet.rows
    yield from chain.from_iterable(table.columns.keys for table in tree.tables[:1])
    yield from islice(rows, TOP_ROWS)
    yield from list(rows)[-EDGE_ROWS:]
    for table in tree.tables:
        yield from (*table.columns.keys, *table.rows.lines[:EDGE_ROWS], table.rows.lines[-1])
    data = set(chain.from_iterable(table.rows.lines for table in tree.tables))
    yield from (row for row in rows if row not in data)
    yield from chain.from_iterable(table.rows.totals for table in tree.tables)


def _with_parents(tree: Tree, rows: list[int]) -> Iterator[int]:
    """Each row after those that hold its headers."""
    for row in rows:
        for table in tree.tables:
            if table.body.top <= row <= table.body.bottom:
                yield from (header.cell.row for header in table.row_path(row) if header.cell)
        yield row


def _columns(tree: Tree, matches: Matches, frame: list[int]) -> set[int] | None:
    """Of a very wide sheet, the columns that match and those at its two ends. None is all."""
    width = tree.sheet.extent.right
    if width <= MOST_COLUMNS:
        return None
    rows = [*frame[:TOP_ROWS], *matches.rows[:BEST_ROWS]]
    filled = sorted(
        {c for row in rows for c, v in enumerate(tree.sheet.rows.get(row, ()), 1) if v is not None}
    )
    matching = (column for column, _ in matches.column_weights(rows).most_common())
    ranked = dict.fromkeys(chain(filled[:TOP_ROWS], filled[-EDGE_ROWS:], matching, filled))
    return set(islice(ranked, MOST_COLUMNS))


def _summarise(tree: Tree, table: Table, matches: Matches, page: _Page) -> None:
    """Columns with few values come first, so that a long list of names cannot crowd them out."""
    columns = [
        c for c in sorted({*table.rows.keys, *table.columns.lines}) if not page.columns or c in page.columns
    ]
    strips = [strip_of(tree, table.body._replace(left=column, right=column)) for column in columns]
    rows = np.arange(table.body.top, table.body.bottom + 1)
    is_data = np.isin(rows, table.rows.lines) & ~np.isin(rows, list(table.rows.totals))
    for strip in sorted(strips, key=lambda strip: len(strip.distinct)):
        page.add_summary(_wordings(strip, is_data, matches), _SUMMARY_SHARE)


def _wordings(strip: Strip, is_data: Mask, matches: Matches) -> Iterator[str]:
    """What a column's data rows hold: all of their values if they are few, and then a shorter account."""
    places = np.flatnonzero(is_data)
    firsts = np.sort(places[np.unique(strip.codes[places], return_index=True)[1]]).tolist()
    filled = [at for at in firsts if strip.values[at] is not None]
    head, blanks = f"{strip.area.a1} has", " and blanks" * (len(filled) < len(firsts))
    if not filled:
        return

    def listed(*places: int) -> str:
        texts = (strip.sheet.text(int(strip.rows[at]), int(strip.columns[at])) for at in places)
        return " ".join(shown(text, VALUE_CHARACTERS) for text in texts)

    scale = (strip.days if np.isnan(strip.numbers).all() else strip.numbers)[filled]
    if 2 * np.count_nonzero(~np.isnan(scale)) > len(filled):
        if len(filled) <= EXAMPLES:
            yield f"{head} only {listed(*filled)}{blanks}"
        others = listed(*(filled[i] for i in np.flatnonzero(np.isnan(scale))[:EXAMPLES]))
        ends = f"{listed(filled[np.nanargmin(scale)])} to {listed(filled[np.nanargmax(scale)])}"
        yield f"{head} {ends}{others and ', also '}{others}{blanks}"
        return
    # Conditions ignore case and spacing, so one spelling stands for all.
    spelt = sorted({strip.labels[strip.codes[at]]: at for at in reversed(filled)}.values())
    if len(spelt) <= SMALL_CATEGORY:
        yield f"{head} only {listed(*spelt)}{blanks}"
    best = sorted(spelt, key=lambda at: -matches.weights.get(strip.values.item(at), 0))
    yield f"{head} {len(spelt):,} different values, such as {listed(*best[:EXAMPLES])}{blanks}"
