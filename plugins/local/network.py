"""A few small neural networks side by side.

`forward` is written for arrays of either numpy or torch, so that training and answering run the same code.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from .lexicon import Reals
from .passage import Passage

_NEVER = 30  # less in a softmax


@dataclass(frozen=True, eq=False)
class Network:
    """Each of `layers` has the networks along its first axis, and a bias as its last row."""

    names: tuple[str, ...]
    centre: Reals
    spread: Reals
    layers: Mapping[str, Reals]

    def predict(self, samples: Reals, passage: Passage | None = None) -> Reals:
        """A row of scores from each network."""
        inputs = (squashed(np, samples) - self.centre) / self.spread
        return np.asarray(forward(np, self.layers, inputs, passage), np.float32)

    @classmethod
    def load(cls, path: Path) -> "Network":
        with np.load(path, allow_pickle=False) as stored:
            arrays = {name: stored[name].astype(np.float32) for name in stored.files if name != "names"}
            return cls(tuple(stored["names"].tolist()), arrays.pop("centre"), arrays.pop("spread"), arrays)

    def save(self, path: Path) -> None:
        arrays = {"centre": self.centre, "spread": self.spread, **self.layers}
        halved: dict[str, Any] = {name: array.astype(np.float16) for name, array in arrays.items()}
        np.savez(path, names=np.array(self.names), **halved)


def squashed(library: ModuleType, samples: Any) -> Any:
    """Counts and scores brought to one scale, as their logarithms."""
    return library.copysign(library.log1p(abs(samples)), samples)


def forward(library: ModuleType, layers: Mapping[str, Any], inputs: Any, passage: Passage | None) -> Any:
    """A score for each row of `inputs`. Axes before the last two are of networks or of questions."""
    hidden = _through(layers["features"], inputs)
    if passage is None:
        hidden = hidden.clip(min=0)
    else:
        words, gist = _read(library, layers, passage.words)
        # What a draft leaves unexplained, and what each of its parts explains, as sums of words in context.
        marks = passage.marks.reshape(*passage.marks.shape[:-3], -1, passage.marks.shape[-1])
        marked = (marks @ _through(layers["worth"], words)).reshape(*hidden.shape[:-1], -1)
        hidden = hidden + _through(layers["marks"], marked) + _through(layers["gist"], gist)
        hidden = hidden.clip(min=0) * (1 + library.tanh(_through(layers["gate"], gist)))
    upper = _through(layers["upper"], hidden).clip(min=0)
    return (_through(layers["score"], upper) + _through(layers["straight"], inputs))[..., 0]


def _read(library: ModuleType, layers: Mapping[str, Any], words: Any) -> tuple[Any, Any]:
    """Each word beside two neighbours on either side, and the gist of all. Rows of zeros are padding."""
    present = abs(words).sum(axis=-1, keepdims=True) > 0
    states = _levelled(_through(layers["words"], words).clip(min=0)) * present
    for name in ("near", "far"):
        edge = 0 * states[..., :1, :]
        padded = library.concatenate([edge, states, edge], axis=-2)
        window = library.concatenate([padded[..., :-2, :], states, padded[..., 2:, :]], axis=-1)
        states = states + _through(layers[name], window).clip(min=0) * present
    states = _levelled(states)
    heed = library.exp(_through(layers["heed"], states).clip(-_NEVER, _NEVER)) * present
    gist = (heed / heed.sum(axis=-2, keepdims=True)).swapaxes(-1, -2) @ states
    return states, gist.reshape(*gist.shape[:-2], 1, -1)


def _through(layer: Any, values: Any) -> Any:
    return values @ layer[..., :-1, :] + layer[..., -1:, :]


def _levelled(states: Any) -> Any:
    return states * ((states * states).mean(axis=-1, keepdims=True) + 1e-3) ** -0.5
