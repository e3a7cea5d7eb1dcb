"""Fakes of the Windows registry and of the systems' own commands. Anything but the expected calls fails."""

import hashlib
import ssl
from contextlib import nullcontext
from pathlib import Path
from subprocess import CompletedProcess

DEVELOPER_KEY = r"SOFTWARE\Microsoft\Office\16.0\Wef\Developer"


def thumbprint_of(path):
    return hashlib.sha1(ssl.PEM_cert_to_DER_cert(Path(path).read_text())).hexdigest().upper()


class Registry:
    """As much of `winreg` as a user without admin rights needs: there is no other hive."""

    HKEY_CURRENT_USER, KEY_READ, KEY_SET_VALUE, REG_SZ = "HKCU", "read", "set", 1

    def __init__(self):
        self.keys = {}

    def CreateKey(self, hive, path):
        return nullcontext((self.keys.setdefault(path, {}), self.KEY_SET_VALUE))

    def OpenKey(self, hive, path, reserved=0, access=KEY_READ):
        if path not in self.keys:
            raise FileNotFoundError
        return nullcontext((self.keys[path], access))

    def QueryValueEx(self, key, name):
        if name not in key[0]:
            raise FileNotFoundError
        return key[0][name], self.REG_SZ

    def SetValueEx(self, key, name, reserved, kind, value):
        assert (key[1], kind, type(value)) == (self.KEY_SET_VALUE, self.REG_SZ, str)
        key[0][name] = value

    def DeleteValue(self, key, name):
        assert key[1] == self.KEY_SET_VALUE
        self.QueryValueEx(key, name)
        del key[0][name]


class Computer:
    """`trusted` has the thumbprints in the user's store. `declines` is the user's No in a system dialog."""

    def __init__(self, system, home):
        self.system, self.home = system, home
        self.registry = Registry()
        self.trusted = {"AB" * 20}
        self.private_folders = []
        self.declines = False
        self.dialogs = 0
        self.container = home / "Library/Containers/com.microsoft.Excel/Data"
        self.container.mkdir(parents=True)

    def sideloaded(self):
        """The text of each manifest that Excel would load."""
        if self.system == "Windows":
            paths = map(Path, self.registry.keys.get(DEVELOPER_KEY, {}).values())
        else:
            paths = self.container.glob("Documents/wef/*.xml")
        return sorted(path.read_text() for path in paths)

    def add_other_addin(self):
        path = self.container / "Documents/wef/other.xml"
        path.parent.mkdir(parents=True)
        path.write_text("<other/>")
        self.registry.keys[DEVELOPER_KEY] = {"other": str(path)}

    def state(self):
        files = {path: path.read_bytes() for path in self.home.rglob("*") if path.is_file()}
        return files, set(self.trusted), self.sideloaded()

    def run(self, command, **_):
        program, *words = command
        if self.system == "Windows":
            assert Path(program).parent.name == "System32"
            succeeded, output = self._windows(Path(program).name, *words), ""
        else:
            assert program == "/usr/bin/security"
            succeeded, output = (
                self._security(words),
                "\n".join(f"SHA-1 hash: {each}" for each in self.trusted),
            )
        return CompletedProcess(
            command, int(not succeeded), output if succeeded else "Canceled by the user.\n"
        )

    def _windows(self, *command):
        match command:
            case ["icacls.exe", folder, "/inheritance:r", "/grant:r", grant] if grant.endswith(":(OI)(CI)F"):
                self.private_folders.append(Path(folder))
                return True
            case ["certutil.exe", "-user", "-store", "Root", thumbprint]:
                return thumbprint in self.trusted
            case ["certutil.exe", "-user", "-addstore", "Root", path]:
                return self._dialog(self.trusted.add, thumbprint_of(path))
            case ["certutil.exe", "-user", "-delstore", "Root", thumbprint]:
                return self._dialog(self.trusted.remove, thumbprint)
        raise AssertionError(command)

    def _security(self, words):
        login = str(self.home / "Library/Keychains/login.keychain-db")
        match ["LOGIN" if word == login else word for word in words]:
            case ["find-certificate", "-a", "-Z", "LOGIN"]:
                return True
            case ["verify-cert", "-c", path, "-p", "ssl", "-s", "localhost", "-L"]:
                return thumbprint_of(path) in self.trusted
            case ["add-trusted-cert", "-r", "trustRoot", "-p", "ssl", "-k", "LOGIN", path]:
                return self._dialog(self.trusted.add, thumbprint_of(path))
            case ["delete-certificate", "-Z", thumbprint, "-t", "LOGIN"]:
                return self._dialog(self.trusted.remove, thumbprint)
        raise AssertionError(words)

    def _dialog(self, change, thumbprint):
        self.dialogs += 1
        if not self.declines:
            change(thumbprint)
        return not self.declines
