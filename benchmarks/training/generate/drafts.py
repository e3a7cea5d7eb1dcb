"""A question being made from a template: what all shapes of table have in common."""

import re
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, TypeVar

from .pages import Figure, Spot
from .wording import Term, Voice

T = TypeVar("T")
SLOT = re.compile(r"<(\w[^<>]*)>")
DIRECTION = re.compile(r"\[([^\[\]/]*)/([^\[\]/]*)\]")
LONGEST_LIST = 12
REDUCTIONS: dict[str, Callable[[list[float]], float]] = {
    "sum": sum,
    "mean": statistics.fmean,
    "median": statistics.median,
    "count": len,
}


class Unsuitable(Exception):
    """This template makes no fair question here; another is tried."""


def require(condition: object) -> None:
    if not condition:
        raise Unsuitable


@dataclass(frozen=True)
class Found:
    """A value and the cells that it rests on. A sheet's name has none."""

    value: Any
    cells: tuple[Spot, ...]

    @property
    def stored(self) -> Any:
        """The value as an answer gives it."""
        if isinstance(self.value, bool):
            return "yes" if self.value else "no"
        if isinstance(self.value, Term):
            return self.value.label
        if isinstance(self.value, date):
            return self.value.isoformat()
        return int(self.value) if self.value == int(self.value) else round(self.value, 9)


class Draft:
    """Slots record what the question says; an operation then works out the answer to just that.

    A draft that is `spoilt` asks for something that the workbook lacks, and `flaw` says what.
    """

    def __init__(self, voice: Voice, spoilt: bool) -> None:
        self.voice = voice
        self.spoilt = spoilt
        self.flaw = ""
        self.up = True
        self.directed = False
        self.count, self.skip = 1, 0

    def write(self, template: str) -> str:
        text = self.voice.expand(template)
        if sides := DIRECTION.search(text):
            self.directed = True
            self.up = bool(sides[1]) and (not sides[2] or self.voice.chance(0.65))
            text = DIRECTION.sub(r"\1" if self.up else r"\2", text)
        # Slots that fix a condition go first, so that those which choose freely keep clear of it.
        slots = sorted(dict.fromkeys(SLOT.findall(text)), key=lambda slot: "=" not in slot)
        filled = {slot: self.fill(slot) for slot in slots}
        return SLOT.sub(lambda match: filled[match[1]], text)

    def fill(self, slot: str) -> str:
        if slot == "k":
            self.count = self.voice.rng.choice([2, 3, 3, 4, 5])
            return self.voice.mention(self.voice.listed("numbers")[self.count - 2])
        require(slot == "kth")
        self.skip = self.voice.rng.choice([1, 1, 2])
        return self.voice.mention(self.voice.listed("ordinals")[self.skip - 1])

    def choose(self, options: Sequence[T]) -> T:
        require(options)
        return self.voice.rng.choice(options)

    def spoils(self, flaw: str, probability: float = 0.4) -> bool:
        """Whether to put the question's one flaw here."""
        if self.spoilt and not self.flaw and self.voice.chance(probability):
            self.flaw = flaw
            return True
        return False

    def lacks(self, flaw: str) -> None:
        require(self.spoilt and self.flaw in ("", flaw))
        self.flaw = flaw

    def threshold(self, near: float, figure: Figure, currency: str) -> tuple[str, Callable[[float], bool]]:
        """A bound such as "over £5k" at a round figure near this one, and its test."""
        bound = float(f"{near:.{self.voice.rng.choice([1, 2, 2])}g}")
        upper = float(f"{bound * 2:.2g}")
        require(bound > 0)
        tests: dict[str, Callable[[float], bool]] = {
            "over": lambda value: value > bound,
            "under": lambda value: value < bound,
            "at_least": lambda value: value >= bound,
            "at_most": lambda value: value <= bound,
            "between": lambda value: bound <= value <= upper,
            "exactly": lambda value: value == near,
        }
        name = self.voice.rng.choices(list(tests), [9, 5, 3, 1, 1, 1.5])[0]
        bound = near if name == "exactly" else bound
        sign = currency if figure.kind in ("money", "price") and self.voice.chance(0.5) else ""
        style = self.voice.rng.choice(["k", ",", ""]) if self.voice.language == "en" else ""

        def spelt(value: float) -> str:
            if figure.kind == "percent":
                return f"{value * 100:g}%"
            if style == "k" and value >= 1000 and name != "exactly":
                return f"{sign}{value / 1e6:g}m" if value >= 1e6 else f"{sign}{value / 1000:g}k"
            return f"{sign}{value:{style.strip('k')}.10g}"

        return self.voice.say(name, spelt(bound), spelt(upper)), tests[name]

    def winners(self, scored: Sequence[tuple[Any, T]]) -> list[T]:
        """The best, the best few or the k-th best, as the question asked. All tied for first are kept."""
        require(len(scored) > self.count + self.skip)
        scores = [round(score, 9) if isinstance(score, float) else score for score, _ in scored]
        order = sorted(scores, reverse=self.up)
        if self.count + self.skip > 1:
            require(len(set(order[: self.count + self.skip + 1])) > self.count + self.skip)
        wanted = order[self.skip : self.skip + self.count]
        best = [item for score, (_, item) in zip(scores, scored, strict=True) if score in wanted]
        require(len(best) <= max(self.count, 3) and len(best) < len(scored))
        return best

    def combine(self, how: str, a: Found, b: Found) -> list[Found]:
        """Two figures as a template relates them. A directed question must agree with the figures."""
        x, y = a.value, b.value
        require(x != y)
        if how == "exceeds":
            return [Found((x > y) == self.up, a.cells + b.cells)]
        change = x - y if how in ("gap", "margin") else y - x
        change = change.days if isinstance(x, date) else change
        if how in ("ratio", "share"):
            require(x > 0 and y > 0)
            return [Found(x / y, a.cells + b.cells)]
        if how in ("growth", "margin"):
            base = x if how == "growth" else y
            require(base > 0)
            change /= base
        if self.directed or how == "gap":
            require((change > 0) == self.up)
            change = abs(change)
        return [Found(change, a.cells + b.cells)]


def reduced(how: str, items: list[Found]) -> Found:
    require(items)
    cells = tuple(cell for item in items for cell in item.cells)
    return Found(REDUCTIONS[how]([item.value for item in items]), cells)
