"""Slow work as a stream of JSON lines: its steps, then its result.

Progress and cancelling both ride on the one connection, so workers need no shared memory: a client
cancels by closing it.
"""

import json
from collections.abc import Callable, Iterator
from queue import Empty, SimpleQueue
from threading import Event, Thread

from ...core.answers.answer import Json

MEDIA_TYPE = "application/x-ndjson"
GONE = "cellcite.gone"  # the key, in an ASGI scope, of an Event that is set when the client hangs up

# An empty line now and then keeps a proxy from giving up, and shows a WSGI server that the client has gone.
_SECONDS_BETWEEN_BEATS = 5


def streamed(work: Callable[[Callable[[str], None]], Json], cancelled: Event) -> Iterator[str]:
    """Start `work(on_step)`, which must not raise, and give the lines that tell of it."""
    lines: SimpleQueue[tuple[Json, bool]] = SimpleQueue()

    def run() -> None:
        lines.put((work(lambda step: lines.put(({"step": step}, False))), True))

    def read() -> Iterator[str]:
        try:
            last = False
            while not last:
                try:
                    line, last = lines.get(timeout=_SECONDS_BETWEEN_BEATS)
                except Empty:
                    yield "\n"
                else:
                    yield json.dumps(line) + "\n"
        finally:
            cancelled.set()

    Thread(target=run, name="question", daemon=True).start()
    return read()
