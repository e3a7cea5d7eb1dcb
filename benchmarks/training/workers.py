"""Work shared among forked processes, which inherit the lessons instead of each being sent a copy."""

import multiprocessing
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_inherited: list[Any] = []


def spread(work: Callable[[Item], Result], items: Sequence[Item], jobs: int) -> list[Result]:
    """The results in the order of `items`. Where processes cannot be forked, one does all the work."""
    if jobs == 1 or "fork" not in multiprocessing.get_all_start_methods():
        return [work(item) for item in items]
    _inherited[:] = work, items
    with multiprocessing.get_context("fork").Pool(jobs) as pool:
        return pool.map(_work_on, range(len(items)), chunksize=1 + len(items) // 200)


def _work_on(at: int) -> Any:
    work, items = _inherited
    return work(items[at])
