"""Questions that a sheet can answer, in its own words, for someone who has not asked one yet."""

from collections.abc import Iterator
from itertools import chain, islice

from .figures import as_number
from .tree import Path, Table, Tree

SUGGESTIONS = 3
_LINES_SAMPLED = 30
_LONGEST_LABEL = 40
_FIGURES_WORTH_ADDING = {"amount", "total", "cost", "value", "revenue", "sales", "salary", "spend", "hours"}


def suggest(tree: Tree) -> list[str]:
    """Up to three questions of different kinds, about the sheet's largest tables."""
    tables = sorted(tree.tables, key=lambda table: -table.body.size)[:SUGGESTIONS]
    return list(islice(dict.fromkeys(chain.from_iterable(map(_questions, tables))), SUGGESTIONS))


def _questions(table: Table) -> Iterator[str]:
    sideways = table.kind == "sideways"
    things, fields = (table.columns, table.rows) if sideways else (table.rows, table.columns)
    thing_path, field_path = (table.row_path, table.column_path)[:: -1 if sideways else 1]
    lines = [line for line in things.lines[:_LINES_SAMPLED] if line not in things.totals]

    def cells(field: int) -> list[tuple[int, int]]:
        return [(field, line) if sideways else (line, field) for line in lines]

    def figures(field: int) -> int:
        values = (table.sheet.value(*cell) for cell in cells(field))
        return sum(as_number(value, table.sheet.conventions) is not None for value in values)

    def texts(field: int) -> list[str]:
        return [table.sheet.text(*table.source(*cell)[1:]) for cell in cells(field)]

    if table.kind == "form" or not any(map(field_path, fields.lines[:_LINES_SAMPLED])):
        filled = [line for line, text in zip(lines, texts(fields.lines[0]), strict=True) if text]
        yield from (f"What is the {name}?" for line in filled if (name := _said(thing_path(line)[-1:])))
        return
    named = {field: name for field in fields.lines[:_LINES_SAMPLED] if (name := _said(field_path(field)))}
    measures = [field for field in named if 2 * figures(field) > len(lines)]
    adding = [field for field in measures if _FIGURES_WORTH_ADDING & set(named[field].lower().split())]
    measure = (adding or measures)[-1] if measures else None
    asked = measure or next(iter(named), None)
    names = [_said(thing_path(line)) for line in lines]
    for name, text in zip(names, texts(asked), strict=True) if asked else ():
        if asked and name and text and names.count(name) == 1:
            yield f"What is the {named[asked]} for {name}?"
            break
    caption = _said(field_path(things.keys[-1])[-1:]) if things.keys else ""
    if measure and caption and len(lines) > 1:
        yield f"Which {caption} has the highest {named[measure]}?"
    groups = [field for field in named if not figures(field) and 1 < len(set(texts(field))) <= len(lines) / 2]
    for field, value in [(field, texts(field)[0]) for field in groups if 0 < len(texts(field)[0]) < 30][:1]:
        wanted = f"What is the total {named[measure]} where" if measure else "How many rows are there where"
        yield f"{wanted} {named[field]} is {value}?"
    if measure and table.kind != "crosstab":
        yield f"What is the average {named[measure]}?"
    for line, name in zip(lines[::-1], names[::-1], strict=True) if named else ():
        if name and names.count(name) == 1 and texts(min(named))[lines.index(line)]:
            yield f"What is the {named[min(named)]} for {name}?"


def _said(path: Path) -> str:
    """A path as one would say it, or nothing if it is too long to read at a glance."""
    said = " ".join(" ".join(header.label.rstrip(":： ").split()) for header in path)
    return said if len(said) <= _LONGEST_LABEL else ""
