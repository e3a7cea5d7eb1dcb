"""Criteria that test a field: a bound, an empty cell, a yes, one field against another."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import permutations

import numpy as np

from ...core.answers.unit_labels import scale_of
from ...core.plans.conditions import between_fields, related
from ...core.plans.plan import Aggregate, Condition, Relation, Scalar, Select, Test
from .bounds import Amount, Bound
from .criterion import Criterion
from .lexicon import stems_of_kind
from .likeness import MATCHED
from .lines import Lines
from .scene import Scene
from .side import LONG, Side

_FIELDS_TRIED = 3
_FIELDS_CONSIDERED = 12
_REACH = 4  # words between a cue and the field that it is about
_SIGNS = {"dollar": "$", "gbp": "£", "euro": "€", "yen": "¥"}
_TEXT_TESTS: tuple[Test, ...] = ("contains", "starts")


def testing_criteria(scene: Scene, side: Side, fields: Lines) -> list[Criterion]:
    """`fields` are the lines of the other side, scored."""
    found = [each for bound in scene.bounds for each in _bounded(scene, side, fields, bound)]
    for more in (_absences, _flags, _against_fields, _by_looks, _by_text):
        found += more(scene, side, fields)
    return found


def stored(amount: Amount, fields: Side, across: int) -> float:
    """A figure of the question as a field would hold it: 5% as 0.05, and 2m as 2,000 among thousands."""
    profile = fields.profile(across)
    if profile.percent or (amount.percent and profile.magnitude <= 0.01):
        return amount.number / 100 if amount.percent or abs(amount.number) > 1 else amount.number
    unit = fields.axis.units.get(int(fields.lines[across]), fields.grid.table.unit)
    scale = scale_of(unit)
    return amount.number / scale if abs(amount.number) > 30 * 10**profile.magnitude else amount.number


def _distance(scene: Scene, fields: Side, across: int, words: Iterable[int]) -> int:
    """In words, from the question's name for a field to some other words."""
    taken = list(words)
    naming = np.flatnonzero((scene.by_path(fields, across) >= MATCHED) & ~scene.wording.filler)
    return min((abs(at - other) for at in naming.tolist() if at not in taken for other in taken), default=99)


def _bounded(scene: Scene, side: Side, fields: Lines, bound: Bound) -> Iterator[Criterion]:
    other, found = fields.side, []
    for rank, across in enumerate(fields.best(_FIELDS_CONSIDERED, keys=True)):
        profile = other.profile(across)
        if profile.figures > 0.5:
            limits = [(relation, stored(amount, other, across)) for relation, amount in bound.limits]
            apart = abs(np.log10(abs(limits[0][1]) + 0.01) - profile.magnitude) if limits[0][1] else 0
            unfit = (
                min(_distance(scene, other, across, bound.words), 8) / 2 + min(apart, 4) + min(rank, 4) / 3
            )
            found.append((unfit, across, tuple(Condition(other.field(across), *limit) for limit in limits)))
    for unfit, across, tests in sorted(found, key=lambda each: each[0])[
        : _FIELDS_TRIED if side is side.grid.things else 2
    ]:
        yield replace(
            Criterion.testing("bound", scene, side, across, bound.words, tests), quality=1 / (1 + unfit / 3)
        )


def _named_near(scene: Scene, fields: Lines, words: range) -> list[int]:
    near = [(_distance(scene, fields.side, at, words), at) for at in fields.best(_FIELDS_CONSIDERED)]
    return [at for distance, at in sorted(near, key=lambda each: each[0])[:2] if distance <= _REACH]


def _absences(scene: Scene, side: Side, fields: Lines) -> Iterator[Criterion]:
    wording, other = scene.wording, fields.side
    if side is not side.grid.things and side.grid.table.kind != "crosstab":
        return
    cues = {
        "empty": wording.spans("empty", "not"),
        "error": wording.spans("error"),
        "filled": [] if wording.has("not") else wording.spans("filled"),
    }
    for test, spans in cues.items():
        for span in _outermost(spans):
            named = _named_near(scene, fields, span)
            if test != "filled" and not named and span not in wording.spans("not"):
                named = [at for at in fields.best(_FIELDS_CONSIDERED) if other.profile(at).blanks][:2]
            for across in named:
                tests = (
                    Condition(
                        other.field(across),
                        "empty" if test == "empty" else "error" if test == "error" else "filled",
                    ),
                )
                words = {
                    *span,
                    *np.flatnonzero((scene.by_path(other, across) >= MATCHED) & ~wording.filler).tolist(),
                }
                criterion = Criterion.testing(
                    "filled" if test == "filled" else "empty", scene, side, across, words, tests
                )
                criterion = replace(
                    criterion, quality=1 / (1 + min(_distance(scene, other, across, span), 5) / 5)
                )
                if 0 < (criterion.mask & ~side.totals).sum() < (~side.totals).sum() or (
                    test == "empty" and across == named[0]
                ):
                    yield criterion
                if test != "error" and other.profile(across).figures and (side.numbers(across) == 0).any():
                    tests = (Condition(other.field(across), "=" if test == "empty" else ">", 0.0),)
                    yield or_blank(side, Criterion.testing("number", scene, side, across, words, tests))


def or_blank(side: Side, criterion: Criterion) -> Criterion:
    """Where a field has both zeros and blanks, "none" means either. No one condition says that."""
    test = criterion.conditions[0]
    if (test.test, test.operand) != ("=", 0.0) or criterion.across is None:
        return criterion
    blank = side.strip(criterion.across).missing[side.offsets] & ~side.totals
    return replace(criterion, mask=criterion.mask | blank, conditions=()) if blank.any() else criterion


def _outermost(spans: list[range]) -> list[range]:
    distinct = list(dict.fromkeys(spans))
    return [
        one
        for one in distinct
        if not any(one != two and one.start in two and one[-1] in two for two in distinct)
    ]


def _flags(scene: Scene, side: Side, fields: Lines) -> Iterator[Criterion]:
    """A field of yes and no, which the question names in order to mean yes: "how many are insured"."""
    wording, other = scene.wording, fields.side
    for across in fields.best(_FIELDS_CONSIDERED) if side is side.grid.things else ():
        words = np.flatnonzero((scene.by_path(other, across) >= MATCHED) & ~wording.filler).tolist()
        if words and (yes := yeses(side, across)):
            tests = (Condition(other.field(across), "=", yes),)
            criterion = Criterion.testing("flag", scene, side, across, words, tests)
            yield criterion
            for span in wording.spans("not", "empty")[:1]:
                yield criterion.opposite(wording.only(span))


def yeses(side: Side, across: int) -> tuple[Scalar, ...]:
    """The values that mean yes, if a field is one of yes and no."""
    profile = side.other.profile(across)
    if profile.length > 2 or profile.dates or profile.magnitude > 0.01:
        return ()
    held = [value for value in side.strip(across).distinct[:9] if value is not None]
    if len(held) > 5 or not all(isinstance(value, str) or value in (0, 1) for value in held):
        return ()
    return tuple(str(each) for each in held if str(each).strip().lower() in stems_of_kind("yes") or each == 1)


def _against_fields(scene: Scene, side: Side, fields: Lines) -> Iterator[Criterion]:
    """ "Over budget", "sold less in 2024 than in 2023", "above average"."""
    wording, other = scene.wording, fields.side
    spans = wording.spans("more", "less", "rise", "fall", "best", "worst")
    if (
        not spans
        or wording.has("or", "largest", "smallest")
        or (wording.has("much") and not wording.has("count"))
    ):
        return
    upward = any(span in spans for span in wording.spans("more", "rise", "best"))
    relation: Relation = ">" if upward and not wording.has("less", "fall") else "<"
    cue = [at for span in (*spans, *wording.spans("compared")) for at in span]
    measures = [
        at for at in fields.best(6) if other.profile(at).figures > 0.5 or other.profile(at).dates > 0.5
    ]
    for across, against in permutations(measures[: _FIELDS_TRIED + 1], 2):
        order = comes_first(scene, other, across, against)
        names = np.maximum(scene.by_path(other, across), scene.by_path(other, against))
        if order > 0 and measures[0] in (across, against) and _comparable(other, across, against):
            mask = between_fields(side.strip(across), relation, side.strip(against))[side.offsets]
            tests = (Condition(other.field(across), relation, other.field(against)),)
            quality = float(np.exp(min(fields.score(across), fields.score(against)) / 3))
            explains = np.maximum(names, wording.only(cue))
            yield Criterion("versus", mask, frozenset(cue), explains, tests, across, 1.0, quality)
    for span in wording.spans("mean")[:1] if measures and other.profile(measures[0]).figures else ():
        across, numbers = measures[0], side.numbers(measures[0])
        if not np.isnan(numbers[~side.totals]).all():
            mask = related(numbers, relation, float(np.nanmean(numbers[~side.totals])))
            tests = (
                Condition(
                    other.field(across), relation, Aggregate("mean", Select((side.strip(across).area,)))
                ),
            )
            explains = np.maximum(scene.by_path(other, across), wording.only([*cue, *span]))
            yield Criterion("versus", mask, frozenset([*cue, *span]), explains, tests, across, 1.0)


def _comparable(fields: Side, one: int, two: int) -> bool:
    """Two dates, two percentages, two prices or two quantities."""
    first, second = fields.profile(one), fields.profile(two)
    gaps = (first.dates - second.dates, first.percent - second.percent, first.integers - second.integers)
    return max(map(abs, gaps)) < 0.5 and abs(first.magnitude - second.magnitude) < 2


def comes_first(scene: Scene, side: Side, one: int, two: int) -> int:
    """1 if the question sets `one` against `two`, -1 if the other way round.

    A rise is of the later over the earlier; otherwise what is named first is set against what is named
    next, and what is not named at all against what is: "over budget".
    """
    wording = scene.wording
    if side.later(one, two) and not wording.has("compared"):
        return side.later(one, two)
    names = [scene.by_path(side, at) for at in (one, two)]
    own = [np.flatnonzero((mine - theirs > 0.3) & ~wording.filler) for mine, theirs in (names, names[::-1])]
    first, second = (int(words[-1]) if len(words) else -1 for words in own)
    return 1 if (first, -one) < (second, -two) else -1


def _by_looks(scene: Scene, side: Side, fields: Lines) -> Iterator[Criterion]:
    """Rows that are not hidden, and figures that show a currency's sign."""
    wording, sheet = scene.wording, side.grid.table.sheet
    if side is not side.grid.things:
        return
    for span in wording.spans("visible")[:1] if sheet.hidden_rows or sheet.hidden_columns else ():
        tests = (Condition(fields.side.field(0), "visible"),)
        criterion = Criterion.testing("looks", scene, side, 0, span, tests)
        yield replace(
            criterion,
            explains=wording.only(span),
            named=0.0,
            across=None,
            conditions=(Condition(None, "visible"),),
        )
    for at, word in enumerate(wording.texts) if side.size <= LONG else ():
        if word in _SIGNS and wording.written(at).isalpha():
            for across in [each for each in fields.best(4) if fields.side.profile(each).figures][:2]:
                tests = (Condition(fields.side.field(across), "shows", _SIGNS[word]),)
                criterion = Criterion.testing("looks", scene, side, across, [at], tests)
                if 0 < criterion.mask.sum() < (~np.isnan(side.numbers(across))).sum():
                    yield criterion


def _by_text(scene: Scene, side: Side, fields: Lines) -> Iterator[Criterion]:
    """ "Whose code starts with AB", "that mention water"."""
    wording, other = scene.wording, fields.side
    for test in _TEXT_TESTS if side is side.grid.things else ():
        for span in _outermost(wording.spans(test))[:1]:
            rest = [
                at
                for at in range(span.stop, len(wording))
                if not wording.filler[at] and wording.texts[at] not in ("letter", "word")
            ]
            if not rest:
                continue
            last = rest[0]  # of a code such as AB-10, which is several words
            while last + 1 < len(wording) and " " not in wording.before(last + 1):
                last += 1
            worded = [at for at in fields.best(_FIELDS_CONSIDERED, keys=True) if other.profile(at).texts]
            for across in worded[:_FIELDS_TRIED]:
                tests = (Condition(other.field(across), test, wording.written(rest[0], last)),)
                criterion = Criterion.testing(
                    "looks", scene, side, across, range(span.start, last + 1), tests
                )
                if criterion.mask.any():
                    yield criterion
