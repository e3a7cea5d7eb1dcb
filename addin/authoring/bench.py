"""Runs a plugin on sheets in memory as Cellcite would once it is installed, without the user's settings."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from threading import Lock
from types import ModuleType
from typing import Any
from uuid import uuid4

from ...core.answers.answer import Answer
from ...core.models.model import Reply, Request
from ...core.pipeline import Pipeline
from ...core.plugging.guard import Guarded
from ...core.plugging.hookspecs import Kind, Register, hookimpl
from ...core.plugging.offers import Entry, Plugin
from ...core.plugging.registry import Registry
from ...core.question import Question, Verdict
from ...core.run import Run
from ...core.settings import Settings
from ...core.sheets.sheet import Sheet, Workbook
from ...core.trees.tree import Tree
from ...plugins import BUILT_IN
from ..display.notebook import BookAnswer

Reasoner = Callable[[Question, Run], Verdict]
Builder = Callable[[Sheet, Run], Tree]

TIMEOUT = 30.0
_UNDER_TEST = Plugin("under-test", "under", "test")


class ScriptedModel:
    """A model that gives its replies in order, the last one again and again, and keeps each prompt.

    A reply is a text, a `Reply`, a dict or list to send as JSON, an exception to raise, or a function from
    the prompt to one of those.
    """

    def __init__(self, first: object, *more: object) -> None:
        self.prompts: list[str] = []
        # Trees that a model built are cached under its name, and no other script's will do.
        self.name = f"scripted/{uuid4().hex[:12]}"
        self._replies = (first, *more)
        self._turn = Lock()

    def __call__(self, request: Request) -> Reply:
        with self._turn:
            reply = self._replies[min(len(self.prompts), len(self._replies) - 1)]
            self.prompts.append(request.text)
        if callable(reply):
            reply = reply(request.text)
        if isinstance(reply, Exception):
            raise reply
        if isinstance(reply, Reply):
            return reply
        return Reply(reply if isinstance(reply, str) else json.dumps(reply))


def ask(
    question: str,
    *sheets: Sheet,
    reasoner: Reasoner | str = "auto",
    builder: Builder | str = "auto",
    model: ScriptedModel | None = None,
    previous: Answer | None = None,
    **settings: Any,
) -> Answer:
    """The answer from a workbook of these sheets. A plugin is given as its function or by its name."""
    pipeline = pipeline_of(sheets, reasoner, builder, model, **settings)
    return BookAnswer.of(
        pipeline.ask(question, previous=previous), lambda name: pipeline.tree(name, pipeline.start())
    )


def tree_of(
    sheet: Sheet, builder: Builder | str = "layout", *, model: ScriptedModel | None = None, **settings: Any
) -> Tree:
    """The tree that a builder makes of a sheet."""
    return pipeline_of([sheet], "auto", builder, model, **settings).tree(sheet.name)


def pipeline_of(
    sheets: Sequence[Sheet],
    reasoner: Reasoner | str,
    builder: Builder | str,
    model: ScriptedModel | None,
    **settings: Any,
) -> Pipeline:
    defaults = Settings(
        timeout=TIMEOUT, embedder="lexical", recall=False, model=model.name if model else None
    )
    chosen = replace(defaults, **settings)
    module = ModuleType("bench")

    def offer(kind: Kind, name: str, target: Callable[..., Any]) -> None:
        def hook(register: Register) -> None:
            register(name, target)

        setattr(module, f"register_{kind}", hookimpl(hook))

    def name_of(kind: Kind, plugin: Callable[..., Any] | str) -> str:
        if isinstance(plugin, str):
            return plugin
        entry = Entry(kind, getattr(plugin, "__name__", type(plugin).__name__), plugin, "", _UNDER_TEST)
        offer(kind, _UNDER_TEST.name, Guarded(entry, chosen.timeout, _UNDER_TEST.name))
        return _UNDER_TEST.name

    if model:
        offer("models", "scripted", model)
    chosen = replace(chosen, reasoner=name_of("reasoners", reasoner), builder=name_of("builders", builder))
    return Pipeline(Workbook.of(*sheets), chosen, Registry([*BUILT_IN, module], chosen))
