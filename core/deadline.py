"""Work on a thread of its own, so that not even a call that hangs can hold a question."""

import time
from collections.abc import Callable
from threading import Event, Thread
from typing import TypeVar

from .errors import CellciteError, PluginError

T = TypeVar("T")

_POLL_SECONDS = 0.05


class Overrun(PluginError):
    """Work that was given up on, and whose thread still runs."""

    def __init__(self, thread: Thread) -> None:
        super().__init__("The time ran out.")
        self.thread = thread


def within(seconds: float, work: Callable[[], T], cancelled: Event | None = None) -> T:
    """The result of `work`, or what it raised, or `Overrun`."""
    results: list[T] = []
    errors: list[BaseException] = []

    def attempt() -> None:
        try:
            results.append(work())
        except BaseException as error:  # noqa: BLE001 - raised again in the waiting thread
            errors.append(error)

    thread, deadline = Thread(target=attempt, daemon=True), time.monotonic() + seconds
    thread.start()
    while not (results or errors):
        if cancelled and cancelled.is_set():
            raise CellciteError("Cancelled.")
        if time.monotonic() > deadline:
            raise Overrun(thread)
        thread.join(_POLL_SECONDS)
    if errors:
        raise errors[0]
    return results[0]
