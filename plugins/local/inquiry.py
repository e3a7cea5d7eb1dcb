"""The best reading of a question under examination: what it leaves out, and what it takes for granted."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...core.plans.strip import Mask
from .drafts import Draft
from .glossary import TITLES
from .lexicon import Reals
from .likeness import MATCHED
from .pick import LINE
from .ranking import Reading, Slate
from .scene import Scene
from .wording import Wording

UNEXPLAINED = 0.5
UNSAID = 0.3  # the cover of a label that the question does not say
GUESSED = 0.35  # the likeness in meaning from which a picked label may be what a word meant
FIELDS_SEEN = 60
SHORT = 14  # words; a longer question is often full of background
MOST_SUGGESTED = 3

_MOST_QUOTED, _LONGEST_QUOTE = 4, 50


class Unsaid(NamedTuple):
    """A header of a picked line that the question does not say."""

    label: str
    has_siblings: bool


@dataclass(frozen=True, eq=False)
class Inquiry:
    """`insisted` are the stems that a follow-up added, which are never background."""

    wording: Wording
    slate: Slate
    best: Reading
    insisted: frozenset[str] = frozenset()

    @property
    def draft(self) -> Draft:
        return self.slate.drafts[self.best.at]

    @property
    def scene(self) -> Scene:
        return self.draft.first.scene

    def feature(self, name: str) -> float:
        return float(self.slate.features[name][self.best.at])

    @cached_property
    def left(self) -> Mask:
        """The words that it leaves unexplained."""
        return np.asarray(self.slate.accounts.left[self.best.at] > UNEXPLAINED)

    @cached_property
    def unknown(self) -> Mask:
        """Those of them that no label has, either."""
        return self.left & (self.scene.in_labels < MATCHED)

    @cached_property
    def earnest(self) -> Mask:
        """The words that are neither chatter nor in brackets."""
        in_earnest = self.slate.accounts.in_earnest[self.best.at]
        return np.asarray((in_earnest | ~in_earnest.any()) & ~self.wording.aside)

    @property
    def is_of_list(self) -> bool:
        return self.scene.grid.table.kind != "crosstab"

    @cached_property
    def is_of_many(self) -> bool:
        """Whether it takes in several records of a list, so that a dropped condition changes the answer."""
        figure, things = self.draft.first, self.draft.first.things
        totalled = figure.is_cell and things.side.totals[things.at]
        return self.is_of_list and bool(len(things.members) > 1 or figure.reduction or totalled)

    @cached_property
    def unsaid(self) -> list[Unsaid]:
        """A record's own labels are left out, as it may have been picked by its values."""
        found = []
        for figure in self.draft.figures:
            grid, cover = figure.scene.grid, figure.scene.mentions.loose_cover
            for pick in (figure.things, figure.field):
                side = pick.side
                is_record = side is grid.things and grid.table.kind != "crosstab"
                is_header = pick.shape == LINE and pick.at < side.size and not is_record
                labels = side.named.get(pick.at, ()) if is_header else ()
                found += [
                    Unsaid(label.text, len(side.families[level, labels[:level] + labels[level + 1 :]]) > 1)
                    for level, label in enumerate(labels)
                    if cover[grid.labels[label]] < UNSAID
                ]
        return found

    @cached_property
    def partitive(self) -> Mask:
        """The "cooks" of "which of the cooks"."""
        leading = self.after("the", "our") & np.roll(self.after("of", "among"), 1)
        return np.asarray(leading & self.wording.plural)

    def after(self, *words: str) -> Mask:
        return np.array([False, *(word in words for word in self.wording.texts[:-1])])

    def say(self, sentence: str, words: Mask) -> str:
        """The sentence with the words as they were typed in place of {}, or nothing if there are none."""
        at = np.flatnonzero(words)
        runs = np.split(at, np.flatnonzero(np.diff(at) > 1) + 1)[:_MOST_QUOTED] if len(at) else []
        typed = dict.fromkeys(short(self.wording.written(run[0], run[-1])) for run in runs)
        return sentence.replace("{}", ", ".join(f'"{each}"' for each in typed), 1) if runs else ""

    def no_label(self, words: Mask) -> str:
        return self.say("No label matches {}.", words)

    def no_reading(self, words: Mask) -> str:
        return self.say("No reading takes in {} as well as the rest.", words)

    def did_you_mean(self, fit: Reals) -> str:
        """`fit` says how good a suggestion each label is."""
        fit = np.where(self.scene.label_sides == TITLES, 0, fit)
        offers: dict[str, str] = {}
        for at in np.argsort(-fit, kind="stable")[: min(np.count_nonzero(fit > 0), 4 * MOST_SUGGESTED)]:
            label = short(self.scene.mentions.labels[at].text)
            offers.setdefault(label.casefold(), f'"{label}"')
        return f" Did you mean {' or '.join(list(offers.values())[:MOST_SUGGESTED])}?" if offers else ""


def short(text: str) -> str:
    return " ".join(text.split())[:_LONGEST_QUOTE]
