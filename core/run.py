"""The work on one question: its settings, its deadline, what it spent and what it did."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event

from .errors import CellciteError
from .registry import Registry
from .settings import Settings


@dataclass
class Usage:
    """What the model calls of one question cost. `cost` is in US dollars, None where it is not known."""

    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost: float | None = None


@dataclass(eq=False)
class Run:
    """What every builder, reasoner and selector is handed."""

    settings: Settings
    registry: Registry
    on_step: Callable[[str], None] | None = None  # a host's progress display
    cancelled: Event = field(default_factory=Event)
    started: float = field(default_factory=time.perf_counter)
    usage: Usage = field(default_factory=Usage)
    trace: list[str] = field(default_factory=list)

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self.started

    def step(self, what: str) -> None:
        """Record a step or a fallback in the trace, and stop here if the user cancelled."""
        if self.cancelled.is_set():
            raise CellciteError("Cancelled.")
        self.trace.append(what)
        if self.on_step:
            self.on_step(what)
