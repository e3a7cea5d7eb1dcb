"""What a host needs to put an answer among live cells, and to see it go stale."""

import re
from collections.abc import Iterator

from ...core.answers.answer import Answer, Json
from ...core.pipeline import Pipeline
from ...core.plans.plan import Select, walk
from ...core.plans.syntax import parse_plan
from ...core.run import Run
from ...core.sheets.address import AREA_PATTERN, LAST_ROW, Area
from ...core.sheets.own_output import tagged

_FORMULA_CHARACTERS = 8_192
_AREAS_WATCHED = 60  # past this, one rectangle a sheet
_TEXT_OR_REFERENCE = re.compile(rf"""("[^"]*")|(?:'(?:[^']|'')+'|\w+)!{AREA_PATTERN}""")


def placing_of(answer: Answer, pipeline: Pipeline, run: Run) -> Json:
    """`insert` has the tagged formula and the areas that it reads; `watch`, where an edit matters."""
    reads = _read_by(answer.formula or "")
    formula = tagged(answer.formula) if answer.formula else ""
    insert = {"formula": formula, "reads": list(map(str, reads))}
    # Long lists of cells lie within what the plan selects.
    few = [cited for cited in (answer.cells, answer.context) if len(cited) <= _AREAS_WATCHED]
    watched = [
        *reads,
        *(Area.parse(each) for cited in few for each in cited),
        *_selected(answer, pipeline, run),
    ]
    return {
        "insert": insert if 0 < len(formula) <= _FORMULA_CHARACTERS else None,
        "watch": list(map(str, _few(watched))),
    }


def _read_by(formula: str) -> list[Area]:
    found = (match[0] for match in _TEXT_OR_REFERENCE.finditer(formula) if not match[1])
    return [Area.parse(reference) for reference in dict.fromkeys(found)]


def _selected(answer: Answer, pipeline: Pipeline, run: Run) -> Iterator[Area]:
    """The plan's cells. A range in a list stands for its whole table, and for a record added below it."""
    plans = walk(parse_plan(answer.plan, "")) if answer.plan else ()
    for area in (area for plan in plans if isinstance(plan, Select) for area in plan.areas):
        yield area
        table = area.size > 1 and pipeline.tree(area.sheet, run).table_at(area.bottom, area.right)
        if table and table.kind in ("records", "sideways"):
            yield table.area._replace(bottom=min(table.area.bottom + 1, LAST_ROW))


def _few(areas: list[Area]) -> list[Area]:
    """At least the same cells, without areas that lie in others."""
    areas = list(dict.fromkeys(areas))
    if len(areas) <= _AREAS_WATCHED:
        return [one for one in areas if not any(one.overlap(other) == one != other for other in areas)]
    around: dict[str, Area] = {}
    for area in areas:
        name, top, left, bottom, right = around.get(area.sheet, area)
        around[name] = Area(
            name, min(top, area.top), min(left, area.left), max(bottom, area.bottom), max(right, area.right)
        )
    return list(around.values())
