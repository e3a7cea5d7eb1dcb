"""Runs the command line in this process, with a reasoner whose questions are plans."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from cellcite.addin.cli.main import main

EXAMPLE = Path(__file__).parents[2] / "examples" / "report.xlsx"
SALES = [["Region", "Q1", "Q2"], ["North", 10, 20], ["South", 30, 45], ["East", 50, 60]]

PLUGIN = """
import os, threading
from cellcite.core.plugging.hookspecs import hookimpl
from cellcite.core.question import Candidate, Verdict
from cellcite.core.plans.syntax import parse_plan

together = threading.Barrier(40)

def reason(question, run):
    if question.text == "die":
        os._exit(9)
    if question.text == "break":
        raise ZeroDivisionError("two\\nlines")
    if question.text == "interrupt":
        raise KeyboardInterrupt
    if question.text == "meet":
        together.wait(20)
    text = {"meet": '"B2"', "again": question.previous and question.previous.plan}.get(question.text)
    plans = [Candidate(parse_plan(each, question.sheets[0])) for each in (text or question.text).split("|")]
    return Verdict(tuple(plans), "It could be either." if plans[1:] else "", notes=(f"pid {os.getpid()}",))

@hookimpl
def register_reasoners(register):
    register("literal", reason)
"""


@pytest.fixture
def cli(capsys, tmp_path_factory, monkeypatch):
    """`cli(words)` gives code, out and err. The question '"B2"|"B3"' is unsure between two readings."""
    folder = tmp_path_factory.mktemp("plugin")
    (folder / "literal_plugin.py").write_text(PLUGIN)
    (info := folder / "literal_plugin-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: literal-plugin\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[cellcite]\nliteral = literal_plugin\n")
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("CELLCITE_REASONER", "literal")
    monkeypatch.setenv("COLUMNS", "100")
    for name in ("FORCE_COLOR", "NO_COLOR", "TERM"):
        monkeypatch.delenv(name, raising=False)

    def run(*words):
        code = main([str(word) for word in words])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return run
