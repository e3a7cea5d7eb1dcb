"""Plugins as pip leaves them, without the wait for pip, and the command line in this process."""

import sys
from textwrap import dedent
from types import SimpleNamespace

import pytest
from books import write_book
from outsiders import COSTS, released

from cellcite.addin.cli.main import main


@pytest.fixture
def install(tmp_path_factory, monkeypatch):
    """`install("x", source)` installs version 1.2 of the package acme-x, and gives its module's file."""
    modules = []
    released.clear()

    def install_one(name, source):
        site, module = tmp_path_factory.mktemp("site"), f"acme_{name}"
        (site / f"{module}.py").write_text(dedent(source), encoding="utf-8")
        (info := site / f"{module}-1.2.dist-info").mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: acme-{name}\nVersion: 1.2\n")
        (info / "entry_points.txt").write_text(f"[cellcite]\n{name} = {module}\n")
        monkeypatch.syspath_prepend(site)
        modules.append(module)
        return site / f"{module}.py"

    yield install_one
    released.set()
    for module in modules:
        sys.modules.pop(module, None)


@pytest.fixture
def costs(tmp_path):
    return write_book(tmp_path / "costs.xlsx", Costs=COSTS)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        code = main([str(word) for word in words])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return run
