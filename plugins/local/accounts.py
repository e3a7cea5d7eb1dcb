"""What each draft leaves of the question unexplained, and the features that come of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from ...core.plans.strip import Mask
from .columns import Columns, gathered, named
from .drafts import OPERATIONS, Draft, Figure
from .lexicon import Reals
from .scene import Scene
from .wording import CUES, Wording

_TITLE_CREDIT = 0.9
_NUMBERS = {operation: number for number, operation in enumerate(OPERATIONS)}
_VAGUE = ("all", "and", "or", "between", "compared", "percent")
_DEMANDING = (
    "largest", "smallest", "best", "worst", "earliest", "latest", "more", "less", "mean", "median", "ratio",
    "product", "difference", "rise", "fall", "growth", "not", "empty", "error", "visible", "share",
    "distinct",
)  # fmt: skip
_ASKING = ("which", "what", "who", "when", "count", "much")


@dataclass(frozen=True, eq=False)
class Accounts:
    """Each array has a row for each draft and a column for each word of the question."""

    by_labels: Reals  # how far the picked lines leave the word unexplained
    consumed: Reals  # whether it is a cue for the operation
    left: Reals  # how far it is unexplained by those and by the titles
    in_earnest: Mask  # whether its clause does the asking or has an explained word; the rest is chatter
    loose: Reals  # how well the picked lines account for it by meaning
    near: Reals
    clash: Reals
    elsewhere: Reals  # how well other tables account for it

    @classmethod
    def of(cls, wording: Wording, drafts: Sequence[Draft], explains: Reals, *others: Reals) -> "Accounts":
        """`others` are the arrays from `loose` on."""
        by_labels = 1 - explains
        for at, draft in enumerate(drafts):
            if draft.words:
                by_labels[at, list(draft.words)] = 0
        titled = np.maximum(*(gathered([draft.figures[at] for draft in drafts], _titled) for at in (0, -1)))
        by_operation = (_operation_cues() @ wording.cues).clip(max=1)
        outer = by_operation[[_NUMBERS[draft.operation] for draft in drafts]]
        consumed = np.maximum(
            outer, by_operation[[_NUMBERS[draft.first.reduction or "value"] for draft in drafts]]
        )
        left = by_labels * (1 - _TITLE_CREDIT * titled) * (1 - consumed)
        telling = (by_labels < 0.5) * wording.content + wording.marked(*_ASKING)
        return cls(by_labels, consumed, left, telling @ wording.clauses > 0, *others)


def _titled(figure: Figure) -> Reals:
    """A stack says for itself which of its tables' names it accounts for."""
    titled = figure.scene.in_titles
    return titled * ~figure.scene.wording.seasons if figure.stack else titled


@cache
def _operation_cues() -> Reals:
    return np.array([[cue in cues for cue in CUES] for cues in OPERATIONS.values()], np.float32)


def word_features(wording: Wording, scenes: list[Scene], accounts: Accounts) -> Columns:
    weights, content = wording.weights, wording.weights * wording.content
    left, by_labels = accounts.left, accounts.by_labels
    offered = gathered(scenes, lambda scene: scene.in_labels)
    rivalled = (offered - (1 - by_labels)).clip(0)
    unknown = left * (1 - offered)
    guessed = np.minimum(left, 1 - accounts.loose)
    akin = gathered(scenes, lambda scene: scene.akin)
    bounded = gathered(scenes, lambda scene: wording.only(at for bound in scene.bounds for at in bound.words))
    found = {
        "left": left @ weights,
        "left_content": left @ content,
        "left_by_labels": by_labels @ content,
        "left_loosely": guessed @ content,
        "rivalled": rivalled @ content,
        "rivalled_any": rivalled @ weights,
        "left_wholly": (left > 0.5) @ content,
        "left_in_earnest": (left * accounts.in_earnest) @ content,
        "rivalled_left": (rivalled * left) @ weights,
    }
    found |= {f"{name}_behind": values - values.min() for name, values in found.items()}
    same = np.ones(len(left), np.float32)
    return found | {
        "left_share": found["left_content"] / (content.sum() + 0.1),
        "left_most": (guessed * content).max(axis=1),
        "rivalled_most": (rivalled * left * content).max(axis=1),
        "unknown": unknown @ content,
        "unknown_akin": (unknown * (akin - accounts.loose) * content).max(axis=1),
        "left_names": left @ wording.names,
        "left_beside": (left * content * _beside(by_labels < 0.5, wording)).max(axis=1),
        "left_elsewhere": (left * accounts.elsewhere) @ content,
        "left_per": (
            left * wording.marked("per", "ratio") * np.roll(offered * wording.content, -1, axis=1)
        ).max(axis=1),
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
        "plural_focus": (wording.plural * wording.focus).max() * same,
    }


def _beside(explained: Mask, wording: Wording) -> Mask:
    """The words next to an explained one, which they may well qualify: "pension" beside "contributions"."""
    anchors = np.pad(explained & wording.content, ((0, 0), (1, 1)))
    return np.asarray(anchors[:, 2:] | anchors[:, :-2])


def cue_features(wording: Wording, drafts: Sequence[Draft], accounts: Accounts, harmful: Reals) -> Columns:
    """The cues that no label accounts for, and whether the operation does."""
    free = (accounts.by_labels[:, None, :] * wording.cues).max(axis=2)
    asks = dict(zip(CUES, free.T, strict=True))
    direction = np.array([draft.direction for draft in drafts])
    return {
        **named("cue", CUES, free),
        "cues_met": (accounts.by_labels * accounts.consumed).sum(axis=1),
        "cues_unmet": (accounts.by_labels * (1 - accounts.consumed)) @ wording.marked(*_DEMANDING),
        "uncued": _uncued(drafts, free),
        "direction": direction,
        "agrees_in_size": direction * (asks["largest"] + asks["more"] - asks["smallest"] - asks["less"]),
        "agrees_in_time": direction * (asks["latest"] - asks["earliest"]),
        "agrees_in_merit": direction * (asks["best"] - asks["worst"]) * (1 - 2 * harmful),
        "agrees_in_change": direction * (asks["rise"] - asks["fall"]),
    }


def _uncued(drafts: Sequence[Draft], free: Reals) -> Reals:
    """How far the cue that calls for a draft's operation is missing, or taken up by a label."""
    calls = _calling_cues()[[_NUMBERS[draft.operation] for draft in drafts]]
    return np.asarray(calls.any(axis=1) * (1 - (calls * free).max(axis=1)), np.float32)


@cache
def _calling_cues() -> Reals:
    return np.asarray(_operation_cues() * [cue not in _VAGUE for cue in CUES], np.float32)
