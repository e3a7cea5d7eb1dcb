"""The hooks. Each only registers named things; settings choose among them by name."""

from collections.abc import Callable
from typing import Any, Literal, Protocol, get_args

import pluggy

Kind = Literal["readers", "builders", "reasoners", "selectors", "models", "embedders"]
KINDS: tuple[Kind, ...] = get_args(Kind)

hookspec = pluggy.HookspecMarker("cellcite")
hookimpl = pluggy.HookimplMarker("cellcite")


class Register(Protocol):
    """What a hook is handed."""

    def __call__(self, name: str, target: Callable[..., Any] | str, description: str = "") -> None:
        """Offer `target` under `name`. A string ".module:attribute" is imported on first use."""


@hookspec
def register_readers(register: Register) -> None:
    """Readers, named by file suffix without the dot: `(path: Path) -> Workbook`."""


@hookspec
def register_builders(register: Register) -> None:
    """Construction modes: `(sheet: Sheet, run: Run) -> Tree`."""


@hookspec
def register_reasoners(register: Register) -> None:
    """Reasoners: `(question: Question, run: Run) -> Verdict`."""


@hookspec
def register_selectors(register: Register) -> None:
    """Selectors: `(question: Question, rivals: Sequence[Candidate], run: Run) -> Candidate | None`."""


@hookspec
def register_models(register: Register) -> None:
    """Model back ends: `(request: Request) -> Reply`."""


@hookspec
def register_embedders(register: Register) -> None:
    """Embedders: `(texts: Sequence[str], run: Run) -> numpy.ndarray`, one unit vector a row."""
