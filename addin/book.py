"""A workbook file, open for questions: what `cellcite.open` returns."""

from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

from ..core.answers.answer import Answer
from ..core.errors import CellciteError, InputError, WriteError
from ..core.pipeline import Pipeline
from ..core.plans.plan import Plan
from ..core.plugging.registry import Registry
from ..core.run import Run
from ..core.settings import Settings
from ..core.sheets.sheet import Workbook
from ..core.trees.tree import Tree
from ..plugins import BUILT_IN
from .config import load_settings
from .display.notebook import BookAnswer
from .writeback.target import checksum_at, copy_to_make

if TYPE_CHECKING:
    from pandas import DataFrame

    from ..core.trees.wrong_totals import Problem
    from .writeback.file import Written


def load_plugins(settings: Settings) -> Registry:
    """The built-in plugins and the installed ones, but for those that the settings disable."""
    return Registry(BUILT_IN, settings)


def read_workbook(path: Path, registry: Registry) -> Workbook:
    """Read a file with the reader that is registered for its suffix."""
    suffix = path.suffix.lower().removeprefix(".")
    if not registry.has("readers", suffix):
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a workbook file.")
        if not path.exists():
            raise InputError(f"{path} was not found: there is no such file.")
        kinds = ", ".join(f".{name}" for name in registry.names("readers"))
        raise InputError(f"{path.name} is not a kind of file that Cellcite reads ({kinds}).")
    workbook: Workbook = registry.get("readers", suffix)(path)
    return workbook


class Book(Pipeline):
    """A file as it was when opened. Only `write` and `clear` change it."""

    def __init__(self, path: Path, settings: Settings, registry: Registry) -> None:
        self.path = path.absolute()
        # Taken before the reading, so that a change in between stops a write rather than slips past it.
        self._checksum = checksum_at(path)
        self._writing = Lock()
        super().__init__(read_workbook(path, registry), settings, registry)

    def ask(
        self,
        question: str,
        sheet: str | None = None,
        *,
        previous: Answer | None = None,
        run: Run | None = None,
    ) -> Answer:
        """Answer from one sheet or the whole workbook. A notebook shows the answer on its grid."""
        run = run or self.start()
        return self._given(super().ask(question, sheet, previous=previous, run=run), run)

    def run(self, plan: Plan | str, question: str = "", *, run: Run | None = None) -> Answer:
        """Answer with a plan or its written form, such as that of a reading that the user chose."""
        run = run or self.start()
        return self._given(super().run(plan, question, run=run), run)

    def _given(self, answer: Answer, run: Run) -> Answer:
        return BookAnswer.of(answer, partial(self.tree, run=run), self.workbook)

    def _require_current(self, answer: Answer) -> None:
        """An answer from another state of the file would stand beside a formula that gives something else."""
        if answer.status != "answered" or not answer.plan or BookAnswer.is_from(answer, self.workbook):
            return
        now = self.run(answer.plan, run=self.start(replace(self.settings, model=None, builder="layout")))
        if (now.values, now.cells, now.reading) != (answer.values, answer.cells, answer.reading):
            raise WriteError(
                f"Nothing was written: {self.path.name} does not give that answer now. Ask again."
            )

    def trees(self, sheet: str | None = None) -> list[Tree]:
        """The tree of one sheet, or of each in the workbook's order."""
        run = self.start().without_question()
        return [self.tree(name, run) for name in (self.workbook.sheet_names if sheet is None else [sheet])]

    def write(self, answer: Answer, output: str | PathLike[str] | None = None) -> "Written":
        """Add a row to the Answers sheet and highlight its sources, in the file or in the copy `output`."""
        from .writeback.file import write_copy, write_in_place

        self._require_current(answer)
        copy = copy_to_make(self.path, None if output is None else Path(output))
        with self._writing:
            if copy:
                return write_copy(self.path, self.workbook, answer, self._checksum, copy)
            written, self._checksum = write_in_place(self.path, answer, self._checksum)
            return written

    def clear(self) -> list[str]:
        """Remove Cellcite's highlights from the file, and name the sheets that had any."""
        from .writeback.file import clear_file

        with self._writing:
            sheets, before, after = clear_file(self.path)
            if before == self._checksum:
                self._checksum = after
            return sheets

    def tidy(self, sheet: str | None = None) -> "DataFrame":
        """One row for each value of every table, with its headers and its address. Needs pandas."""
        try:
            from pandas import DataFrame
        except ImportError:
            raise CellciteError("A DataFrame needs pandas. Run: pip install pandas") from None
        from .records import as_columns

        names, rows = as_columns(self.trees(sheet))
        return DataFrame(rows, columns=names)

    def check(self, sheet: str | None = None) -> "list[Problem]":
        """The totals that differ from their parts, or whose formulas skip or repeat some."""
        from ..core.trees.wrong_totals import check

        return [problem for tree in self.trees(sheet) for problem in check(tree)]


def open_book(path: str | PathLike[str], **settings: Any) -> Book:
    """Open a workbook. Keywords are settings, such as `model` or `reasoner`, and overrule the user's own."""
    chosen = load_settings(**settings)
    return Book(Path(path), chosen, load_plugins(chosen))
