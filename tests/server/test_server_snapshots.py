import json
from datetime import date, datetime, time, timedelta
from pathlib import Path

import pytest
from api_client import Api, snapshot
from hypothesis import given, settings
from hypothesis import strategies as st

import cellcite
from cellcite.addin.snapshot import from_snapshot, to_snapshot
from cellcite.core.errors import InputError
from cellcite.core.sheets.address import Area
from cellcite.core.sheets.figures import Conventions
from cellcite.core.sheets.own_output import tagged
from cellcite.core.sheets.sheet import PLAIN, NamedArea, Sheet, Style
from cellcite.core.sheets.values import ErrorValue

REPORT = Path(__file__).parents[2] / "examples" / "report.xlsx"


def sent(sheet):
    return from_snapshot(json.loads(json.dumps(to_snapshot(sheet))))


def test_everything_that_a_sheet_holds_survives_the_trip():
    values = ["text", 1, 2.5, True, None, ErrorValue("#N/A"), "#N/A", date(2024, 2, 29), time(9, 30)]
    values += [datetime(2024, 1, 1, 12), timedelta(hours=30)]
    bold = Style(bold=True, fill="FFEE00", borders="tb", indent=2, align="center")
    sheet = Sheet(
        "It's here",
        {2: values, 3: ["a"], 4: ["b"], 5: ["c"], 2**20: [None, "last"]},
        styles={2: [bold], 3: [bold], 5: [bold]},
        formulas={2: {2: "=0+1"}},
        merges=[Area("It's here", 3, 1, 3, 4)],
        hidden_rows=frozenset({4}),
        hidden_columns=frozenset({2}),
        row_levels={4: 1},
        column_levels={2: 2},
        marks={(3, 1): "a"},
        named_areas=[NamedArea("Costs", Area("It's here", 2, 1, 5, 3), True, 1, 0)],
        written_in=Conventions(decimal_comma=True, doubtful_marks="."),
    )
    copy = sent(sheet)
    assert {key: value for key, value in vars(copy).items() if key != "styles"} == {
        key: value for key, value in vars(sheet).items() if key != "styles"
    }
    assert [copy.style(row, 1) for row in range(1, 8)] == [PLAIN, bold, bold, PLAIN, bold, PLAIN, PLAIN]


@pytest.mark.parametrize(
    "question", ["Q3 actual revenue in EMEA?", "total amount of overdue orders", "lease end date"]
)
def test_a_file_and_its_snapshots_give_the_same_answer(question):
    book = cellcite.open(REPORT)
    sheets = [to_snapshot(book.workbook.sheet(name)) for name in book.workbook.sheet_names]
    expected = book.ask(question).to_dict()
    got = Api().post("ask", sheets=sheets, active=book.workbook.active, question=question).json
    assert expected["cells"]
    assert {key: got[key] for key in expected} == expected | {"seconds": got["seconds"]}


@pytest.mark.parametrize(("from_1904", "day"), [(False, date(2024, 1, 1)), (True, date(2028, 1, 2))])
def test_a_number_under_a_date_format_is_a_date_in_the_rows_below_too(from_1904, day):
    formats = {"styles": [{"number_format": "d mmm yyyy"}, {"number_format": "0.0%"}], "looks": {"2": [0, 1]}}
    sheet = from_snapshot(snapshot([[45292], [45292, 0.125], [45292, 1]], from_1904=from_1904, **formats))
    assert [sheet.value(row, 1) for row in (1, 2, 3)] == [45292, day, day]
    assert sheet.text(2, 2) == "12.5%"


def test_inserted_answers_and_ask_results_come_as_empty():
    formulas = {"1": {"2": tagged("=A1"), "3": '=CELLCITE.ASK("q",A1:A2)'}, "2": {"1": "=A1+1"}}
    sheet = from_snapshot(snapshot([[1, 1, 9, "A1"], [2, None, 8]], formulas=formulas, spills=["C1:D2"]))
    assert (sheet.rows, sheet.formulas) == ({1: [1], 2: [2]}, {2: {1: "=A1+1"}})


@pytest.mark.parametrize(
    ("fault", "named"),
    [
        ({"format": 2}, "format"),
        ({"rows": {"0": [1]}}, "rows"),
        ({"rows": {"1": [[1]]}}, "row 1"),
        ({"rows": {"1": [10**400]}}, "row 1"),
        ({"rows": {"1": [{"date": "soon"}]}}, "row 1"),
        ({"rows": {"1": [1] * 16_385}}, "16,384"),
        ({"looks": {"1": [3]}}, "style"),
        ({"styles": [{"fill": "red"}]}, "fill"),
        ({"merges": ["A1:"]}, "address"),
        ({"colour": 1}, "colour"),
    ],
)
def test_a_faulty_snapshot_is_refused_with_its_fault_named(fault, named):
    with pytest.raises(InputError, match=named):
        from_snapshot(snapshot() | fault)


_ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["1", "2", "error", "date", "time", "seconds"]), inner, max_size=2)
    ),
    max_leaves=5,
)
_VALUE = st.sampled_from(
    [None, "Total", "North", "1,200", "2024", "\ud800", 7, -1.5, 1e15, True, {"error": "#REF!"}]
)
_AREA = st.sampled_from(["A1:C1", "A1:A4", "B2:C3", "A1:XFD1048576", "XFD1048576", "Other!A2:B2", "C3:A1"])
_LINES = st.sampled_from(["1", "2", "3", "4", "5", "1048576"])
_FORMAT = st.sampled_from(["General", "0%", "[h]:mm", "d/m/y", "@", '"', ";;;", "[>", "#,##0,,", ""])
_PLAUSIBLE = st.fixed_dictionaries(
    {
        "name": st.sampled_from(["Sheet", "a'b!c", "表"]),
        "rows": st.dictionaries(_LINES, st.lists(_VALUE, max_size=4)),
        "styles": st.lists(st.fixed_dictionaries({"number_format": _FORMAT}), min_size=2, max_size=2),
    },
    optional={
        "looks": st.dictionaries(_LINES, st.lists(st.integers(0, 1), max_size=4)),
        "formulas": st.dictionaries(_LINES, st.just({"2": "=SUM(B1:B3)", "3": "=SUM(("})),
        "merges": st.lists(_AREA, max_size=3),
        "spills": st.lists(_AREA, max_size=1),
        "named_areas": st.lists(
            st.fixed_dictionaries({"name": st.just("T"), "area": _AREA, "is_table": st.booleans()}),
            max_size=2,
        ),
        "hidden_rows": st.lists(st.integers(1, 5), max_size=3),
    },
)
_DAMAGE = st.dictionaries(st.sampled_from(list(to_snapshot(Sheet("S", {})))), _ANYTHING, max_size=1)


@pytest.fixture(scope="module")
def api():
    return Api()


@settings(max_examples=80)
@given(sheet=_PLAUSIBLE, damage=_DAMAGE)
def test_no_snapshot_crashes_the_server(api, sheet, damage):
    requests = {"tree": {}, "check": {}, "tidy": {}, "layout": {}, "cells": {"area": "A1:E6"}}
    for route, fields in (requests | {"ask": {"question": "total north"}}).items():
        reply = api.post(route, sheets=[sheet | damage], **fields)
        assert reply.status_code in (200, 400, 409, 413), (route, reply.json)


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"\xff\xfe", b"[" * 100_000, b'{"sheets": [1]}', b"{}"])
def test_a_body_that_is_no_request_gets_one_line(api, body):
    reply = api.client.post("/api/tree", data=body, headers=api.headers)
    assert (reply.status_code in (400, 411), reply.json["status"]) == (True, "error")
    assert "\n" not in reply.json["text"]
