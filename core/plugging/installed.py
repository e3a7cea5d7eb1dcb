"""The plugins that pip installed. One that fails to load costs only its own names."""

from collections.abc import Collection, Iterator
from functools import cached_property, partial
from importlib.metadata import EntryPoint, entry_points

from ..deadline import Overrun, within
from ..errors import PluginError
from ..settings import Settings, canonical
from .guard import Guarded, cause_in_plugin
from .hookspecs import Kind
from .offers import Entry, Plugin, offers_of

GROUP = "cellcite"
IMPORT_SECONDS = 20.0  # torch takes about 6

Key = tuple[Kind, str]


class Installed:
    """Imports every plugin that is not disabled, for only then can a clash of names be seen."""

    def __init__(self, taken: Collection[Key], settings: Settings) -> None:
        self.entries: dict[Key, Entry] = {}
        self.plugins: list[Plugin] = []  # all of them, loaded or not
        self.disabled: list[Plugin] = []
        self.failures: list[str] = []
        self.clashes: dict[Key, str] = {}
        claims: dict[Key, list[Entry]] = {}
        for entry in self._offers(set(map(canonical, settings.disabled))):
            claims.setdefault((entry.kind, entry.name), []).append(entry)
        for key, rivals in claims.items():
            if key in taken or len(rivals) > 1:
                self.clashes[key] = _clash(rivals, key in taken)
            else:
                self.entries[key] = rivals[0]
        self.guarded = {key: Guarded(entry, settings.timeout) for key, entry in self.entries.items()}

    @property
    def problems(self) -> list[str]:
        return [*self.failures, *self.clashes.values()]

    @cached_property
    def broken(self) -> dict[Key, str]:
        """Import what was registered as a string, and say why each of those that fail does."""
        causes = {}
        for key, entry in self.entries.items():
            try:
                within(IMPORT_SECONDS, entry.load)
            except (Exception, SystemExit) as error:  # noqa: BLE001 - another's code
                causes[key] = f"The {entry} failed to load: {_why(error)}"
        return causes

    def _offers(self, disabled: set[str]) -> Iterator[Entry]:
        found = [(_plugin_at(point), point) for point in entry_points(group=GROUP)]
        for plugin, point in sorted(found, key=lambda each: each[0]):
            self.plugins.append(plugin)
            if plugin.spellings & disabled:
                self.disabled.append(plugin)
                continue
            try:
                yield from within(IMPORT_SECONDS, partial(_load, point, plugin))
            except (Exception, SystemExit) as error:  # noqa: BLE001 - another's code
                self.failures.append(f"The plugin {plugin} failed to load: {_why(error)}")


def _plugin_at(point: EntryPoint) -> Plugin:
    about = point.dist.metadata.json if point.dist else {}
    package, version, summary = (str(about.get(key, "")) for key in ("name", "version", "summary"))
    return Plugin(point.name, package or point.module, version, summary)


def _load(point: EntryPoint, plugin: Plugin) -> list[Entry]:
    offers = offers_of(point.load(), plugin)
    if not offers:
        raise PluginError("It registers nothing. Does each hook have @cellcite.hookimpl over it?")
    return offers


def _why(error: BaseException) -> str:
    return (
        f"its import took over {IMPORT_SECONDS:g} s."
        if isinstance(error, Overrun)
        else cause_in_plugin(error)
    )


def _clash(rivals: list[Entry], built_in: bool) -> str:
    plugins = " and ".join(str(entry.plugin) for entry in rivals)
    what = f"The {rivals[0].kind[:-1]} name {rivals[0].name!r}"
    if built_in:
        return f"{what} is built in, so what {plugins} registered under it is not used."
    return f"{what} is claimed by {plugins}, so none has it. Name all but one in the setting disabled."
