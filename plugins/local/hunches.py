"""Criteria that the question only hints at: "unpaid" for an empty Paid, "optional" for the value Elective."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...core.plans.plan import Condition
from .criterion import Criterion
from .lexicon import Reals
from .likeness import MATCHED
from .lines import Lines
from .scene import Scene
from .side import LONG, Side
from .testing import or_blank, yeses

_HINTED = 0.3  # the likeness in meaning from which a word may be about a field or a value
_FIELDS_TRIED, _VALUES_TRIED = 2, 2
_FIELDS_CONSIDERED = 12
_FEW_KINDS = 0.7  # the variety of a field of states or categories, at most
_PRESENT, _ABSENT, _NEGATIVE, _AKIN, _UNLIKE = range(1, 6)


def hunches(scene: Scene, side: Side, fields: Lines) -> list[Criterion]:
    """`fields` are the lines of the other side, scored."""
    if side.size > LONG:
        return []
    records = ~side.totals
    found = [*_of_fields(scene, side, fields), *_of_values(scene, side)]
    return [each for each in found if 0 < np.count_nonzero(each.mask & records) < np.count_nonzero(records)]


def _open_words(scene: Scene) -> Reals:
    wording = scene.wording
    said = wording.content | wording.marked("fall", "less", "rise", "more")
    return np.asarray(said & ~wording.numeric & ~wording.seasons, np.float32)


def _of_fields(scene: Scene, side: Side, fields: Lines) -> Iterator[Criterion]:
    """A field that the question speaks of is filled or not, above zero or below it, a yes or not."""
    other, wording = fields.side, scene.wording
    lines = fields.best(_FIELDS_CONSIDERED)
    hints = scene.mentions.loose[other.paths[lines]].max(axis=1) * _open_words(scene)
    for row in np.argsort(-hints.max(axis=1), kind="stable")[:_FIELDS_TRIED].tolist():
        across, hint = lines[row], hints[row]
        if hint.max() < _HINTED:
            continue
        field = other.field(across)
        if yes := yeses(side, across):
            tests = {_PRESENT: Condition(field, "=", yes), _ABSENT: Condition(field, "!=", yes)}
        elif other.profile(across).figures and (side.numbers(across) <= 0).any():
            tests = {
                _PRESENT: Condition(field, ">", 0.0),
                _ABSENT: Condition(field, "=", 0.0),
                _NEGATIVE: Condition(field, "<", 0.0),
            }
        elif other.profile(across).blanks:
            tests = {_PRESENT: Condition(field, "filled"), _ABSENT: Condition(field, "empty")}
        else:
            continue
        words = [int(hint.argmax())]
        against = {_ABSENT: wording.marked("not", "empty"), _NEGATIVE: wording.marked("fall", "less")}
        if wording.undone[words[0]] and scene.by_path(other, across)[words[0]] < MATCHED:
            del tests[_PRESENT]
        for hunch, test in tests.items():
            explains = np.maximum(hint * wording.only(words), against.get(hunch, 0), dtype=np.float32)
            criterion = Criterion.testing("hunch", scene, side, across, words, (test,), explains)
            yield replace(or_blank(side, criterion), quality=float(hint.max()), hunch=hunch)


def _of_values(scene: Scene, side: Side) -> Iterator[Criterion]:
    """A state or a category that a word is akin to, or the opposite of."""
    mentions, wording = scene.mentions, scene.wording
    hints = mentions.loose * _open_words(scene) * (scene.in_labels < MATCHED) * ~wording.names
    strengths = hints.max(axis=1) * (scene.label_sides == side.number)
    keys = range(side.other.size, len(side.other.lines))
    for at in np.argsort(-strengths, kind="stable")[:_VALUES_TRIED].tolist():
        if strengths[at] < _HINTED:
            continue
        label, words = mentions.labels[at], [int(hints[at].argmax())]
        for across in keys if label.field is None else [label.field]:
            if side.other.profile(across).variety <= _FEW_KINDS:
                tests = (Condition(side.other.field(across), "=", label.text.strip()),)
                explains = hints[at] * wording.only(words)
                criterion = Criterion.testing("hunch", scene, side, across, words, tests, explains)
                criterion = replace(criterion, quality=float(strengths[at]), labels=(at,), hunch=_AKIN)
                yield criterion
                if criterion.mask.any() and (wording.has("not") or wording.undone[words[0]]):
                    yield replace(criterion.opposite(wording.marked("not").astype(np.float32)), hunch=_UNLIKE)
