"""Checks each link between Excel and an answer. It contacts nothing but Excel and the user's own server."""

import platform
import socket
from collections.abc import Callable, Iterator
from importlib.metadata import version
from importlib.resources import files
from importlib.util import find_spec
from typing import Literal, NamedTuple

from ...core.errors import CellciteError
from ...core.pipeline import Pipeline
from ...core.settings import Settings
from ...core.sheets.sheet import Sheet, Workbook
from ..book import load_plugins
from ..config import load_profiles, load_settings, settings_file
from ..excel.link import linked
from ..excel.whereabouts import NO_EXCEL_HERE
from ..running import DEFAULT_PORT, find_server
from .certificate import certificate_paths
from .installing import installed_port
from .issuing import RENEWED_WITHIN, examine
from .manifest import local_origin, manifest_file, manifest_for
from .systems import System

_INSTALL = "Run `cellcite install`."
_REINSTALL = "Install the Cellcite package again, with pip's --force-reinstall."
_SHIPPED = (
    "addin/pane/pane.html",
    "addin/excel/Cellcite.bas",
    "manifests/cellcite.xml",
    "manifests/functions.json",
)
_OTHERS_MAY_USE = 0o077

State = Literal["ok", "note", "fix"]


class Finding(NamedTuple):
    """A link that is "ok", has a "note" that stops nothing, or needs the "fix" that `mend` gives."""

    state: State
    text: str
    mend: str = ""


_UNKNOWN = Finding("note", "Not known until the settings can be read.")


def findings(system: System | None) -> Iterator[tuple[str, Finding]]:
    """Each link by name, in the order that they stand on one another. One that fails hides no other."""
    checks: dict[str, Callable[[], Finding]] = {
        "Package": _package,
        "Settings": _settings,
        "Plugins": _plugins,
        "Model": _model,
    }
    if system:
        checks |= {
            "Certificate": _certificate,
            "Trust": lambda: _trust(system),
            "Manifest": _manifest,
            "Sideload": lambda: _sideload(system),
            "Server": _server,
            "xlwings": _xlwings,
            "Excel": _excel,
        }
    else:
        checks |= {"Server": _any_server, "Excel": _no_excel}
    for name, check in checks.items():
        try:
            yield name, check()
        except (CellciteError, OSError, ImportError) as error:
            yield name, Finding("fix", str(error))


def serve_command(port: int) -> str:
    return "`cellcite serve`" if port == DEFAULT_PORT else f"`cellcite serve --port {port}`"


def _package() -> Finding:
    if missing := [name for name in _SHIPPED if not files("cellcite").joinpath(name).is_file()]:
        return Finding("fix", f"The package lacks {', '.join(missing)}.", _REINSTALL)
    sheet = Sheet("Trial", {1: ["Fruit", "Crates"], 2: ["Pears", 12], 3: ["Plums", 30]})
    answer = Pipeline(Workbook.of(sheet), Settings(), load_plugins(Settings())).ask("sum of B2:B3")
    if answer.values != [42]:
        return Finding("fix", f"A trial sum of 12 and 30 gave: {answer.text}", _REINSTALL)
    return Finding("ok", f"Cellcite {version('cellcite')} on Python {platform.python_version()} answers.")


def _settings() -> Finding:
    try:
        settings = load_settings()
        registry = load_plugins(settings)
        registry.get("builders", settings.builder)
        registry.get("reasoners", settings.reasoner)
    except CellciteError as error:
        return Finding("fix", str(error), f"Correct {settings_file()} or the CELLCITE_ variable.")
    if settings_file().exists():
        return Finding("ok", f"{settings_file()} is valid.")
    return Finding("ok", f"There is no {settings_file()}, and none is needed.")


def _plugins() -> Finding:
    try:
        settings = load_settings()
    except CellciteError:
        return _UNKNOWN
    if problems := load_plugins(settings).problems():
        return Finding(
            "fix", " ".join(problems), "Update or uninstall it, or list it under `disabled` in the settings."
        )
    return Finding("ok", "Every plugin loads.")


def _model() -> Finding:
    try:
        settings = load_settings()
    except CellciteError:
        return _UNKNOWN
    profiles = load_profiles(settings)
    if settings.model is None:
        offered = ", ".join(each.name for each in profiles if each.leaves_machine)
        unless = f" unless you choose {offered}" if offered else ""
        return Finding("ok", f"No model is named, so nothing leaves this computer{unless}.")
    if not profiles[0].leaves_machine:
        return Finding("ok", f"{settings.model} is served on this computer, so nothing leaves it.")
    return Finding(
        "note",
        f"{settings.model} is named, so questions and cell contents may leave this computer.",
        'To keep them here, set model = "none" in the settings, and unset CELLCITE_MODEL.',
    )


def _certificate() -> Finding:
    certificate, key = certificate_paths()
    found = examine(certificate, key)
    if not found:
        cause = "does not fit its key, or is damaged" if certificate.exists() else "is missing"
        return Finding("fix", f"The certificate for localhost {cause}.", _INSTALL)
    day = f"{found.expires:%Y-%m-%d}"
    if found.time_left.total_seconds() <= 0:
        return Finding("fix", f"The certificate expired on {day}.", _INSTALL)
    if platform.system() != "Windows" and key.stat().st_mode & _OTHERS_MAY_USE:
        return Finding("fix", "Other users can read the key.", f"Delete {key}. {_INSTALL}")
    if found.time_left <= RENEWED_WITHIN:
        return Finding("note", f"The certificate expires on {day}.", _INSTALL)
    return Finding("ok", f"The certificate for localhost lasts until {day}.")


def _trust(system: System) -> Finding:
    found = examine(*certificate_paths())
    if found and system.trusts(found.path, found.thumbprint):
        return Finding("ok", f"It is trusted, in {system.store}.")
    return Finding("fix", "No certificate of Cellcite's is trusted, so the pane would stay blank.", _INSTALL)


def _manifest() -> Finding:
    path = manifest_file()
    if not path.is_file():
        return Finding("fix", "The manifest is not installed.", _INSTALL)
    if path.read_bytes() != manifest_for(local_origin(installed_port())).encode():
        return Finding("fix", f"{path} is not the manifest of this release.", _INSTALL)
    return Finding("ok", f"{path} is up to date.")


def _sideload(system: System) -> Finding:
    if system.has_sideloaded(manifest_file()):
        return Finding("ok", "Excel is told to load the manifest when it starts.")
    return Finding("fix", "Excel is not told of the manifest.", f"{_INSTALL} Then restart Excel.")


def _server() -> Finding:
    port = installed_port()
    wanted, serve = local_origin(port), serve_command(port)
    if server := find_server():
        url = server.url.replace("127.0.0.1", "localhost")
        if url == wanted:
            return Finding("ok", f"Cellcite answers at {url}, and the handshake succeeds.")
        return Finding(
            "fix", f"Cellcite answers at {url}, but Excel looks at {wanted}.", f"Stop it and run {serve}."
        )
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return Finding(
            "fix",
            f"Port {port} is taken, by another program or by a Cellcite with an earlier certificate.",
            f"Stop that and run {serve}, or move with `cellcite install --port N`.",
        )
    return Finding(
        "fix", f"The server is not running. Port {port} is free.", f"Run {serve}, and leave it running."
    )


def _any_server() -> Finding:
    server = find_server()
    return Finding(
        "ok", f"Cellcite answers at {server.url}." if server else "None is running, and none is needed."
    )


def _xlwings() -> Finding:
    needed = ("xlwings", "win32com" if platform.system() == "Windows" else "appscript")
    if missing := [name for name in needed if not find_spec(name)]:
        return Finding("fix", f"Python cannot find {' or '.join(missing)}.", _REINSTALL)
    macros = files("cellcite.addin.excel") / "Cellcite.bas"
    return Finding("ok", f"xlwings {version('xlwings')} is installed. The macros are in {macros}")


def _excel() -> Finding:
    """Only `--excel` and the macros need this link, and only while a workbook is open."""
    try:
        with linked() as excel:
            return Finding("ok", f"Excel answers, and its active workbook is {excel.reach()}.")
    except CellciteError as error:
        return Finding("note", str(error))


def _no_excel() -> Finding:
    return Finding("note", NO_EXCEL_HERE, "`cellcite serve FILE` shows the same pane in a browser.")
