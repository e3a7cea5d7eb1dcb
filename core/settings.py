"""What the user chose. Everything is off or local until it is named here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Settings:
    """Plugins are chosen by name. With no `model`, nothing leaves the machine. No field holds a key."""

    builder: str = "auto"
    reasoner: str = "auto"
    model: str | None = None
    api_base: str | None = None
    api_key_env: str | None = None  # the environment variable with the key, if not the provider's usual one
    context_tokens: int | None = None  # the longest prompt that the model takes, if its back end cannot say
    timeout: float = 120.0  # seconds for one question
    max_calls: int = 60  # model calls for one question, its trees included
    retries: int = 2  # of a call that met an outage or a rate limit
    dry_run: bool = False
    trace: bool = False
    recall: bool = True  # whether a reading that the user chose for a question answers it again
    selector: str = "model"
    selector_model: str | None = None  # None is `model`
    embedder: str | None = None  # None is the best one that is installed
    cascade: tuple[str, ...] = ()  # more reasoners for `auto` to try
    disabled: tuple[str, ...] = ()  # plugins that are not loaded
    plugins: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # each plugin's own settings
