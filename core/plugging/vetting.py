"""What a plugin's result must be. The guard holds installed plugins to this, and so does their own test."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError, PlanError, PluginError
from ..models.model import Reply
from ..models.plan_doubts import require_known_constants
from ..plans.plan import Options, Plan, Quote, Select, walk
from ..plans.plan_text import format_plan
from ..plans.syntax import parse_plan
from ..plans.wellformed import require_well_formed
from ..question import Candidate, Question, Verdict
from ..sheets.address import Area, Cell
from ..sheets.sheet import Sheet, Workbook
from ..sheets.values import folded
from ..trees.tree import Axis, Header, Table, Total, Tree

T = TypeVar("T")


class Breach(PluginError):
    """A broken rule, worded to follow the plugin's name."""


def require_type(value: object, kind: type[T], what: str) -> T:
    if not isinstance(value, kind):
        raise Breach(f"gave {type(value).__name__} as {what}, where {kind.__name__} belongs.")
    return value


def _each(values: object, kind: type[T], what: str) -> tuple[T, ...]:
    if not isinstance(values, tuple | list):
        raise Breach(f"gave {type(values).__name__} as {what}, where a tuple of {kind.__name__} belongs.")
    return tuple(require_type(value, kind, f"one of {what}") for value in values)


def vetted_verdict(given: object, question: Question, who: str) -> Verdict:
    """Every plan cites cells that exist. A best one that the sheet cannot answer becomes a doubt."""
    verdict = require_type(given, Verdict, "its result")
    for name in ("doubt", "reasoner", "restated"):
        require_type(getattr(verdict, name), str, f"the verdict's {name}")
    if verdict.unverified:
        raise Breach("gave a value that cites no cell. Return a plan over the cells that it comes from.")
    notes = _each(verdict.notes, str, "the verdict's notes")
    candidates = _each(verdict.candidates, Candidate, "the verdict's candidates")
    verdict = replace(
        verdict,
        candidates=tuple(_vetted_candidate(each, notes, question) for each in candidates),
        notes=notes,
    )
    try:
        if verdict.sure:
            question.evaluate(verdict.candidates[0].plan)
    except PlanError as error:
        return replace(verdict, doubt=f"{error} That was the reading of the {who}.")
    return verdict


def vetted_plan(plan: Plan) -> Plan:
    """A mistake in building one is a fault, not a `PlanError` that could be taken for an empty cell."""
    try:
        require_well_formed(plan)
    except PlanError as error:
        raise Breach(f"gave a malformed plan: {error}") from error
    return plan


def _vetted_candidate(candidate: Candidate, shared: tuple[str, ...], question: Question) -> Candidate:
    plan, confidence = candidate.plan, candidate.confidence
    notes = _each(candidate.notes, str, "a candidate's notes")
    if not (isinstance(confidence, Real) and 0 <= confidence <= 1):
        raise Breach(f"gave the confidence {confidence!r:.40}, which is not from 0 to 1.")
    if not isinstance(plan, Plan):
        raise Breach(f"gave {type(plan).__name__} as a plan. Build one with cellcite.plan.")
    vetted_plan(plan)
    try:
        # Hosts send the written form back to be run, so it must be within that form's limits.
        parse_plan(format_plan(plan), question.sheets[0])
    except (InputError, PlanError) as error:
        raise Breach(f"gave a malformed plan: {error}") from error
    areas = list(_areas_in(plan))
    if not areas:
        raise Breach("gave a plan that cites no cell.")
    for area in areas:
        _require_in_workbook(area, question.workbook)
    earlier = question.previous.question if question.previous else ""
    try:
        require_known_constants(plan, " ".join((earlier, question.text, *notes, *shared)))
    except PlanError as error:
        raise Breach(
            f"gave a value that its cells do not support. {error} A figure of its own must be in a note."
        ) from error
    return Candidate(plan, float(confidence), notes)


def _areas_in(plan: Plan) -> Iterator[Area]:
    for step in walk(plan):
        if isinstance(step, Select):
            yield from step.areas
        elif isinstance(step, Quote):
            yield step.cell.area
        elif isinstance(step, Options):
            yield from (name.area for name, _ in step.options if isinstance(name, Cell))


def _require_in_workbook(area: Area, workbook: Workbook) -> None:
    try:
        name = workbook.resolve(area.sheet)
    except InputError:
        raise Breach(f"cited {area}, and the workbook has no such sheet.") from None
    sheet = workbook.sheet(name)
    if not sheet.extent.holds(*sheet.anchor(area.top, area.left)[1:]):
        raise Breach(f"cited {area}, which lies outside the sheet's {sheet.extent.a1}.")


def vetted_tree(given: object, sheet: Sheet) -> Tree:
    """The tables lie on this very sheet, and each label is in the cell that it names."""
    tree = require_type(given, Tree, "its result")
    tables = _each(tree.tables, Table, "the tree's tables")
    if any(each is not sheet for each in (tree.sheet, *(table.sheet for table in tables))):
        raise Breach("gave a tree over another sheet than the one that it was handed.")
    bottom = max([sheet.extent.bottom, *(merge.bottom for merge in sheet.merges)])
    right = max([sheet.extent.right, *(merge.right for merge in sheet.merges)])
    for table in tables:
        _require_axis(require_type(table.rows, Axis, "a table's rows"), "row", bottom, right)
        _require_axis(require_type(table.columns, Axis, "a table's columns"), "column", right, bottom)
        require_type(table.unit, str, "a table's unit")
        paths = (*table.rows.paths.values(), *table.columns.paths.values(), *table.footnotes.values())
        headers = (_each(path, Header, "a path") for path in (table.titles, table.notes, *paths))
        for header in {header for path in headers for header in path}:
            _require_in_cell(header, sheet, Area(sheet.name, 1, 1, bottom, right))
    return tree


def _require_axis(axis: Axis, noun: str, last: int, last_key: int) -> None:
    lines = axis.lines
    if not len(lines):
        raise Breach(f"gave a table with no {noun}s. Leave an empty table out.")
    ends = lines[:2] if isinstance(lines, range) else lines
    if not all(isinstance(line, Integral) for line in ends) or any(a >= b for a, b in pairwise(ends)):
        raise Breach(f"gave a table whose {noun}s are not whole numbers in ascending order.")
    parts = (require_type(total, Total, "a total").parts for total in axis.totals.values())
    summed = (
        line for each in parts for line in ([*each[:1], *each[-1:]] if isinstance(each, range) else each)
    )
    for line in (lines[0], lines[-1], *axis.totals, *summed):
        if not 1 <= line <= last:
            raise Breach(f"gave a table with {noun} {line}, and the sheet has {noun}s 1 to {last}.")
    for key in axis.keys:
        if not 1 <= key <= last_key:
            raise Breach(f"gave its {noun}s the key {key}, which is off the sheet.")


def _require_in_cell(header: Header, sheet: Sheet, whole: Area) -> None:
    """A label may drop a part of its cell, such as a footnote's mark, but adds nothing."""
    label = require_type(header.label, str, "a label")
    if header.cell is None:
        return
    cell = require_type(header.cell, Cell, "a header's cell")
    if cell.sheet != sheet.name or not whole.holds(cell.row, cell.column):
        raise Breach(f"gave the header {label[:40]!r} a cell that is not on the sheet.")
    place = sheet.anchor(cell.row, cell.column)[1:]
    shown = sheet.text(*place)
    if not any(_bare(label) in _bare(text) for text in (shown, str(sheet.value(*place) or ""))):
        raise Breach(f"gave {cell} the label {label[:40]!r}, and that cell shows {shown[:40]!r}.")


def _bare(text: str) -> str:
    return folded(text).replace(" ", "")


def vetted_choice(given: object, rivals: Sequence[Candidate]) -> Candidate | None:
    if given is not None and given not in rivals:
        raise Breach("chose something that is none of the rivals.")
    return None if given is None else rivals[rivals.index(given)]


def vetted_vectors(given: object, count: int) -> NDArray[Any]:
    vectors = require_type(given, np.ndarray, "its result")
    if vectors.ndim != 2 or len(vectors) != count or vectors.dtype.kind not in "fiu":
        raise Breach(
            f"gave an array of shape {vectors.shape}, not a row of numbers for each of {count} texts."
        )
    if not np.isfinite(vectors).all():
        raise Breach("gave a vector with a number that is not finite.")
    return vectors


def vetted_reply(given: object) -> Reply:
    reply = require_type(given, Reply, "its result")
    require_type(reply.text, str, "the reply's text")
    if not all(
        isinstance(n, int | float | None) for n in (reply.prompt_tokens, reply.completion_tokens, reply.cost)
    ):
        raise Breach("gave a count or a cost that is no number.")
    return reply


def vetted_workbook(given: object) -> Workbook:
    workbook = require_type(given, Workbook, "its result")
    if not _each(workbook.sheet_names, str, "the sheets' names"):
        raise Breach("gave a workbook with no sheet.")
    return workbook


def vetted_sheet(given: object, name: str) -> Sheet:
    sheet = require_type(given, Sheet, "a sheet")
    if sheet.name != name:
        raise Breach(f"gave the sheet {sheet.name!r} for {name!r}.")
    if any(a >= b for a, b in pairwise([0, *sheet.rows])):
        raise Breach("gave a sheet whose rows are not numbered from 1 in ascending order.")
    return sheet
