"""An installed plugin's fault is laid at its name, and the rest keeps working."""

import base64
import json
from threading import Event, Timer

import pytest
from outsiders import HANG, RENT, offering

import cellcite
from cellcite.addin.server.app import create_app
from cellcite.addin.server.options import Options
from cellcite.core.plugging import guard
from cellcite.testing import ScriptedModel, ask, sheet_from

WHO = "reasoner 'bad' (acme-bad 1.2)"
OBSCURE = "frobnicate the wombat"


def planning(plan, more=""):
    return f"return Verdict((Candidate({plan}{more}),))"


def writing(text, more=""):
    return planning(f"parse_plan({text!r}, 'Costs')", more)


FAULTS = [
    ("raise KeyError('x')", "failed: KeyError: 'x' (acme_bad.py, line 5)"),
    ("sys.exit(0)", "SystemExit"),
    ("return 42", "gave int as its result, where Verdict belongs"),
    ("pass", "gave NoneType"),
    ("return Verdict(Candidate(Constant(1)))", "where a tuple of Candidate belongs"),
    ("return Verdict(notes='one')", "where a tuple of str belongs"),
    ("return Verdict(unverified=(7,))", "cites no cell"),
    (planning("Constant(7)"), "cites no cell"),
    (planning("'B2'"), "gave str as a plan"),
    (planning("Select(('B2',))"), "must be an Area"),
    (planning("Aggregate('avg', Select.of(Cell('Costs', 2, 2)))"), "malformed plan"),
    (planning("Select.of(Cell('Costs', 0, 2))"), "malformed plan"),
    (writing('"Z99"'), "cited Costs!Z99, which lies outside"),
    (writing('"Nowhere!B2"'), "no such sheet"),
    (writing('"B2" * 0 + 999'), "its cells do not support"),
    (writing('"B2"', ", float('nan')"), "confidence nan"),
]


@pytest.mark.parametrize(("body", "cause"), FAULTS)
def test_a_faulty_reasoner_is_named_alone_and_passed_over_in_the_cascade(install, costs, body, cause):
    install("bad", offering("reasoners", "bad", body))
    install("good", offering("reasoners", "good", RENT))
    with pytest.raises(cellcite.PluginError) as raised:
        cellcite.open(costs, reasoner="bad").ask(OBSCURE)
    assert WHO in str(raised.value) and cause in str(raised.value)
    answer = cellcite.open(costs, cascade=["bad", "missing", "good"]).ask(OBSCURE)
    assert (answer.values, answer.reasoner) == ([1350], "good")
    assert WHO in " ".join(answer.notes) and "'missing'" in " ".join(answer.notes)


def test_an_empty_cell_is_a_doubt_and_not_a_fault(install, costs):
    install("bad", offering("reasoners", "bad", writing('"C3"')))
    install("good", offering("reasoners", "good", RENT))
    answer = cellcite.open(costs, reasoner="bad").ask(OBSCURE)
    assert answer.status == "unsure" and "Costs!C3 is empty" in answer.text and WHO in answer.text
    assert cellcite.open(costs, cascade=["bad", "good"]).ask(OBSCURE).values == [1350]


def test_a_figure_of_its_own_must_be_in_a_note(install, costs):
    install("vat", offering("reasoners", "vat", writing('"B2" * 1.21', ", notes=('VAT at 21%',)")))
    assert cellcite.open(costs, reasoner="vat").ask("with tax").values == [pytest.approx(1452)]


def test_one_that_hangs_in_the_cascade_leaves_time_for_the_planner(install):
    install("bad", offering("reasoners", "bad", HANG))
    sheet, model = sheet_from("Item | 2024\nRent | 1350\nFood | 9"), ScriptedModel('PLAN: "B2"')
    ask(OBSCURE, sheet, model=model)  # Imports take none of the time below.
    answer = ask(OBSCURE, sheet, model=model, cascade=("bad",), timeout=3)
    assert answer.values == [1350]
    assert f"{WHO} did not finish" in " ".join(answer.notes)


def test_one_that_keeps_hanging_is_given_no_more_threads(install, costs, monkeypatch):
    monkeypatch.setattr(guard, "LEAST_SECONDS", 0.01)
    install("bad", offering("reasoners", "bad", HANG))
    book = cellcite.open(costs, reasoner="bad", timeout=0.01)
    for cause in ["did not finish"] * guard.MOST_LEFT_BEHIND + ["is still busy"]:
        with pytest.raises(cellcite.PluginError, match=cause):
            book.ask("q")


def test_cancelling_does_not_wait_for_a_plugin(install, costs):
    install("bad", offering("reasoners", "bad", HANG))
    book, cancelled = cellcite.open(costs, reasoner="bad"), Event()
    Timer(0.1, cancelled.set).start()
    with pytest.raises(cellcite.CellciteError, match=r"^Cancelled"):
        book.ask("q", run=book.start(cancelled=cancelled))


def test_a_key_in_its_error_is_blanked(install, costs, monkeypatch):
    monkeypatch.setenv("ACME_API_KEY", "sk-0123456789")
    install("bad", offering("reasoners", "bad", "raise OSError('refused sk-0123456789')"))
    with pytest.raises(cellcite.PluginError, match=r"refused \[key\]"):
        cellcite.open(costs, reasoner="bad").ask("q")


def test_the_caller_of_a_faulty_plugin_is_not_blamed(install, costs):
    install("inner", offering("builders", "inner", "return None", "sheet, run"))
    install("good", offering("reasoners", "good", "question.trees()"))
    with pytest.raises(cellcite.PluginError, match=r"^The builder 'inner' \(acme-inner 1.2\) gave NoneType"):
        cellcite.open(costs, reasoner="good", builder="inner").ask("q")


FICKLE = f"{{'hang': lambda: exec({HANG!r}), 'raise': lambda: 1 / 0}}.get(question.text, int)(); {RENT}"


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_batch_goes_on(install, cli, costs, tmp_path, jobs):
    install("bad", offering("reasoners", "bad", FICKLE))
    (tmp_path / "copy.xlsx").write_bytes(costs.read_bytes())
    asked = [("costs.xlsx", "raise"), ("copy.xlsx", "hang"), ("costs.xlsx", "fine"), ("copy.xlsx", "fine")]
    (tmp_path / "q.jsonl").write_text("\n".join(json.dumps({"file": f, "question": q}) for f, q in asked))
    done = cli("batch", "q.jsonl", "--reasoner", "bad", "--timeout", 2, "--jobs", jobs)
    answers = [json.loads(line) for line in done.out.splitlines()]
    assert [answer["values"] for answer in answers] == [[], [], [1350], [1350]]
    assert all(WHO in answer["text"] for answer in answers[:2])


def test_the_server_goes_on(install, costs):
    install("bad", offering("reasoners", "bad", FICKLE))
    install("broken", "1 / 0")
    client = create_app(Options(token="t", settings=cellcite.Settings(timeout=2))).test_client()
    headers = {"Authorization": "Bearer t"}
    file = {"name": "costs.xlsx", "data": base64.b64encode(costs.read_bytes()).decode()}

    def post(question, status, reasoner="bad"):
        reply = client.post(
            "/api/ask", json={"file": file, "question": question, "reasoner": reasoner}, headers=headers
        )
        assert reply.status_code == status
        return reply.json

    offered = client.get("/api/session", headers=headers).json["reasoners"]
    assert ("bad", "Does bad") in [(each["name"], each["description"]) for each in offered]
    assert WHO in post("raise", 500)["text"] and WHO in post("hang", 500)["text"]
    assert "acme-broken 1.2" in post("q", 400, "broken")["text"]
    assert post("fine", 200)["cells"] == ["Costs!C2"]


def building(rows="Axis([2, 3], keys=(1,))", on="sheet"):
    return f"return Tree(sheet, (Table({on}, {rows}, Axis([2, 3], keys=(1,))),))"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return []", "where Tree belongs"),
        (building(on="Sheet('Costs', {2: ['Rent', 1, 2]})"), "another sheet"),
        (building("Axis([])"), "no rows"),
        (building("Axis([3, 2])"), "ascending"),
        (building("Axis(range(2, 10**9))"), "the sheet has rows 1 to 4"),
        (building("Axis([2], keys=(9,))"), "off the sheet"),
        (building("Axis([2], totals={2: Total([77])})"), "row 77"),
        (building("Axis([2], {2: (Header(Cell('Costs', 2, 1), 'Bonus'),)})"), "that cell shows 'Rent'"),
        (building("Axis([2], {2: (Header(Cell('Other', 2, 1), 'Rent'),)})"), "not on the sheet"),
        (building("Axis([2], {2: ('Rent',)})"), "where Header belongs"),
    ],
)
def test_a_faulty_tree_is_refused(install, costs, body, cause):
    install("bad", offering("builders", "bad", body, "sheet, run"))
    with pytest.raises(cellcite.PluginError, match=rf"^The builder 'bad' \(acme-bad 1.2\).*{cause}"):
        cellcite.open(costs, builder="bad").ask("Rent in 2024?")


@pytest.mark.parametrize("kind", ["readers", "selectors", "models", "embedders"])
def test_the_other_kinds_are_checked_too(install, costs, kind):
    install("bad", offering(kind, "bad", "return 'text'", "*_"))
    book = cellcite.open(costs, model="bad/any", embedder="bad")
    run = book.start()
    use = {
        "readers": lambda: cellcite.open(costs.rename(costs.with_suffix(".bad"))),
        "selectors": lambda: book.registry.get("selectors", "bad")(None, [], run),
        "models": lambda: run.complete("Hello"),
        "embedders": lambda: run.embed(["Hello"]),
    }
    with pytest.raises(cellcite.CellciteError, match=rf"{kind[:-1]} 'bad' \(acme-bad 1.2\)"):
        use[kind]()
