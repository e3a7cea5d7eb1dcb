"""What text, order and figures say about how rows nest, as features for the two trained models."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ...core.sums import line_step, slack
from ...core.values import folded
from .grid import Grid
from .outline import Entry, Role
from .units import is_unit
from .words import is_period, is_prompt, subject_of

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Features = dict[str, Floats]

# For a word or a whole label, the log odds that its row: opens a group, is the first in one, or ends one.
Lexicon = Mapping[str, tuple[float, float, float]]

_WORD = re.compile(r"[^\W\d_]+|\d+|[%$<>+]")
_COLUMNS_COMPARED = 6
_LONGEST_RUN = 70
_LARGEST = 1e18  # so that no sum overflows
_LOOKS = ("opens", "first", "ends")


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
        return found | self._known_words() | self._sums()

    def _known_words(self) -> Features:
        unknown = (0.0, 0.0, 0.0)
        rows = []
        for terms in self.terms:
            whole, first, *words = (self.lexicon.get(term, unknown) for term in terms)
            odds = list(zip(*words or [unknown], strict=True))
            rows.append((*whole, *first, *(sum(one) / len(one) for one in odds), *map(max, odds)))
        names = [f"{part}_{look}" for part in ("label", "lead", "mean", "max") for look in _LOOKS]
        return dict(zip(names, np.array(rows).T, strict=True))

    def _sums(self) -> Features:
        """For each row, the run below it that it is the sum of, passing over the parts of such sums."""
        count, figures = self.count, self.figures
        zeroed = np.nan_to_num(figures)
        allowed = np.array([slack(1, size) for size in range(1, _LONGEST_RUN + 1)])[:, None] * self.steps
        end, share, odds, smaller, taken = np.arange(count), *np.zeros((4, count))
        for at in range(count - 2, -1, -1):
            known = zeroed[at] != 0
            if not known.any():
                continue
            run, following = [], at + 1
            while following < count and len(run) < _LONGEST_RUN:
                run.append(following)
                following = end[following] + 1
            own = np.abs(zeroed[at, known])
            miss = np.abs(zeroed[run][:, known].cumsum(axis=0) - zeroed[at, known])
            matched = (miss <= np.maximum(allowed[: len(run), known], 0.002 * own)) & (miss <= 0.05 * own)
            strength = (matched * np.log1p(own / (self.steps[known] + 4 * miss))).sum(axis=1)
            best = int(strength.argmax())
            share[at], odds[at], taken[at] = matched[best].mean(), strength[best], best + 1
            if share[at] >= 0.3 and odds[at] > 5 and best:
                end[at] = end[run[best]]
            larger = (zeroed[at + 1 :] > zeroed[at]).mean(axis=1) > 0.34
            smaller[at] = larger.argmax() if larger.any() else count - at
        self.end = end
        return {"sum_share": share, "sum_odds": odds, "sum_parts": taken * (odds > 0), "smaller": smaller}

    def opening(self) -> Features:
        """For each row but the last: is the next one under it?"""
        own, at = self.own, np.arange(self.count - 1)
        found = {name: values[:-1] for name, values in own.items()}
        found |= {f"next_{name}": values[1:] for name, values in own.items()}
        for name in (
            "section",
            "claim",
            "repeats",
            "digit",
            "label_opens",
            "mean_opens",
            "sum_odds",
            "hundred",
        ):
            padded = np.concatenate(([-1], own[name], [-1]))
            found |= {f"last_{name}": padded[:-3], f"then_{name}": padded[3:]}
        breaks = np.flatnonzero(np.concatenate((self.is_section + self.bannered, [1])))
        after = np.searchsorted(breaks, at, side="right")
        found["to_break"] = breaks[after] - at
        found["from_break"] = at - np.concatenate(([-1], breaks))[after]
        found["covered"] = np.concatenate(([0], np.maximum.accumulate(self.end)[:-2])) - at
        found["smaller_past_break"] = own["smaller"][:-1] - found["to_break"]
        again = _next_alike(self.name)
        found["comes_again"], found["next_comes_again"] = again[:-1], again[1:]
        found["came_before"] = _next_alike(self.name[::-1])[::-1][:-1]
        found["next_came_before"] = _next_alike(self.name[::-1])[::-1][1:]
        found |= self._compared(at, at + 1, "to_next") | self._compared(
            np.maximum(at - 1, 0), at, "from_last"
        )
        found |= self._compared(at + 1, np.minimum(at + 2, self.count - 1), "next_to_then")
        found |= self._following(at, breaks[after])
        return found | self._table(at)

    def _following(self, at: Ints, ends: Ints) -> Features:
        """A row's figures against the sum and the mean of the records from there to the next break."""
        sums = np.vstack((np.zeros(len(self.steps)), np.nan_to_num(self.figures).cumsum(axis=0)))
        own = np.nan_to_num(self.figures[at])
        ratio = np.divide(sums[ends] - sums[at + 1], own, out=np.zeros_like(own), where=own != 0)
        mean = ratio / np.maximum(1, ends - at - 1)[:, None]
        return {
            "rest_ratio": ratio[:, 0],
            "rest_nearest": np.abs(ratio - 1).min(axis=1),
            "rest_mean": np.abs(mean - 1).mean(axis=1),
        }

    def holding(self, parent: Ints, row: Ints, opens: Floats) -> Features:
        """For pairs of rows: is `row` still under `parent`, given that the row before it is?"""
        own = self.own | {"opens": np.append(opens, 0.0)}
        brief = (
            "section",
            "claim",
            "repeats",
            "digit",
            "opens",
            "hundred",
            "sum_odds",
            "label_ends",
            "bannered",
        )
        found = {f"row_{name}": values[row] for name, values in own.items()}
        found |= {f"parent_{name}": own[name][parent] for name in (*brief, "label_opens", "length", "colon")}
        for label, at in (
            ("last", row - 1),
            ("first", parent + 1),
            ("next", np.minimum(row + 1, self.count - 1)),
        ):
            found |= {f"{label}_{name}": own[name][at] for name in brief[:7]}
        for name in ("section", "opens", "bannered", "claim"):
            running = own[name].cumsum()
            found[f"{name}_between"] = running[row - 1] - running[parent]
        found["parent_depth"] = own["opens"].cumsum()[parent]
        found["above_parent_opens"] = np.concatenate(([-1], own["opens"]))[parent]
        found["above_parent_section"] = np.concatenate(([-1], self.is_section))[parent]
        found["distance"] = (row - parent).astype(np.float64)
        found["past_sum"] = np.where(self.end[parent] > parent, row - self.end[parent], 99)
        found["past_smaller"] = row - parent - own["smaller"][parent]
        found["same_first"] = self.name[parent + 1] == self.name[np.minimum(row + 1, self.count - 1)]
        before = _next_alike(self.name[::-1])[::-1]
        for label, at in (("row", row), ("next", np.minimum(row + 1, self.count - 1))):
            found[f"{label}_seen"] = np.where(before[at] > 0, at - before[at] - parent, 99)
        found["parent_again"] = np.where((gap := _next_alike(self.name)[parent]) > 0, parent + gap - row, -99)
        found["first_again"] = np.where(
            (gap := _next_alike(self.name)[parent + 1]) > 0, parent + gap - row, -99
        )
        subjects = _codes([*self.labels, *map(subject_of, self.labels)])
        found["closes_parent"] = subjects[self.count + row] == subjects[parent]
        found["closed_parent"] = subjects[self.count + row - 1] == subjects[parent]
        found |= self._compared(parent, row, "to_parent") | self._compared(parent + 1, row, "to_first")
        found |= self._compared(row - 1, row, "to_last")
        return found | self._table(row) | {"parent_at": parent.astype(np.float64)}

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
            "sums": (self.end > np.arange(self.count)).mean(),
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
