"""The named things that plugins registered, each loaded on first use."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Any, Literal, get_args

import pluggy

from . import hookspecs
from .errors import PluginError

Kind = Literal["readers", "builders", "reasoners", "selectors", "models", "embedders"]
KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass(frozen=True)
class Entry:
    """One registered thing, and the plugin module that offered it."""

    name: str
    target: Any
    description: str
    plugin: ModuleType


class Registry:
    """The given plugin modules and those installed under the entry-point group `cellcite`."""

    def __init__(self, modules: Iterable[ModuleType]) -> None:
        manager = pluggy.PluginManager("cellcite")
        manager.add_hookspecs(hookspecs)
        for module in modules:
            manager.register(module)
        manager.load_setuptools_entrypoints("cellcite")
        self._entries: dict[Kind, dict[str, Entry]] = {kind: {} for kind in KINDS}
        for kind in KINDS:
            for hook in getattr(manager.hook, f"register_{kind}").get_hookimpls():
                hook.function(self._registrar(kind, hook.plugin))

    def _registrar(self, kind: Kind, plugin: ModuleType) -> hookspecs.Register:
        def register(name: str, target: Any, description: str = "") -> None:
            self._entries[kind].setdefault(name, Entry(name, target, description, plugin))

        return register

    def entries(self, kind: Kind) -> list[Entry]:
        return list(self._entries[kind].values())

    def names(self, kind: Kind) -> list[str]:
        return sorted(self._entries[kind])

    def get(self, kind: Kind, name: str) -> Any:
        entry = self._entries[kind].get(name)
        if entry is None:
            raise PluginError(
                f"There is no {kind[:-1]} named {name!r}. Choose from: {', '.join(self.names(kind))}."
            )
        if not isinstance(entry.target, str):
            return entry.target
        module, _, attribute = entry.target.partition(":")
        return getattr(import_module(module, entry.plugin.__package__), attribute)
