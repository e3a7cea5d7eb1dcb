"""Runs a program that a model wrote, in a worker process that has no files, network or environment.

The worker is Monty, an interpreter for a subset of Python. All that a program can reach is the data and
the functions that it is handed.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from .model import ReplyError

SECONDS = 10.0
MEMORY_BYTES = 512_000_000
HOST_CALLS = 20_000  # a program may read each of a sheet's 16,384 columns once
PRINTED_BYTES = 1_000_000
# Monty stops a program itself. This much later the worker is killed, in case it could not.
_KILLED_AFTER_SECONDS = 5.0
_CAUSE_CHARACTERS = 300
_PROGRAM = "<python-input-1>"  # Monty's name for the second thing that a session runs


class ProgramError(ReplyError):
    """A program that failed. The message says why and on which line, so that its author can correct it."""

    def __init__(self, cause: str, place: str = "") -> None:
        cause, place = (" ".join(text.split())[:_CAUSE_CHARACTERS] for text in (cause, place))
        super().__init__(f"The program failed{place and f' at {place}'}: {cause}")


@dataclass(frozen=True)
class Sandbox:
    """`prelude` is our own code. It runs first, with `inputs` and `functions` as its global names."""

    prelude: str = ""
    inputs: Mapping[str, Any] | None = None
    functions: Mapping[str, Callable[..., Any]] | None = None
    seconds: float = SECONDS
    memory: int = MEMORY_BYTES

    def run(self, program: str, result: str) -> Any:
        """The value of the expression `result` once `program` has run, in a fresh worker."""
        import pydantic_monty as monty

        limits = monty.ResourceLimits(
            max_feed_duration_secs=self.seconds,
            max_memory=self.memory,
            max_suspensions=HOST_CALLS,
            max_total_sleep_secs=0,
        )
        host: dict[str, Any] = {
            "external_lookup": dict(self.functions or {}),
            "print_callback": monty.CollectString(PRINTED_BYTES),
        }
        try:
            with (
                monty.Monty(max_processes=1, request_timeout=self.seconds + _KILLED_AFTER_SECONDS) as pool,
                pool.checkout(script_name="program.py", limits=limits) as session,
            ):
                session.feed_run(self.prelude or "None", inputs=dict(self.inputs or {}), **host)
                session.feed_run(program, **host)
                return session.feed_run(result, **host)
        except (monty.MontySyntaxError, monty.MontyRuntimeError) as error:
            frames = [frame for frame in error.traceback() if frame.filename == _PROGRAM]
            place = f"line {frames[-1].line}, `{frames[-1].source_line or ''}`" if frames else ""
            raise ProgramError(error.display("type-msg"), place) from error
        except monty.MontyError as error:
            raise ProgramError(str(error)) from error
