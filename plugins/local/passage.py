"""What the network reads beside a draft's features: the question's words, and how the draft takes each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .accounts import Accounts
from .columns import gathered
from .drafts import Draft
from .lexicon import Reals
from .scene import Scene
from .wording import Wording

_VECTOR_LENGTH = 3  # so that a word's vector weighs about as much as its flags


class Passage(NamedTuple):
    words: Reals  # a row for each word of the question: its vector, then its cues and flags
    marks: Reals  # for each draft, a row over the words for each way of taking them


def passage_of(wording: Wording, drafts: Sequence[Draft], accounts: Accounts, explains: Reals) -> Passage:
    """`explains` has, for each of a draft's picks in turn, how well it accounts for each word."""
    return Passage(_words(wording, drafts[0].first.scene), _marks(drafts, accounts, explains))


def _words(wording: Wording, scene: Scene) -> Reals:
    places = np.arange(len(wording))
    flags = [
        wording.content, wording.filler, wording.capital, wording.numeric, wording.plural, wording.years,
        wording.seasons, wording.undone, wording.names, wording.aside, wording.focus, wording.weights,
        wording.entries.known, wording.entries.ordinary, places == 0, places / len(wording),
        scene.akin, *scene.offered,
        np.append(False, wording.clauses.diagonal(1) == 0),
        [word.endswith("ed") for word in wording.texts],
        [word.endswith("ing") for word in wording.texts],
    ]  # fmt: skip
    vectors = _VECTOR_LENGTH * wording.entries.vectors
    return np.hstack([vectors, wording.cues.T, np.array(flags, np.float32).T], dtype=np.float32)


def _marks(drafts: Sequence[Draft], accounts: Accounts, explains: Reals) -> Reals:
    things, field, other_things, other_field, label = explains
    one, two = np.maximum(things, field), np.maximum(other_things, other_field)
    offered = gathered([draft.first.scene for draft in drafts], lambda scene: scene.in_labels)
    left = accounts.left
    marks = [
        left,
        left * offered,
        left * accounts.loose,
        things,
        field,
        (one - two).clip(0),
        (two - one).clip(0),
        label * np.array([[draft.label is not None] for draft in drafts]),
        accounts.by_labels - left,
    ]
    return np.asarray(np.stack(marks, axis=1) / 2, np.float32)
