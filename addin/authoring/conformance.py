"""The rules that every builder and reasoner keeps, tried on sheets that commonly break them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Literal

from ...core.answers.answer import Answer
from ...core.errors import ModelError, PluginError
from ...core.pipeline import BASELINES
from ...core.question import Verdict
from ...core.run import Run
from ...core.sheets.sheet import Sheet
from ...core.trees.tidy import tidy
from ...core.trees.tree import Tree
from .bench import Builder, Reasoner, ScriptedModel, pipeline_of
from .sheets import sheet_from

UNANSWERABLE = "How many penguins did Zanzibar export in 1987?"
ODD_QUESTIONS = ("?", "总计是多少？", "(total [of \\ 'it")
USELESS_REPLY = "I am sorry, but I cannot help with that."
_FAULTS_SHOWN = 8

# Each sheet's name, a question that it answers, and its text.
_SAMPLES = (
    (
        "Costs",
        "Rent in 2024?",
        """
        Item      | 2023 | 2024
        Rent      | 1200 | 1350
        Travel    | 300  | 280
        Salaries  | 5000 | 5400
        **Total** | 6500 | 7030
        """,
    ),
    (
        "Q1's plan",
        "Actual Q2 revenue in the north?",
        """
        **Sales, in $ thousand**

                | Q1     | <      | Q2     | <
                | Actual | Budget | Actual | Budget
        Revenue
          North | 1,200  | n/a    | (35)   | 0
          South | #N/A   |        | 12%    | 0
        """,
    ),
    (
        "订单",
        "Total amount for Acme?",
        """
        Order | Date       | Customer | Amount
        007   | 2024-01-05 | Acme     | 10.5
        008   | 2024-02-11 | ^        | -4
        009   |            | 北京     |
        """,
    ),
    ("Form", "Who is the landlord?", "Landlord | Oak Estates\nStart date | 2024-03-01"),
    ("Headers only", "Total amount?", "Name | Amount"),
    ("One cell", "What is in A1?", "42"),
    ("Empty", "What is the total?", ""),
)


def check_reasoner(
    reasoner: Reasoner | str,
    *sheets: Sheet,
    questions: Sequence[str] = (),
    model: ScriptedModel | None = None,
    **settings: Any,
) -> list[Answer]:
    """Raise `AssertionError`, naming each sheet and question, if the reasoner breaks a rule.

    Give `questions` of the kind that it answers: they are put to your `sheets` and to the awkward ones here.
    Without `model`, its model gives only useless replies. The sure answers are returned.
    """
    model, faults, sure = model or ScriptedModel(USELESS_REPLY), _Faults(), []
    function = _function("reasoners", reasoner)
    for sheet, own in _samples(sheets):
        pipeline = pipeline_of([sheet], function, "layout", model, **settings)
        previous = None
        for question in (*own, *questions, UNANSWERABLE, *ODD_QUESTIONS):
            with faults.watching(sheet, f", asked {question!r}"):
                answer = pipeline.ask(question)
                if not answer.model_calls and _gist(pipeline.ask(question)) != _gist(answer):
                    raise PluginError("With no model call, it gave another answer the second time.")
                if answer.status != "answered":
                    continue
                if question == UNANSWERABLE:
                    raise PluginError(f"It is sure of {answer.text!r}, and the sheet holds no answer.")
                sure.append(previous := answer)
        with faults.watching(sheet, ", asked a follow-up"):
            pipeline.ask("and the total?", previous=previous)
    faults.raise_any()
    return sure


def check_builder(
    builder: Builder | str, *sheets: Sheet, model: ScriptedModel | None = None, **settings: Any
) -> list[Tree]:
    """Raise `AssertionError`, naming each sheet, if the builder breaks a rule. The trees are returned."""
    model, faults, trees = model or ScriptedModel(USELESS_REPLY), _Faults(), []
    function = _function("builders", builder)
    for sheet, questions in _samples(sheets):
        with faults.watching(sheet):
            calls = len(model.prompts)
            pipeline, again = (pipeline_of([sheet], "local", function, model, **settings) for _ in range(2))
            trees.append(tree := pipeline.tree(sheet.name))
            leaves = list(tree.leaves())
            if len({leaf.cell for leaf in leaves}) < len(leaves):
                raise PluginError("A cell is a leaf of two tables, so it would count twice.")
            if len(model.prompts) == calls and list(again.tree(sheet.name).leaves()) != leaves:
                raise PluginError("With no model call, it gave another tree the second time.")
            _use(tree, questions, pipeline.ask)
    faults.raise_any()
    return trees


def _use(tree: Tree, questions: Sequence[str], ask: Callable[[str], Answer]) -> None:
    try:
        list(tidy(tree))
        for question in questions:
            ask(question)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise PluginError(f"Its tree cannot be read: {type(error).__name__}: {error}") from error


def _samples(sheets: Sequence[Sheet]) -> Iterator[tuple[Sheet, tuple[str, ...]]]:
    yield from ((sheet, ()) for sheet in sheets)
    yield from ((sheet_from(text, name), (question,)) for name, question, text in _SAMPLES)


def _function(kind: Literal["builders", "reasoners"], plugin: Callable[..., Any] | str) -> Callable[..., Any]:
    """A plugin that is named is held to the rules too, built in or not. A baseline may cite nothing."""
    if not isinstance(plugin, str):
        return plugin

    def named(subject: Any, run: Run) -> Any:
        result = run.registry.get(kind, plugin)(subject, run)
        return (
            replace(result, unverified=()) if isinstance(result, Verdict) and plugin in BASELINES else result
        )

    named.__name__ = plugin
    return named


def _gist(answer: Answer) -> tuple[object, ...]:
    return answer.status, answer.values, answer.cells


class _Faults:
    """Each different fault, with where it first showed."""

    def __init__(self) -> None:
        self._found: dict[str, tuple[str, PluginError]] = {}

    @contextmanager
    def watching(self, sheet: Sheet, doing: str = "") -> Iterator[None]:
        before = list(sheet.filled())
        try:
            yield
        except ModelError:
            pass  # A plugin may give up when its model is of no use.
        except PluginError as error:
            self._add(sheet, doing, error)
        if list(sheet.filled()) != before:
            self._add(sheet, doing, PluginError("It changed the sheet, which other questions share."))

    def _add(self, sheet: Sheet, doing: str, error: PluginError) -> None:
        self._found.setdefault(str(error), (f"On the sheet {sheet.name!r}{doing}: {error}", error))

    def raise_any(self) -> None:
        if found := list(self._found.values())[:_FAULTS_SHOWN]:
            raise AssertionError("\n".join(line for line, _ in found)) from found[0][1]
