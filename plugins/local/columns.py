"""Features as named columns, each with an entry for every line or every draft."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar

import numpy as np

from ...core.plans.strip import Ints
from .lexicon import Reals

Columns = dict[str, Reals]
Item = TypeVar("Item")


def as_table(features: Columns) -> Reals:
    return np.array(list(features.values()), np.float32).T


def numbered(items: Sequence[Item]) -> tuple[Ints, list[Item]]:
    numbers: dict[Item, int] = {}
    return np.array([numbers.setdefault(item, len(numbers)) for item in items]), list(numbers)


def gathered(items: Sequence[Item], get: Callable[[Item], Reals | Sequence[float]]) -> Reals:
    """A row for each item, worked out once for each distinct one."""
    rows, distinct = numbered(items)
    return np.array([get(item) for item in distinct], np.float32)[rows]


def named(prefix: str, names: Sequence[str], table: Reals) -> Columns:
    return dict(zip(_prefixed(prefix, tuple(names)), table.T, strict=True))


@cache
def _prefixed(prefix: str, names: tuple[str, ...]) -> list[str]:
    return [f"{prefix}_{name}" for name in names]
