"""Criteria that name lines: by a header, by a value in a cell, by a number, or by a time."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

import numpy as np

from ...core.plans.plan import Condition
from ...core.plans.strip import Mask
from .bands import band_criteria
from .criterion import Criterion
from .likeness import MATCHED
from .periods import Period
from .scene import Scene
from .side import LONG, Side
from .wording import ORDINALS

_WHOLE = 0.9  # the cover of a label that was said in full
_HALF = 0.49
_MOST_NAMED = 24
_MOST_NUMBER_FIELDS = 40
_MOST_DATE_FIELDS = 4
_DATE_PARTS = {"month": "m", "m": "m", "月": "m", "day": "d", "d": "d", "日": "d"}
_HINTED = 0.35
_NEGATION_REACH = 3  # words between "excluding" and what it excludes


def naming_criteria(scene: Scene, side: Side) -> list[Criterion]:
    found = [*_by_labels(scene, side), *_by_numbers(scene, side), *_by_times(scene, side)]
    found += band_criteria(scene, side)
    negatable = found if side is side.grid.things or side.grid.table.kind == "crosstab" else []
    return [*found, *(opposite for each in negatable if (opposite := _negated(scene, each)))]


def _by_labels(scene: Scene, side: Side) -> Iterator[Criterion]:
    """One criterion for the labels that the same words match: "Mira" takes in every Mira."""
    mentions, wording = scene.mentions, scene.wording
    matched = (mentions.firm >= MATCHED) & (~wording.filler | (mentions.verbatim > 0)[:, None])
    groups: dict[tuple[int | None, frozenset[int]], list[int]] = defaultdict(list)
    for at in np.flatnonzero(matched.any(axis=1) & (scene.label_sides == side.number)).tolist():
        claims = frozenset(np.flatnonzero(matched[at]).tolist())
        if _names_something(scene, claims, at):
            groups[mentions.labels[at].field, claims].append(at)
    kept = []
    for (across, claims), labels in groups.items():
        worth = mentions.firm[labels] @ wording.weights * (0.5 + mentions.cover[labels])
        whole = mentions.cover[labels].max() >= _WHOLE
        best = [
            at
            for at, each in zip(labels, worth, strict=True)
            if each >= worth.max() * (0.97 if whole else 0.6)
        ]
        outdone = any(claims < wider for field, wider in groups if field == across)
        # "8" is no part of "08:50": a number names only a label that the question says most of.
        stray = (
            all(wording.numeric[at] and at in wording.small_numbers for at in claims)
            and mentions.cover[labels].max() < 0.45
        )
        if (whole or not outdone) and not stray:
            kept.append((float(worth.max()) * (0.5 if outdone else 1), across, claims, best))
            # In free text, every note that has the words may be meant, and not only the closest.
            if across is not None and len(best) < len(labels):
                kept.append((float(worth.max()) * 0.5, across, claims, labels))
    for _, across, claims, labels in sorted(kept, key=lambda each: -each[0])[:_MOST_NAMED]:
        criterion = _of_labels(scene, side, across, claims, labels)
        if (criterion.mask if across is None else criterion.mask & ~side.totals).any():
            yield criterion


def _names_something(scene: Scene, claims: frozenset[int], label: int) -> bool:
    """A label of small words, such as grade "A", counts only beside the name of its field."""
    wording = scene.wording
    if all(_counts_things(scene, at) for at in claims):
        return False
    words, grid = list(claims), scene.grid
    is_value = scene.mentions.labels[label].side == grid.things.number and grid.table.kind != "crosstab"
    if (
        is_value
        and wording.marked("largest", "smallest")[words].all()
        and scene.mentions.firm[label, words].min() < 1
    ):
        return False  # "highest" is no way to say the priority High
    if not all(wording.filler[at] for at in claims):
        return bool(wording.content[list(claims)].any() or scene.mentions.cover[label] >= _HALF)
    named = scene.offered[1 - scene.mentions.labels[label].side]
    return len(claims) > 1 or any(at and named[at - 1] >= MATCHED for at in claims)


def _counts_things(scene: Scene, at: int) -> bool:
    """Whether a word is a small number before a plural, as in "all three depots", and so names nothing."""
    wording = scene.wording
    spelt = (
        at in wording.small_numbers and wording.written(at).isalpha() and not wording.texts[at][-1].isalpha()
    )
    return spelt and wording.small_numbers[at] > 0 and (not at or not wording.content[at - 1])


def _of_labels(
    scene: Scene, side: Side, across: int | None, claims: frozenset[int], labels: list[int]
) -> Criterion:
    mentions = scene.mentions
    explains, covers = mentions.firm[labels].max(axis=0), mentions.telling_cover[labels]
    cover = float(covers.max() if across is None else covers.mean())
    if across is None:
        mask = np.asarray(np.isin(side.paths[: side.size], labels).any(axis=1))
        return Criterion("header", mask, claims, explains, quality=cover, labels=tuple(labels))
    field = side.other.field(across)
    texts = tuple(dict.fromkeys(mentions.labels[at].text.strip() for at in labels))
    tests: tuple[Condition, ...] = (Condition(field, "=", texts if len(texts) > 1 else texts[0]),)
    if side.grid.is_searched(across) and len(texts) > 1 and cover < _WHOLE:
        # Only some of the values with these words were fetched, so the test is for the words.
        tests = tuple(Condition(field, "contains", scene.wording.written(at)) for at in sorted(claims))
    return replace(
        Criterion.testing("value", scene, side, across, claims, tests, explains),
        quality=cover,
        labels=tuple(labels),
    )


def _by_numbers(scene: Scene, side: Side) -> Iterator[Criterion]:
    """A figure of the question that some cell holds: "employee 257", "rated 5"."""
    fields = side.other
    bounded = {at for bound in scene.bounds for at in bound.words}
    amounts = [
        amount
        for amount in scene.amounts
        if amount.words.start not in bounded and not _counts_things(scene, amount.words.start)
    ]
    if side is not side.grid.things:  # "first" may be a record's rank, but picks no field that holds a 1
        amounts = [each for each in amounts if not scene.wording.texts[each.words.start].endswith(ORDINALS)]
    if not amounts or (side is not side.grid.things and fields.size > _MOST_NUMBER_FIELDS):
        return
    for across in range(len(fields.lines) if side.size > LONG else min(fields.size, _MOST_NUMBER_FIELDS)):
        profile = fields.profile(across)
        if not profile.figures or (side.size > LONG and not _could_be_named(scene, fields, across)):
            continue
        numbers = side.numbers(across)
        for amount in amounts:
            number = amount.number / 100 if amount.percent and profile.percent else amount.number
            if (numbers == number).any():
                spelling = scene.wording.written(amount.words.start)
                operand = spelling if spelling in side.strip(across).distinct[:LONG] else float(number)
                tests = (Condition(fields.field(across), "=", operand),)
                yield Criterion.testing("number", scene, side, across, amount.words, tests)


def _could_be_named(scene: Scene, fields: Side, across: int) -> bool:
    """In a long table a figure is sought only among years, ids and the fields that the question names."""
    profile = fields.profile(across)
    named = scene.by_path(fields, across) @ scene.wording.content >= MATCHED
    return bool(
        named or profile.years == 1 or across >= fields.size or profile.integers == profile.variety == 1
    )


def _by_times(scene: Scene, side: Side) -> Iterator[Criterion]:
    periods, fields = scene.periods, side.other
    if not periods:
        return
    candidates = (
        range(len(fields.lines)) if side is side.grid.things else range(fields.size, len(fields.lines))
    )
    dated = [across for across in candidates if fields.profile(across).dates > 0.5]
    dated.sort(key=lambda across: -float(scene.by_path(fields, across) @ scene.wording.weights))
    # The first field of dates is when a record is from. Another counts only if the question hints at it.
    hinted = (
        scene.mentions.loose * (scene.wording.content & ~scene.wording.seasons & ~scene.wording.numeric)
    ).max(axis=1) >= _HINTED
    dated = [
        across
        for across in dated
        if across == min(dated, key=fields.lines.__getitem__) or hinted[fields.paths[across]].any()
    ]
    for across in dated[:_MOST_DATE_FIELDS]:
        days = side.strip(across).days
        if not np.isnan(days).all():
            first, last = (date.fromordinal(int(day)).year for day in (np.nanmin(days), np.nanmax(days)))
            for period in periods:
                if tests := period.conditions(fields.field(across), range(first, last + 1)):
                    yield Criterion.testing("period", scene, side, across, period.words, tests)
    for period in periods:
        if not any(across >= fields.size for across in dated):
            yield from _by_dated_labels(scene, side, period)
        if side is side.grid.things:
            yield from _by_dated_values(scene, side, period)
            yield from _by_date_parts(scene, side, period) if not dated else ()


def _spread(period: Period) -> bool:
    """Whether labels may fall in a period without spelling it: April and May fall in Q2."""
    return period.is_stretch or period.start.first != period.start.last


def _by_dated_labels(scene: Scene, side: Side, period: Period) -> Iterator[Criterion]:
    within = [at for at, moment in side.moments.items() if period.takes_in(moment)] if _spread(period) else []
    if len(within) > 1:
        months = [
            side.moments[at].last - side.moments[at].first if side.moments[at].first else 12 for at in within
        ]
        mask: Mask = np.zeros(side.size, np.bool_)
        mask[[at for at, length in zip(within, months, strict=True) if length == min(months)]] = True
        dated = any(side.moments[at].year for at in within)
        words = [at for at in period.words if dated or not scene.wording.years[at]]
        yield Criterion("stretch", mask, frozenset(words), scene.wording.only(words))


def _by_dated_values(scene: Scene, side: Side, period: Period) -> Iterator[Criterion]:
    """Fields whose values are the names of months or quarters."""
    for across, moments in side.grid.dated_values.items() if _spread(period) else ():
        texts = tuple(text for text, moment in moments.items() if period.takes_in(moment))
        dated = any(moments[text].year for text in texts)
        if len(texts) > 1:
            words = [at for at in period.words if dated or not scene.wording.years[at]]
            tests = (Condition(side.other.field(across), "=", texts),)
            yield Criterion.testing("stretch", scene, side, across, words, tests)


def _by_date_parts(scene: Scene, side: Side, period: Period) -> Iterator[Criterion]:
    """Journals that give the month and the day as figures, each in a field of its own."""
    fields, start, end = side.other, period.start, period.end
    open_ended = any(each.relation and period.words.start in each.words for each in scene.periods)
    if not start.first or open_ended or (start.day and start.first != end.first):
        return
    parts = {
        part: across
        for across in range(len(fields.lines))[-_MOST_NUMBER_FIELDS:]
        for header in fields.path(across)[-1:]
        for part in _DATE_PARTS.get(header.label.strip(" .").casefold(), "")
        if fields.profile(across).integers > 0.5
    }
    wanted = {"m": range(start.first, end.last + 1), "d": range(start.day, end.day + 1) if start.day else ()}
    if "m" in parts and "d" not in parts and fields.path(parts["m"])[-1].label.casefold().strip(" .") == "m":
        return  # by itself, M is as likely a size
    if all(part in parts for part, numbers in wanted.items() if numbers) and wanted["m"]:
        tests = tuple(
            Condition(fields.field(parts[part]), "=", tuple(map(float, numbers)))
            for part, numbers in wanted.items()
            if numbers
        )
        words = [at for at in period.words if not scene.wording.years[at]]
        yield Criterion.testing("period", scene, side, parts["m"], words, tests)


def _negated(scene: Scene, criterion: Criterion) -> Criterion | None:
    """All other lines, if a word such as "not" or "excluding" leads up to the criterion."""
    wording, first = scene.wording, min(criterion.claims)
    for span in wording.spans("not"):
        between = range(span.stop, first)
        unexplained = [at for at in between if wording.content[at] and criterion.explains[at] < MATCHED]
        listed = (
            unexplained and wording.texts[first - 1] in ("and", "or") and len(between) <= 2 * _NEGATION_REACH
        )
        near = len(between) <= _NEGATION_REACH + 1 and len(unexplained) < 2
        if span.stop <= first and (near or listed) and criterion.explains[span.start] < MATCHED:
            return criterion.opposite(wording.only(span))
    return None
