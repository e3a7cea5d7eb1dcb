import json
import os

import pytest
from cases import OPERATING_EXPENSES, OPERATING_SCHEMA, book_of, by_prompt, headers_of, ledger, sheet_of
from loopback import Cut, Failure, Loopback

from cellcite.core.errors import InputError, ModelError
from cellcite.core.folders import cache_folder
from cellcite.core.models.model import ReplyError, TooLong, count_tokens
from cellcite.plugins.astra.options import Options
from cellcite.plugins.astra.refine import choose_mode

KEYS = [
    "Year ended December 31, - 2019",
    "Year ended December 31, - 2018",
    "Per ASM - change",
    "Percent - change",
]
WRITTEN = {
    row[0]: dict(zip(KEYS, row[1:], strict=True)) for row in list(OPERATING_EXPENSES.rows.values())[2:]
}
PLACEHOLDERS = {f"<A{row}>": f"<B{row}:E{row}>" for row in range(3, 8)}
PROGRAM = """```python
start_table({"B": ["B1", "B2"], "C": ["B1", "C2"], "D": ["D1", "D2"], "E": ["E1", "E2"]})
for row in range(3, last_row + 1):
    if text("B", row):
        add_row(row, [f"A{row}"])
```"""
REPLIES = {"dsp": WRITTEN, "sre": PLACEHOLDERS, "pss": PROGRAM}
LIST_SCHEMA = {"headers": {c: [f"{c}1"] for c in "ABC"}, "rows": [2, 50_001], "type": "simple", "keys": ["A"]}


def built(builder, *steps, sheet=OPERATING_EXPENSES, **settings):
    with Loopback(*steps) as server:
        book = book_of(server, sheet, builder=builder, **settings)
        run = book.start()
        return book.tree("S", run), server.prompts, "\n".join(run.trace)


@pytest.mark.parametrize("builder", ["dsp", "sre", "pss", "astra"])
def test_operating_expenses_get_qualified_headers_in_two_calls(builder):
    tree, prompts, trace = built(builder, by_prompt(schema=OPERATING_SCHEMA, **REPLIES))
    paths = headers_of(tree)
    assert len(paths) == 20
    assert paths["C4"] == (["Fuel and oil"], ["Year ended December 31,", "2018"])
    assert paths["D6"] == (["Depreciation"], ["Per ASM", "change"])
    assert paths["E6"] == (["Depreciation"], ["Percent", "change"])
    assert list(tree.tables[0].rows.totals[7].parts) == [3, 4, 5, 6]
    assert len(prompts) == 2
    assert "coverage 100%, integrity 100%" in trace


def test_dsp_tells_equal_values_under_equal_labels_apart_by_their_sections():
    sheet = sheet_of(
        [["Group", "n"], ["Urban"], ["Men", 5], ["Women", 5], ["Rural"], ["Men", 5], ["Women", None]]
    )
    schema = {"headers": {"A": ["A1"], "B": ["B1"]}, "rows": [2, 7], "type": "complex", "keys": ["A"]}
    tree = {"Rural": {"Men": {"n": 5}, "Women": {"n": None}}, "Urban": {"Women": {"n": 5}, "Men": {"n": 5}}}
    (table,) = built("dsp", schema, tree, sheet=sheet)[0].tables
    paths = {row: [header.cell.a1 for header in table.row_path(row)] for row in table.rows.lines}
    assert paths == {3: ["A2", "A3"], 4: ["A2", "A4"], 6: ["A5", "A6"], 7: ["A5", "A7"]}


def test_dsp_tells_a_column_header_from_a_row_label_with_the_same_text():
    sheet = sheet_of([["From", "Leeds", "York"], ["Leeds", 0, 25], ["York", 25, 0]])
    schema = {"headers": {c: [f"{c}1"] for c in "ABC"}, "rows": [2, 3], "type": "complex", "keys": ["A"]}
    written = {"Leeds": {"Leeds": 0, "York": 25}, "York": {"Leeds": 25, "York": 0}}
    leaves = built("dsp", schema, written, sheet=sheet)[0].leaves()
    assert [[h.cell.a1 for h in (*leaf.row_path, *leaf.column_path)] for leaf in leaves] == [
        ["A2", "B1"],
        ["A2", "C1"],
        ["A3", "B1"],
        ["A3", "C1"],
    ]


def test_in_sre_a_bare_q1_is_a_name_and_not_an_address():
    tree, _, _ = built("sre", OPERATING_SCHEMA, {"A1": PLACEHOLDERS})
    assert tree.tables[0].row_path(3)[0] == (None, "A1")


def test_invented_values_are_a_structural_fault_and_the_hierarchy_is_redone():
    invented = {
        label: dict.fromkeys(KEYS[:2], 777) | {key: row[key] for key in KEYS[2:]}
        for label, row in WRITTEN.items()
    }
    tree, prompts, _ = built("dsp", OPERATING_SCHEMA, invented, OPERATING_SCHEMA, WRITTEN)
    assert "Work out how" in prompts[2] and "No cell holds 777" in prompts[2]
    assert len(headers_of(tree)) == 20


def test_an_omission_is_supplemented_under_the_same_hierarchy():
    items = list(PLACEHOLDERS.items())
    tree, prompts, trace = built("sre", OPERATING_SCHEMA, dict(items[:2]), dict(items[2:]))
    assert len(prompts) == 3 and "rows 5, 6, 7" in prompts[2]
    assert "Attempt 2 (sre): coverage 100%" in trace
    assert len(headers_of(tree)) == 20


def test_after_three_poor_attempts_the_best_is_kept():
    def first(count):
        named = PROGRAM.replace("add_row(row, [", f'add_row(row, ["#{count} rows", ')
        return named.replace("last_row + 1", str(3 + count))

    tree, prompts, _ = built("pss", OPERATING_SCHEMA, first(1), first(3), first(2))
    assert len(prompts) == 4
    assert tree.tables[0].row_path(3)[0].label == "3 rows"


def test_a_row_left_out_of_a_tree_that_passes_is_still_summed():
    without_one = {key: value for key, value in PLACEHOLDERS.items() if key != "<A5>"}
    with Loopback(OPERATING_SCHEMA, without_one) as server:
        answer = book_of(server, OPERATING_EXPENSES, builder="sre").run('sum("B3:B7")')
    assert len(server.prompts) == 2
    assert answer.values == [pytest.approx(9.4)] and len(answer.cells) == 4


def test_a_column_left_out_of_every_attempt_is_supplied_by_the_layout():
    tree, _, trace = built("sre", OPERATING_SCHEMA, {f"<A{row}>": f"<B{row}:D{row}>" for row in range(3, 8)})
    assert headers_of(tree)["E4"] == (["Fuel and oil"], ["Percent", "change"]) and "left out" in trace


def test_a_failing_program_is_corrected_from_its_trace():
    _, prompts, _ = built("pss", OPERATING_SCHEMA, "add_rows(3)", "start_table(7)", PROGRAM)
    assert "NameError" in prompts[2] and "what they take" in prompts[3]


def test_the_mode_follows_the_token_budget():
    wordy = sheet_of([["Clause", "Text"], *([n, "word " * 300] for n in range(40))])
    assert choose_mode(OPERATING_EXPENSES, 32_000, Options()) == "dsp"
    assert choose_mode(OPERATING_EXPENSES, 2_000, Options()) == "sre"
    assert choose_mode(wordy, 32_000, Options()) == "sre"
    assert choose_mode(ledger(400), 32_000, Options()) == "pss"


def test_astra_builds_a_flat_table_from_its_schema_alone():
    tree, prompts, _ = built("astra", LIST_SCHEMA, sheet=ledger(30))
    assert len(prompts) == 1
    assert headers_of(tree)["C31"] == (["SO-29"], ["Revenue"])


def test_astra_turns_to_addresses_when_the_written_tree_is_cut():
    tree, _, trace = built("astra", by_prompt(schema=OPERATING_SCHEMA, dsp=Cut('{"Sal'), sre=PLACEHOLDERS))
    assert tree.builder == "sre" and "Going on with sre" in trace


def test_pss_keeps_a_long_ledger_columnar_and_its_prompts_short():
    program = """
start_table({c: [c + "1"] for c in "BC"})
for r in range(2, last_row + 1):
    add_row(r, [f"A{r}"])"""
    tree, prompts, _ = built("pss", LIST_SCHEMA, program, sheet=ledger(50_000))
    assert tree.tables[0].rows.lines == range(2, 50_002) and not tree.tables[0].rows.paths
    assert max(map(count_tokens, prompts)) < 6_000


@pytest.mark.parametrize("builder", ["dsp", "sre", "ohd"])
def test_a_builder_that_needs_the_whole_table_refuses_before_any_call(builder):
    with Loopback("unused") as server, pytest.raises(TooLong, match="does not fit"):
        book_of(server, ledger(5_000), builder=builder).tree("S")
    assert not server.prompts


@pytest.mark.parametrize("builder", ["dsp", "sre", "pss", "astra", "ohd"])
@pytest.mark.parametrize("bad", ["", "I am sorry.", Cut('{"headers": {'), {"tables": 3, "headers": []}])
def test_a_bad_reply_is_asked_for_again_and_then_a_clear_error(builder, bad):
    steps = [bad] if builder == "ohd" else [OPERATING_SCHEMA, bad]
    with pytest.raises(ReplyError) as caught:
        built(builder, *steps)
    assert "\n" not in str(caught.value)
    assert not list(cache_folder().glob("trees/*"))


def test_a_bad_key_is_not_tried_again():
    with pytest.raises(ModelError) as caught:
        built("astra", Failure(401))
    assert not isinstance(caught.value, ReplyError)


def test_a_tree_is_built_once_for_its_content_builder_and_model():
    with Loopback(by_prompt(schema=OPERATING_SCHEMA, **REPLIES)) as server:

        def calls(sheet=OPERATING_EXPENSES, **settings):
            before = len(server.prompts)
            tree = book_of(server, sheet, **{"builder": "sre"} | settings).tree("S")
            assert headers_of(tree)["D6"] == (["Depreciation"], ["Per ASM", "change"])
            assert 7 in tree.tables[0].rows.totals
            return len(server.prompts) - before

        edited = sheet_of([*list(OPERATING_EXPENSES.rows.values())[:-1], ["Total", "9.41"]], ["B1:C1"])
        assert [calls(), calls()] == [2, 0]
        (entry,) = cache_folder().glob("trees/*")
        assert json.loads(entry.read_text())["format"] == 1 and "Fuel" not in entry.read_text()
        assert os.name == "nt" or (entry.stat().st_mode | entry.parent.stat().st_mode) & 0o077 == 0
        for damaged in (entry.read_text()[:50], entry.read_text().replace('"to":7', '"to":5'), "[]"):
            entry.write_text(damaged)
            assert [calls(), calls()] == [2, 0]
        assert [calls(builder="pss"), calls(model="openai/other"), calls(edited)] == [2, 2, 2]


def test_one_question_has_a_model_build_only_a_few_sheets():
    sheets = [sheet_of(list(ledger(5 + n).rows.values()), name=f"Shop {n}") for n in range(8)]
    with Loopback(LIST_SCHEMA) as server:
        book = book_of(server, *sheets, builder="astra")
        run = book.start()
        assert all(book.tree(sheet.name, run).tables for sheet in sheets)
    assert len(server.prompts) == 3


@pytest.mark.parametrize("chosen", [{"k3": 1}, {"attempts": 0}, {"k1": "many"}, {"direction": "up"}])
def test_a_wrong_setting_is_named(chosen):
    with pytest.raises(InputError, match=next(iter(chosen))):
        built("dsp", "unused", plugins={"astra": chosen})
