"""What a construction mode is asked for, and what it hands to the evaluator."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ...core.models.assemble import Placed, Sketch
from ...core.models.model import ReplyError
from ...core.models.prompting import json_in

_DEEPEST = 24


@dataclass(frozen=True)
class Draft:
    """`invented` are values that no cell holds. `program` is kept so that its author can mend it."""

    leaves: list[Placed] = field(default_factory=list)
    drawn: list[Sketch] = field(default_factory=list)
    invented: list[str] = field(default_factory=list)
    program: str = ""


@dataclass(frozen=True)
class Revision:
    """The evaluator's word on the last attempt. With `kept`, that one only needs to be supplemented."""

    faults: str = ""
    kept: Draft = field(default_factory=Draft)


def entries_in(reply: str) -> list[tuple[tuple[str, ...], Any]]:
    """Each value of a reply's nested dictionary, under its keys. A list is siblings with one key."""
    tree = json_in(reply)
    if not isinstance(tree, dict) or not tree:
        raise ReplyError("The reply must be one nested JSON object.")
    return list(_entries(tree, (), 0))


def _entries(node: Any, keys: tuple[str, ...], depth: int) -> Iterator[tuple[tuple[str, ...], Any]]:
    if depth > _DEEPEST:
        raise ReplyError(f"The tree is nested more than {_DEEPEST} deep.")
    if isinstance(node, dict):
        for key, child in node.items():
            yield from _entries(child, (*keys, key), depth + 1)
    elif isinstance(node, list):
        for child in node:
            yield from _entries(child, keys, depth + 1)
    else:
        yield keys, node
