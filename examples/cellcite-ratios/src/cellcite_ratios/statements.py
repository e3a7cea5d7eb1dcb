"""A sheet as a financial statement: named lines, each with a cell for each period."""

import re
from collections.abc import Iterable, Mapping

from cellcite import Cell, Header, InputError, Run, Tree, folded

MOST_LINES = 1_000  # a longer table is a ledger

# What statements call each line, with or without "total" before it.
NAMES = {
    "revenue": ["revenue", "revenues", "net revenue", "net revenues", "net sales", "sales", "turnover"],
    "gross profit": ["gross profit"],
    "operating profit": ["operating profit", "operating income", "income from operations", "ebit"],
    "net profit": ["net profit", "net income", "net earnings", "profit for the year", "profit after tax"],
    "current assets": ["current assets"],
    "inventory": ["inventory", "inventories"],
    "current liabilities": ["current liabilities"],
    "liabilities": ["liabilities"],
    "equity": ["equity", "shareholders equity", "stockholders equity"],
}

Period = tuple[str, ...]  # a column's headers, such as ("Q3", "Actual")
Line = dict[Period, Cell]


def words_of(*texts: str) -> list[str]:
    """Words that compare equal however they were typed. FY2024 is 2024."""
    return [
        word for text in texts for word in re.findall(r"[^\W_]+", re.sub(r"\bfy ?|['’]s\b", "", folded(text)))
    ]


def names_from(run: Run) -> dict[str, list[str]]:
    """The usual names of the lines, after those in [plugins.ratios]."""
    own = run.settings.plugins.get("ratios", {})
    for line, names in own.items():
        if line not in NAMES or not isinstance(names, list):
            raise InputError(f"[plugins.ratios] takes a list of names for any of: {', '.join(NAMES)}.")
    return {
        line: [_name(str(each)) for each in (*own.get(line, ()), *usual)] for line, usual in NAMES.items()
    }


def _name(label: str) -> str:
    return " ".join(word for word in words_of(label) if word not in ("total", "loss"))


def _labels(path: Iterable[Header]) -> tuple[str, ...]:
    return tuple(header.label for header in path)


class Statement:
    """The lines of all of a sheet's tables. `background` are the words of its name and titles."""

    def __init__(self, tree: Tree, names: Mapping[str, list[str]]) -> None:
        self.background = set(words_of(tree.sheet.name))
        self._names = names
        self._lines: dict[str, list[Line]] = {}
        for table in tree.tables:
            self.background.update(words_of(*_labels(table.titles)))
            periods = {column: _labels(table.column_path(column)) for column in table.columns.lines}
            if len(table.rows.lines) > MOST_LINES or len(set(periods.values())) < len(periods):
                continue
            for row in table.rows.lines:
                # A bare "Total" is named by its section.
                if name := next(filter(None, map(_name, reversed(_labels(table.row_path(row))))), ""):
                    line = {period: Cell(tree.sheet.name, row, at) for at, period in periods.items()}
                    self._lines.setdefault(name, []).append(line)

    def line(self, wanted: str) -> Line | None:
        """The one line of that name. Of two, neither will do: they may be those of two companies."""
        wanted = _name(wanted)
        names = next((names for names in self._names.values() if wanted in names), [wanted])
        found = [line for name in dict.fromkeys(names) for line in self._lines.get(name, ())]
        return found[0] if len(found) == 1 else None
