"""The named things that plugins registered, each loaded on first use.

A built-in name cannot be taken, so installed plugins are not even looked for until another name is wanted.
"""

from collections.abc import Callable, Iterable, Iterator
from threading import RLock
from types import ModuleType
from typing import TYPE_CHECKING, Any, Literal, overload

from ..errors import PluginError
from ..settings import Settings, canonical
from .hookspecs import KINDS, Kind
from .offers import Entry, Plugin, offers_of

if TYPE_CHECKING:
    from ..question import Question, Verdict
    from ..run import Run
    from ..sheets.sheet import Sheet
    from ..trees.tree import Tree
    from .installed import Installed

__all__ = ["KINDS", "Entry", "Kind", "Registry"]


class Registry:
    """The given modules, which are trusted, and the installed plugins, whose every result is checked.

    Of `settings`, it reads `disabled`, and `timeout` for the calls that are no part of a question.
    """

    def __init__(self, modules: Iterable[ModuleType], settings: Settings | None = None) -> None:
        self._settings = settings or Settings()
        disabled = set(map(canonical, self._settings.disabled))
        self._given = [(Plugin(module.__name__.rpartition(".")[2]), module) for module in modules]
        self._built_in: dict[tuple[Kind, str], Entry] = {}
        for plugin, module in self._given:
            for entry in () if canonical(plugin.name) in disabled else offers_of(module, plugin):
                self._built_in.setdefault((entry.kind, entry.name), entry)
        self._found: Installed | None = None
        self._finding = RLock()

    @property
    def _installed(self) -> "Installed":
        with self._finding:
            if self._found is None:
                from .installed import Installed

                self._found = Installed(self._built_in.keys(), self._settings)
            return self._found

    def has(self, kind: Kind, name: str) -> bool:
        return (kind, name) in self._built_in or (kind, name) in self._installed.entries

    def entries(self, kind: Kind) -> list[Entry]:
        """The built-in ones first. This imports every installed plugin that is not disabled."""
        every = (*self._built_in.values(), *self._installed.entries.values())
        return [entry for entry in every if entry.kind == kind]

    def names(self, kind: Kind) -> list[str]:
        return sorted(entry.name for entry in self.entries(kind))

    def disabled(self) -> list[Plugin]:
        """The plugins that the settings keep from loading."""
        names = set(map(canonical, self._settings.disabled))
        built_in = [plugin for plugin, _ in self._given if canonical(plugin.name) in names]
        return [*built_in, *self._installed.disabled]

    def is_broken(self, entry: Entry) -> bool:
        """Whether its code fails to load. This imports all that the installed plugins register."""
        return (entry.kind, entry.name) in self._installed.broken

    def problems(self) -> list[str]:
        """A line for each thing wrong with the installed plugins, or with the settings that name them."""
        return [*self._installed.problems, *self._installed.broken.values(), *self._unmatched_settings()]

    def _unmatched_settings(self) -> Iterator[str]:
        plugins = (*(plugin for plugin, _ in self._given), *self._installed.plugins)
        known = {name for plugin in plugins for name in plugin.spellings}
        for name in self._settings.disabled:
            if canonical(name) not in known:
                yield f"The setting disabled names {name!r}, which is no plugin or package here."
        for name in self._settings.cascade:
            if not self.has("reasoners", name):
                yield f"The setting cascade names {name!r}, which is no reasoner here."
        # A plugin reads its table by a name of its own choosing, which is seldom that of its package.
        known = {canonical(plugin.name) for plugin in plugins}
        known |= {canonical(name) for kind in KINDS for name in self.names(kind)}
        for name in self._settings.plugins:
            if name not in known:
                yield f"The settings have a table [plugins.{name}], and no plugin here has that name."

    @overload
    def get(self, kind: Literal["builders"], name: str) -> "Callable[[Sheet, Run], Tree]": ...
    @overload
    def get(self, kind: Literal["reasoners"], name: str) -> "Callable[[Question, Run], Verdict]": ...
    @overload
    def get(self, kind: Literal["readers", "selectors", "models", "embedders"], name: str) -> Any: ...
    def get(self, kind: Kind, name: str) -> Any:
        """What is registered under a name, ready to call. Raises `PluginError`."""
        if entry := self._built_in.get((kind, name)):
            return entry.load()
        if guarded := self._installed.guarded.get((kind, name)):
            return guarded
        if clash := self._installed.clashes.get((kind, name)):
            raise PluginError(clash)
        disabled = ", ".join(plugin.name for plugin in self.disabled())
        hints = [*self._installed.failures, *([f"Disabled in the settings: {disabled}."] if disabled else [])]
        choices = f"Choose from: {', '.join(self.names(kind))}."
        raise PluginError(" ".join([f"There is no {kind[:-1]} named {name!r}.", choices, *hints]))
