"""Which values, rows and sheets a question's words point to. It looks at cells alone, never at the tree."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, zip_longest

from ...core.models.terms import terms_of
from ...core.sheets.sheet import Sheet
from ...core.sheets.values import Value, folded

WHOLE_VALUE_BONUS = 2.0
ROWS_PER_PATTERN = 200

_AREA = re.compile(r"\b[A-Z]{1,3}(\d{1,7})(?::[A-Z]{1,3}(\d{1,7}))?\b")


@dataclass(frozen=True, eq=False)
class Matches:
    """What a `text`, such as the question, points to in one sheet."""

    sheet: Sheet
    text: str

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms_of(self.text)

    @cached_property
    def addressed(self) -> list[int]:
        """The rows that the text names by address, as in B40 or A113:C122."""
        spans = (range(int(top), int(bottom or top) + 1) for top, bottom in _AREA.findall(self.text))
        return [row for span in spans for row in span[:ROWS_PER_PATTERN] if row in self.sheet.rows]

    @cached_property
    def _found(self) -> dict[Value, frozenset[str]]:
        """Each value that holds some of the terms, with those terms."""
        if not self.terms:
            return {}
        # A term is a word's stem, so a quick search for it rules most values out.
        quick = re.compile("|".join(re.escape(term) for term in self.terms)).search
        found: dict[Value, frozenset[str]] = {}
        for value in set(chain.from_iterable(self.sheet.rows.values())):
            if isinstance(value, int | float):
                text = str(value).removesuffix(".0")
                if text in self.terms:
                    found[value] = frozenset([text])
            elif (
                value is not None
                and quick(folded(text := str(value)))
                and (held := terms_of(text) & self.terms)
            ):
                found[value] = held
        return found

    @cached_property
    def held(self) -> frozenset[str]:
        """The terms that the sheet or its name holds."""
        return frozenset().union(*self._found.values(), terms_of(self.sheet.name) & self.terms)

    @cached_property
    def weights(self) -> dict[Value, float]:
        """A rare term counts for more, and so does a value that the question names in full."""
        spread = Counter(chain.from_iterable(self._found.values()))
        return {
            value: sum(1 / math.log2(1 + spread[term]) for term in held)
            * (WHOLE_VALUE_BONUS if terms_of(str(value)) <= held else 1)
            for value, held in self._found.items()
        }

    @cached_property
    def rows(self) -> list[int]:
        """The rows with a match. Each set of matched terms has its best row before any has its second."""
        weights, found = self.weights, self._found
        patterns: dict[frozenset[str], list[tuple[float, int]]] = {}
        for row, values in self.sheet.rows.items():
            if hits := weights.keys() & values:
                pattern = frozenset().union(*(found[hit] for hit in hits))
                patterns.setdefault(pattern, []).append((-sum(weights[hit] for hit in hits), row))
        queues = [sorted(queue)[:ROWS_PER_PATTERN] for queue in patterns.values()]
        queues.sort(key=lambda queue: (queue[0][0] * (1 + 1 / len(queue)), queue[0][1]))  # rare ones first
        return [entry[1] for turn in zip_longest(*queues) for entry in turn if entry]

    def column_weights(self, rows: list[int]) -> Counter[int]:
        """How well each column matches, within these rows."""
        weights: Counter[int] = Counter()
        for row in rows:
            for column, value in enumerate(self.sheet.rows.get(row, ()), 1):
                if value in self.weights:
                    weights[column] = max(weights[column], round(100 * self.weights[value]))
        return weights
