"""The figures in a question, and the bounds that they set: "over 5k", "12 or more", "between 3 and 5"."""

import re
from dataclasses import dataclass
from itertools import pairwise

from ...core.plans.plan import Relation
from ...core.sheets.figures import Conventions, as_number
from .wording import Wording

_SCALES = {"k": 1e3, "thousand": 1e3, "grand": 1e3, "m": 1e6, "million": 1e6, "bn": 1e9, "billion": 1e9}
_SCALED = re.compile(r"(\d[\d.,]*)(k|m|bn|[a-z]{1,3})?")
_CURRENCIES = {"dollar", "gbp", "euro", "yen"}
_BEFORE: dict[str, Relation] = {"above": ">", "below": "<", "at_least": ">=", "at_most": "<="}
_AFTER: dict[str, Relation] = {"or_more": ">=", "or_less": "<="}
_UNIT_WORDS = 2  # that may stand between a figure and its "or more"


@dataclass(frozen=True)
class Amount:
    """A figure as it was asked: 5% has the number 5."""

    words: range
    number: float
    percent: bool


@dataclass(frozen=True)
class Bound:
    words: range
    limits: tuple[tuple[Relation, Amount], ...]


def amounts_in(wording: Wording, conventions: Conventions) -> list[Amount]:
    found = []
    texts = [*wording.texts, ""]
    for at, word in enumerate(wording.texts):
        match = _SCALED.fullmatch(word)
        number = match and as_number(
            match[1].lstrip("0") if match[1].isdigit() and int(match[1]) else match[1], conventions
        )
        if match is None or number is None:
            continue
        number *= _SCALES.get(match[2] or texts[at + 1], 1)
        stop = (
            at + 1 + (texts[at + 1] in _SCALES or texts[at + 1] in _CURRENCIES or texts[at + 1] == "percent")
        )
        start = at - (at > 0 and texts[at - 1] in _CURRENCIES)
        negative = wording.before(start).endswith((" -", " −"))
        found.append(
            Amount(range(start, stop), -number if negative else number, texts[stop - 1] == "percent")
        )
    return found


def bounds_in(wording: Wording, amounts: list[Amount]) -> list[Bound]:
    found = [bound for amount in amounts if (bound := _one_sided(wording, amount))]
    for low, high in pairwise(amounts):
        between = any(span.stop == low.words.start for span in wording.spans("between"))
        linked = wording.texts[low.words.stop : high.words.start]
        if low.number < high.number and (linked == ["to"] or (between and len(linked) < 2)):
            low = Amount(low.words, low.number, low.percent or high.percent)
            found.append(
                Bound(range(low.words.start - between, high.words.stop), ((">=", low), ("<=", high)))
            )
    for at, word in enumerate(wording.stems):
        if word in ("negativ", "positiv"):
            nothing = Amount(range(at, at + 1), 0, False)
            found.append(Bound(nothing.words, (("<" if word == "negativ" else ">", nothing),)))
    return found


def _one_sided(wording: Wording, amount: Amount) -> Bound | None:
    words = amount.words
    before = [
        (span.start, kind) for kind in _BEFORE for span in wording.spans(kind) if span.stop == words.start
    ]
    if before:
        start, kind = min(before)
        return Bound(range(start, words.stop), ((_BEFORE[kind], amount),))
    for kind, relation in _AFTER.items():
        for span in wording.spans(kind):
            if 0 <= span.start - words.stop <= _UNIT_WORDS * (len(span) > 1):
                return Bound(range(words.start, span.stop), ((relation, amount),))
    # "more units than 50": the comparative stands apart from its "than".
    if wording.texts[words.start - 1 : words.start] == ["than"] and wording.has("more", "less"):
        return Bound(range(words.start - 1, words.stop), (("<" if wording.has("less") else ">", amount),))
    return None
