import json
import os
import re
import weakref
from io import BytesIO
from pathlib import Path

import openpyxl
import pytest
from api_client import SALES, Api, snapshot, upload
from books import write_book
from loopback import Loopback

from cellcite.addin.config import Profile, load_profiles
from cellcite.addin.server import shelf
from cellcite.core.settings import Settings
from cellcite.core.sheets.own_output import tagged

LEDGER = [["Id", "Region", "Amount"], *([f"A{n}", ("North", "South")[n % 2], n] for n in range(1, 9))]


def test_a_question_gets_a_cited_answer_and_the_sheet_need_not_be_sent_again():
    api = Api()
    first = api.post("ask", sheets=[snapshot()], question="South in Q2?").json
    assert (first["values"], first["cells"]) == ([45], ["Sales!C3"])
    assert first["insert"] == {"formula": tagged("=Sales!C3"), "reads": ["Sales!C3"]}
    second = api.post("ask", sheets=first["ids"], question="and Q1?", previous=first).json
    assert (second["values"], second["cells"], second["ids"]) == ([30], ["Sales!B3"], first["ids"])


def test_a_worker_that_lacks_a_sheet_asks_for_just_that_one():
    [known] = (api := Api()).run('"B2"')["ids"]
    [unknown] = Api().run('"B2"', snapshot(name="Other"))["ids"]
    reply = api.post("tree", sheets=[known, unknown])
    assert (reply.status_code, reply.json["missing"]) == (409, [unknown])


def test_the_id_follows_the_content_and_a_tree_is_built_once():
    api = Api(settings=Settings(trace=True))
    first, again = api.run('"B2"'), api.run('"B2"', snapshot(), snapshot(name="Other"))
    edited = api.run('"B2"', snapshot([SALES[0], ["North", 11, 20]]))
    assert first["ids"][0] == again["ids"][0] != edited["ids"][0]
    assert (first["values"], edited["values"]) == ([10], [11])
    assert ["Reading sheet Sales" in each["trace"] for each in (first, again, edited)] == [True, False, True]


def test_sheets_that_no_longer_fit_are_let_go(monkeypatch):
    alive, parse = weakref.WeakSet(), shelf.from_snapshot
    monkeypatch.setattr(shelf, "from_snapshot", lambda sent: (sheet := parse(sent), alive.add(sheet))[0])
    api = Api(cache_bytes=20_000_000)
    for number in range(30):
        sheet = snapshot([*SALES, ["East", number, 1]])
        assert api.post("ask", sheets=[sheet], question="East in Q1?").json["values"] == [number]
    assert 0 < len(alive) <= 5


def test_a_workbook_larger_than_the_cache_is_still_answered():
    answer = Api(cache_bytes=1).run('"A!B2" + "B!C3"', snapshot(name="A"), snapshot(name="B"))
    assert answer["values"] == [55]


def test_two_sheets_of_one_name_are_refused():
    assert "same name" in Api().run('"B2"', snapshot(), snapshot(LEDGER))["text"]


def test_within_leaves_out_everything_else():
    answer = Api().run('sum("B2:B4")', within="A1:B3")
    assert (answer["values"], answer["cells"]) == ([40], ["Sales!B2", "Sales!B3"])


def test_a_batch_goes_on_after_a_question_that_fails():
    reply = Api().post("batch", sheets=[snapshot()], questions=["North in Q1?", " ", "West in Q2?"]).json
    assert [each.get("values") for each in reply["answers"]] == [[10], None, [7]]


def test_a_stream_gives_the_steps_and_then_the_result_or_the_error():
    def lines(question):
        reply = Api().post("ask", {"Accept": "application/x-ndjson"}, sheets=[snapshot()], question=question)
        return [json.loads(line) for line in reply.text.splitlines()]

    *steps, answer = lines("North in Q1?")
    assert ({"step": "Reading sheet Sales"} in steps, answer["values"]) == (True, [10])
    assert lines(" ")[-1]["text"] == "The question is empty."


def test_a_chosen_reading_is_remembered_until_it_is_forgotten():
    api = Api()

    def asked():
        return api.post("ask", sheets=[snapshot()], question="the usual").json

    assert api.run('"C4"', question="The usual?", remember=True)["remembered"]
    assert (asked()["values"], asked()["remembered"]) == ([7], True)
    assert api.get("readings").json["questions"] == ["the usual"]
    assert api.post("forget", question="the usual").json == {"forgotten": 1}
    assert asked()["status"] == "unsure"


def test_a_reading_whose_cells_have_moved_is_neither_answered_nor_remembered():
    api = Api()
    chosen = {"question": "the usual", "reading": api.run('"C3"')["reading"], "remember": True}
    assert (
        "has changed" in api.run('"C3"', snapshot([SALES[0], ["East", 1, 2], *SALES[1:]]), **chosen)["text"]
    )
    assert api.get("readings").json["questions"] == []
    assert api.run('"C3"', **chosen)["values"] == [45]


def test_a_conditional_answer_watches_its_whole_list_and_a_lookup_only_its_cells():
    answer = Api().run('sum(where("C2:C9", col("B") == "North"))', snapshot(LEDGER))
    assert (answer["watch"], set(answer["insert"]["reads"])) == (
        ["Sales!A1:C10"],
        {"Sales!B2:B9", "Sales!C2:C9"},
    )
    assert set(Api().run('"C3"')["watch"]) == {"Sales!C3", "Sales!A3", "Sales!C1"}


def test_a_text_in_a_formula_is_not_taken_for_a_reference():
    rows = [["Id", "Note", "Amount"], ["a", "X!Z9", 1], ["b", "other", 2], ["c", "X!Z9", 4]]
    answer = Api().run('sum(where("C2:C4", col("B") == "X!Z9"))', snapshot(rows, name="It's Q1"))
    assert set(answer["insert"]["reads"]) == {"'It''s Q1'!B2:B4", "'It''s Q1'!C2:C4"}


def test_a_model_is_used_only_where_the_request_allows_it():
    with Loopback("no plan") as model:
        settings = Settings(**model.settings, retries=0)
        api = Api(settings=settings, profiles=load_profiles(settings))
        asked = {"sheets": [snapshot()], "question": "what is the meaning of it all"}
        assert api.get("session").json["defaults"]["model"] == settings.model
        assert api.post("suggest", sheets=[snapshot()], builder="dsp", reasoner="direct").json["questions"]
        assert api.post("ask", **asked, model="none").json["status"] == "unsure"
        assert model.prompts == []
        api.post("ask", **asked, model=settings.model)
        assert "meaning of it all" in model.prompts[0]


def test_past_the_limit_of_questions_for_a_model_those_without_one_go_on():
    api = Api(questions_at_once=0, profiles=[Profile("house", "openai/scripted")])
    assert api.post("run", sheets=[snapshot()], plan='"B2"', model="house").status_code == 429
    assert api.run('"B2"')["values"] == [10]


def test_an_installed_plugin_is_offered_and_answers(scripted):
    api = Api()
    offered = {each["name"]: each["package"] for each in api.get("session").json["reasoners"]}
    assert (offered["scripted"], offered["local"]) == ("scripted-reasoner", "")
    assert api.post("ask", sheets=[snapshot()], question='"B4"', reasoner="scripted").json["values"] == [5]


def test_the_tree_nests_headers_and_check_and_tidy_use_it():
    rows = [[None, 2024], ["Region", "Q1", "Q2"], *SALES[1:], ["Total", 45, 99]]
    sheets, api = [snapshot(rows, merges=["B1:C1"])], Api()
    [year] = [
        node
        for node in api.post("tree", sheets=sheets).json["tables"][0]["columns"]["nodes"]
        if node["children"]
    ]
    assert (year["label"], year["area"]) == ("2024", "Sales!B1:C6")
    assert [node["label"] for node in year["children"]] == ["Q1", "Q2"]
    [problem] = api.post("check", sheets=sheets).json["problems"]
    assert (problem["cell"], problem["expected"]) == ("Sales!C6", 72)
    tidy = api.post("tidy", sheets=sheets, table=0).json
    first = dict(zip(tidy["columns"], tidy["rows"][0], strict=True))
    assert [first[key] for key in ("cell", "row_1", "column_2", "value")] == ["B3", "North", "Q1", 10]
    assert len(api.post("tidy", sheets=sheets, csv=True).text.splitlines()) == 1 + len(tidy["rows"]) == 9
    assert api.post("tidy", sheets=sheets, table=1).status_code == 400


def test_any_worker_finds_the_served_file_and_follows_it_on_the_disk(tmp_path):
    path = write_book(tmp_path / "sales.xlsx", Sales=SALES)
    old = Api(file=path).get("file").json["file"]["id"]
    other = Api(file=path)
    assert other.post("run", file=old, plan='"B2"').json["values"] == [10]
    os.utime(write_book(path, Sales=[SALES[0], ["North", 12, 20]]), (1, 1))
    new = other.get("file").json["file"]["id"]
    assert other.post("run", file=new, plan='"B2"').json["values"] == [12]
    path.unlink()
    assert "cannot be read" in other.get("file").json["text"]


def test_a_window_has_shown_text_and_the_merges_that_reach_into_it(tmp_path):
    rows = [[("Title", {"bold": True})], [], [None, (0.5, {"num_format": "0%"})]]
    file = upload(write_book(tmp_path / "book.xlsx", merges=["A1:C2"], Sheet=rows))
    window = Api().post("cells", file=file, area="B2:C3").json
    assert [(cell["text"], cell.get("ends")) for cell in window["cells"]] == [
        ("50%", None),
        ("Title", [2, 3]),
    ]
    assert Api().post("cells", file=file, area="A1:XFD9999").status_code == 413


@pytest.mark.parametrize("name", ["sales.xlsx", "sales.csv"])
def test_a_download_has_the_answers_in_it(tmp_path, name):
    path, api = write_book(tmp_path / name, sales=SALES), Api()
    if path.suffix == ".csv":
        path.write_text("\n".join(",".join(map(str, row)) for row in SALES))
    answer = api.post("ask", file=upload(path), question="South in Q2?").json
    copy = openpyxl.load_workbook(BytesIO(api.post("download", file=answer["ids"][0], answers=[answer]).data))
    assert [cell.value for cell in copy["Answers"][2][:3]] == ["South in Q2?", "45", "=sales!C3"]
    assert copy["sales"]["C3"].value == 45


@pytest.mark.parametrize(
    ("name", "data"), [("a.xlsx", "bm8="), ("a.exe", "bm8="), ("a.csv", "!"), ("..", "bm8="), ("a.csv", "")]
)
def test_an_upload_that_cannot_be_read_gets_one_line(name, data):
    reply = Api().post("file", file={"name": name, "data": data})
    assert (reply.status_code, "cellcite-" in reply.json["text"]) == (400, False)


def test_the_docs_name_every_route():
    rules = {rule.rule for rule in Api().client.application.url_map.iter_rules() if rule.endpoint != "static"}
    page = (Path(__file__).parents[2] / "docs" / "http-api.md").read_text(encoding="utf-8")
    assert set(re.findall(r"`(?:GET|POST) (/[\w/.]*)", page)) == rules


@pytest.mark.parametrize("size", [16, 32, 64, 80])
def test_the_ribbon_icons_have_their_sizes_and_may_be_cached(size):
    with Api().client.get(f"/static/icons/icon-{size}.png") as reply:
        assert int.from_bytes(reply.data[16:20]) == size
        assert reply.headers["Cache-Control"].startswith("max-age")
