"""What the user chose. Everything is off or local until it is named here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Settings:
    """Plugins are chosen by name. With no `model`, nothing leaves the machine."""

    builder: str = "auto"
    reasoner: str = "auto"
    model: str | None = None
    api_base: str | None = None
    timeout: float = 120.0  # seconds for one question
    trace: bool = False
    cascade: tuple[str, ...] = ()  # more reasoners for `auto` to try
    disabled: tuple[str, ...] = ()  # plugins that are not loaded
    plugins: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # each plugin's own settings
