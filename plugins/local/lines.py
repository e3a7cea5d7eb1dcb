"""How likely each row, and each column, is to hold what the question asks for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.plans.strip import Ints
from .columns import Columns
from .criterion import Criterion
from .glossary import TRAITS
from .lexicon import Reals
from .likeness import MATCHED
from .scene import Scene
from .side import LONG, Profile, Side

SHORTLIST = 90  # lines of one side that are scored
_ASKING = (
    "who", "when", "where", "which", "count", "much", "percent", "sum", "mean", "largest", "latest", "rise",
    "fall",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Lines:
    """The lines of one side that are worth scoring. `at` has their positions; arrays have a row for each."""

    side: Side
    at: Ints
    explains: Reals
    loose: Reals
    near: Reals
    clash: Reals
    features: Columns
    scorer: Callable[[Columns], Reals]

    @cached_property
    def raw_scores(self) -> Reals:
        return self.scorer(self.features)

    @cached_property
    def scores(self) -> Reals:
        """The logarithm of each line's chance."""
        return np.asarray(self.raw_scores - np.logaddexp.reduce(self.raw_scores), np.float32)

    @cached_property
    def rows(self) -> dict[int, int]:
        """Each line's row in the arrays, best line first."""
        order = np.argsort(-self.scores, kind="stable")
        return dict(zip(self.at[order].tolist(), order.tolist(), strict=True))

    def best(self, count: int, *, keys: bool = False) -> list[int]:
        return [at for at in self.rows if keys or at < self.side.size][:count]

    def fit(self, at: int) -> float:
        """How well a line's cells would do as the name that is asked for."""
        return float(self.features["answer_fit"][self.rows[at]])

    def score(self, at: int) -> float:
        return float(self.scores[self.rows[at]])


def lines_of(
    scene: Scene, side: Side, named: list[list[Criterion]], scorer: Callable[[Columns], Reals]
) -> Lines:
    """`named` has, for each side, the criteria that name its lines."""
    mentions, weights = scene.mentions, scene.wording.weights
    in_cells = [
        each for each in named[side.number] if each.kind not in ("header", "stretch") and not each.negated
    ]
    at = _shortlist(scene, side, in_cells)
    paths = side.paths[at]
    by_path, loose = mentions.firm[paths].max(axis=1), mentions.loose[paths].max(axis=1)
    near, clash = mentions.near[paths].max(axis=1), mentions.clash[paths].max(axis=1)
    by_cells, cell_cover = np.zeros_like(by_path), np.zeros(len(at), np.float32)
    is_data = at < side.size
    for criterion in in_cells:
        meets = (criterion.mask[np.minimum(at, side.size - 1)] & is_data).astype(np.float32)
        by_cells = np.maximum(by_cells, meets[:, None] * criterion.explains)
        cell_cover = np.maximum(cell_cover, meets * criterion.quality)
        if criterion.labels:
            near = np.maximum(near, meets[:, None] * mentions.near[list(criterion.labels)].max(axis=0))
            clash = np.maximum(clash, meets[:, None] * mentions.clash[list(criterion.labels)].min(axis=0))
    values = (
        side.grid.values[at] if side is side.grid.things and side.size <= LONG else np.full((len(at), 1), -1)
    )
    loose = np.maximum(loose, mentions.loose[values].max(axis=1))
    explains = np.maximum(by_path, by_cells)
    loose = np.maximum(loose, explains)
    features = {
        **_evidence(scene, side, explains, loose),
        "path_gain": by_path @ weights,
        "cell_gain": (explains - by_path) @ weights,
        "cell_cover": cell_cover,
        "cell_gist": mentions.gist[values].max(axis=1),
        "near": near.max(axis=1),
        "clash": (clash * (1 - explains)).max(axis=1),
        **_labels(scene, side, at),
        **_places(scene, side, at),
        **_holdings(scene, side, at),
    }
    features |= _fitness(scene, side, at, features, named[1 - side.number])
    return Lines(side, at, explains, loose, near, clash, features, scorer)


def _shortlist(scene: Scene, side: Side, criteria: list[Criterion]) -> Ints:
    """Every line of a short side; of a long one, the keys and the lines with the most evidence."""
    if side.size <= SHORTLIST:
        return np.arange(len(side.lines))
    mentions, weights = scene.mentions, scene.wording.weights
    worth = (mentions.firm + 0.3 * mentions.loose) @ weights * (0.5 + mentions.cover)
    evidence = worth[side.paths[: side.size]].sum(axis=1) + 0.2 * side.totals
    for criterion in criteria:
        evidence[criterion.mask] += weights[list(criterion.claims)].sum() * (0.5 + criterion.quality)
    evidence[[0, -1]] += 0.1
    count = SHORTLIST if side.size <= LONG else SHORTLIST // 4
    # The slope makes ties fall to the earlier line, and keeps the partition from crawling over equal values.
    best = np.argpartition(np.linspace(0, 0.01, side.size) - evidence, count)[:count]
    return np.append(np.sort(best), np.arange(side.size, len(side.lines)))


def _evidence(scene: Scene, side: Side, explains: Reals, loose: Reals) -> Columns:
    """How much of the question each line accounts for, by itself and beside its rivals."""
    wording = scene.wording
    weights, offered = wording.weights, explains.max(axis=0)
    elsewhere = scene.offered[1 - side.number]
    rare = weights * (1 - (explains >= MATCHED).mean(axis=0))
    gain, rare_gain, loose_gain = explains @ weights, explains @ rare, loose @ weights
    unclaimed = weights * (1 - scene.in_labels)
    guessed = loose @ unclaimed
    said = ((explains >= MATCHED) & ~wording.filler).astype(np.float32)
    outranked = said @ (1 - said).T == 0  # whether the second line has every word that the first has
    return {
        "gain": gain,
        "gain_behind": gain - gain.max(),
        "gain_ahead": _ahead(gain),
        "rare_gain": rare_gain,
        "rare_ahead": _ahead(rare_gain),
        "own_gain": explains @ (rare * (1 - elsewhere) * (1 - 0.5 * scene.in_titles)),
        "loose_ahead": _ahead(loose_gain),
        "guessed": guessed,
        "guessed_ahead": _ahead(guessed),
        "missed": (offered - explains) @ weights,
        "missed_own": (offered - explains) @ (weights * (1 - elsewhere)),
        "missed_number": (offered - explains) @ (wording.numeric | wording.seasons),
        "focus": explains @ wording.focus,
        "loose_focus": (loose * wording.focus).max(axis=1),
        "lateness": (explains * rare) @ np.linspace(0, 1, len(wording)) / (rare_gain + 0.01),
        "negation": explains @ wording.marked("not"),
        "negated_gain": explains @ (rare * wording.following("not", reach=3)),
        "reference_gain": explains @ (rare * wording.following("compared", reach=5)),
        "equals": (outranked & outranked.T).sum(axis=1) - 1,
        "betters": (outranked & ~outranked.T).sum(axis=1),
    }


def _ahead(values: Reals) -> Reals:
    """Each value less the best of the others."""
    second, first = np.sort(np.append(values, [0, 0]))[-2:]
    return np.asarray(values - np.where(values == first, second, first), np.float32)


def _labels(scene: Scene, side: Side, at: Ints) -> Columns:
    """How much of each line's labels the question says."""
    mentions, paths = scene.mentions, side.paths[at]
    leaf, real = paths[:, 0], paths >= 0
    depth = real.sum(axis=1)
    cover, traits = mentions.telling_cover[paths], mentions.traits[paths]
    implied = np.maximum(traits[..., TRAITS.index("whole")], traits[..., TRAITS.index("usual")])
    parents = side.parents[at]
    rivals = (parents[:, None] == parents) & ~np.eye(len(at), dtype=np.bool_)
    negative = traits[..., TRAITS.index("not")].max(axis=1)
    return {
        "cover": mentions.cover[leaf],
        "telling_cover": cover[:, 0],
        "loose_cover": mentions.loose_cover[leaf],
        "unsaid": mentions.unsaid[leaf],
        "verbatim": mentions.verbatim[leaf],
        "runs": mentions.runs[leaf],
        "gist": mentions.gist[leaf],
        "leaf_gain": mentions.firm[leaf] @ scene.wording.weights,
        "cover_over_siblings": cover[:, 0] - (rivals * cover[:, 0]).max(axis=1),
        "loose_over_siblings": mentions.loose_cover[leaf] - (rivals * mentions.loose_cover[leaf]).max(axis=1),
        "gist_over_siblings": mentions.gist[leaf] - (rivals * mentions.gist[leaf]).max(axis=1),
        "parent_cover": np.where(real[:, 1], cover[:, 1], -1),
        "least_cover": np.where(real, np.maximum(cover, 0.5 * implied), 1).min(axis=1),
        "mean_cover": cover.sum(axis=1) / depth.clip(1),
        "mean_loose_cover": mentions.loose_cover[paths].sum(axis=1) / depth.clip(1),
        "path_unsaid": mentions.unsaid[paths].sum(axis=1),
        "path_runs": mentions.runs[paths].sum(axis=1),
        "path_gist_ahead": _ahead(mentions.gist[paths].sum(axis=1) / np.sqrt(depth.clip(1))),
        "unnamed_levels": (real * (cover < 0.25) * (1 - implied)).sum(axis=1),
        "implied_levels": ((cover < 0.25) * implied).sum(axis=1),
        "depth": depth,
        "siblings": rivals.sum(axis=1),
        "elder_siblings": np.tril(rivals).sum(axis=1),
        "negation_differs": negative - scene.wording.has("not"),
        "unasked_usual": ((cover < 0.25) * traits[..., TRAITS.index("usual")]).max(axis=1),
        "unasked_target": ((cover < 0.25) * traits[..., TRAITS.index("target")]).max(axis=1),
        "leaf_whole": traits[:, 0, TRAITS.index("whole")],
        **{f"is_{trait}": traits[..., number].max(axis=1) for number, trait in enumerate(TRAITS)},
    }


def _places(scene: Scene, side: Side, at: Ints) -> Columns:
    """Where each line stands, in the table and in time."""
    is_data, moments = at < side.size, side.moments
    asked = {int(scene.wording.texts[word]) for word in np.flatnonzero(scene.wording.years)}
    years = np.array([moments[each].year if each in moments else 0 for each in at.tolist()])
    recency = dict(zip(sorted(set(moments.values()), reverse=True), (1, -0.5), strict=False))
    same = np.ones(len(at), np.float32)
    return {
        "is_key": 1 - is_data * same,
        "is_naming": (at == side.naming) + 2 * (at == side.describing) * same,
        "is_total": (side.totals[np.minimum(at, side.size - 1)] & is_data) * same,
        "reach": np.array([side.reach(each) for each in at.tolist()]),
        "place": np.where(is_data, at / max(side.size - 1, 1), -1),
        "latest": np.array(
            [recency.get(moments[each], -1) if each in moments else 0 for each in at.tolist()]
        ),
        "year": np.where(years == 0, 0, np.where(np.isin(years, list(asked)), 2, -1 if asked else 1)),
        "down": side.down * same,
        "of_records": (side is side.grid.things) * (1 + (side.grid.table.kind != "crosstab")) * same,
        "lines": side.size * same,
    }


def _fitness(scene: Scene, side: Side, at: Ints, features: Columns, crossing: list[Criterion]) -> Columns:
    """Whether each line, as a field, holds the kind of thing that is asked for, or only what was given."""
    wording = scene.wording
    given = np.zeros(len(at), np.float32)
    for criterion in crossing:
        tested = at >= side.size if criterion.kind == "header" else at == criterion.across
        given = np.maximum(given, tested * criterion.quality * (not criterion.negated))
    worded = features["texts"] * (1 - features["coded"])
    percent = np.maximum.reduce([features[name] for name in ("percent", "in_percent", "is_percent")])
    countable = (
        features["integers"] * (1 - features["years"]) * (1 - percent) * (1 - features["is_identifier"])
    )
    names = (
        wording.has("who") * worded * (0.3 + 0.7 * features["is_person"])
        + wording.has("where") * worded * features["is_place"]
        + (wording.has("identifier") and not wording.has("count"))
        * features["is_identifier"]
        * features["gain"].clip(max=1)
        + wording.has("when") * np.maximum(features["dates"], features["years"])
    )
    figures = (
        wording.has("count")
        * countable
        * (1 - 0.7 * features["is_money"])
        * (0.5 + 0.5 * features["is_quantity"])
        + wording.has("much") * features["figures"] * (0.3 + 0.7 * features["is_money"])
        + wording.has("percent", "share") * percent
    )
    fit = (
        0.5 * (features["loose_focus"] + features["focus"].clip(max=1))
        + 0.3 * features["path_gain"].clip(max=2)
        + names
    )
    fit = (
        fit
        * (1 - 0.6 * given)
        * np.where((features["figures"] > 0.5) & (features["is_key"] + features["years"] == 0), 0.5, 1)
    )
    fit = fit + 0.1 * features["is_key"] + 0.05 * worded * features["variety"] - 0.01 * features["place"]
    return {
        "given": given,
        "kind_fit": names + figures,
        "kind_ahead": _ahead(names + figures),
        "answer_fit": fit,
        "answer_ahead": _ahead(fit),
    }


def _holdings(scene: Scene, side: Side, at: Ints) -> Columns:
    """What each line's cells hold, and what kind of thing is asked for."""
    profiles = np.array([side.profile(each) for each in at.tolist()], np.float32)
    same = np.ones(len(at), np.float32)
    units = [side.axis.units.get(line, side.grid.table.unit) for line in side.lines[at].tolist()]
    return {
        "in_percent": np.array(["%" in unit for unit in units], np.float32),
        **dict(zip(Profile._fields, profiles.T, strict=True)),
        **{f"asks_{kind}": scene.wording.has(kind) * same for kind in _ASKING},
    }
