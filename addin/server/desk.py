"""From a request to its work: the workbook that it is about, the settings that it picked, and the reply."""

import logging
import traceback
from collections.abc import Callable
from dataclasses import replace
from threading import BoundedSemaphore

from flask import Response, jsonify, request
from werkzeug.exceptions import BadRequest, HTTPException, TooManyRequests

from ...core.answers.answer import Json
from ...core.errors import CellciteError, InputError, LimitError, ModelError
from ...core.pipeline import Pipeline
from ...core.plugging.guard import PluginFault
from ...core.run import Run
from ...core.settings import Settings
from ..book import load_plugins
from ..config import NO_MODEL
from ..parsing import AnyShape, parsed
from . import progress
from .options import Options
from .shapes import About
from .shelf import Item, Missing, Shelf

_log = logging.getLogger("cellcite.server")


def body(shape: type[AnyShape]) -> AnyShape:
    """The request's JSON, checked."""
    try:
        given = request.get_json(force=True, cache=False)
    except (BadRequest, RecursionError):
        raise InputError("The request's body is not JSON.") from None
    return parsed(shape, given, "request")


def failure(error: Exception) -> tuple[Json, int]:
    """An error as the API gives it, with its HTTP status."""
    reply: Json = {"status": "error", "text": str(error)}
    match error:
        case Missing():
            return reply | {"missing": error.ids}, 409
        case LimitError():
            return reply, 413
        case ModelError():
            return reply, 502
        case PluginFault():
            return reply, 500
        case CellciteError():
            return reply, 400
        case HTTPException():
            return reply | {"text": error.description}, error.code or 500
    # An error's message may quote a cell, so only its kind and its place are logged.
    _log.error("%s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
    text = f"Cellcite failed with an unexpected {type(error).__name__}. The server's log says where."
    return reply | {"text": text}, 500


class Desk:
    """What one worker's routes share."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.registry = load_plugins(options.settings)
        self.shelf = Shelf(options, self.registry)
        self._slow_places = BoundedSemaphore(options.questions_at_once)

    def settings(self, about: About) -> Settings:
        """The server's own, with the model, builder and reasoner that the request names."""
        settings = self.options.settings
        profiles = {profile.name: profile for profile in self.options.profiles}
        if about.model == NO_MODEL:
            settings = replace(settings, model=None, selector_model=None, api_base=None)
        elif about.model in profiles:
            settings = profiles[about.model].apply(settings)
        elif about.model is not None:
            names = ", ".join([NO_MODEL, *profiles])
            raise InputError(f"The server has no model named {about.model[:60]!r}. Choose from: {names}.")
        return replace(
            settings, builder=about.builder or settings.builder, reasoner=about.reasoner or settings.reasoner
        )

    def opened(self, about: About) -> tuple[list[Item], Pipeline, Run]:
        """What a request is about, and a run that is cancelled when its client hangs up."""
        settings = self.settings(about)
        items = self.shelf.items(about)
        pipeline = self.shelf.pipeline(items, about)
        gone = request.environ.get("asgi.scope", {}).get(progress.GONE)
        return items, pipeline, pipeline.start(settings, cancelled=gone)

    def reply(self, about: About, work: Callable[[Pipeline, Run], Json]) -> Response:
        """The result of `work` with the workbook's ids; after its steps, if the client accepts a stream."""
        items, pipeline, run = self.opened(about)
        ids = {"ids": [item.id for item in items]}

        def result(on_step: Callable[[str], None] | None) -> Json:
            run.on_step = on_step
            return self._in_turn(lambda: work(pipeline, run), run.settings) | ids

        def result_or_failure(on_step: Callable[[str], None]) -> Json:
            try:
                return result(on_step)
            except Exception as error:  # noqa: BLE001 - the HTTP edge, once the status has been sent
                return failure(error)[0] | ids

        if request.accept_mimetypes.best != progress.MEDIA_TYPE:
            return jsonify(result(None))
        lines = progress.streamed(result_or_failure, run.cancelled)
        return Response(lines, mimetype=progress.MEDIA_TYPE, headers={"X-Accel-Buffering": "no"})

    def _in_turn(self, work: Callable[[], Json], settings: Settings) -> Json:
        """Questions that may wait for a model get only so many threads, so others always find one."""
        if settings.model is None:
            return work()
        if not self._slow_places.acquire(blocking=False):
            raise TooManyRequests("Too many questions are waiting for a model. Try again shortly.")
        try:
            return work()
        finally:
            self._slow_places.release()
