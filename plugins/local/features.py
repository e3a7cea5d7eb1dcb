"""What the ranking knows of a draft: above all, how much of the question it leaves unexplained."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import cache
from operator import attrgetter

import numpy as np

from ...core.plans.strip import Ints
from ...core.sheets.figures import is_missing
from .accounts import Accounts, cue_features, word_features
from .columns import Columns, gathered, named, numbered
from .drafts import OPERATIONS, Draft, Figure
from .glossary import Label
from .lexicon import Reals
from .passage import Passage, passage_of
from .pick import FEATURES, LINE, Pick
from .relations import relation_features
from .scene import Scene
from .search import Standing
from .side import LONG
from .wording import Wording

_OF_SECOND = (
    "score", "rank", "gain_behind", "telling_cover", "least_cover", "unnamed_levels", "leaf_whole",
    "is_total", "is_target", "is_usual", "betters", "is_money", "is_quantity", "members", "criteria",
    "percent", "year",
)  # fmt: skip
_OF_LABEL = (
    "score", "gain", "focus", "loose_focus", "telling_cover", "is_key", "is_naming", "is_person",
    "is_identifier", "figures", "dates", "variety", "length", "coded", "given", "kind_fit", "answer_fit",
    "answer_ahead",
)  # fmt: skip
_OF_FIGURE = (
    "missing", "text", "date", "sign", "magnitude", "filled", "negatives", "reduction", "own", "stack",
    "whole_stack", "twins", "singled_out", "same_lines", "strays", "said", "quoted",
)  # fmt: skip
_OF_SCENE = (
    "kind", "relevance_behind", "sheet_rank", "sheet_named", "tables", "size", "has_years", "has_dates",
    "focus_measure", "focus_name", "focus_title",
)  # fmt: skip
_REDUCTIONS = (None, "sum", "count", "distinct", "mean", "median")
_ABSENT = -30
_KINDS = ("crosstab", "records", "sideways", "form")


def describe(
    wording: Wording, drafts: Sequence[Draft], standings: dict[Scene, Standing]
) -> tuple[Columns, Accounts, Passage]:
    """The features, by name, each with an entry for each draft."""
    firsts, seconds = ([draft.figures[at] for draft in drafts] for at in (0, -1))
    scenes = [figure.scene for figure in firsts]
    places, picks = numbered([pick for draft in drafts for pick in draft.picks])
    roles = places.reshape(len(drafts), -1).T

    def of_picks(get: Callable[[Pick], Reals]) -> Reals:
        """For each of a draft's picks in turn, a row for each draft."""
        return np.asarray(np.array([get(pick) for pick in picks])[roles])

    one, two = (gathered(figures, lambda figure: figure.explains) for figures in (firsts, seconds))
    explains = of_picks(lambda pick: pick.explains)
    by_picks = (of_picks(attrgetter(name)).max(axis=0) for name in ("loose", "near", "clash"))
    elsewhere = gathered(scenes, lambda scene: standings[scene].elsewhere)
    accounts = Accounts.of(wording, drafts, np.maximum.reduce([one, two, explains[-1]]), *by_picks, elsewhere)
    pick_features = of_picks(lambda pick: pick.features)
    features = {
        **_of_picks(drafts, roles, pick_features),
        **named("figure", _OF_FIGURE, gathered(firsts, lambda each: _of_figure(each, standings[each.scene]))),
        **named("table", _OF_SCENE, gathered(scenes, lambda each: _of_scene(each, standings[each]))),
        **named("is", tuple(OPERATIONS), gathered([draft.operation for draft in drafts], _one_of_operations)),
        **word_features(wording, scenes, accounts),
        **cue_features(wording, drafts, accounts, pick_features[1, :, FEATURES.index("is_harm")]),
        **relation_features(wording, drafts, one, two),
        "shared_words": (explains[0] * explains[1]) @ wording.weights,
        "field_is_tested": np.array([_tests_own_field(figure) for figure in firsts]),
        "beyond_percent": wording.has("percent", "share")
        * np.array([abs(each.number) > 100 for each in firsts]),
        "doubled": gathered(firsts, _doubled)[:, 0],
        "label_is_tested": np.array([_tests_label(draft) for draft in drafts]),
        "variety": gathered(
            [(each.first.things, each.label or each.first.field) for each in drafts], _variety
        )[:, 0],
        "places": np.array([draft.count - draft.skip for draft in drafts]),
        "broken_down": np.array([draft.by is not None for draft in drafts]),
        "breakdown_offered": np.full(len(drafts), any(draft.by for draft in drafts)),
        "by_date_part": np.array([draft.part is not None for draft in drafts]),
    }
    return features, accounts, passage_of(wording, drafts, accounts, explains)


def _of_picks(drafts: Sequence[Draft], roles: Ints, features: Reals) -> Columns:
    things, field, other_things, other_field, label = features
    paired = np.array([[draft.second is not None] for draft in drafts])
    labelled = np.array([[draft.label is not None] for draft in drafts])
    # A count reads no field, so the one that it cites says nothing about it.
    read = np.array([d.first.reduction != "count" or len(d.first.field.members) > 1 for d in drafts])
    second = np.where((roles[0] != roles[2])[:, None], other_things, other_field)
    return {
        **named("things", FEATURES, things),
        **named("field", FEATURES, field * read[:, None]),
        **named("second", _OF_SECOND, np.where(paired, second[:, _among(_OF_SECOND)], _ABSENT)),
        **named("label", _OF_LABEL, np.where(labelled, label[:, _among(_OF_LABEL)], _ABSENT)),
        "scores": (things[:, 0] + other_things[:, 0] + (field[:, 0] + other_field[:, 0]) * read) / 2,
    }


def _one_of_operations(operation: str) -> list[float]:
    return [operation == each for each in OPERATIONS]


def _doubled(figure: Figure) -> list[float]:
    """How far a criterion rests only on words that name the field, as "In service" does on "service cost"."""
    named, criteria = figure.field.explains, figure.things.criteria
    by_values = [each for each in criteria if each.kind in ("value", "header", "number", "flag")]
    return [max((named[list(each.claims)].min() * (1.5 - each.quality) for each in by_values), default=0)]


def _variety(picks: tuple[Pick, Pick]) -> list[float]:
    """How many different values the lines have in the field that answers; -1 where that is not known."""
    things, across = picks
    side = things.side
    if len(things.members) < 2 or len(across.members) != 1 or side.size > LONG or across.side is side:
        return [-1]
    return [len(set(side.strip(across.at).codes[side.offsets[things.members]].tolist()))]


def _tests_label(draft: Draft) -> bool:
    return draft.label is not None and any(
        each.across == draft.label.at for each in draft.first.things.criteria
    )


@cache
def _among(names: tuple[str, ...]) -> list[int]:
    return [FEATURES.index(name) for name in names]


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
        standing.singled_out,
        standing.same_lines,
        standing.strays,
        _said(figure),
        figure.is_quoted,
    ]


def _said(figure: Figure) -> float:
    """How fully the question itself says what a cell holds."""
    grid, things, across = figure.scene.grid, figure.things, figure.field
    if not figure.is_cell or figure.value is None:
        return 0
    text, side = str(figure.value), things.side.number
    label = grid.labels.get(Label(text, side, across.at), grid.labels.get(Label(text.strip(), side), -1))
    return float(figure.scene.mentions.cover[label])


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
        *_focus_on(scene),
    ]


def _focus_on(scene: Scene) -> list[float]:
    """Whether what is asked for is a field of figures, a field of words, or what the table is about."""
    fields, focus = scene.grid.things.other, scene.wording.focus * ~scene.wording.filler
    said = (scene.mentions.loose[fields.paths].max(axis=1) * focus).max(axis=1)
    found = [0.0, 0.0, float((scene.mentions.loose[: len(scene.grid.titles)] * focus).max())]
    for at in np.argsort(-said, kind="stable")[:6].tolist():
        worded = fields.profile(at).figures < 0.5 or at >= fields.size
        found[worded] = max(found[worded], said[at])
    return found


def _tests_own_field(figure: Figure) -> int:
    """1 if it reads the field that a bound tests, 2 if it would only give back a value of the question."""
    things, across = figure.things, figure.field
    if across.shape != LINE:
        return 0
    kinds = {each.kind for each in things.criteria if each.across == across.at}
    return 2 if kinds - {"bound", "versus", "filled", "period"} else len(kinds)
