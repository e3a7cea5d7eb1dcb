"""One request to a model back end: within the question's deadline, and again after an outage."""

import random
from dataclasses import replace
from typing import TYPE_CHECKING

from ..deadline import Overrun, within
from ..errors import CellciteError, ModelError
from .model import Backend, ModelBusy, Reply, ReplyError, Request, TooLong, without_keys

if TYPE_CHECKING:
    from ..run import Run

FIRST_PAUSE_SECONDS = 0.5  # doubled at each retry


def send(request: Request, backend: Backend, run: "Run") -> Reply:
    tries = 0
    while True:
        try:
            return _try_once(replace(request, timeout=run.seconds_left), backend, run)
        except ModelBusy as error:
            backoff = FIRST_PAUSE_SECONDS * 2**tries * random.uniform(1, 1.25)
            pause = backoff if error.retry_after is None else error.retry_after
            tries += 1
            if tries > run.settings.retries:
                raise
            if pause >= run.seconds_left:
                raise ModelError(f"{error} Waiting {pause:.0f} s for it would pass the timeout.") from None
            run.step(f"{error} Trying again in {pause:.1f} s.")
            run.cancelled.wait(pause)


def _try_once(request: Request, backend: Backend, run: "Run") -> Reply:
    def call() -> Reply | ModelError:
        try:
            return backend(request)
        except BaseException as error:  # noqa: BLE001 - handed to the waiting thread, which raises it
            return _safe_to_show(error, request)

    run.stop_if_cancelled()
    late = ModelError(f"{request.model} did not answer within the timeout of {run.settings.timeout:g} s.")
    if run.seconds_left <= 0:
        raise late
    try:
        outcome = within(run.seconds_left, call, run.cancelled)
    except Overrun:
        raise late from None
    if isinstance(outcome, ModelError):
        raise outcome from None
    return outcome


def _safe_to_show(error: BaseException, request: Request) -> ModelError:
    """A back end's failure as a new error with no key in it and no cause behind it, which might hold one."""
    message = without_keys(str(error), request.api_key_env)
    if isinstance(error, ModelBusy):
        return ModelBusy(message, error.retry_after)
    if isinstance(error, ReplyError | TooLong):
        return type(error)(message)
    if isinstance(error, CellciteError):
        return ModelError(message)
    return ModelError(f"The back end of {request.model} failed: {type(error).__name__}: {message}")
