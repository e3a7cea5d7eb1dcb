"""Cells that hold both a label and its value, as "Prepared by: J. Okafor" under a table does."""

import re
from collections import defaultdict

from ...core.trees.tree import Axis, Path, Table, Tree

_APART = re.compile(r"\s{2,}|[\n;；\u3000]")
_PAIR = re.compile(r"([^:：\d]{2,40})[:：]\s*([^:：]+)")
_LONGEST = 200
_MOST = 40  # of a sheet's titles and notes


def pairs_in(text: str) -> list[tuple[str, str]]:
    """Each label of a text with its value; nothing if any part of it is something else."""
    whole = _PAIR.fullmatch(text.strip())
    found = [whole] if whole else [_PAIR.fullmatch(part) for part in _APART.split(text.strip()) if part]
    return [(each[1], each[2].strip()) for each in found if each] if all(found) else []


def caption_forms(tree: Tree) -> list[Table]:
    """The titles and notes that are such pairs, as a form for each column that has some."""
    if caption_forms not in tree.memo:
        columns: dict[int, dict[int, Path]] = defaultdict(dict)
        headers = dict.fromkeys(each for table in tree.tables for each in (*table.titles, *table.notes))
        for header in list(headers)[:_MOST]:
            pairs = pairs_in(header.label) if len(header.label) < _LONGEST else []
            if pairs and header.cell and tree.sheet.value(*header.cell[1:]) is not None:
                label = ", ".join(label for label, _ in pairs)
                columns[header.cell.column][header.cell.row] = (header._replace(label=label),)
        tree.memo[caption_forms] = [
            Table(tree.sheet, Axis(tuple(sorted(paths)), paths), Axis((column,)), "form")
            for column, paths in columns.items()
        ]
    forms: list[Table] = tree.memo[caption_forms]
    return forms
