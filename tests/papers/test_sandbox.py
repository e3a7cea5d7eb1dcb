import socket

import pytest

from cellcite.core.models.sandbox import ProgramError, Sandbox


def test_a_program_has_its_inputs_its_prelude_and_the_host_functions():
    sandbox = Sandbox("def twice(n):\n    return 2 * n", {"figures": [1, 2]}, {"base": lambda: 10})
    assert sandbox.run("total = twice(sum(figures)) + base()", "total") == 16


def test_a_program_can_neither_read_nor_write_a_file(tmp_path):
    kept = tmp_path / "kept.txt"
    kept.write_text("private")
    for program in (f"x = open({str(kept)!r}).read()", f"x = open({str(kept)!r}, 'w').write('gone')"):
        with pytest.raises(ProgramError, match="Permission"):
            Sandbox().run(program, "x")
    assert kept.read_text() == "private"


def test_a_program_cannot_read_the_environment(monkeypatch):
    monkeypatch.setenv("A_TEST_VARIABLE", "private")
    with pytest.raises(ProgramError, match="not supported"):
        Sandbox().run("import os\nx = os.getenv('A_TEST_VARIABLE')", "x")


def test_a_program_cannot_reach_a_server():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        with pytest.raises(ProgramError, match="No module named 'socket'"):
            Sandbox().run(f"import socket\nx = socket.create_connection({server.getsockname()})", "x")
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        ("while True:\n    pass", "time limit"),
        ("import time\ntime.sleep(60)", "sleep limit"),
        ("x = [0] * 10**8", "memory limit"),
        ("def f():\n    return f()\nf()", "Recursion"),
        ("print('x' * 2_000_000)", "memory limit"),
    ],
)
def test_a_runaway_program_is_stopped(program, cause, capfd):
    seconds = 0.2 if cause == "time limit" else 10
    with pytest.raises(ProgramError, match=cause):
        Sandbox(seconds=seconds, memory=50_000_000).run(program, "None")
    assert capfd.readouterr().out == ""


def test_a_failure_is_one_line_that_says_where_and_why():
    with pytest.raises(ProgramError) as caught:
        Sandbox().run("tree = {}\nx = tree['Rent']", "x")
    assert str(caught.value).startswith("The program failed at line 2, `x = tree['Rent']`: KeyError")
