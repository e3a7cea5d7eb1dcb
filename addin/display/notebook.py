"""An answer that a notebook displays as its highlighted grid."""

from collections.abc import Callable
from typing import Any

from ...core.answers.answer import Answer
from ...core.sheets.sheet import Workbook
from ...core.trees.tree import Tree


class BookAnswer(Answer):
    """An `Answer` that knows its sheets. It equals, copies and pickles as a plain one."""

    __slots__ = ("_tree_of", "_workbook")
    _tree_of: Callable[[str], Tree]
    _workbook: Workbook | None

    @classmethod
    def of(
        cls, answer: Answer, tree_of: Callable[[str], Tree], workbook: Workbook | None = None
    ) -> "BookAnswer":
        shown = cls(**vars(answer))
        shown._tree_of, shown._workbook = tree_of, workbook
        return shown

    @staticmethod
    def is_from(answer: Answer, workbook: Workbook) -> bool:
        """Whether it is an answer just as this very reading of a file gave it."""
        return getattr(answer, "_workbook", None) is workbook

    def _repr_html_(self) -> str:
        from ...core.answers.citations import areas_of
        from .grid import grids_of
        from .pages import render

        marks = {"source": areas_of(self.cells), "context": areas_of(self.context)}
        # `dataclasses.replace` makes one without its sheets.
        grids = grids_of(self._tree_of, marks) if hasattr(self, "_tree_of") else []
        return render("answer.html", answer=self, grids=grids, areas_of=areas_of)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Answer) and vars(self) == vars(other)

    def __reduce__(self) -> tuple[Any, ...]:
        return Answer, (), vars(self)
