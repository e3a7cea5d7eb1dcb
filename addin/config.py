"""Settings come from flags, then CELLCITE_* variables, then the settings file. See docs/settings.md."""

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from ..core.errors import InputError
from ..core.folders import settings_folder
from ..core.models.model import provider_of
from ..core.settings import Settings

FORMAT_VERSION = 1
FILE_NAME = "settings.toml"
_DEFAULTS = {each.name: getattr(Settings(), each.name) for each in fields(Settings)}
_TYPES: dict[str, type] = {
    name: str if default is None else type(default) for name, default in _DEFAULTS.items()
} | {"context_tokens": int, "plugins": dict}
_WANTED: dict[type, str] = {
    str: "a text",
    bool: "true or false",
    int: "a whole number, 0 or more",
    float: "a number above 0",
    tuple: "a list of names",
    dict: "a table for each plugin",
}
_TRUTH = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(("0", "false", "no", "off"), False)
_OF_ONE_MODEL = ("model", "api_base", "api_key_env", "context_tokens")
NO_MODEL = "none"
# A plugin may have a model or a timeout of its own. Any other of our names in its table has strayed there.
_OURS_ALONE = _TYPES.keys() - {*_OF_ONE_MODEL, "timeout", "retries"}


@dataclass(frozen=True)
class Profile:
    """A model that the user has set up, which a host may offer by name. It holds no key."""

    name: str
    model: str
    api_base: str | None = None
    api_key_env: str | None = None
    context_tokens: int | None = None
    leaves_machine: bool = True

    def apply(self, settings: Settings) -> Settings:
        """The settings, with this model in place of theirs."""
        selector_model = settings.selector_model if settings.model == self.model else None
        chosen = {name: getattr(self, name) for name in _OF_ONE_MODEL}
        return replace(settings, selector_model=selector_model, **chosen)


def settings_file() -> Path:
    return settings_folder() / FILE_NAME


def load_settings(**flags: Any) -> Settings:
    """The settings in force. A flag that is None was not given. `model` may name a profile, or be "none"."""
    stored, profiles = _read_file()
    given = _checked({name: value for name, value in flags.items() if value is not None}, "")
    chosen: dict[str, Any] = {}
    for layer in (stored, _from_environment(), given):
        if profile := profiles.get(layer.get("model", "")):
            layer = (
                {name: getattr(profile, name) for name in _OF_ONE_MODEL} | layer | {"model": profile.model}
            )
        if "model" in chosen and layer.get("model", chosen["model"]) != chosen["model"]:
            # One model's key and data must not go to the server that was set up for another.
            chosen = {k: v for k, v in chosen.items() if k not in (*_OF_ONE_MODEL, "selector_model")}
        chosen |= layer
    if chosen.get("model", "").lower() in ("", NO_MODEL):
        chosen |= {"model": None, "selector_model": None}
    return Settings(**chosen)


def load_profiles(settings: Settings) -> list[Profile]:
    """The models to offer: the one in force first, if any, then the other profiles of the settings file."""
    profiles = list(_read_file()[1].values())
    if settings.model is None:
        return profiles
    named = [each for each in profiles if (each.model, each.api_base) == (settings.model, settings.api_base)]
    current = _profile(named[0].name if named else settings.model, vars(settings))
    if named and named[0].leaves_machine:
        current = replace(current, leaves_machine=True)
    offered = [current, *(each for each in profiles if each.name != current.name)]
    return [
        replace(each, leaves_machine=True) if _selector_leaves(each.apply(settings)) else each
        for each in offered
    ]


def _selector_leaves(settings: Settings) -> bool:
    """The selector's model uses the server of the settings' model only if it has the same provider."""
    if not (settings.model and settings.selector_model):
        return False
    shares_server = provider_of(settings.selector_model) == provider_of(settings.model)
    return leaves_machine(settings.selector_model, settings.api_base if shares_server else None)


def leaves_machine(model: str, api_base: str | None) -> bool:
    """False only for a server on this machine. Whatever is not known to stay counts as leaving."""
    from ipaddress import ip_address
    from urllib.parse import urlsplit

    if provider_of(model) in ("ollama", "ollama_chat"):
        if model.endswith("cloud"):
            return True
        api_base = api_base or os.environ.get("OLLAMA_API_BASE", "http://localhost")
    try:
        host = urlsplit(api_base or "").hostname or ""
        return host != "localhost" and not ip_address(host).is_loopback
    except ValueError:
        return True


def _profile(name: str, values: Mapping[str, Any]) -> Profile:
    leaves = values.get("leaves_machine") or leaves_machine(values["model"], values.get("api_base"))
    own: dict[str, Any] = {key: values.get(key) for key in _OF_ONE_MODEL}
    return Profile(name, leaves_machine=leaves, **own)


def _read_file() -> tuple[dict[str, Any], dict[str, Profile]]:
    path = settings_file()
    if not path.exists():
        return {}, {}
    import tomllib

    try:
        stored = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"{path} cannot be read as TOML in UTF-8: {error}.") from error
    if stored.pop("version", FORMAT_VERSION) != FORMAT_VERSION:
        raise InputError(
            f"{path} is not of version {FORMAT_VERSION}, which this release reads. Update Cellcite."
        )
    tables = stored.pop("models", {})
    if not _is_tables(tables) or not all("model" in table for table in tables.values()):
        raise InputError(f"In {path}, each profile is a table [models.NAME] with a `model` in it.")
    types = {name: _TYPES[name] for name in _OF_ONE_MODEL} | {"leaves_machine": bool}
    profiles = {
        name: _profile(name, _checked(table, f" in [models.{name}] of {path}", types))
        for name, table in tables.items()
    }
    stored = _checked(stored, f" in {path}")
    for plugin, table in stored.get("plugins", {}).items():
        if strays := sorted(table.keys() & _OURS_ALONE):
            raise InputError(
                f"In {path}, {strays[0]} is inside [plugins.{plugin}], where it does nothing. "
                "Move it above the first [table]."
            )
    return stored, profiles


def _from_environment() -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, kind in _TYPES.items():
        variable = f"CELLCITE_{name.upper()}"
        if text := os.environ.get(variable, "").strip():
            found |= _checked({name: _from_text(text, kind)}, f" (from {variable})")
    return found


def _from_text(text: str, kind: type) -> object:
    """The value that a variable spells, or the text itself for `_checked` to refuse."""
    if kind is bool:
        return _TRUTH.get(text.lower(), text)
    if kind is tuple:
        return text.replace(",", " ").split()
    try:
        return kind(text)
    except ValueError:
        return text


def _checked(values: Mapping[str, Any], where: str, types: Mapping[str, type] = _TYPES) -> dict[str, Any]:
    """No message repeats a value, which might be a key typed in the wrong place."""
    for name, value in values.items():
        if name not in types:
            raise InputError(f"There is no setting {name!r}{where}. {_advice(name, types)}")
        if not _is_valid(value, types[name]):
            raise InputError(f"The setting {name}{where} must be {_WANTED[types[name]]}.")
    if not values.get("api_base", "http://").lower().startswith(("http://", "https://")):
        raise InputError(f"The setting api_base{where} must be a URL that starts with http:// or https://.")
    if not values.get("api_key_env", "KEY").isidentifier():
        raise InputError(
            f"The setting api_key_env{where} must be the name of a variable, not the key itself."
        )
    return {name: types[name](value) for name, value in values.items()}


def _advice(name: str, types: Mapping[str, type]) -> str:
    from difflib import get_close_matches

    if name in ("api_key", "key"):
        return "Keep the key in an environment variable, and name that in api_key_env."
    close = get_close_matches(name, list(types), 1)
    return f"Did you mean {close[0]}?" if close else f"The settings are {', '.join(types)}."


def _is_valid(value: Any, kind: type) -> bool:
    if kind is tuple:
        return isinstance(value, list | tuple) and all(isinstance(each, str) for each in value)
    if kind is dict:
        return _is_tables(value)
    if kind is float:
        return type(value) in (int, float) and 0 < value < math.inf
    return type(value) is kind and not (isinstance(value, int) and value < 0)


def _is_tables(value: Any) -> bool:
    return isinstance(value, Mapping) and all(isinstance(each, Mapping) for each in value.values())
