import csv
import io
import json
import re
import sys
import time

from books import needs, write_book
from commands import EXAMPLE, SALES, cli  # noqa: F401

import cellcite
from cellcite.addin.terminal import progress

# ruff: noqa: F811


def test_tree_json_has_a_line_a_file_with_the_leaves_of_its_trees(cli, tmp_path):
    result = cli("tree", "--json", EXAMPLE, tmp_path / "gone.xlsx", write_book(tmp_path / "a.xlsx", Empty=[]))
    example, gone, empty = map(json.loads, result.out.splitlines())
    assert example["file"] == str(EXAMPLE)
    assert example["leaves"] == [
        {"cell": str(cell), "headers": [str(header.cell) for header in (*beside, *above)]}
        for tree in cellcite.open(EXAMPLE).trees()
        for cell, beside, above in tree.leaves()
    ]
    assert (result.code, "no such file" in gone["error"], empty["leaves"]) == (2, True, [])


def test_tree_draws_nested_headers_and_abridges_a_long_list(cli):
    out = cli("tree", EXAMPLE).out
    assert re.search(r"├─ Q3  F4\n.*│  ├─ Actual  F5\n.*│  └─ Budget  G5", out)
    assert "Total revenue  A10  (total)" in out
    assert ("174 more rows" in out, "SO-1090" in out) == (True, False)
    assert "SO-1090" in cli("tree", EXAMPLE, "--sheet", "Orders", "--all").out


def test_tree_gives_the_audits_findings(cli, tmp_path):
    path = write_book(tmp_path / "a.xlsx", S=[["Region", "Q1", "Q1"], *SALES[1:]])
    assert re.search(r"Audit: .*same headers", cli("tree", path).out)


def test_tidy_gives_each_value_with_its_headers_and_address(cli):
    rows = csv.DictReader(io.StringIO(cli("tidy", EXAMPLE, "--sheet", "Profit and loss").out))
    by_cell = {row["cell"]: row for row in rows}
    wanted = ("row_1", "row_2", "column_1", "column_2", "value", "unit", "is_total")
    assert [by_cell["F8"][name] for name in wanted] == [
        "Revenue",
        "EMEA",
        "Q3",
        "Actual",
        "1347",
        "$ thousand",
        "False",
    ]
    assert by_cell["F10"]["is_total"] == "True"


def test_tidy_disarms_text_that_would_run_as_a_formula_but_not_negative_figures(cli, tmp_path):
    (path := tmp_path / "a.csv").write_text("Name,@Note,Cost\n=1+1,+cmd|x,-5\nJam,-ish,8\n")
    assert cli("tidy", path, "-o", tmp_path / "out.csv").out == ""
    cells = {
        cell for row in csv.reader(io.StringIO((tmp_path / "out.csv").read_text("utf-8-sig"))) for cell in row
    }
    assert {"'=1+1", "'+cmd|x", "'@Note", "'-ish"} < cells
    assert [cell for cell in cells if cell[:1] in tuple("=+-@")] == ["-5"]


def test_tidy_in_python_is_a_dataframe_whose_parts_add_up_to_the_total():
    needs(module="pandas")
    frame = cellcite.open(EXAMPLE).tidy("Profit and loss")
    parts = frame.query("row_1 == 'Revenue' and column_2 == 'Actual' and not is_total")
    assert parts.value.sum() == frame.set_index("cell").value["J10"] == 15_807


def test_check_exits_1_and_names_a_total_that_differs_from_its_parts(cli, tmp_path):
    path = write_book(tmp_path / "a.xlsx", S=[*SALES, ["Total", 90, 150]])
    result = cli("check", path)
    assert (result.code, result.out.splitlines()[0]) == (1, "S!C5")
    [problem] = json.loads(cli("check", path, "--json").out)["problems"]
    assert (problem["cell"], problem["stated"], problem["expected"]) == ("S!C5", 150, 125)
    assert cli("check", EXAMPLE).code == 0


def test_plugins_lists_built_in_and_installed_names(cli):
    listed = json.loads(cli("plugins", "--json").out)
    assert {"auto", "local", "literal"} <= set(listed["reasoners"])
    assert "layout" in listed["builders"]
    assert "\n  literal" in cli("plugins").out


def test_progress_is_drawn_on_stderr_and_then_erased(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0.01)
    monkeypatch.delenv("TERM", raising=False)
    with progress.Progress() as shown:
        shown.count(1, 4)
        for _ in range(2_000):
            if "1 of 4" in terminal.getvalue():
                break
            time.sleep(0.01)
    assert re.search(r"\[######-{18}\] 1 of 4  \d+ s\r +\r$", terminal.getvalue())
