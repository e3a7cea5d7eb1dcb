"""From answers to marks, and from marks to the figures that contenders are compared by."""

from collections.abc import Iterable, Sequence
from math import comb
from statistics import fmean, median
from typing import Literal, NamedTuple

from ...core.answers.answer import Json
from ...core.sheets.address import Area
from .cases import Case
from .matching import matches, overlap

GUESSES_COUNTED = 3


class Mark(NamedTuple):
    """One answer, judged. `guess` is the answer or, when unsure, its first reading."""

    case: Case
    answer: Json
    guess: Json
    hits: list[bool]  # of the first few readings

    @property
    def answered(self) -> bool:
        return bool(self.answer["status"] == "answered")

    @property
    def right(self) -> bool:
        return any(self.hits[:1]) if self.case.answer else bool(self.answer["status"] == "unsure")

    @property
    def failure(self) -> str:
        """The error that the question ended in, or the first that `auto` went on after."""
        causes = [self.answer["text"]] if self.answer["status"] == "error" else self.answer["failures"]
        return str(causes[0]) if causes else ""

    @property
    def outcome(self) -> Literal["right", "wrong", "error", "unsure"]:
        if self.right:
            return "right"
        return "wrong" if self.answered else "error" if self.answer["status"] == "error" else "unsure"


class Result(NamedTuple):
    """A contender's marks, in the order of the questions."""

    name: str
    marks: list[Mark]


def marked(case: Case, answer: Json) -> Mark:
    guesses = [answer] * (answer["status"] == "answered") + answer["candidates"]
    hits = [matches(guess["values"], case.answer, case.prose) for guess in guesses[:GUESSES_COUNTED]]
    return Mark(case, answer, guesses[0] if guesses else {}, hits)


def figures_of(marks: Sequence[Mark]) -> Json:
    """Shares are in percent, and None where there is nothing to take a share of."""
    answerable = [mark for mark in marks if mark.case.answer]
    given = [mark for mark in marks if mark.answered]
    answers = [mark.answer for mark in marks]
    costs = [answer["cost"] for answer in answers if answer["model_calls"]]
    kinds: dict[str, list[bool]] = {}
    for mark in marks:
        kinds.setdefault(mark.case.kind, []).append(mark.right)
    return {
        "questions": len(marks),
        "top1": _percent(mark.right for mark in answerable),
        "top3": _percent(any(mark.hits) for mark in answerable),
        "answered": _percent(mark.answered for mark in answerable),
        "precision": _percent(mark.right for mark in given),
        "declined_unanswerable": _percent(mark.right for mark in marks if not mark.case.answer),
        "cited": _percent(bool(mark.answer["cells"] or mark.answer["context"]) for mark in given),
        "cell_f1": _percent(
            _cell_score(mark) for mark in marks if mark.right and mark.guess and mark.case.cells
        ),
        "with_formula": _percent(bool(mark.answer["formula"]) for mark in given),
        "errors": _percent(bool(mark.failure) for mark in marks),
        "model_calls": round(fmean(answer["model_calls"] for answer in answers), 2),
        "prompt_tokens": round(fmean(answer["prompt_tokens"] for answer in answers), 2),
        "cost": None if None in costs else round(sum(costs), 6),
        "median_ms": round(1000 * median(answer["seconds"] for answer in answers), 1),
        "top1_by_kind": {kind: _percent(flags) for kind, flags in sorted(kinds.items()) if kind},
    }


def _percent(scores: Iterable[float]) -> float | None:
    listed = list(scores)
    return round(100 * sum(listed) / len(listed), 1) if listed else None


def _cell_score(mark: Mark) -> float:
    """A count may cite any cell of each record that it counted."""
    cited = [cell for reference in mark.guess["cells"] for cell in Area.parse(reference).cells()]
    home = cited[0].sheet if cited else ""
    ours = set(cited)
    theirs = {cell for area in mark.case.cells for cell in area._replace(sheet=area.sheet or home).cells()}
    score = overlap(ours, theirs)
    if mark.case.answer != [len(theirs)]:
        return score
    by_row = overlap(((c.sheet, c.row) for c in ours), ((c.sheet, c.row) for c in theirs))
    by_column = overlap(((c.sheet, c.column) for c in ours), ((c.sheet, c.column) for c in theirs))
    return max(score, by_row, by_column)


def versus(result: Result, first: Result) -> Json:
    """The questions that only one of two got right, and the two-sided sign test of that split."""
    pairs = list(zip(result.marks, first.marks, strict=True))
    wins = sum(ours.right and not theirs.right for ours, theirs in pairs)
    losses = sum(theirs.right and not ours.right for ours, theirs in pairs)
    tail = sum(comb(wins + losses, count) for count in range(min(wins, losses) + 1))
    return {
        "name": first.name,
        "wins": wins,
        "losses": losses,
        "p": min(1.0, 2 * tail / 2 ** (wins + losses)),
    }
