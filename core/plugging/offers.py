"""What one plugin offers: the names that its hooks register."""

import re
from functools import reduce
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import pluggy

from ..errors import PluginError
from ..settings import canonical
from . import hookspecs
from .hookspecs import KINDS, Kind

_NAME = re.compile(r"\w[\w.+-]{0,63}")


class Plugin(NamedTuple):
    """A built-in plugin, named by its module, or an installed one, named by its entry point."""

    name: str
    package: str = ""  # empty for a built-in one
    version: str = ""
    summary: str = ""  # of the package

    @property
    def origin(self) -> str:
        return f"{self.package} {self.version}" if self.package else "built in"

    @property
    def spellings(self) -> set[str]:
        """What the setting `disabled` may call it."""
        return {canonical(name) for name in (self.name, self.package) if name}

    def __str__(self) -> str:
        return f"{self.name!r} ({self.origin})"


class Entry(NamedTuple):
    """One registered thing. A `target` that is a string is imported relative to its plugin's `module`."""

    kind: Kind
    name: str
    target: Any
    description: str
    plugin: Plugin
    module: object = None

    @property
    def home(self) -> Path | None:
        """Where the plugin's code is: its package's folder, or its one file."""
        file = getattr(self.module, "__file__", None)
        return file and (Path(file).parent if getattr(self.module, "__package__", None) else Path(file))

    def load(self) -> Any:
        if not isinstance(self.target, str):
            return self.target
        module, _, attribute = self.target.partition(":")
        package = getattr(self.module, "__package__", None)
        return reduce(getattr, attribute.split("."), import_module(module, package))

    def __str__(self) -> str:
        return f"{self.kind[:-1]} {self.name!r} ({self.plugin.origin})"


def offers_of(module: object, plugin: Plugin) -> list[Entry]:
    """Call a module's hooks. Each plugin has a manager of its own, so no order among them can matter."""
    manager = pluggy.PluginManager("cellcite")
    manager.add_hookspecs(hookspecs)
    try:
        manager.register(module, plugin.name)
    except pluggy.PluginValidationError as error:
        raise PluginError(f"A hook takes one argument, named register. {error}") from error
    for hook in manager.get_hookcallers(module) or ():
        if not hook.has_spec() and not any(each.optionalhook for each in hook.get_hookimpls()):
            hooks = ", ".join(f"register_{kind}" for kind in KINDS)
            raise PluginError(f"There is no hook {hook.name}. The hooks are {hooks}.")
    offers: dict[tuple[Kind, str], Entry] = {}

    def registrar(kind: Kind) -> hookspecs.Register:
        def register(name: str, target: Any, description: str = "") -> None:
            if not isinstance(name, str) or not _NAME.fullmatch(name):
                raise PluginError(f"{name!r} is no name: use letters, digits and hyphens.")
            if not (":" in target if isinstance(target, str) else callable(target)):
                raise PluginError(f'The target of {name!r} must be a function or ".module:function".')
            if (kind, name) in offers:
                raise PluginError(f"It registers the {kind[:-1]} {name!r} twice.")
            line = " ".join(str(description).split()) or plugin.summary
            offers[kind, name] = Entry(kind, name, target, line, plugin, module)

        return register

    for kind in KINDS:
        getattr(manager.hook, f"register_{kind}")(register=registrar(kind))
    return list(offers.values())
