"""A few small neural networks side by side, whose scores are averaged."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .lexicon import Reals


@dataclass(frozen=True, eq=False)
class Network:
    """`layers` are weights and biases in turn, for two hidden layers and the score, then a straight path
    from the features to the score. Each has the networks along its first axis.
    """

    names: tuple[str, ...]
    centre: Reals
    spread: Reals
    layers: tuple[Reals, ...]

    def inputs(self, samples: Reals) -> Reals:
        return np.asarray((squashed(samples) - self.centre) / self.spread, np.float32)

    def predict(self, samples: Reals) -> Reals:
        inputs = self.inputs(samples)
        first, first_bias, second, second_bias, last, last_bias, straight = self.layers
        hidden = np.maximum(np.maximum(inputs @ first + first_bias, 0) @ second + second_bias, 0)
        return np.asarray((hidden @ last + last_bias + inputs @ straight).mean(axis=0)[:, 0], np.float32)

    @classmethod
    def load(cls, path: Path) -> "Network":
        with np.load(path, allow_pickle=False) as stored:
            names, *arrays = (stored[name] for name in stored.files)
        centre, spread, *layers = (array.astype(np.float32) for array in arrays)
        return cls(tuple(names.tolist()), centre, spread, tuple(layers))

    def save(self, path: Path) -> None:
        arrays = (self.centre, self.spread, *self.layers)
        np.savez(path, np.array(self.names), *(array.astype(np.float16) for array in arrays))


def squashed(samples: Reals) -> Reals:
    """Counts and scores brought to one scale, as their logarithms."""
    values = samples.astype(np.float32)
    return np.asarray(np.copysign(np.log1p(np.abs(values)), values), np.float32)
