import platform
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from computers import Computer

from cellcite.addin.cli.main import main
from cellcite.addin.setup import systems


@pytest.fixture(params=["Windows", "Darwin"])
def computer(request, tmp_path, monkeypatch):
    """A computer with Excel, on which the set-up commands can reach nothing real."""
    fake = Computer(request.param, tmp_path)
    monkeypatch.setenv("CELLCITE_HOME", str(tmp_path / "Settings & such"))
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr(platform, "system", lambda: fake.system)
    monkeypatch.setitem(sys.modules, "winreg", fake.registry)
    monkeypatch.setattr(systems, "subprocess", SimpleNamespace(**vars(subprocess) | {"run": fake.run}))
    return fake


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture
def cellcite(capsys):
    def run(*words):
        code = main(list(map(str, words)))
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return run
