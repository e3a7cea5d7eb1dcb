"""An answer: the same in Python, on the command line and over HTTP."""

from dataclasses import dataclass, field, fields
from typing import Any, Literal

Plain = str | float | int | None
Json = dict[str, Any]


@dataclass(frozen=True)
class Reading:
    """One plan, run: its values, the cells that it cites, its formula and what it means.

    `cells` and `context` are references: single cells, or ranges when there are many.
    """

    text: str = ""
    values: list[Plain] = field(default_factory=list)
    cells: list[str] = field(default_factory=list)
    context: list[str] = field(default_factory=list)
    formula: str | None = None
    reading: str = ""
    notes: list[str] = field(default_factory=list)
    confidence: float = 0.0
    plan: str | None = None  # in its written form, which `Book.run` takes
    number_format: str = "General"  # for a cell that holds the formula
    chart: list[dict[str, Any]] = field(default_factory=list)  # ranked or grouped: label, value, text, cell

    def to_dict(self) -> dict[str, Any]:
        """Ready for `json.dumps`."""
        return {each.name: getattr(self, each.name) for each in fields(self)}


@dataclass(frozen=True)
class Answer(Reading):
    """The reading that Cellcite stands by or, when unsure, the cause in `text` and the closest readings."""

    status: Literal["answered", "unsure", "error"] = "answered"
    question: str = ""
    reasoner: str = ""
    verified: bool = True  # False only for a baseline's uncited answer
    candidates: list[Reading] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)  # of the reasoners that `auto` went on without
    model_calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost: float | None = None
    seconds: float = 0.0
    trace: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        readings = [reading.to_dict() for reading in self.candidates]
        return {"status": self.status} | super().to_dict() | {"candidates": readings}

    def __str__(self) -> str:
        return self.text
