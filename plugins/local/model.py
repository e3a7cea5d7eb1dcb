"""What training leaves behind: a scorer of lines, a scorer of drafts, a judge and a bar."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ...core.forest import Forest
from ...core.plans.strip import Ints
from .columns import Columns
from .lexicon import Reals
from .network import Network
from .passage import Passage
from .words import DATA

FINALISTS = 20  # drafts that the network passes on to the forest
_FOREST_SHARE = 0.35  # of a finalist's score


@dataclass(frozen=True)
class Scorer:
    """A network and a forest over the same features. They err differently, so their mean does better."""

    network: Network
    forest: Forest

    def table(self, features: Columns) -> Reals:
        return np.array([features[name] for name in self.network.names], np.float32).T

    def __call__(self, features: Columns) -> Reals:
        table = self.table(features)
        mean = (self.network.predict(table).mean(axis=0) + self.forest.predict(table)) / 2
        return np.asarray(mean, np.float32)

    def finalists(self, table: Reals, passage: Passage) -> tuple[Ints, Reals]:
        """The rows of the best few, best first, and their scores: in all, by the forest, by each network."""
        first = self.network.predict(table, passage)
        rows = np.argsort(-first.mean(axis=0), kind="stable")[:FINALISTS]
        second = self.forest.predict(table[rows])
        overall = (1 - _FOREST_SHARE) * first[:, rows].mean(axis=0) + _FOREST_SHARE * second
        order = np.argsort(-overall, kind="stable")
        return rows[order], np.vstack([overall, second, first[:, rows]], dtype=np.float32)[:, order]

    @classmethod
    def load(cls, folder: Path, name: str) -> "Scorer":
        return cls(Network.load(folder / f"{name}-network.npz"), Forest.load(folder / f"{name}-forest.npz"))

    def save(self, folder: Path, name: str) -> None:
        self.network.save(folder / f"{name}-network.npz")
        self.forest.save(folder / f"{name}-forest.npz")


@dataclass(frozen=True)
class Model:
    """`bar` is the confidence below which the answer is "not sure"."""

    lines: Scorer
    drafts: Scorer
    judge: Forest
    bar: float

    @classmethod
    def load(cls, folder: Path) -> "Model":
        bar = json.loads((folder / "bar.json").read_text(encoding="utf-8"))["bar"]
        scorers = (Scorer.load(folder, name) for name in ("lines", "drafts"))
        return cls(next(scorers), next(scorers), Forest.load(folder / "judge.npz"), bar)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.lines.save(folder, "lines")
        self.drafts.save(folder, "drafts")
        self.judge.save(folder / "judge.npz")
        (folder / "bar.json").write_text(json.dumps({"bar": self.bar}) + "\n", encoding="utf-8")


@cache
def shipped() -> Model:
    return Model.load(DATA)
