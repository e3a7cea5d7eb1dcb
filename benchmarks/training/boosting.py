"""Boosted trees that choose one of a question's options, or none."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import lightgbm
import numpy as np

from cellcite.core.forest import Forest
from cellcite.plugins.local.passage import Passage

SEED = 7
COMMON = {
    "verbose": -1,
    "num_threads": 1,
    "seed": SEED,
    "deterministic": True,
    "force_col_wise": True,
    "max_bin": 63,
    "lambda_l2": 10,
    "use_missing": False,
}


class Choice(NamedTuple):
    """A row of features for each option, and which options are right. None may be."""

    options: np.ndarray
    right: np.ndarray
    weight: float = 1.0
    passage: Passage | None = None

    def among(self, rows: np.ndarray) -> "Choice":
        passage = self.passage and Passage(self.passage.words, self.passage.marks[rows])
        return Choice(self.options[rows], self.right[rows], self.weight, passage)


def softmax_slopes(choices: Sequence[Choice]) -> Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]:
    """The slope and the curvature of the loss, given a score for each option.

    The loss is the logarithm of the right options' summed chance, under a softmax in which "none" scores 0.
    """
    sizes = np.array([len(choice.right) for choice in choices])
    starts, owner = sizes.cumsum() - sizes, np.arange(len(choices)).repeat(sizes)
    right = np.concatenate([choice.right for choice in choices])
    weights = np.array([choice.weight for choice in choices])[owner]

    def slopes(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        odds = np.exp(scores.clip(-40, 40), dtype=np.float64)
        chances = odds / (1 + np.add.reduceat(odds, starts))[owner]
        wanted = odds * right / (np.add.reduceat(odds * right, starts) + 1e-300)[owner]
        return (chances - wanted) * weights, (chances * (1 - chances) + 1e-6) * weights

    return slopes


def fit_forest(choices: Sequence[Choice], names: Sequence[str], trees: int, **settings: object) -> Forest:
    slopes = softmax_slopes(choices)
    table = np.concatenate([choice.options for choice in choices], dtype=np.float32)
    data = lightgbm.Dataset(table, np.zeros(len(table)), feature_name=list(names), params=COMMON)
    objective = {
        "objective": lambda scores, _: slopes(scores),
        "max_delta_step": 4,
        "min_sum_hessian_in_leaf": 1,
    }
    return Forest.of(lightgbm.train(COMMON | objective | settings, data, trees))


def fit_judge(
    facts: np.ndarray,
    names: Sequence[str],
    right: np.ndarray,
    start: np.ndarray,
    trees: int,
    **settings: object,
) -> Forest:
    """Corrections to the log odds in `start`."""
    data = lightgbm.Dataset(
        facts.astype(np.float32), right, feature_name=list(names), init_score=start, params=COMMON
    )
    return Forest.of(lightgbm.train(COMMON | {"objective": "binary"} | settings, data, trees))
