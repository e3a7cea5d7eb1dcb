"""From a workbook and a question to an answer: builder, reasoner, executor."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from threading import Event, RLock

from . import limits
from .answers.answer import Answer, Reading
from .answers.report import report
from .corrections import UnreadableError, recall
from .errors import InputError, PlanError
from .models.model import DryRun
from .plans.execute import Executor
from .plans.plan import Plan
from .plugging.registry import Registry
from .progress import listening
from .question import Candidate, Question, Verdict
from .run import Run
from .settings import Settings
from .sheets.own_output import is_answers_sheet
from .sheets.sheet import Workbook
from .trees.tree import Tree

CANDIDATES_SHOWN = 3
# Only these may answer without citing a cell. They are named here so that no plugin can claim as much.
BASELINES = ("direct", "direct-tree")


class Pipeline:
    """Answers questions about one workbook, building each sheet's tree once. Threads may share it."""

    def __init__(self, workbook: Workbook, settings: Settings, registry: Registry) -> None:
        self.workbook = workbook
        self.settings = settings
        self.registry = registry
        self._trees: dict[tuple[str | None, ...], Tree] = {}
        self._building = {name: RLock() for name in workbook.sheet_names}

    def start(
        self,
        settings: Settings | None = None,
        on_step: Callable[[str], None] | None = None,
        cancelled: Event | None = None,
    ) -> Run:
        """A run to pass to `ask`, for a host that shows progress, cancels or varies the settings."""
        return Run(settings or self.settings, self.registry, on_step, cancelled or Event())

    def sheets(self, sheet: str | None = None) -> tuple[str, ...]:
        """The sheets to search: the one named, or else all, the active one first and hidden ones last."""
        book = self.workbook
        if sheet is not None:
            return (book.resolve(sheet),)
        return tuple(sorted(book.sheet_names, key=lambda name: (name != book.active, name in book.hidden)))

    def tree(self, sheet: str, run: Run | None = None) -> Tree:
        """The structure of one sheet. Cellcite's own Answers sheet has no tables."""
        run = run or self.start().without_question()
        name, settings = self.workbook.resolve(sheet), run.settings
        # Whether `auto` spends a model's calls on a tree depends on who will read it.
        reader = settings.reasoner if settings.model and settings.builder == "auto" else None
        key = (name, settings.builder, settings.model, reader)
        if key not in self._trees:
            with self._building[name]:
                if key not in self._trees:
                    self._trees[key] = self._build(name, run)
        return self._trees[key]

    def _build(self, name: str, run: Run) -> Tree:
        builder = self.registry.get("builders", run.settings.builder)
        run.step(f"Reading sheet {name}")
        with listening(run.tell) if run.on_step else nullcontext():
            sheet = self.workbook.sheet(name)
        for part in sheet.unread:
            run.step(f"Passed over {part} on sheet {name}: its address is not valid")
        if is_answers_sheet(sheet):
            return Tree(replace(sheet, rows={}), ())
        tree: Tree = builder(sheet, run)
        return tree

    def ask(
        self,
        question: str,
        sheet: str | None = None,
        *,
        previous: Answer | None = None,
        run: Run | None = None,
    ) -> Answer:
        """Answer from one sheet or the whole workbook. `previous` makes the question a follow-up."""
        run = run or self.start()
        text = question.strip()
        if not text:
            raise InputError("The question is empty.")
        limits.enforce(len(text), limits.QUESTION_CHARACTERS, "characters in the question")
        reasoner = self.registry.get("reasoners", run.settings.reasoner)
        executor = self._executor(run)
        asked = Question(text, self.workbook, self.sheets(sheet), executor.tree, executor.evaluate, previous)
        try:
            chosen, warnings = _recalled(asked, run)
            verdict = Verdict((chosen,), reasoner="remembered") if chosen else reasoner(asked, run)
            verdict = replace(verdict, notes=(*verdict.notes, *warnings))
            return _conclude(verdict.restated or text, verdict, executor, run)
        except DryRun as unsent:
            return Answer(status="unsure", question=text, text=str(unsent))

    def run(self, plan: Plan | str, question: str = "", *, run: Run | None = None) -> Answer:
        """Answer with a plan or its written form, such as that of a reading that the user chose."""
        run = run or self.start()
        if isinstance(plan, str):
            from .plans.syntax import parse_plan

            plan = parse_plan(plan, self.sheets()[0])
        else:
            from .plans.wellformed import require_well_formed

            require_well_formed(plan)
        return _conclude(question, Verdict((Candidate(plan),), reasoner="plan"), self._executor(run), run)

    def _executor(self, run: Run) -> Executor:
        return Executor(self.workbook, partial(self.tree, run=run))


def _recalled(question: Question, run: Run) -> tuple[Candidate | None, tuple[str, ...]]:
    """The reading that the user chose before, or a note if the store of them cannot be read."""
    try:
        return recall(question) if run.settings.recall else None, ()
    except UnreadableError as error:
        run.step(f"Going on without remembered readings: {error}")
        return None, (str(error),)


def _conclude(question: str, verdict: Verdict, executor: Executor, run: Run) -> Answer:
    """Run the reasoner's plans. This is the citation check: only a plan's own result can be an answer."""
    readings, doubt = _readings(verdict, executor, run)
    answer = Answer(
        question=question,
        reasoner=verdict.reasoner or run.settings.reasoner,
        model_calls=run.usage.calls,
        prompt_tokens=run.usage.prompt_tokens,
        completion_tokens=run.usage.completion_tokens,
        cost=run.usage.cost,
        seconds=round(run.seconds, 4),
        trace=run.trace if run.settings.trace else [],
        notes=list(verdict.notes),
        failures=list(run.failures),
    )
    if readings and not doubt:
        best = replace(readings[0], notes=[*readings[0].notes, *verdict.notes])
        return replace(answer, **vars(best), candidates=readings[1:])
    if verdict.unverified and run.settings.reasoner in BASELINES:
        return replace(
            answer,
            text=", ".join(map(str, verdict.unverified)),
            values=list(verdict.unverified),
            verified=False,
            notes=["Unverified: this is the model's own word, and no cell is cited.", *verdict.notes],
        )
    return replace(
        answer,
        status="unsure",
        text=f"Not sure. {doubt or 'Nothing in the workbook matches the question.'}",
        confidence=readings[0].confidence if readings else 0.0,
        candidates=readings,
    )


def _readings(verdict: Verdict, executor: Executor, run: Run) -> tuple[list[Reading], str]:
    """The first few distinct readings, and the doubt. A runner-up never stands in for a failed best."""
    readings: list[Reading] = []
    doubt = verdict.doubt
    for candidate in verdict.candidates:
        try:
            reading = report(candidate, executor)
        except PlanError as error:
            run.step(f"A reading gave no answer: {error}")
            if not readings:
                doubt = doubt or str(error)
            continue
        if all((reading.values, reading.cells) != (other.values, other.cells) for other in readings):
            readings.append(reading)
        if len(readings) == CANDIDATES_SHOWN:
            break
    return readings, doubt
