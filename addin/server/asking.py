"""The routes that answer: questions, chosen readings, suggestions, and what the server offers."""

from importlib.metadata import version
from itertools import islice

from flask import Blueprint, Response

from ...core import corrections
from ...core.answers.answer import Answer, Json
from ...core.errors import CellciteError, InputError
from ...core.pipeline import Pipeline
from ...core.plugging.registry import Kind
from ...core.run import Run
from ...core.sheets import own_output
from ...core.suggest import suggest
from ..config import NO_MODEL
from ..writeback import row
from .desk import Desk, body, failure
from .placing import placing_of
from .shapes import About, Ask, Batch, Choose, Forget, Given

_SUGGESTIONS = 3
_SUGGESTIONS_TRIED = 8


def asking_routes(desk: Desk) -> Blueprint:
    routes = Blueprint("asking", __name__)

    @routes.get("/session")
    def session() -> Json:
        return _offer(desk)

    @routes.post("/ask")
    def ask() -> Response:
        asked = body(Ask)
        previous = asked.previous.answer() if asked.previous else None

        def work(pipeline: Pipeline, run: Run) -> Json:
            answer = pipeline.ask(asked.question, asked.sheet, previous=previous, run=run)
            return _described(answer, pipeline, run)

        return desk.reply(asked, work)

    @routes.post("/batch")
    def batch() -> Response:
        asked = body(Batch)
        return desk.reply(asked, lambda pipeline, run: {"answers": _each_answer(asked, pipeline, run)})

    @routes.post("/run")
    def run_plan() -> Response:
        chosen = body(Choose)
        if chosen.remember:
            _require_own_server(desk)

        def work(pipeline: Pipeline, run: Run) -> Json:
            answer = pipeline.run(chosen.plan, chosen.question, run=run)
            # A plan is addresses, and after a row is inserted they are other cells.
            if chosen.reading not in (None, answer.reading):
                raise InputError("The sheet has changed since that reading was offered. Ask again.")
            if chosen.remember and answer.status == "answered" and answer.plan:
                corrections.remember(chosen.question, answer.plan, lambda name: pipeline.tree(name, run))
                return _described(answer, pipeline, run) | {"remembered": True}
            return _described(answer, pipeline, run)

        return desk.reply(chosen, work)

    @routes.post("/suggest")
    def suggestions() -> Response:
        # The user has asked nothing yet, so nothing may go to a model or to a plugin.
        about = body(About).model_copy(update={"model": NO_MODEL, "builder": "layout", "reasoner": "local"})
        return desk.reply(about, lambda pipeline, run: {"questions": _suggested(about, pipeline, run)})

    @routes.post("/row")
    def answers_row() -> Json:
        return row.row_of(body(Given).answer()).to_dict()

    @routes.get("/readings")
    def readings() -> Json:
        _require_own_server(desk)
        return {"questions": list(dict.fromkeys(each.question for each in corrections.remembered()))}

    @routes.post("/forget")
    def forget() -> Json:
        _require_own_server(desk)
        return {"forgotten": corrections.forget(body(Forget).question)}

    return routes


def _require_own_server(desk: Desk) -> None:
    """One user's choice must not change another's answers, nor show what they asked."""
    if desk.options.team:
        raise InputError("A team's server does not remember readings.")


def _described(answer: Answer, pipeline: Pipeline, run: Run) -> Json:
    if answer.status != "answered":
        return answer.to_dict()
    remembered = corrections.NOTE in answer.notes
    return answer.to_dict() | placing_of(answer, pipeline, run) | {"remembered": remembered}


def _suggested(about: About, pipeline: Pipeline, run: Run) -> list[str]:
    """Each is tried first, so that none that is offered ends in "not sure"."""
    sheet = pipeline.sheets(about.sheet)[0]
    questions = suggest(pipeline.tree(sheet, run), _SUGGESTIONS_TRIED)
    answered = (each for each in questions if pipeline.ask(each, sheet, run=run).status == "answered")
    return list(islice(answered, _SUGGESTIONS))


def _each_answer(asked: Batch, pipeline: Pipeline, run: Run) -> list[Json]:
    """Each question has its own deadline, and one that fails does not stop the rest."""
    answers = []
    for number, question in enumerate(asked.questions, 1):
        run.step(f"Question {number} of {len(asked.questions)}")
        own_run = pipeline.start(run.settings, cancelled=run.cancelled)
        try:
            answers.append(pipeline.ask(question, asked.sheet, run=own_run).to_dict())
        except CellciteError as error:
            answers.append(failure(error)[0])
    return answers


def _offer(desk: Desk) -> Json:
    """What a request may choose among, and what it gets if it does not choose."""
    options, settings = desk.options, desk.options.settings

    def plugins(kind: Kind) -> list[Json]:
        entries = sorted(desk.registry.entries(kind), key=lambda entry: (entry.name != "auto", entry.name))
        return [
            {"name": entry.name, "description": entry.description, "package": entry.plugin.package}
            for entry in entries
        ]

    models = [{"name": each.name, "leaves_machine": each.leaves_machine} for each in options.profiles]
    current = [each.name for each in options.profiles if each.apply(settings) == settings]
    return {
        "version": version("cellcite"),
        "team": options.team,
        "models": models,
        "builders": plugins("builders"),
        "reasoners": plugins("reasoners"),
        "readers": desk.registry.names("readers"),
        "defaults": {
            "model": current[0] if current else NO_MODEL,
            "builder": settings.builder,
            "reasoner": settings.reasoner,
        },
        "own": {
            "tag": own_output.TAG,
            "sheet": own_output.ANSWERS_SHEET,
            "columns": own_output.ANSWERS_COLUMNS,
            "widths": row.COLUMN_WIDTHS,
            "time_format": row.TIME_FORMAT,
            "source_fill": row.SOURCE_FILL,
            "context_fill": row.CONTEXT_FILL,
            "ranges_highlighted": row.RANGES_HIGHLIGHTED,
        },
    }
