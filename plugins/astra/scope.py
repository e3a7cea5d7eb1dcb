"""The part of a workbook that DuTR reasons over: one root above the trees of a few sheets."""

from collections import Counter
from dataclasses import dataclass, replace

from ...core.models.grid_text import literal
from ...core.models.nested_tree import Node, column_key, is_long, nested, table_node
from ...core.models.shown_sheets import question_text, sheets_about
from ...core.models.terms import terms_of
from ...core.plans.strip import strip_of
from ...core.question import Question
from ...core.run import Run
from ...core.sheets.address import Area, column_letters
from ...core.trees.tree import Table, Tree

NO_TABLE = "No table was found to ask."
_ROWS_MATCHED, _ROWS_LEADING = 12, 3  # of a long table


@dataclass(frozen=True)
class Scope:
    """The first tree is that of `home`, the sheet whose addresses need no name."""

    question: Question
    trees: tuple[Tree, ...]

    @property
    def home(self) -> str:
        return self.trees[0].sheet.name

    @property
    def asked(self) -> str:
        return question_text(self.question, [tree.sheet.name for tree in self.trees])

    def root(self) -> Node:
        return _under_one([nested(tree) for tree in self.trees])

    def walkable_root(self) -> Node:
        """The same, with a long table cut down to its first rows and those nearest to the question."""
        sheets = []
        for tree in self.trees:
            tables = [
                replace(table_node(node.table, self.rows_near(tree, node.table)), key=node.key)
                if node.table and is_long(node.table)
                else node
                for node in nested(tree).children
            ]
            sheets.append(replace(nested(tree), children=tables))
        return _under_one(sheets)

    def rows_near(self, tree: Tree, table: Table) -> list[int]:
        """The rows with the most cells that the question spells out, rare ones counting for more."""
        asked = terms_of(self.question.text)
        scores: Counter[int] = Counter()
        for column in columns_of(table):
            strip = strip_of(tree, column_area(table, column))
            for code, label in enumerate(strip.labels if str in strip.types else ()):
                if label and (words := terms_of(label)) and words <= asked:
                    rows = (strip.codes == code).nonzero()[0] + table.body.top
                    scores.update(dict.fromkeys(rows.tolist(), 1 + len(strip.codes) // len(rows)))
        matched = [row for row, _ in scores.most_common(_ROWS_MATCHED) if row in table.rows.lines]
        return sorted({*table.rows.lines[:_ROWS_LEADING], *matched})

    def long_tables(self) -> str:
        """What a plan needs in order to cover the rows that are not shown."""
        lines = []
        for table in (table for tree in self.trees for table in tree.tables if is_long(table)):
            names = (f"{column_letters(c)}={literal(column_key(table, c), 60)}" for c in columns_of(table))
            lines.append(
                f"Only a few rows of {table.area} are shown, so use where() or group() over all of rows "
                f"{table.body.top} to {table.body.bottom}. Its columns: {' '.join(names)}"
            )
        return "\n".join(lines)


def scope_of(question: Question, run: Run) -> Scope | None:
    names = sheets_about(question)
    if len(names) < len(question.sheets):
        run.step(f"Of {len(question.sheets)} sheets, looking at {', '.join(names)}")
    trees = tuple(tree for tree in map(question.tree, names) if tree.tables)
    return Scope(question, trees) if trees else None


def columns_of(table: Table) -> list[int]:
    return sorted({*table.rows.keys, *table.columns.lines})


def column_area(table: Table, column: int) -> Area:
    return table.body._replace(left=column, right=column)


def _under_one(sheets: list[Node]) -> Node:
    return sheets[0] if len(sheets) == 1 else Node("workbook", children=sheets)
