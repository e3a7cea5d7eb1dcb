"""The way to the running Excel: through a child process, so that a busy Excel ends in a message."""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ...core.answers.answer import Answer
from ...core.errors import CellciteError
from .dialects import Dialect, this_dialect

SECONDS_TO_REACH = 10
SECONDS_TO_WORK = 120
SECONDS_FOR_THE_USER = 3_600

_RUN_PYTHON_ARGUMENTS = ("--wb=", "--from_xl=", "--hwnd=")


class Child:
    """The process of `errands.py`. It ends itself when a request outlasts its seconds."""

    def __init__(self) -> None:
        caller = [word for word in sys.argv if word.startswith(_RUN_PYTHON_ARGUMENTS)]
        self._process = subprocess.Popen(
            # -P keeps the current folder, which may be one of downloads, off the import path.
            [sys.executable, "-P", "-m", f"{__package__}.errands", *caller],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="ascii",
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

    def exchange(self, request: str) -> str:
        """The reply, or "" if the process ended without one."""
        assert self._process.stdin and self._process.stdout
        with suppress(OSError):
            print(request, file=self._process.stdin, flush=True)
            return self._process.stdout.readline()
        return ""

    def stop(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()


class Link:
    """Every method raises `CellciteError` with what the user can do about it."""

    def __init__(self, child: Child, dialect: Dialect) -> None:
        self._child = child
        self._dialect = dialect
        self._folder: Path | None = None

    def reach(self) -> str:
        """The workbook's name."""
        name: str = self._send("reach", SECONDS_TO_REACH)
        return name

    def read(self, sheet: str | None, *, to_write: bool) -> tuple[dict[str, Any], list[str]]:
        """A snapshot of the named or the active sheet, and notes on how it was read."""
        self.reach()
        # macOS may keep us out of Excel's folder. The sheet is then read without a copy.
        with suppress(OSError):
            self._folder = Path(tempfile.mkdtemp(prefix="cellcite-", dir=self._dialect.staging()))
        folder = self._folder and str(self._folder)
        reply = self._send("read", SECONDS_TO_WORK, sheet=sheet, folder=folder, to_write=to_write)
        return reply["snapshot"], reply["notes"]

    def write(self, answer: Answer) -> str:
        """Add a sure answer to the Answers sheet and highlight its sources. Says what was done."""
        self.reach()
        return " ".join(self._send("write", SECONDS_TO_WORK, answer=answer.to_dict()))

    def clear(self) -> str:
        """Says what was done."""
        self.reach()
        return str(self._send("clear", SECONDS_TO_WORK))

    def tell(self, text: str) -> None:
        self._send("alert", SECONDS_FOR_THE_USER, text=text, buttons="ok")

    def confirm(self, text: str) -> bool:
        return bool(self._send("alert", SECONDS_FOR_THE_USER, text=text, buttons="yes_no") == "yes")

    def _send(self, errand: str, seconds: float, **arguments: Any) -> Any:
        started = time.monotonic()
        line = self._child.exchange(json.dumps({"errand": errand, "seconds": seconds, "with": arguments}))
        if not line.endswith("\n"):
            if time.monotonic() - started < seconds:
                raise CellciteError("The process that talks to Excel failed. Run `cellcite doctor`.")
            partly = " The answer may be partly written." if errand == "write" else ""
            raise CellciteError(
                f"Excel did not answer within {seconds:g} seconds. Finish editing the cell, close any "
                f"dialog or let it finish calculating, and try again.{partly}"
            )
        reply = json.loads(line)
        if "error" in reply:
            raise CellciteError(reply["error"])
        return reply["result"]

    def close(self) -> None:
        """The folder is the parent's to remove, since the child may be stopped with a copy in it."""
        self._child.stop()
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)
            if self._folder.exists():
                print(
                    f"Excel is still writing a copy of the workbook. Delete {self._folder}.", file=sys.stderr
                )


@contextmanager
def linked() -> Iterator[Link]:
    """A link to the active workbook of the running Excel. It never starts Excel."""
    dialect = this_dialect()
    link = Link(Child(), dialect)
    try:
        yield link
    finally:
        link.close()
