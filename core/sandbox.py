"""Runs a program that a model wrote, in a worker process that has no files, network or environment.

The worker is Monty, an interpreter for a subset of Python. All that a program can reach is the data and
the functions that it is handed.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from .errors import ModelError

SECONDS = 10.0
MEMORY_BYTES = 512_000_000
HOST_CALLS = 20_000  # a program may read each of a sheet's 16,384 columns once
PRINTED_BYTES = 1_000_000
# Monty stops a program itself. This much later the worker is killed, in case it could not.
_KILLED_AFTER_SECONDS = 5.0
_TRACE_CHARACTERS = 600


class ProgramError(ModelError):
    """A program that failed. `trace` tells its author where, so that it can be corrected."""

    def __init__(self, cause: str, trace: str = "") -> None:
        super().__init__(f"The model's program failed: {' '.join(cause.split())[:200]}")
        self.trace = (trace or cause)[-_TRACE_CHARACTERS:]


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
            raise ProgramError(error.display("type-msg"), error.display("traceback")) from error
        except monty.MontyError as error:
            raise ProgramError(str(error)) from error
