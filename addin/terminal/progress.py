"""One line on stderr that shows a long job is alive, and vanishes when it ends."""

import os
import shutil
import sys
import time
from threading import Event, Lock, Thread

from ...core.progress import listening
from ..text import clipped, width_of

QUIET_SECONDS = 0.6  # A quicker job shows nothing.
REDRAW_SECONDS = 0.2
LOG_SECONDS = 5.0  # Between lines when stderr is a file or a pipe, which cannot be redrawn.
BAR_WIDTH = 24


class Progress:
    """Shows the latest step or count for as long as its `with` block runs."""

    def __init__(self, step: str = "") -> None:
        self._text = step
        self._started = time.monotonic()
        self._live = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._drawn = 0
        self._drawing = Lock()
        self._ended = Event()
        self._listening = listening(self.step)

    def __enter__(self) -> "Progress":
        Thread(target=self._keep_showing, daemon=True).start()
        self._listening.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self._listening.__exit__(None, None, None)
        with self._drawing:
            self._ended.set()
            self._erase()

    def step(self, what: str) -> None:
        self._text = what.partition("\n")[0]

    def count(self, done: int, total: int) -> None:
        full = BAR_WIDTH * done // max(total, 1)
        self._text = f"[{'#' * full:-<{BAR_WIDTH}}] {done:,} of {total:,}"

    def print(self, line: str) -> None:
        """Write a result to stdout, clear of the progress line."""
        with self._drawing:
            if sys.stdout.isatty():
                self._erase()
            print(line, flush=True)

    def _keep_showing(self) -> None:
        pause = QUIET_SECONDS if self._live else LOG_SECONDS
        while not self._ended.wait(pause):
            with self._drawing:
                if not self._ended.is_set():
                    self._draw()
            pause = REDRAW_SECONDS if self._live else LOG_SECONDS

    def _draw(self) -> None:
        seconds = f"  {time.monotonic() - self._started:.0f} s"
        line = clipped(self._text, shutil.get_terminal_size().columns - len(seconds) - 1) + seconds
        if self._live:
            self._erase()
            self._drawn = width_of(line)
        print(line, end="" if self._live else "\n", file=sys.stderr, flush=True)

    def _erase(self) -> None:
        if self._drawn:
            print("\r" + " " * self._drawn, end="\r", file=sys.stderr, flush=True)
            self._drawn = 0
