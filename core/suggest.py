"""Questions that a sheet can answer, in its own words, for someone who has not asked one yet."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, zip_longest

from .sheets.figures import as_number
from .trees.tree import Axis, Path, Table, Tree

_TABLES, _LINES_SAMPLED = 3, 30
_LONGEST_LABEL = 40
_HEADLINE = {"amount", "total", "cost", "value", "revenue", "sales", "salary", "spend", "hours", "actual"}


def suggest(tree: Tree, count: int = 3) -> list[str]:
    """Up to `count` questions about the sheet's largest tables, the first few each of another kind."""
    tables = sorted(tree.tables, key=lambda table: -table.body.size)[:_TABLES]
    kinds = [kind(_Sample(table)) for table in tables for kind in (_lookups, _winners, _sums, _differences)]
    mixed = (question for questions in zip_longest(*kinds) for question in questions if question)
    return list(islice(dict.fromkeys(mixed), count))


@dataclass(frozen=True)
class _Sample:
    """The first lines and fields of a table, whichever way round it lies."""

    table: Table

    @property
    def sideways(self) -> bool:
        return self.table.kind == "sideways"

    @property
    def things(self) -> Axis:
        return self.table.columns if self.sideways else self.table.rows

    @cached_property
    def lines(self) -> list[int]:
        return [line for line in self.things.lines[:_LINES_SAMPLED] if line not in self.things.totals]

    @cached_property
    def names(self) -> dict[int, str]:
        """What to call each line that a name of its own sets apart."""
        path = self.table.column_path if self.sideways else self.table.row_path
        return _shortest({line: path(line) for line in self.lines})

    def field_path(self, field: int) -> Path:
        return self.table.row_path(field) if self.sideways else self.table.column_path(field)

    @cached_property
    def fields(self) -> dict[int, str]:
        fields = (self.table.rows if self.sideways else self.table.columns).lines[:_LINES_SAMPLED]
        return _shortest({field: self.field_path(field) for field in fields}) or {fields[0]: ""}

    def text(self, line: int, field: int) -> str:
        place = (field, line) if self.sideways else (line, field)
        return self.table.sheet.text(*self.table.source(*place)[1:])

    @cached_property
    def measures(self) -> list[int]:
        """The named fields that hold figures, those that sound like the main one first."""
        sheet, found = self.table.sheet, []
        for field, name in self.fields.items():
            places = [(field, line) if self.sideways else (line, field) for line in self.lines]
            figures = sum(as_number(sheet.value(*place), sheet.conventions) is not None for place in places)
            if name and 2 * figures > len(places):
                found.append(field)
        return sorted(found, key=lambda field: _HEADLINE.isdisjoint(self.fields[field].lower().split()))


def _shortest(paths: dict[int, Path]) -> dict[int, str]:
    """Each path by its last label if no other has that, and else in full, if it can be read at a glance."""
    said = {
        line: [" ".join(each.label.rstrip(":： ").split()) for each in path] for line, path in paths.items()
    }
    ends = [labels[-1] for labels in said.values() if labels]
    names = {
        line: labels[-1] if ends.count(labels[-1]) == 1 else " ".join(labels)
        for line, labels in said.items()
        if labels
    }
    taken = list(names.values())
    return {
        line: name for line, name in names.items() if len(name) <= _LONGEST_LABEL and taken.count(name) == 1
    }


def _lookups(sample: _Sample) -> Iterator[str]:
    field = next(iter(sample.measures or sample.fields))
    wanted = f"{sample.fields[field]} for " if sample.fields[field] else ""
    yield from (
        f"What is the {wanted}{name}?" for line, name in sample.names.items() if sample.text(line, field)
    )


def _winners(sample: _Sample) -> Iterator[str]:
    caption = sample.field_path(sample.things.keys[-1]) if sample.things.keys else ()
    for field in sample.measures[:2] if caption and len(sample.lines) > 1 else ():
        yield f"Which {caption[-1].label} has the highest {sample.fields[field]}?"


def _sums(sample: _Sample) -> Iterator[str]:
    wanted = (
        f"What is the total {sample.fields[sample.measures[0]]}" if sample.measures else "How many are there"
    )
    for field, name in sample.fields.items():
        texts = [sample.text(line, field) for line in sample.lines]
        repeats = 1 < len(set(texts)) <= len(texts) / 2
        if name and repeats and field not in sample.measures and 0 < len(texts[0]) <= _LONGEST_LABEL:
            yield f"{wanted} where {name} is {texts[0]}?"


def _differences(sample: _Sample) -> Iterator[str]:
    for field in sample.measures[:1] if sample.table.kind != "form" else ():
        names = [name for line, name in sample.names.items() if sample.text(line, field)]
        if len(names) > 1:
            yield f"What is the difference in {sample.fields[field]} between {names[0]} and {names[1]}?"
