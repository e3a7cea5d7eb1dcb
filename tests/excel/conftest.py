"""Fixtures that put a test Excel beside the product, and a messy workbook to open in it."""

import json
import os
import pickle
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from desktop import Desktop
from messy_book import write_messy
from xlwings_engine import plug_in

from cellcite.addin.cli.main import main
from cellcite.addin.excel import link
from cellcite.addin.excel.errands import Errands
from cellcite.addin.excel.whereabouts import excel_container

CHILD_START = """
import pathlib, pickle, pytest, xlwings_engine
excel = pickle.loads(pathlib.Path(__file__).with_name("desktop.pickle").read_bytes())
xlwings_engine.plug_in(excel, pytest.MonkeyPatch())
"""


class SameProcess:
    """The child's side of the link without the process, so that a test can look at Excel afterwards."""

    def __init__(self):
        self._errands = Errands()

    def exchange(self, request):
        return json.dumps(self._errands.reply(json.loads(request))) + "\n"

    def stop(self):
        pass


@pytest.fixture(params=["Windows", "Darwin"])
def excel(request, tmp_path, monkeypatch):
    """A running Excel. `excel.apart()` moves it, as it then is, behind a real child process."""
    running, real_child = Desktop(request.param), link.Child
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    running.staging = excel_container()
    running.staging.mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(running.staging))
    plug_in(running, monkeypatch)
    monkeypatch.setattr(link, "Child", SameProcess)

    def apart():
        del running.apart
        (tmp_path / "desktop.pickle").write_bytes(pickle.dumps(running))
        (tmp_path / "sitecustomize.py").write_text(CHILD_START)
        monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), str(Path(__file__).parent)]))
        monkeypatch.setattr(link, "Child", real_child)

    running.apart = apart
    yield running
    assert not list(running.staging.iterdir()), "a copy was left behind"
    assert not any(book.is_scratch for book in running.books)


@pytest.fixture
def cellcite(capsys):
    def run(*words):
        code = main(list(map(str, words)))
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err, json=json.loads(out) if out[:1] == "{" else None)

    return run


@pytest.fixture
def messy(tmp_path):
    return write_messy(tmp_path / "messy.xlsx")
