"""How Windows and macOS trust a certificate and sideload an add-in, for one user and with no admin rights."""

import getpass
import os
import platform
import subprocess
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Protocol

from ...core.errors import CellciteError
from ..excel.whereabouts import excel_container
from .manifest import ADDIN_ID

_SECONDS_FOR_A_DIALOG = 300


class System(Protocol):
    """A change that fails, or that the user declines in the system's own dialog, is a `CellciteError`."""

    store: str  # where the certificate goes, in the user's words

    def prepare(self, folder: Path) -> None:
        """Make sure that an install can work, and make the folder, for this user alone."""

    def holds(self, thumbprint: str) -> bool: ...

    def trusts(self, certificate: Path, thumbprint: str) -> bool: ...

    def trust(self, certificate: Path) -> None: ...

    def distrust(self, thumbprint: str) -> None: ...

    def has_sideloaded(self, manifest: Path) -> bool:
        """Whether Excel would load this manifest as it is now."""

    def sideload(self, manifest: Path) -> None: ...

    def unload(self) -> bool:
        """Undo `sideload`, and say whether there was anything to undo."""


def this_system() -> System | None:
    match platform.system():
        case "Windows":
            return Windows()
        case "Darwin":
            return MacOS()
    return None


class Windows:
    store = "your own Trusted Root Certification Authorities"
    _DEVELOPER_KEY = r"SOFTWARE\Microsoft\Office\16.0\Wef\Developer"

    def __init__(self) -> None:
        self._registry = import_module("winreg")
        # By full path: Windows would otherwise look in the current folder first.
        self._programs = Path(os.environ.get("SYSTEMROOT", r"C:\Windows"), "System32")

    def prepare(self, folder: Path) -> None:
        if "WindowsApps" in sys.base_prefix:
            raise CellciteError(
                "Python from the Microsoft Store keeps its files and registry entries where Excel cannot "
                "see them. Install Cellcite with the Python from python.org."
            )
        folder.mkdir(parents=True, exist_ok=True)
        user = "\\".join(filter(None, (os.environ.get("USERDOMAIN"), getpass.getuser())))
        only_user = ("/inheritance:r", "/grant:r", f"{user}:(OI)(CI)F")
        _require(f"{folder} could not be made private", self._programs / "icacls.exe", folder, *only_user)

    def _certutil(self, verb: str, what: str | Path) -> tuple[str | Path, ...]:
        return (self._programs / "certutil.exe", "-user", verb, "Root", what)

    def holds(self, thumbprint: str) -> bool:
        return _run(*self._certutil("-store", thumbprint)).returncode == 0

    def trusts(self, certificate: Path, thumbprint: str) -> bool:
        return self.holds(thumbprint)

    def trust(self, certificate: Path) -> None:
        _require("Windows did not trust the certificate", *self._certutil("-addstore", certificate))

    def distrust(self, thumbprint: str) -> None:
        _require("Windows did not remove the certificate", *self._certutil("-delstore", thumbprint))

    def has_sideloaded(self, manifest: Path) -> bool:
        registry = self._registry
        with (
            suppress(FileNotFoundError),
            registry.OpenKey(registry.HKEY_CURRENT_USER, self._DEVELOPER_KEY) as key,
        ):
            return bool(registry.QueryValueEx(key, ADDIN_ID)[0] == str(manifest)) and manifest.is_file()
        return False

    def sideload(self, manifest: Path) -> None:
        registry = self._registry
        with registry.CreateKey(registry.HKEY_CURRENT_USER, self._DEVELOPER_KEY) as key:
            registry.SetValueEx(key, ADDIN_ID, 0, registry.REG_SZ, str(manifest))

    def unload(self) -> bool:
        registry = self._registry
        with (
            suppress(FileNotFoundError),
            registry.OpenKey(
                registry.HKEY_CURRENT_USER, self._DEVELOPER_KEY, 0, registry.KEY_SET_VALUE
            ) as key,
        ):
            registry.DeleteValue(key, ADDIN_ID)
            return True
        return False


class MacOS:
    store = "your login keychain"
    _SECURITY = "/usr/bin/security"

    def __init__(self) -> None:
        self._keychain = Path.home() / "Library/Keychains/login.keychain-db"
        self._copy = excel_container() / "Documents/wef" / f"{ADDIN_ID}.cellcite.xml"

    def prepare(self, folder: Path) -> None:
        if not excel_container().is_dir():
            raise CellciteError("Excel has never run for this user. Install it, open it once and try again.")
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o700)

    def holds(self, thumbprint: str) -> bool:
        return thumbprint in _run(self._SECURITY, "find-certificate", "-a", "-Z", self._keychain).stdout

    def trusts(self, certificate: Path, thumbprint: str) -> bool:
        # -L keeps the check off the network.
        check = ("verify-cert", "-c", certificate, "-p", "ssl", "-s", "localhost", "-L")
        return _run(self._SECURITY, *check).returncode == 0

    def trust(self, certificate: Path) -> None:
        add = ("add-trusted-cert", "-r", "trustRoot", "-p", "ssl", "-k", self._keychain, certificate)
        _require("macOS did not trust the certificate", self._SECURITY, *add)

    def distrust(self, thumbprint: str) -> None:
        # -t takes the trust setting away too.
        delete = ("delete-certificate", "-Z", thumbprint, "-t", self._keychain)
        _require("macOS did not remove the certificate", self._SECURITY, *delete)

    def has_sideloaded(self, manifest: Path) -> bool:
        with suppress(OSError):
            return self._copy.read_bytes() == manifest.read_bytes()
        return False

    def sideload(self, manifest: Path) -> None:
        try:
            self._copy.parent.mkdir(parents=True, exist_ok=True)
            self._copy.write_bytes(manifest.read_bytes())
        except PermissionError:
            raise CellciteError(
                "macOS keeps this program out of Excel's folder. Try again and allow it to access data from "
                f"other apps, or copy {manifest} to {self._copy} in the Finder."
            ) from None

    def unload(self) -> bool:
        with suppress(FileNotFoundError):
            self._copy.unlink()
            return True
        return False


def _run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            list(map(str, command)),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=_SECONDS_FOR_A_DIALOG,
        )
    except subprocess.TimeoutExpired:
        raise CellciteError("The system's dialog got no answer. Run the command again.") from None
    except OSError as error:
        raise CellciteError(f"{command[0]} cannot be run: {error.strerror}.") from error


def _require(failure: str, *command: str | Path) -> None:
    done = _run(*command)
    if done.returncode:
        last_words = done.stdout.strip().rpartition("\n")[2].rstrip(".")
        raise CellciteError(f"{failure}: {last_words or f'code {done.returncode}'}.")
