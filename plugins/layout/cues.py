"""What text, order and figures say about how rows nest, as features for the two trained models."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.answers.unit_labels import is_unit
from ...core.sheets.values import folded
from ...core.trees.total_evidence import line_step, slack
from .grid import Grid
from .outline import Entry, Role
from .words import is_period, is_prompt, subject_of

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Features = dict[str, NDArray[Any]]

# For a word or a whole label, the log odds that its row: opens a group, is the first in one, or ends one.
Lexicon = Mapping[str, tuple[float, float, float]]

_WORD = re.compile(r"[^\W\d_]+|\d+|[%$<>+]")
_COLUMNS_COMPARED = 6
_LONGEST_RUN = 70
_LARGEST = 1e18  # so that no sum overflows
_SLACKS = np.array([slack(1, size) for size in range(1, _LONGEST_RUN + 1)])
_LEAST_SHARE, _LEAST_LOG_ODDS = 0.3, 5  # for a run to count as a row's parts
_NEVER = 99  # stands for a distance where there is none
_OF_NEIGHBOURS = ("section", "claim", "repeats", "digit", "hundred", "sum_odds")
_OF_PARENTS = ("label_opens", "label_ends", "bannered", "length", "colon")
_LOOKS = ("opens", "first", "ends")


class Runs(NamedTuple):
    """By row: the last row that it sums, or itself; and how well and how many rows its best run matches."""

    end: Ints
    share: Floats
    odds: Floats  # as a logarithm
    parts: Floats


def terms_of(entry: Entry) -> list[str]:
    """The whole label, its first word and then each word, with numbers reduced to their length."""
    words = [
        "0" * min(4, len(word)) if word.isdigit() else word for word in _WORD.findall(folded(entry.label))
    ]
    prefix = "#" if entry.role is Role.SECTION else ""
    return [
        f"{prefix}={' '.join(words)}",
        f"{prefix}^{words[0] if words else ''}",
        *(prefix + w for w in words[:12]),
    ]


class Cues:
    """The features of a table's sections and records, in their order."""

    def __init__(self, grid: Grid, rows: list[Entry], columns: list[int], lexicon: Lexicon) -> None:
        self.rows = rows
        self.count = len(rows)
        self.lexicon = lexicon
        sampled = columns[:: max(1, len(columns) // _COLUMNS_COMPARED)][:_COLUMNS_COMPARED]
        figures = [[grid.figure(entry.row.number, column) for column in sampled] for entry in rows]
        self.steps = np.array([line_step(column) for column in zip(*figures, strict=True)])
        self.figures = np.array(figures, np.float64).clip(-_LARGEST, _LARGEST)
        self.labels = [folded(entry.label) for entry in rows]
        self.terms = [terms_of(entry) for entry in rows]
        self.words = [frozenset(term.lstrip("#") for term in terms[2:]) for terms in self.terms]
        self.is_section = np.array([entry.role is Role.SECTION for entry in rows], np.float64)
        self.bannered = np.array([0.0] + [a.banners != b.banners for a, b in pairwise(rows)])
        self.name = _codes(self.labels)
        self.again, self.before = _next_alike(self.name), _next_alike(self.name[::-1])[::-1]
        self.shape = _codes([terms[0] if "0" in terms[0] else terms[1] for terms in self.terms])

    @cached_property
    def own(self) -> Features:
        """What each row shows by itself, and how often the table has its like."""
        counts = Counter(self.labels)
        marks = [
            (
                entry.claim,
                len(label),
                label[:1].isdigit(),
                is_period(label),
                is_prompt(label),
                label.endswith(")") or is_unit(label),
                counts[label],
            )
            for entry, label in zip(self.rows, self.labels, strict=True)
        ]
        names = ("claim", "length", "digit", "period", "colon", "unit", "repeats")
        found = dict(zip(names, np.array(marks, np.float64).T, strict=True))
        found |= {"section": self.is_section, "bannered": self.bannered}
        found["hundred"] = (np.abs(self.figures - 100) < 0.11).mean(axis=1)
        found["filled"] = 1 - np.isnan(self.figures).mean(axis=1)
        found |= {"sum_share": self.runs.share, "sum_odds": self.runs.odds, "sum_parts": self.runs.parts}
        return found | {"smaller": self._smaller()} | self._known_words()

    def _known_words(self) -> Features:
        unknown = (0.0, 0.0, 0.0)
        rows = []
        for terms in self.terms:
            whole, first, *words = (self.lexicon.get(term, unknown) for term in terms)
            odds = list(zip(*words or [unknown], strict=True))
            rows.append((*whole, *first, *(sum(one) / len(one) for one in odds), *map(max, odds)))
        names = [f"{part}_{look}" for part in ("label", "lead", "mean", "max") for look in _LOOKS]
        return dict(zip(names, np.array(rows).T, strict=True))

    @cached_property
    def runs(self) -> Runs:
        """For each row, the run below it that it is the sum of, passing over the parts of such sums."""
        figures, count = np.nan_to_num(self.figures), self.count
        allowed = _SLACKS[:, None] * self.steps
        runs = Runs(np.arange(count), *np.zeros((3, count)))
        for at in reversed(np.flatnonzero(figures[:-1].any(axis=1)).tolist()):
            run = [at + 1]
            while runs.end[run[-1]] + 1 < count and len(run) < _LONGEST_RUN:
                run.append(runs.end[run[-1]] + 1)
            own = np.abs(figures[at])
            miss = np.abs(figures[run].cumsum(axis=0) - figures[at])
            matched = (miss <= np.maximum(allowed[: len(run)], 0.002 * own)) & (miss < 0.05 * own)
            odds = (matched * np.log1p(own / (self.steps + 4 * miss))).sum(axis=1)
            best = int(odds.argmax())
            if odds[best]:
                runs.share[at] = matched[best].sum() / np.count_nonzero(own)
                runs.odds[at], runs.parts[at] = odds[best], best + 1
            if best and runs.share[at] >= _LEAST_SHARE and odds[best] > _LEAST_LOG_ODDS:
                runs.end[at] = runs.end[run[best]]
        return runs

    def _smaller(self) -> Floats:
        """How many rows in a run under each have, on the whole, no larger figures."""
        figures = np.nan_to_num(self.figures)
        larger = np.triu((figures[None, :] > figures[:, None]).mean(axis=2) > 1 / 3, 1)
        at = np.arange(self.count)
        run = np.where(larger.any(axis=1), larger.argmax(axis=1) - at - 1, self.count - at)
        return np.where(figures.any(axis=1), run, 0.0)

    def opening(self) -> Features:
        """For each row but the last: is the next one under it?"""
        own, at = self.own, np.arange(self.count - 1)
        found = {name: values[:-1] for name, values in own.items()}
        found |= {f"next_{name}": values[1:] for name, values in own.items()}
        for name in (*_OF_NEIGHBOURS, "label_opens", "mean_opens"):
            padded = np.concatenate(([-1], own[name], [-1]))
            found |= {f"last_{name}": padded[:-3], f"then_{name}": padded[3:]}
        for name, steps in (("comes_again", self.again), ("came_before", self.before)):
            found |= {name: steps[:-1], f"next_{name}": steps[1:]}
        found["covered"] = np.concatenate(([0], np.maximum.accumulate(self.runs.end)[:-2])) - at
        found |= self._compared(np.maximum(at - 1, 0), at, "from_last")
        found |= self._compared(at, at + 1, "to_next")
        found |= self._compared(at + 1, np.minimum(at + 2, self.count - 1), "next_to_then")
        return found | self._up_to_break(at) | self._table(at)

    def _up_to_break(self, at: Ints) -> Features:
        """A row against the sum and the mean of the records from there to the next section or banner."""
        breaks = np.flatnonzero(np.concatenate((self.is_section + self.bannered, [1])))
        after = np.searchsorted(breaks, at, side="right")
        ends = breaks[after]
        sums = np.vstack((np.zeros(len(self.steps)), np.nan_to_num(self.figures).cumsum(axis=0)))
        own = np.nan_to_num(self.figures[at])
        ratio = np.divide(sums[ends] - sums[at + 1], own, out=np.zeros_like(own), where=np.abs(own) > 1e-9)
        mean = ratio / np.maximum(1, ends - at - 1)[:, None]
        return {
            "to_break": ends - at,
            "from_break": at - np.concatenate(([-1], breaks))[after],
            "smaller_past_break": self.own["smaller"][:-1] - (ends - at),
            "rest_ratio": ratio[:, 0],
            "rest_nearest": np.abs(ratio - 1).min(axis=1),
            "rest_mean": np.abs(mean - 1).mean(axis=1),
        }

    def holding(self, parent: Ints, row: Ints, opens: Floats) -> Features:
        """For pairs of rows: is `row` still under `parent`, given that the row before it is?"""
        own = self.own | {"opens": np.append(opens, 0.0)}
        following = np.minimum(row + 1, self.count - 1)
        found = {f"row_{name}": values[row] for name, values in own.items()}
        found |= {f"parent_{name}": own[name][parent] for name in _OF_PARENTS}
        for label, at in {"parent": parent, "last": row - 1, "first": parent + 1, "next": following}.items():
            found |= {f"{label}_{name}": own[name][at] for name in (*_OF_NEIGHBOURS, "opens")}
        for name in ("section", "opens", "bannered", "claim"):
            running = own[name].cumsum()
            found[f"{name}_between"] = running[row - 1] - running[parent]
        found |= {
            "parent_at": parent,
            "parent_depth": own["opens"].cumsum()[parent],
            "above_parent_opens": np.concatenate(([-1], own["opens"]))[parent],
            "above_parent_section": np.concatenate(([-1], self.is_section))[parent],
            "distance": row - parent,
            "past_sum": np.where(self.runs.end[parent] > parent, row - self.runs.end[parent], _NEVER),
            "past_smaller": row - parent - own["smaller"][parent],
        }
        for label, at in {"to_parent": parent, "to_first": parent + 1, "to_last": row - 1}.items():
            found |= self._compared(at, row, label)
        return found | self._echoes(parent, row, following) | self._table(row)

    def _echoes(self, parent: Ints, row: Ints, following: Ints) -> Features:
        """Where labels come again, which shows where one group ends and its like begins."""
        again, before = self.again, self.before
        codes = _codes([*self.labels, *map(subject_of, self.labels)])
        names, subjects = codes[: self.count], codes[self.count :]
        return {
            "same_first": names[parent + 1] == names[following],
            "row_seen": np.where(before[row] > 0, row - before[row] - parent, _NEVER),
            "next_seen": np.where(before[following] > 0, following - before[following] - parent, _NEVER),
            "parent_again": np.where(again[parent] > 0, parent + again[parent] - row, -_NEVER),
            "first_again": np.where(again[parent + 1] > 0, parent + again[parent + 1] - row, -_NEVER),
            "closes_parent": subjects[row] == names[parent],
            "closed_parent": subjects[row - 1] == names[parent],
        }

    def _compared(self, a: Ints, b: Ints, name: str) -> Features:
        """How alike the labels of two rows are, and how their figures compare."""
        shared = np.array(
            [len(self.words[i] & self.words[j]) for i, j in zip(a.tolist(), b.tolist(), strict=True)]
        )
        sizes = np.array([max(1, len(words)) for words in self.words])
        first, second = np.abs(self.figures[a]), np.abs(self.figures[b])
        ratios = np.nan_to_num(np.log((second + 1e-3) / (first + 1e-3)))
        return {
            f"{name}_words_a": shared / sizes[a],
            f"{name}_words_b": shared / sizes[b],
            f"{name}_shape": (self.shape[a] == self.shape[b]) + (self.name[a] == self.name[b]) * 1.0,
            f"{name}_order": np.sign(self.name[b] - self.name[a]),
            f"{name}_ratio": ratios.mean(axis=1),
            f"{name}_ratio_most": ratios.max(axis=1),
        }

    def _table(self, at: Ints) -> Features:
        whole = {
            "rows": self.count,
            "columns": len(self.steps),
            "sections": self.is_section.mean(),
            "distinct": (self.name.max() + 1) / self.count,
            "sums": (self.runs.end > np.arange(self.count)).mean(),
            "last_claim_of_table": self.rows[-1].claim,
        }
        return {name: np.full(len(at), float(value)) for name, value in whole.items()} | {
            "at": at.astype(np.float64),
            "to_end": (self.count - at).astype(np.float64),
        }


def _codes(texts: list[str]) -> Ints:
    """Numbers that are equal, and ordered, as the texts are."""
    ranks = {text: rank for rank, text in enumerate(sorted(set(texts)))}
    return np.array([ranks[text] for text in texts], np.intp)


def _next_alike(codes: Ints) -> Floats:
    """How far on each code comes again; 0 if it does not."""
    found, seen = np.zeros(len(codes)), dict[int, int]()
    for at, code in reversed(list(enumerate(codes.tolist()))):
        found[at], seen[code] = seen.get(code, at) - at, at
    return found


def matrix(features: Features, names: tuple[str, ...]) -> NDArray[np.float32]:
    return np.nan_to_num(np.array([features[name] for name in names]).clip(-1e9, 1e9).astype(np.float32).T)
