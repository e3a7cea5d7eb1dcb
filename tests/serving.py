"""A real server on a free port of 127.0.0.1, in a thread of the test's own process, and a plugin for it."""

import socket
import sys
import time
from contextlib import contextmanager
from importlib import import_module
from threading import Thread

import pytest
import uvicorn

from cellcite.addin.server.asgi import configured


@contextmanager
def serving(options, port=0):
    """Gives the server's URL."""
    server = uvicorn.Server(configured(options))
    with socket.create_server(("127.0.0.1", port)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        while thread.is_alive() and not server.started:
            time.sleep(0.005)
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join(10)


_PLUGIN = '''
"""A reasoner for tests. The question is a plan; "A | B" is a doubt between two; "wait" never ends."""

import time
from threading import Event

from cellcite.core.plugging.hookspecs import hookimpl
from cellcite.core.question import Candidate, Verdict
from cellcite.core.plans.syntax import parse_plan

waiting, stopped = Event(), Event()


def reason(question, run):
    if question.text == "crash":
        raise ValueError(question.workbook.sheet(question.sheets[0]).value(2, 1))
    try:
        while question.text == "wait" and run.seconds < 30:
            run.step("Thinking hard")
            waiting.set()
            time.sleep(0.02)
    except Exception:
        stopped.set()
        raise
    plans = [Candidate(parse_plan(text, question.sheets[0])) for text in question.text.split(" | ")]
    return Verdict(tuple(plans), doubt="It can be read in two ways." if len(plans) > 1 else "")


@hookimpl
def register_reasoners(register):
    register("scripted", reason, "Takes the question for a plan")
'''


def install_scripted(folder):
    """Lays out the reasoner "scripted" in `folder` as pip would. Put the folder on the path."""
    (folder / "scripted_reasoner.py").write_text(_PLUGIN)
    (info := folder / "scripted_reasoner-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: scripted-reasoner\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[cellcite]\nscripted = scripted_reasoner\n")
    return folder


@pytest.fixture
def scripted(tmp_path_factory, monkeypatch):
    """The module of the reasoner "scripted", which servers made during the test offer."""
    monkeypatch.syspath_prepend(install_scripted(tmp_path_factory.mktemp("plugin")))
    yield import_module("scripted_reasoner")
    del sys.modules["scripted_reasoner"]
