"""`cellcite mcp`, through the official client over stdio; then its limits, directly."""

import asyncio
import json
import os
import sys

import pytest
from books import needs, write_book
from outsiders import COSTS

import cellcite
from cellcite.addin.agents.library import Library
from cellcite.addin.agents.results import RESULT_CHARACTERS, answer_result, tidy_result, tree_result
from cellcite.addin.book import load_plugins


@pytest.fixture
def allowed(tmp_path):
    """A folder with a workbook, beside one whose name starts alike and holds a secret."""
    for name in ("books", "books-private"):
        (tmp_path / name).mkdir()
    write_book(tmp_path / "books" / "costs.xlsx", Costs=COSTS)
    secret = write_book(tmp_path / "books-private" / "pay.xlsx", Pay=[["Role", "Pay"], ["Chief", 987654]])
    (tmp_path / "books" / "link.xlsx").symlink_to(secret)
    (tmp_path / "books" / "door").symlink_to(secret.parent)
    (tmp_path / "books" / "loop").symlink_to("loop")
    (tmp_path / "books" / "detour.xlsx").symlink_to("loop/../link.xlsx")
    return tmp_path / "books"


def library_of(*folders):
    return Library(folders, cellcite.Settings(), load_plugins(cellcite.Settings()))


def session(folder, calls):
    needs(module="mcp")
    from mcp import Client, StdioServerParameters

    async def talk():
        arguments = ["-m", "cellcite", "mcp", str(folder)]
        server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        async with Client(server) as client:
            return (await client.list_tools()).tools, [await client.call_tool(*call) for call in calls]

    return asyncio.run(asyncio.wait_for(talk(), 120))


def test_a_real_client_gets_a_cited_answer_and_nothing_from_outside(allowed):
    before = (allowed / "costs.xlsx").read_bytes()
    calls = [
        *(
            (tool, {"file": "link.xlsx", **more})
            for tool, more in (("ask", {"question": "B2"}), ("tree", {}), ("tidy", {}))
        ),
        ("tidy", {"file": "costs.xlsx", "limit": 10**6}),
        ("ask", {"file": "costs.xlsx", "question": "q", "sheet": "Nope"}),
        ("ask", {"file": "costs.xlsx", "question": "Rent in 2024?"}),
        ("tree", {"file": str(allowed / "costs.xlsx")}),
        ("tidy", {"file": "costs.xlsx", "offset": 1, "limit": 2}),
    ]
    tools, (*refused, asked, tree, tidy) = session(allowed, calls)
    assert {tool.name: tool.annotations.read_only_hint for tool in tools} == dict.fromkeys(
        ("ask", "tree", "tidy"), True
    )
    answer = asked.structured_content
    assert (answer["values"], answer["cells"], answer["formula"]) == ([1350], ["Costs!C2"], "=Costs!C2")
    assert json.loads(asked.content[0].text) == answer
    assert "Salaries  A4" in tree.content[0].text
    page = tidy.structured_content
    assert ([record["cell"] for record in page["records"]], page["next_offset"]) == (["C2", "B3"], 3)
    assert all(result.is_error for result in refused)
    assert all("outside the folders" in result.content[0].text for result in refused[:3])
    assert "no sheet named 'Nope'" in refused[4].content[0].text
    assert (allowed / "costs.xlsx").read_bytes() == before


@pytest.mark.parametrize(
    "file",
    [
        "../books-private/pay.xlsx",
        "../books-private/gone.xlsx",
        "{parent}/books-private/pay.xlsx",
        "link.xlsx",
        "door/pay.xlsx",
        "door/gone.xlsx",
        "detour.xlsx",
        "loop/../link.xlsx",
        "..",
    ],
)
def test_no_path_leads_out_of_the_folders(allowed, file):
    with pytest.raises(cellcite.InputError, match="outside the folders"):
        library_of(allowed).book(file.format(parent=allowed.parent))


@pytest.mark.parametrize("file", ["gone.xlsx", "", "a\0.xlsx", "x" * 300, "x" * 5000])
def test_what_is_no_file_is_refused(allowed, file):
    with pytest.raises(cellcite.InputError):
        library_of(allowed).book(file)


def test_a_folder_may_be_a_link_and_a_name_in_two_folders_is_refused(allowed):
    assert library_of(allowed / "door").book(str(allowed / "door" / "pay.xlsx")).run('"B2"').values == [
        987654
    ]
    write_book(allowed / "pay.xlsx", Costs=COSTS)
    with pytest.raises(cellcite.InputError, match="Give its whole path"):
        library_of(allowed, allowed / "door").book("pay.xlsx")


def test_a_book_is_kept_until_its_file_changes(allowed):
    library = library_of(allowed)
    assert library.book("costs.xlsx") is library.book("costs.xlsx")
    write_book(allowed / "costs.xlsx", Costs=[["Item", "Cost"], ["Rent", 7]])
    assert library.book("costs.xlsx").run('"B2"').values == [7]


def test_results_are_bounded_and_say_what_they_left_out(tmp_path):
    rows = [["Order", "Side", "Remark"]] + [[f"SO-{n}", n % 2, f"{n} " + "word " * 400] for n in range(1500)]
    wide = [["Line", *(f"Heading {n} of many" for n in range(30))]] + [
        [f"Line {n}", *range(30)] for n in range(30)
    ]
    book = cellcite.open(write_book(tmp_path / "a.xlsx", Orders=rows, **{f"S{n}": wide for n in range(40)}))
    answer = answer_result(book.run('where("C2:C1501", col("B") == 1)'))
    assert len(answer["values"]) + answer["left_out"]["values"] == 750
    page, tree = tidy_result(book, None, 0, 200), tree_result(book, None)
    assert page["next_offset"] == len(page["records"]) < 200
    assert "does not fit" in tree and '"S39"' in tree
    assert max(len(json.dumps(answer)), len(json.dumps(page)), len(tree)) <= RESULT_CHARACTERS
    assert tidy_result(book, "S1", 899, 200)["next_offset"] is None


def test_it_needs_a_folder(cli):
    needs(module="mcp")
    assert "required" in cli("mcp").err
    assert "is not a folder" in cli("mcp", "gone").err
