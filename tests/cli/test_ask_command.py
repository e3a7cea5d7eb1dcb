import io
import json
import re
import runpy
import subprocess
import sys

import pytest
from books import write_book
from commands import EXAMPLE, SALES, cli  # noqa: F401

import cellcite
from cellcite.addin.cli.main import COMMANDS
from cellcite.addin.text import width_of

# ruff: noqa: F811


@pytest.fixture
def sales(tmp_path):
    return write_book(tmp_path / "sales.xlsx", Sales=SALES, Costs=[["Item", "Cost"], ["Tea", 7], ["Jam", 8]])


@pytest.fixture
def talk(cli, monkeypatch):
    def run(path, *lines):
        monkeypatch.setattr(sys, "stdin", io.StringIO("\n".join(lines)))
        result = cli("ask", path, "--json")
        result.values = [json.loads(line)["values"] for line in result.out.splitlines()]
        return result

    return run


def test_a_cold_process_answers_about_the_example_and_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "cellcite", "ask", EXAMPLE, "Q3 actual EMEA revenue"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert done.stdout.startswith("$1,347 thousand\n")
    assert "='Profit and loss'!F8" in done.stdout
    imported = set(re.findall(r"\| +(\w+)", done.stderr))
    assert "cellcite" in imported
    assert not imported & {"litellm", "pandas", "openpyxl", "flask", "xlwings", "torch", "multiprocessing"}


def test_the_example_is_what_its_script_makes_and_its_totals_add_up(tmp_path):
    runpy.run_path(str(EXAMPLE.with_name("make_report.py")))["make"](tmp_path / "made.xlsx")
    kept, made = cellcite.open(EXAMPLE), cellcite.open(tmp_path / "made.xlsx")
    assert [dict(tree.sheet.rows) for tree in kept.trees()] == [
        dict(tree.sheet.rows) for tree in made.trees()
    ]
    assert kept.check() == []


def test_an_answer_shows_its_formula_sources_and_a_marked_excerpt(cli, sales):
    result = cli("ask", sales, '"C3"')
    assert (result.code, result.err) == (0, "")
    assert result.out.startswith("45\n")
    assert re.search(r"Formula +=Sales!C3\n +Sources +Sales!C3\n", result.out)
    assert re.search(r"3 │\{South *\} +30 \[ *45\]", result.out)
    assert "\x1b" not in result.out


def test_colour_marks_sources_and_context_apart_unless_no_color_is_set(cli, sales, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    painted = dict(map(reversed, re.findall(r"\x1b\[([\d;]+)m +(\w+) +\x1b", cli("ask", sales, '"C3"').out)))
    assert painted["45"] == painted["source"] != painted["context"] == painted["South"]
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in cli("ask", sales, '"C3"').out


def test_an_unsure_answer_exits_1_with_its_cause_and_readings_and_writes_nothing(cli, sales):
    before = sales.read_bytes()
    result = cli("ask", sales, '"B2"|"B3"', "--write")
    assert result.code == 1
    assert re.search(r"Not sure. It could be either.*1\. 10 .*North.*2\. 30 .*South", result.out, re.DOTALL)
    assert "Nothing was written" in result.err
    assert sales.read_bytes() == before


def test_write_and_clear_keep_stdout_for_the_answer(cli, sales):
    result = cli("ask", sales, "--sheet", "costs", '"B2"', "--json", "--write")
    assert json.loads(result.out)["cells"] == ["Costs!B2"]
    assert "row 2 of the sheet 'Answers'" in result.err
    assert cli("clear", sales).out == "Removed the highlights from Costs.\n"
    assert cli("clear", sales).out == "sales.xlsx has no highlights.\n"


@pytest.mark.parametrize(
    "command", [("ask", '"A2"'), ("ask", '"A2"|"B2"'), ("tree",), ("ask", '"A2"', "--sheet", "x")]
)
def test_cell_text_never_reaches_the_terminal_as_an_escape_sequence(cli, tmp_path, command):
    rows = [["Name\x1b]0;title\x07", "Cost"], ["Tea\x1b[2J\x9b31m\u202e\r", 7], ["Jam", 8]]
    result = cli(command[0], write_book(tmp_path / "a.xlsx", **{"S\x9b1m": rows}), *command[1:])
    assert "1m" in result.out + result.err
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", result.out + result.err)


def test_wide_and_combining_characters_keep_the_columns_in_line(cli, tmp_path):
    rows = [["地区", "Sum"], ["北京市", 10], ["Cafe\u0301", 20], ["x" * 90, 30]]
    out = cli("ask", write_book(tmp_path / "a.xlsx", S=rows), 'sum("B2:B4")').out
    ends = [width_of(line) for line in out.splitlines() if re.search(r"│.*\]$", line)]
    assert ends == [ends[0]] * 3
    assert (width_of("北京市"), width_of("Cafe\u0301")) == (6, 4)


def test_thousands_of_scattered_sources_fit_on_one_screen(cli, tmp_path):
    (path := tmp_path / "long.csv").write_text("Kind,Amount\n" + "odd,1\neven,2\n" * 4_000)
    out = cli("ask", path, 'sum(where("B2:B8001", col("A") == "even"))').out
    assert "4,000 cells: long!B3, long!B5" in out
    assert out.count("\n") < 25


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["ask", "gone.xlsx", "q"], "no such file"),
        (["ask", "Q3 revenue?", EXAMPLE], "The file comes first"),
        (["ask", "empty.xlsx", "q"], "empty"),
        (["ask", "corrupt.xlsx", "q"], "corrupt"),
        (["ask", "secret.xlsx", "q"], "password"),
        (["ask", "sales.xlsx", "q", "--sheet", "Nope"], "no sheet named 'Nope'"),
        (["ask", "sales.xlsx", "  "], "question is empty"),
        (["ask", "sales.xlsx", "q", "--output", "b.xlsx"], "Add --write"),
        (["ask", "sales.xlsx", "q", "--reasoner", "psychic"], "no reasoner"),
        (["ask", "sales.xlsx", "break"], "ZeroDivisionError"),
        (["ask", "sales.csv", "q", "--write"], "--output"),
        (["ask"], "required"),
        (["tree", "gone.xlsx"], "no such file"),
        (["clear", "corrupt.xlsx"], "corrupt"),
        (["clear", "gone.csv"], "no such file"),
        (["batch", "gone.jsonl"], "No such file"),
        (["batch", "q.jsonl", "--builder", "psychic"], "no builder"),
        (["batch", "q.jsonl", "--jobs", "0"], "above 0"),
        (["tidy", "sales.csv", "-o", "sales.csv"], "would replace"),
        (["aks"], "no command"),
    ],
)
def test_a_failure_is_one_line_with_its_cause_and_exit_2(cli, sales, monkeypatch, words, cause):
    monkeypatch.chdir(folder := sales.parent)
    (folder / "empty.xlsx").touch()
    (folder / "corrupt.xlsx").write_bytes(sales.read_bytes()[:900])
    (folder / "secret.xlsx").write_bytes(b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"))
    (folder / "sales.csv").write_text("a,b\n1,2\n")
    result = cli(*words)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err


@pytest.mark.parametrize(
    "words", ['FILE --json -- -1*"B2"', '--json -- FILE -1*"B2"', 'FILE "B2" --json * -1']
)
def test_options_may_stand_anywhere_and_a_question_needs_no_quotes(cli, sales, words):
    result = cli("ask", *(sales if word == "FILE" else word for word in words.split()))
    assert json.loads(result.out)["values"] == [-10]


def test_ctrl_c_ends_quietly(cli, sales):
    assert vars(cli("ask", sales, "interrupt")) == {"code": 130, "out": "", "err": ""}


def test_a_closed_pipe_ends_quietly():
    command = [sys.executable, "-m", "cellcite", "tidy", EXAMPLE]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_every_command_is_listed_in_the_help_and_named_in_the_docs(cli):
    docs = "".join(page.read_text(encoding="utf-8") for page in (EXAMPLE.parents[1] / "docs").glob("*.md"))
    listed = cli("--help").out
    assert [name for name in COMMANDS if f"\n  {name} " not in listed or f"cellcite {name}" not in docs] == []


def test_a_conversation_follows_up_changes_sheet_and_goes_on_after_an_error(talk, sales):
    result = talk(
        sales, '"C2"', "", "again", ":sheet Nope", ":sheet costs", '"B2"', ":write", ":quit", '"B3"'
    )
    assert (result.values, result.code) == ([[20], [20], [7]], 2)
    assert cellcite.open(sales).workbook.sheet("Answers").value(2, 3) == 7


def test_a_chosen_reading_is_remembered_until_it_is_forgotten(cli, talk, sales):
    either = '"B2"|"B3"'
    assert talk(sales, either, "2").values == [[], [30]]
    assert talk(sales, either, ":forget", either, "1").values == [[30], [], [10]]
    assert "B2" in cli("forget").out
    assert cli("forget", "--all").out == "Forgot 1 reading.\n"
    assert cli("ask", sales, either).code == 1


def test_a_conversation_reads_the_file_again_once_it_is_saved(cli, sales, monkeypatch):
    def lines():
        yield '"B2"'
        write_book(sales, Sales=[SALES[0], ["North", 11, 20], *SALES[2:]])
        yield from ('"B2"', "quit")

    typed = lines()
    monkeypatch.setattr("builtins.input", lambda _: next(typed))
    assert [json.loads(line)["values"] for line in cli("ask", sales, "--json").out.splitlines()] == [
        [10],
        [11],
    ]


def test_no_question_and_nothing_on_stdin_is_an_error(talk, sales):
    result = talk(sales)
    assert (result.code, "question is empty" in result.err) == (2, True)
