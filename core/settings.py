"""What the user chose. Everything is off or local until it is named here."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

LOCAL = "local"


def canonical(name: str) -> str:
    """The form in which pip compares the names of packages."""
    return re.sub(r"[-_.]+", "-", name).lower()


class PluginTables(Mapping[str, Mapping[str, Any]]):
    """Each plugin's own settings, under any spelling of its name: due_dates is due-dates."""

    def __init__(self, tables: Mapping[str, Mapping[str, Any]]) -> None:
        self._tables: dict[str, dict[str, Any]] = {}
        for name, table in tables.items():
            self._tables.setdefault(canonical(name), {}).update(table)

    def __getitem__(self, name: str) -> Mapping[str, Any]:
        return self._tables[canonical(name)]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)

    def __repr__(self) -> str:
        return repr(self._tables)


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
    cascade: tuple[str, ...] = ()  # more reasoners for `auto` to try, after "local" unless that is named
    disabled: tuple[str, ...] = ()  # plugins that are not loaded
    plugins: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # each plugin's own settings

    def __post_init__(self) -> None:
        object.__setattr__(self, "plugins", PluginTables(self.plugins))

    @property
    def whole_cascade(self) -> tuple[str, ...]:
        """The reasoners that `auto` tries before a model, in their order. It never tries itself."""
        named = self.cascade if LOCAL in self.cascade else (LOCAL, *self.cascade)
        return tuple(name for name in dict.fromkeys(named) if name != "auto")
