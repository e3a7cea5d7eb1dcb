"""Networks that choose one of a question's options, or none, fitted by Adam with weight decay."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch
from boosting import Choice

from cellcite.plugins.local.lexicon import DIMENSIONS
from cellcite.plugins.local.network import Network, forward, squashed
from cellcite.plugins.local.passage import Passage

BATCH = 32
WARM_UP = 50  # steps
SAMPLED = 48  # options of a question that one step looks at, the likelier ones more often
RATE = 2e-3
STATE, WORTH, HEEDS = 48, 8, 2  # sizes of a word in context, of what it adds to a mark, and of gists
DROPPED_DIMENSIONS, DROPPED_WORDS = 0.5, 0.2  # of the word vectors, so that no one word is leant on
RULED_OUT = -1e4


def fit_network(
    choices: Sequence[Choice],
    names: Sequence[str],
    seed: int,
    sizes: tuple[int, int],
    epochs: int,
    decay: float,
    dropout: float,
) -> Network:
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    sample = squashed(np, np.concatenate([each.options[::5] for each in choices[::7]], dtype=np.float32))
    centre, spread = sample.mean(axis=0), sample.std(axis=0) + 0.1
    layers = _first_layers(len(names), sizes, choices[0].passage)
    optimiser = torch.optim.AdamW(layers.values(), RATE, (0.9, 0.99), weight_decay=decay, fused=True)
    last_scores = [np.zeros(len(choice.right), np.float32) for choice in choices]
    batches = [batch for _ in range(epochs) for batch in _batches(choices, random)]
    for step, batch in enumerate(batches, 1):
        rows = [_sampled(choices[at].right, last_scores[at], random) for at in batch]
        taken = [choices[at].among(each) for at, each in zip(batch, rows, strict=True)]
        inputs = squashed(torch, _padded([each.options for each in taken])) - torch.from_numpy(centre)
        kept = _kept((len(taken), 1, len(names)), dropout) / torch.from_numpy(spread)
        scores = forward(torch, layers, inputs * kept, _passages(taken))
        for at, each, found in zip(batch, rows, scores.detach().numpy(), strict=True):
            if not last_scores[at].any():
                last_scores[at][:] = found[: len(each)].mean() + 1
            last_scores[at][each] = found[: len(each)]
        optimiser.param_groups[0]["lr"] = RATE * min(1, step / WARM_UP) * (1 - 0.98 * step / len(batches))
        optimiser.zero_grad()
        _loss(scores, taken).backward()
        torch.nn.utils.clip_grad_norm_(layers.values(), 2)
        optimiser.step()
    fitted = {name: layer.detach().numpy()[None] for name, layer in layers.items()}
    return Network(tuple(names), centre, spread, fitted)


def side_by_side(networks: Sequence[Network]) -> Network:
    """Networks that were fitted to the same choices, as one."""
    layers = {name: np.concatenate([each.layers[name] for each in networks]) for name in networks[0].layers}
    return replace(networks[0], layers=layers)


def _first_layers(features: int, sizes: tuple[int, int], passage: Passage | None) -> dict[str, torch.Tensor]:
    """From each layer's inputs, its outputs, and how large its weights start."""
    shapes = {
        "features": (features, sizes[0], 1),
        "upper": (*sizes, 1),
        "score": (sizes[1], 1, 1),
        "straight": (features, 1, 0),
    }
    if passage:
        shapes |= {
            "words": (passage.words.shape[1], STATE, 3),
            "near": (3 * STATE, STATE, 1),
            "far": (3 * STATE, STATE, 1),
            "heed": (STATE, HEEDS, 1),
            "worth": (STATE, WORTH, 1),
            "marks": (passage.marks.shape[1] * WORTH, sizes[0], 0.5),
            "gist": (HEEDS * STATE, sizes[0], 0.3),
            "gate": (HEEDS * STATE, sizes[0], 0.15),
        }
    layers = {
        name: torch.cat([torch.randn(inputs, outputs) * scale / inputs**0.5, torch.zeros(1, outputs)])
        for name, (inputs, outputs, scale) in shapes.items()
    }
    layers["score"][-1] = -4  # few options are right
    return {name: layer.requires_grad_() for name, layer in layers.items()}


def _batches(choices: Sequence[Choice], random: np.random.Generator) -> Iterator[np.ndarray]:
    """Questions of much the same size go together, so that little is padding."""
    sizes = np.array([len(each.passage.words if each.passage else each.right) for each in choices])
    order = np.argsort(sizes * np.exp(random.normal(0, 0.3, len(sizes))))
    batches = np.array_split(order, -(-len(order) // BATCH))
    return (batches[at] for at in random.permutation(len(batches)))


def _sampled(right: np.ndarray, scores: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Some options, with right ones among them if there are any."""
    if len(right) <= SAMPLED:
        return np.arange(len(right))
    keys = 0.7 * scores + random.gumbel(size=len(scores))
    keys[random.permutation(np.flatnonzero(right))[: SAMPLED // 3]] = np.inf
    return np.argsort(-keys)[:SAMPLED]


def _passages(choices: Sequence[Choice]) -> Passage | None:
    if choices[0].passage is None:
        return None
    words, marks = map(_padded, zip(*(each.passage for each in choices), strict=True))
    vectors = words[..., :DIMENSIONS]
    vectors *= _kept(vectors.shape, DROPPED_DIMENSIONS) * (torch.rand(*words.shape[:2], 1) > DROPPED_WORDS)
    return Passage(words, marks)


def _kept(shape: Sequence[int], dropout: float) -> torch.Tensor:
    return (torch.rand(*shape) > dropout) / (1 - dropout)


def _padded(arrays: Sequence[np.ndarray]) -> torch.Tensor:
    whole = np.zeros((len(arrays), *np.max([each.shape for each in arrays], axis=0)), arrays[0].dtype)
    for at, each in enumerate(arrays):
        whole[(at, *map(slice, each.shape))] = each
    return torch.from_numpy(whole).float()


def _loss(scores: torch.Tensor, choices: Sequence[Choice]) -> torch.Tensor:
    """The logarithm of the right options' summed chance, under a softmax in which "none" scores 0."""
    right, real = (_padded(each) for each in zip(*((c.right, c.right | True) for c in choices), strict=True))
    scores = torch.cat([scores + RULED_OUT * (1 - real), torch.zeros(len(choices), 1)], 1)
    right = torch.cat([right, 1 - right.amax(1, keepdim=True)], 1)
    surprise = scores.logsumexp(1) - (scores + RULED_OUT * (1 - right)).logsumexp(1)
    return (surprise * torch.tensor([each.weight for each in choices])).mean()
