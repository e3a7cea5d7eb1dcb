"""Vectors from spelling: each word and each run of three letters counts in a slot of its own."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ...core.models.terms import terms_of
from ...core.run import Run

SLOTS = 2_048
_FIGURE_WEIGHT = 2.0  # a year or an id has no runs of letters, and tells more than a word
_RUN_WEIGHT = 0.4  # of a run of letters, against a whole word


def embed(texts: Sequence[str], run: Run) -> NDArray[np.float32]:
    vectors = np.zeros((len(texts), SLOTS), np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        for word in sorted(terms_of(text)):
            vector[_slot(word)] += 1 if word.isalpha() else _FIGURE_WEIGHT
            for start in range(len(word) - 2 if word.isalpha() else 0):
                vector[_slot(f" {word[start : start + 3]}")] += _RUN_WEIGHT
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return vectors


def _slot(text: str) -> int:
    return crc32(text.encode(errors="replace")) % SLOTS
