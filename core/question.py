"""What a reasoner is asked, and what it hands back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .plans.plan import Plan
from .sheets.sheet import Workbook
from .trees.tree import Tree

if TYPE_CHECKING:
    from .answers.answer import Answer
    from .plans.series import Series


@dataclass(frozen=True, eq=False)
class Question:
    """A question about a workbook.

    `sheets` are the ones to search, the active one first. `tree(name)` builds a sheet's tree once and
    keeps it, so leave alone the sheets that the question does not concern. `evaluate(plan)` gives a plan's
    items or raises `PlanError`. `previous` is the answer that a follow-up such as "and Q4?" leans on.
    """

    text: str
    workbook: Workbook
    sheets: tuple[str, ...]
    tree: Callable[[str], Tree]
    evaluate: "Callable[[Plan], Series]"
    previous: "Answer | None" = None

    def trees(self) -> list[Tree]:
        """The tree of every sheet to search."""
        return [self.tree(name) for name in self.sheets]


@dataclass(frozen=True)
class Candidate:
    """One reading of a question. `confidence` is the chance that it is right."""

    plan: Plan
    confidence: float = 1.0
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Verdict:
    """A reasoner's readings, best first. Core runs the plans, so no reasoner supplies a value itself.

    The first is the answer unless `doubt` says, in a sentence for the user, why it may not be. An empty
    verdict means "not my question".
    `restated` is a follow-up as a whole question, for the answer to carry in place of the follow-up.
    `reasoner` credits another reasoner that this one passed the question to. `unverified` holds the
    values of a baseline that cites nothing; core takes them only from the baselines.
    """

    candidates: tuple[Candidate, ...] = ()
    doubt: str = ""
    notes: tuple[str, ...] = ()
    reasoner: str = ""
    restated: str = ""
    unverified: tuple[str | float, ...] = ()

    @property
    def sure(self) -> bool:
        return bool(self.candidates) and not self.doubt
