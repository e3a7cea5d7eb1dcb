"""Networks that choose one of a question's options, or none, fitted by Adam with weight decay."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from boosting import Choice, softmax_slopes

from cellcite.plugins.local.network import Network, squashed

BATCH = 32
WARM_UP = 50  # steps
SAMPLED = 56  # options of a question that one step looks at, the likelier ones more often


def fit_network(
    choices: Sequence[Choice],
    names: Sequence[str],
    seed: int,
    sizes: tuple[int, int] = (96, 48),
    epochs: int = 4,
    rate: float = 2e-3,
    decay: float = 0.3,
    dropout: float = 0.15,
) -> Network:
    random = np.random.default_rng(seed)
    sample = squashed(np.concatenate([choice.options[::5] for choice in choices[::7]]))
    shapes = [
        (len(names), sizes[0]),
        (1, sizes[0]),
        sizes,
        (1, sizes[1]),
        (sizes[1], 1),
        (1, 1),
        (len(names), 1),
    ]
    layers = [np.zeros(shape, np.float32) for shape in shapes]
    for weights in layers[0:5:2]:
        weights += random.normal(0, len(weights) ** -0.5, weights.shape)
    layers[5] -= 4
    network = Network(
        tuple(names), sample.mean(axis=0), sample.std(axis=0) + 0.1, tuple(each[None] for each in layers)
    )
    means, squares = ([np.zeros_like(each) for each in layers] for _ in range(2))
    last_scores = [np.zeros(len(choice.right), np.float32) for choice in choices]
    order = np.concatenate([random.permutation(len(choices)) for _ in range(epochs)])
    batches = order[: len(order) // BATCH * BATCH].reshape(-1, BATCH)
    for step, batch in enumerate(batches, 1):
        rows, chances = zip(*(_sampled(choices[at], last_scores[at], random) for at in batch), strict=True)
        taken = [choices[at].among(each) for at, each in zip(batch, rows, strict=True)]
        counts = [len(each) for each in rows]
        kept = (random.random((BATCH, len(names)), np.float32) > dropout) / np.float32(1 - dropout)
        inputs = network.inputs(np.concatenate([each.options for each in taken])) * kept.repeat(
            counts, axis=0
        )
        scores, slopes = _slopes(layers, inputs, taken, -np.log(np.concatenate(chances)))
        for at, each, found in zip(batch, rows, np.split(scores, np.cumsum(counts)[:-1]), strict=True):
            last_scores[at][each] = found
        pace = rate * min(1, step / WARM_UP) * (1 - 0.97 * step / len(batches))
        for weights, slope, mean, square in zip(layers, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            weights -= pace * (
                mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8) + decay * weights * (len(weights) > 1)
            )
    return network


def side_by_side(networks: Sequence[Network]) -> Network:
    """Networks that were fitted to the same choices, as one."""
    layers = zip(*(network.layers for network in networks), strict=True)
    return replace(networks[0], layers=tuple(np.concatenate(each) for each in layers))


def _sampled(
    choice: Choice, scores: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Some options, the right ones among them, and the chance that each had of being taken."""
    odds = np.exp(0.4 * (scores - scores.max()))
    chances = np.minimum(
        1, SAMPLED * (0.7 * odds / odds.sum() + 0.3 / len(odds)) + choice.right + (len(odds) <= SAMPLED)
    )
    rows = np.flatnonzero(random.random(len(odds)) < chances)
    return rows, chances[rows]


def _slopes(
    layers: list[np.ndarray], inputs: np.ndarray, choices: list[Choice], offsets: np.ndarray
) -> tuple[np.ndarray, list[np.ndarray]]:
    """The scores, and the slope of the loss along each layer. `offsets` make up for the sampling."""
    first, first_bias, second, second_bias, last, last_bias, straight = layers
    lower = np.maximum(inputs @ first + first_bias, 0)
    upper = np.maximum(lower @ second + second_bias, 0)
    scores = (upper @ last + last_bias + inputs @ straight)[:, 0]
    at_score = (softmax_slopes(choices)(scores + offsets)[0] / BATCH).astype(np.float32)[:, None]
    at_upper = at_score * last.T * (upper > 0)
    at_lower = at_upper @ second.T * (lower > 0)
    slopes = [
        slope
        for below, above in ((inputs, at_lower), (lower, at_upper), (upper, at_score))
        for slope in (below.T @ above, above.sum(axis=0, keepdims=True))
    ]
    return scores, [*slopes, inputs.T @ at_score]
