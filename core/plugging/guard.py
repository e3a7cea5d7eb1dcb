"""Calls into another's code: within a deadline, with the result checked, and any fault laid at its name.

This is no sandbox. A plugin runs in this process with the user's rights, and Python cannot stop a thread,
so a call that overruns is left behind.
"""

import os
import traceback
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from threading import Thread
from typing import Any, TypeVar

from ..deadline import Overrun, within
from ..errors import CellciteError, InputError, ModelError, PluginError
from ..models.model import DryRun, Reply, Request, without_keys
from ..question import Candidate, Question, Verdict
from ..run import Run
from ..sheets.sheet import Sheet, Workbook
from ..trees.tree import Tree
from . import vetting
from .hookspecs import Kind
from .offers import Entry
from .vetting import Breach, require_type

T = TypeVar("T")

SHARE_OF_A_HELPER = 0.5  # of the time left, for a plugin that others may have to follow
LEAST_SECONDS = 0.5  # so that a plugin is not blamed for the time that others took
MOST_LEFT_BEHIND = 3  # overrun calls still running, at which a plugin is given no more
_CAUSE_CHARACTERS = 400


class PluginFault(PluginError):
    """A fault that already names its plugin, so one that passes it on is not blamed too."""


def cause_in_plugin(error: BaseException) -> str:
    """One line, with no key in it. CELLCITE_DEBUG=1 also prints the traceback."""
    if os.environ.get("CELLCITE_DEBUG"):
        traceback.print_exception(error)
    text = " ".join(without_keys(str(error)).split())[:_CAUSE_CHARACTERS].rstrip(".?")
    if isinstance(error, CellciteError):
        return text + ("?" if str(error).endswith("?") else ".")
    ours = (str(Path(__file__).parents[1]), "<")
    frames = [
        each for each in traceback.extract_tb(error.__traceback__) if not each.filename.startswith(ours)
    ]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}{': ' * bool(text)}{text}{place}."


class Guarded:
    """Stands in for an installed plugin's function, and is called as that would be."""

    def __init__(self, entry: Entry, timeout: float, known_as: str = "") -> None:
        self._entry = entry
        self._timeout = timeout
        self._known_as = known_as or entry.name  # in the settings
        self._left_behind: list[Thread] = []

    def __call__(self, *arguments: Any) -> Any:
        calls: dict[Kind, Callable[..., Any]] = {
            "readers": self._as_reader,
            "builders": self._as_builder,
            "reasoners": self._as_reasoner,
            "selectors": self._as_selector,
            "models": self._as_model,
            "embedders": self._as_embedder,
        }
        return calls[self._entry.kind](*arguments)

    def context_size(self, request: Request) -> int | None:
        """A model back end may have this too."""

        def look_up(backend: Any) -> int | None:
            size = backend.context_size(request) if hasattr(backend, "context_size") else None
            return None if size is None else require_type(size, int, "its context size")

        return self._call(look_up)

    def _as_reasoner(self, question: Question, run: Run) -> Verdict:
        def reason(reasoner: Any) -> Verdict:
            checked = replace(question, evaluate=lambda plan: question.evaluate(vetting.vetted_plan(plan)))
            return vetting.vetted_verdict(reasoner(checked, run), question, str(self._entry))

        return self._call(reason, run, chosen=run.settings.reasoner == self._known_as)

    def _as_builder(self, sheet: Sheet, run: Run) -> Tree:
        def build(builder: Any) -> Tree:
            tree = vetting.vetted_tree(builder(sheet, run), sheet)
            return tree if tree.builder else replace(tree, builder=self._entry.name)

        return self._call(build, run, chosen=run.settings.builder == self._known_as)

    def _as_selector(self, question: Question, rivals: Sequence[Candidate], run: Run) -> Candidate | None:
        return self._call(lambda select: vetting.vetted_choice(select(question, rivals, run), rivals), run)

    def _as_embedder(self, texts: Sequence[str], run: Run) -> Any:
        return self._call(lambda embed: vetting.vetted_vectors(embed(texts, run), len(texts)), run)

    def _as_model(self, request: Request) -> Reply:
        return self._call(lambda backend: vetting.vetted_reply(backend(request)), seconds=request.timeout)

    def _as_reader(self, path: Path) -> Workbook:
        workbook = self._call(lambda read: vetting.vetted_workbook(read(path)))

        def load(name: str) -> Sheet:
            return self._call(lambda _: vetting.vetted_sheet(workbook.load(name), name))

        return replace(workbook, load=load)

    def _call(
        self, work: Callable[[Any], T], run: Run | None = None, *, chosen: bool = False, seconds: float = 0
    ) -> T:
        """`work` is handed the plugin's function. One that the settings have `chosen` gets all the time."""
        entry = self._entry
        if sum(thread.is_alive() for thread in self._left_behind) >= MOST_LEFT_BEHIND:
            raise PluginFault(
                f"The {entry} is still busy with {MOST_LEFT_BEHIND} calls that overran their time."
            )
        if run:
            seconds = max(run.seconds_left * (1 if chosen else SHARE_OF_A_HELPER), LEAST_SECONDS)
        seconds = seconds or self._timeout
        try:
            return within(seconds, lambda: work(entry.load()), run.cancelled if run else None)
        except Overrun as late:
            self._left_behind = [*filter(Thread.is_alive, self._left_behind), late.thread]
            raise PluginFault(
                f"The {entry} did not finish within its {seconds:.1f} s (see timeout)."
            ) from None
        except Breach as breach:
            raise PluginFault(f"The {entry} {breach}") from None
        except (PluginFault, ModelError, DryRun):
            raise
        except (Exception, SystemExit) as error:
            refuses_a_file = entry.kind == "readers" and isinstance(error, InputError)
            if refuses_a_file or (run and run.cancelled.is_set()):
                raise
            raise PluginFault(f"The {entry} failed: {cause_in_plugin(error)}") from error
