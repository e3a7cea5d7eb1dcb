"""What the ranking knows of a draft: above all, how much of the question it leaves unexplained."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import TypeVar

import numpy as np

from ...core.figures import is_missing
from .drafts import OPERATIONS, Draft, Figure
from .lexicon import Reals
from .lines import Columns
from .picks import FEATURES, LINE, Pick
from .scene import Scene
from .wording import CUES, Wording

Item = TypeVar("Item")

_OF_SECOND = (
    "score",
    "rank",
    "gain_behind",
    "telling_cover",
    "least_cover",
    "unnamed_levels",
    "leaf_whole",
    "is_total",
    "is_target",
    "is_money",
    "is_quantity",
    "members",
    "criteria",
    "percent",
    "year",
)
_OF_LABEL = (
    "score",
    "gain",
    "focus",
    "loose_focus",
    "telling_cover",
    "is_key",
    "is_naming",
    "is_person",
    "is_identifier",
    "figures",
    "dates",
    "variety",
    "length",
)
_OF_FIGURE = (
    "missing",
    "text",
    "date",
    "sign",
    "magnitude",
    "filled",
    "negatives",
    "reduction",
    "own",
    "stack",
    "whole_stack",
    "twins",
)
_OF_SCENE = (
    "kind",
    "relevance_behind",
    "sheet_rank",
    "sheet_named",
    "tables",
    "size",
    "has_years",
    "has_dates",
)
_REDUCTIONS = (None, "sum", "count", "distinct", "mean", "median")
_KINDS = ("crosstab", "records", "sideways", "form")
_DEMANDING = (
    "largest", "smallest", "best", "worst", "earliest", "latest", "more", "less", "mean", "median", "ratio",
    "product", "difference", "rise", "fall", "growth", "not", "empty", "error", "visible", "share", "distinct",
)  # fmt: skip
_LEADS = {
    "of": 1,
    "from": 2,
    "to": 3,
    "than": 4,
    "vs": 4,
    "versus": 4,
    "compared": 4,
    "against": 4,
    "per": 5,
    "by": 5,
    "/": 5,
    "minus": 6,
    "over": 6,
    "under": 6,
}
_LEAD_REACH = 4
_TITLE_CREDIT = 0.9


@dataclass(frozen=True, eq=False)
class Standing:
    """A table's place among those that were looked at."""

    relevance_behind: float
    sheet_rank: int
    tables: int
    twins: int


@dataclass(frozen=True, eq=False)
class Accounts:
    """For each draft and each word of the question, how far the word is left unexplained.

    `by_labels` goes by the picked lines alone; `left` by the titles and the operation too.
    """

    by_labels: Reals
    left: Reals
    near: Reals
    clash: Reals


def describe(
    wording: Wording, drafts: Sequence[Draft], standings: dict[Scene, Standing]
) -> tuple[Columns, Accounts]:
    """The features, by name, each with an entry for each draft."""
    firsts, seconds = [draft.first for draft in drafts], [draft.second or draft.first for draft in drafts]
    scenes = [figure.scene for figure in firsts]
    picks = [
        [figure.things for figure in firsts],
        [figure.field for figure in firsts],
        [figure.things for figure in seconds],
        [figure.field for figure in seconds],
        [draft.label or draft.first.field for draft in drafts],
    ]
    rows, distinct = _numbered([pick for each in picks for pick in each])
    rows = rows.reshape(len(picks), -1)
    pick_features = np.array([pick.features for pick in distinct])

    def of_picks(get: Callable[[Pick], Reals]) -> Reals:
        return np.asarray(np.array([get(pick) for pick in distinct])[rows].max(axis=0))

    one, two = _gathered(firsts, lambda each: each.explains), _gathered(seconds, lambda each: each.explains)
    explains = np.maximum(np.maximum(one, two), of_picks(lambda pick: pick.explains))
    for at, draft in enumerate(drafts):
        if draft.words:
            explains[at, list(draft.words)] = 1
    titled = np.maximum(_gathered(firsts, _titled), _gathered(seconds, _titled))
    operations = np.array([_operation_numbers()[draft.operation] for draft in drafts])
    consumed = _consumed(wording, drafts, operations)
    by_labels = 1 - explains
    left = by_labels * (1 - _TITLE_CREDIT * titled) * (1 - consumed)
    accounts = Accounts(by_labels, left, of_picks(lambda pick: pick.near), of_picks(lambda pick: pick.clash))
    paired = np.array([draft.second is not None for draft in drafts])
    labelled = np.array([draft.label is not None for draft in drafts])
    other = np.where(rows[0] != rows[2], rows[2], rows[3])
    features = {
        **_named("things", FEATURES, pick_features[rows[0]]),
        **_named("field", FEATURES, pick_features[rows[1]]),
        **_named(
            "second", _OF_SECOND, np.where(paired[:, None], pick_features[other][:, _among(_OF_SECOND)], -30)
        ),
        **_named(
            "label", _OF_LABEL, np.where(labelled[:, None], pick_features[rows[4]][:, _among(_OF_LABEL)], -30)
        ),
        **_named(
            "figure", _OF_FIGURE, _gathered(firsts, lambda each: _of_figure(each, standings[each.scene]))
        ),
        **_named("table", _OF_SCENE, _gathered(scenes, lambda each: _of_scene(each, standings[each]))),
        **_named("is", tuple(OPERATIONS), np.eye(len(OPERATIONS), dtype=np.float32)[operations]),
        **_unexplained(wording, scenes, accounts, 1 - of_picks(lambda pick: pick.loose)),
        **_cues(wording, drafts, accounts, consumed, pick_features[rows[1], FEATURES.index("is_harm")]),
        **_between(wording, drafts, one, two),
        "scores": pick_features[rows[:4], 0].sum(axis=0) / 2,
        "shared_words": (
            _gathered(picks[0], lambda pick: pick.explains) * _gathered(picks[1], lambda pick: pick.explains)
        )
        @ wording.weights,
        "field_is_tested": np.array([_tests_own_field(figure) for figure in firsts]),
        "label_is_tested": np.array(
            [
                bool(d.label) and any(c.across == d.label.at for c in d.first.things.criteria if d.label)
                for d in drafts
            ]
        ),
        "places": np.array([draft.count - draft.skip for draft in drafts]),
        "by_date_part": np.array([draft.part is not None for draft in drafts]),
    }
    return features, accounts


def as_table(features: Columns) -> Reals:
    return np.array(list(features.values()), np.float32).T


def _numbered(items: Sequence[Item]) -> tuple[np.typing.NDArray[np.int64], list[Item]]:
    numbers: dict[Item, int] = {}
    return np.array([numbers.setdefault(item, len(numbers)) for item in items]), list(numbers)


def _gathered(items: Sequence[Item], get: Callable[[Item], Reals | Sequence[float]]) -> Reals:
    """A row for each item, worked out once for each distinct one."""
    rows, distinct = _numbered(items)
    return np.array([get(item) for item in distinct], np.float32)[rows]


def _named(prefix: str, names: Sequence[str], table: Reals) -> Columns:
    return dict(zip(_prefixed(prefix, tuple(names)), table.T, strict=True))


@cache
def _prefixed(prefix: str, names: tuple[str, ...]) -> list[str]:
    return [f"{prefix}_{name}" for name in names]


@cache
def _among(names: tuple[str, ...]) -> list[int]:
    return [FEATURES.index(name) for name in names]


@cache
def _operation_numbers() -> dict[str, int]:
    return {name: number for number, name in enumerate(OPERATIONS)}


@cache
def _operation_cues() -> Reals:
    return np.array([[cue in cues for cue in CUES] for cues in OPERATIONS.values()], np.float32)


def _titled(figure: Figure) -> Reals:
    """A stack says for itself which of its tables' names it accounts for."""
    titled = figure.scene.in_titles
    return titled * ~figure.scene.wording.seasons if figure.stack else titled


def _consumed(wording: Wording, drafts: Sequence[Draft], operations: np.typing.NDArray[np.int64]) -> Reals:
    """The cue words that each draft's operation, and the reduction inside it, account for."""
    inner = np.array([_operation_numbers().get(draft.first.reduction or "", 0) for draft in drafts])
    by_operation = (_operation_cues() @ wording.cues).clip(max=1)
    return np.asarray(np.maximum(by_operation[operations], by_operation[inner]))


def _of_figure(figure: Figure, standing: Standing) -> list[float]:
    value, number, numbers = figure.value, figure.number, figure.numbers
    known = number == number
    several = len(numbers) > 1
    return [
        is_missing(value),
        isinstance(value, str) and not known,
        isinstance(value, date),
        (number > 0) - (number < 0) if known else -2,
        np.log10(abs(number) + 1e-3) if known else -4,
        1 - np.count_nonzero(np.isnan(numbers)) / len(numbers) if several else known,
        np.count_nonzero(numbers < 0) / len(numbers) if several else number < 0,
        _REDUCTIONS.index(figure.reduction),
        figure.own is not None,
        len(figure.stack.grids) if figure.stack else 0,
        bool(figure.stack and figure.stack.whole),
        standing.twins,
    ]


def _of_scene(scene: Scene, standing: Standing) -> list[float]:
    grid = scene.grid
    return [
        _KINDS.index(grid.table.kind),
        standing.relevance_behind,
        standing.sheet_rank,
        float(scene.mentions.cover[0]),
        standing.tables,
        min(grid.sides[0].size, grid.sides[1].size),
        any(moment.year for side in grid.sides for moment in side.moments.values()),
        any(moment.first for side in grid.sides for moment in side.moments.values()),
    ]


def _tests_own_field(figure: Figure) -> int:
    """1 if it reads the field that a bound tests, 2 if it would only give back a value that was asked with."""
    things, across = figure.things, figure.field
    if across.shape != LINE:
        return 0
    kinds = {each.kind for each in things.criteria if each.across == across.at}
    return 2 if kinds - {"bound", "versus", "filled", "period"} else len(kinds)


def _unexplained(wording: Wording, scenes: list[Scene], accounts: Accounts, loosely_left: Reals) -> Columns:
    weights, content = wording.weights, wording.weights * wording.content
    left, by_labels = accounts.left, accounts.by_labels
    offered = _gathered(scenes, lambda scene: scene.in_labels)
    rivalled = (offered - (1 - by_labels)).clip(0)
    unknown = left * (1 - offered)
    guessed = np.minimum(left, loosely_left)
    akin = _gathered(scenes, lambda scene: scene.akin)
    bounded = _gathered(
        scenes, lambda scene: wording.only(at for bound in scene.bounds for at in bound.words)
    )
    found = {
        "left": left @ weights,
        "left_content": left @ content,
        "left_by_labels": by_labels @ content,
        "left_loosely": guessed @ content,
        "rivalled": rivalled @ content,
        "rivalled_left": (rivalled * left) @ weights,
    }
    found |= {f"{name}_behind": values - values.min() for name, values in found.items()}
    same = np.ones(len(left), np.float32)
    return found | {
        "left_share": found["left_content"] / (content.sum() + 0.1),
        "left_most": (guessed * content).max(axis=1),
        "rivalled_most": (rivalled * left * content).max(axis=1),
        "unknown": unknown @ content,
        "unknown_akin": (unknown * (akin - (1 - loosely_left)) * content).max(axis=1),
        "left_names": left @ wording.names,
        "left_capitals": left @ wording.capital,
        "left_years": left @ wording.years,
        "left_seasons": left @ wording.seasons,
        "left_numbers": left @ (wording.numeric & ~wording.years),
        "left_bounds": (left * bounded).sum(axis=1),
        "left_focus": left @ (wording.focus * wording.weights),
        "left_besides_focus": guessed @ (content * (1 - wording.focus)),
        "near": accounts.near.max(axis=1),
        "clash": (accounts.clash * left).max(axis=1),
        "clash_explained": accounts.clash.max(axis=1),
        "words": len(wording) * same,
        "content": content.sum() * same,
        "yes_or_no": wording.yes_or_no * same,
        "plural_focus": any(
            wording.texts[at].endswith("s") and wording.stems[at] != wording.texts[at]
            for at in np.flatnonzero(wording.focus)
        )
        * same,
    }


def _cues(
    wording: Wording, drafts: Sequence[Draft], accounts: Accounts, consumed: Reals, harmful: Reals
) -> Columns:
    """The cues that no label accounts for, and whether the operation does."""
    free = (accounts.by_labels[:, None, :] * wording.cues).max(axis=2)
    asks = dict(zip(CUES, free.T, strict=True))
    direction = np.array([draft.direction for draft in drafts])
    return {
        **_named("cue", CUES, free),
        "cues_met": (accounts.by_labels * consumed).sum(axis=1),
        "cues_unmet": (accounts.by_labels * (1 - consumed)) @ wording.marked(*_DEMANDING),
        "direction": direction,
        "agrees_in_size": direction * (asks["largest"] + asks["more"] - asks["smallest"] - asks["less"]),
        "agrees_in_time": direction * (asks["latest"] - asks["earliest"]),
        "agrees_in_merit": direction * (asks["best"] - asks["worst"]) * (1 - 2 * harmful),
        "agrees_in_change": direction * (asks["rise"] - asks["fall"]),
    }


def _between(wording: Wording, drafts: Sequence[Draft], one: Reals, two: Reals) -> Columns:
    """How the two figures of a draft stand to each other, in the sheet and in the question."""
    own = [(mine - theirs).clip(0) * wording.weights for mine, theirs in ((one, two), (two, one))]
    gains, places = [each.sum(axis=1) for each in own], [each.argmax(axis=1) for each in own]
    leads = np.array([_lead(wording, at) for at in range(len(wording))])
    named = [gain > 0.2 for gain in gains]
    order = np.sign(places[1] - places[0]) * (named[0] & named[1])
    facts = _gathered([(draft.first, draft.second) for draft in drafts], lambda pair: _of_pair(*pair))
    names = (
        "larger",
        "size_ratio",
        "later",
        "after",
        "part_of",
        "levels_differing",
        "same_depth",
        "same_table",
        "two_fields",
        "same_kind",
    )
    upward = wording.has("more", "rise") - wording.has("less", "fall")
    return {
        **_named("pair", names, facts),
        "first_gain": gains[0],
        "second_gain": gains[1],
        "least_gain": np.minimum(*gains),
        "named_in_order": order,
        "named_apart": np.abs(places[1] - places[0]) * np.abs(order),
        "first_lead": leads[places[0]] * named[0],
        "second_lead": leads[places[1]] * named[1],
        "sign_agrees": facts[:, 0] * upward,
        "order_agrees": order * upward,
        "time_agrees": facts[:, 2] * upward,
    }


def _lead(wording: Wording, at: int) -> int:
    """The kind of small word that leads up to this one: of, from, to, than, per."""
    before = wording.texts[max(0, at - _LEAD_REACH) : at]
    return (
        4 if "compared" in before else next((_LEADS[word] for word in reversed(before) if word in _LEADS), 0)
    )


def _of_pair(first: Figure, second: Figure | None) -> list[float]:
    if second is None:
        return [0, -9, 0, 0, 0, -1, -1, -1, -1, -1]
    two_fields = first.things is second.things
    one, two = (first.field, second.field) if two_fields else (first.things, second.things)
    known = first.number == first.number and second.number == second.number
    larger = (first.number > second.number) - (first.number < second.number)
    ratio = np.log10((abs(first.number) + 1e-6) / (abs(second.number) + 1e-6)) if known else -9
    if first.stack and second.stack:
        later = first.stack.grids[0].moment > second.stack.grids[0].moment
        return [0, 0, 1 if later else -1, 0, 0, 1, 1, 0, 0, 1]
    if one.side is not two.side or not len(one.members) or not len(two.members):
        return [larger, ratio, 0, 0, 0, -1, -1, one.side.grid is two.side.grid, two_fields, -1]
    side = one.side
    times = side.moments.get(one.at), side.moments.get(two.at)
    paths = side.named.get(one.at, ()), side.named.get(two.at, ())
    profiles = side.profile(one.at), side.profile(two.at)
    return [
        larger,
        ratio,
        (times[0] > times[1]) - (times[0] < times[1]) if times[0] and times[1] else 0,
        np.sign(one.at - two.at),
        _is_part(one, two) - _is_part(two, one),
        max(len(set(paths[0]) - set(paths[1])), len(set(paths[1]) - set(paths[0]))),
        len(paths[0]) == len(paths[1]),
        1,
        two_fields,
        profiles[0].percent == profiles[1].percent and abs(profiles[0].integers - profiles[1].integers) < 0.5,
    ]


def _is_part(part: Pick, whole: Pick) -> int:
    side = part.side
    if whole.shape != LINE:
        return int(set(whole.criteria) < set(part.criteria))
    total = int(side.lines[whole.at])
    return int(total in side.axis.totals and int(side.lines[part.at]) in side.covered_by(total))
