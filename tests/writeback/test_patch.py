import json
import re
import zipfile
from contextlib import suppress
from datetime import date, datetime
from io import BytesIO

import openpyxl
import pytest
import xlsxwriter
from books import recalculated, write_book
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from written import SALES, answers_in, edited, highlights_in, parts_of, repack, sales, write

import cellcite
from cellcite.addin.writeback import parts as zip_parts
from cellcite.addin.writeback.file import clear_file
from cellcite.addin.writeback.patch import with_answers
from cellcite.addin.writeback.row import CELL_CHARACTERS, RANGES_HIGHLIGHTED, row_of
from cellcite.core.errors import CellciteError, WriteError

# openpyxl says of each workbook with sparklines that it would lose them.
pytestmark = pytest.mark.filterwarnings("ignore:.*extension is not supported")

SHEET = "xl/worksheets/sheet1.xml"


def answer(**fields):
    usual = {"question": "q", "text": "10", "values": [10], "cells": ["Sales!B2"], "formula": "=Sales!B2"}
    return cellcite.Answer(**usual | fields)


def patched(path, *answers):
    path.write_bytes(with_answers(path.read_bytes(), answers))
    return path


@pytest.fixture
def rich(tmp_path):
    """A workbook with things that a load and save would lose, and the user's own conditional formats."""
    with xlsxwriter.Workbook(tmp_path / "rich.xlsx") as book:
        sheet = book.add_worksheet("Sales")
        for number, row in enumerate(SALES):
            sheet.write_row(number, 0, row)
        sheet.write_row(4, 0, ["Total"])
        sheet.write_formula("B5", "=SUM(B2:B4)", None, 90)
        sheet.add_sparkline("E2", {"range": "B2:C2"})
        sheet.insert_textbox("G2", "Keep me")
        sheet.write_comment("A2", "A note")
        sheet.data_validation("C2:C4", {"validate": "integer", "criteria": ">", "value": 0})
        sheet.conditional_format("C2:C4", {"type": "data_bar", "data_bar_2010": True})
        red = book.add_format({"font_color": "red"})
        sheet.conditional_format("B2:B4", {"type": "formula", "criteria": '=$A2="cellcite"', "format": red})
        book.add_worksheet("Other").write("A1", "untouched")
    return tmp_path / "rich.xlsx"


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return sales(tmp_path_factory.mktemp("plain"))


def test_a_write_adds_a_row_with_a_live_formula_its_value_and_links(tmp_path):
    written = write(path := sales(tmp_path), '"B2" + "C3"', "North Q1 plus South Q2")
    assert (written.sheet, written.row) == ("Answers", 2)
    [(question, text, formula, reading, sources, time, further)] = answers_in(path)
    assert (question, text, formula) == ("North Q1 plus South Q2", "55", "=Sales!B2+Sales!C3")
    assert "North" in reading
    assert (sources, further) == ("Sales!B2, Sales!C3", "Sales!C3")
    assert abs(datetime.now() - time).total_seconds() < 600
    assert answers_in(path, values=True)[0][2] == 55
    sheet = openpyxl.load_workbook(path)["Answers"]
    assert [sheet[at].hyperlink.location for at in ("E2", "G2")] == ["Sales!B2", "Sales!C3"]
    assert highlights_in(path) == [{"B2", "C3"}, {"A2:A3", "B1:C1"}]


def test_parts_that_need_no_change_stay_byte_for_byte_and_so_do_the_cells(rich):
    before = parts_of(rich)
    write(rich)
    after = parts_of(rich)
    changed = {name for name in before if before[name] != after[name]}
    assert changed == {
        "[Content_Types].xml",
        "xl/workbook.xml",
        "xl/_rels/workbook.xml.rels",
        "xl/styles.xml",
        SHEET,
    }
    assert before[SHEET].split(b"</sheetData>")[0] == after[SHEET].split(b"</sheetData>")[0]
    order = [etree.QName(child).localname for child in etree.fromstring(after[SHEET])]
    assert order[order.index("dataValidations") - 4 :][:4] == ["conditionalFormatting"] * 4


def test_clear_gives_the_sheet_back_and_keeps_the_users_rules_and_the_answers(rich):
    before = parts_of(rich)[SHEET]
    write(rich)
    assert cellcite.open(rich).clear() == ["Sales"]
    assert parts_of(rich)[SHEET] == before
    assert len(answers_in(rich)) == 1
    cleared = rich.read_bytes()
    assert (clear_file(rich)[0], rich.read_bytes()) == ([], cleared)


def test_a_new_write_replaces_the_highlights_on_every_sheet_and_adds_no_styles(tmp_path):
    book = cellcite.open(path := sales(tmp_path, Costs=SALES))
    book.write(book.run('"Costs!C4"', "one"))
    styles = parts_of(path)["xl/styles.xml"]
    assert book.write(book.run('"Sales!B3"', "two")).row == 3
    assert highlights_in(path, "Costs") == []
    assert highlights_in(path)[0] == {"B3"}
    assert parts_of(path)["xl/styles.xml"] == styles


def test_answers_and_highlights_are_not_read_back_as_data(tmp_path):
    before = cellcite.open(path := sales(tmp_path)).trees()[0]
    write(path)
    after, answers = cellcite.open(path).trees()
    assert list(after.leaves()) == list(before.leaves())
    assert answers.tables == ()


def test_a_sheet_of_the_users_called_answers_is_left_alone(tmp_path):
    path = sales(tmp_path, ANSWERS=[["Question", "Answer"], ["Capital of Peru", "Lima"]])
    theirs = parts_of(path)["xl/worksheets/sheet2.xml"]
    assert [write(path).sheet, write(path).sheet] == ["Cellcite Answers"] * 2
    assert parts_of(path)["xl/worksheets/sheet2.xml"] == theirs


def test_a_renamed_answers_sheet_is_found_and_what_the_user_typed_under_it_stays(tmp_path):
    write(path := sales(tmp_path))
    edited(path, "xl/workbook.xml", b'"Answers"', b'"Log"')
    typed = (
        b'<row r="4"><c r="B4"><v>7</v></c></row><row r="5"><c r="A5" s="0"/></row><row r="9"/></sheetData>'
    )
    edited(path, "xl/worksheets/sheet2.xml", b"</sheetData>", typed)
    assert (write(path, question="next").row) == 5
    assert [row[:2] for row in answers_in(path, "Log")][1:] == [(None, 7), ("next", "10")]


def test_libreoffice_recalculates_the_row_and_its_saved_file_takes_another(tmp_path, rich):
    untidy = [["Item", "Cost"], ["Tea ", "1,200"], ["Jam", 5], ["tea", 30]]
    book = cellcite.open(texts := write_book(tmp_path / "texts.xlsx", Sales=untidy))
    total = book.run('sum(where("B2:B4", col("A") == "tea"))')
    assert row_of(total).is_array
    book.write(total)
    write(rich, 'sum("C2:C4")')
    (tmp_path / "table.csv").write_text("Day,Sold\n2024-03-01,4\n2024-03-02,6\n")
    write(tmp_path / "table.csv", 'max("A2:A3")', output=(copy := tmp_path / "copy.xlsx"))
    saved = recalculated(tmp_path / "saved", texts, rich, copy)
    assert [answers_in(path, values=True)[0][2] for path in saved] == [1230, 125, datetime(2024, 3, 2)]
    assert highlights_in(saved[1])[0] == {"C2:C4"}
    assert write(saved[1], '"B3"').row == 3
    assert highlights_in(saved[1]) == [{"B3"}, {"A3", "B1"}]
    cellcite.open(saved[1]).clear()
    assert highlights_in(saved[1]) == []
    assert b"dataBar" in parts_of(saved[1])[SHEET]


@pytest.mark.parametrize("question", ['=HYPERLINK("http://example.com","x")', "+1", "-1", "@SUM(A1)"])
def test_a_question_that_looks_like_a_formula_stays_text(tmp_path, question):
    cell = openpyxl.load_workbook(patched(sales(tmp_path), answer(question=question)))["Answers"]["A2"]
    assert (cell.value, cell.data_type, cell.quotePrefix) == (question, "s", True)


@given(st.lists(st.sampled_from([*"a <>&\"'\n\t\x00\x1b\x7f\uffff表😀", "_x0041_", "]]>"])).map("".join))
def test_any_question_is_read_back_as_it_was_asked(plain, text):
    copy = plain.with_name("copy.xlsx")
    copy.write_bytes(with_answers(plain.read_bytes(), [answer(question=f"a{text}z")]))
    etree.fromstring(parts_of(copy)["xl/worksheets/sheet2.xml"])
    assert cellcite.open(copy).workbook.sheet("Answers").value(2, 1) == f"a{text}z"


def test_text_is_cut_to_what_a_cell_holds():
    text = row_of(answer(text="😀" * 20_000)).answer
    assert CELL_CHARACTERS - 2 <= len(text.encode("utf-16-le")) // 2 <= CELL_CHARACTERS
    assert text.endswith("😀…")


@pytest.mark.parametrize("from_1904", [False, True])
def test_a_date_and_a_padded_id_are_cached_as_the_numbers_that_their_formulas_give(tmp_path, from_1904):
    with xlsxwriter.Workbook(path := tmp_path / "d.xlsx", {"date_1904": from_1904}) as book:
        sheet = book.add_worksheet("Sales")
        sheet.write("A1", date(2024, 3, 1), book.add_format({"num_format": "d mmm yyyy"}))
        sheet.write("B1", 42, book.add_format({"num_format": "00000"}))
    write(path, '"A1"')
    write(path, '"B1"')
    assert [row[1:3] for row in answers_in(path, values=True)] == [
        ("1 Mar 2024", datetime(2024, 3, 1)),
        ("00042", 42),
    ]


def test_a_date_typed_as_text_is_cached_as_that_text(tmp_path):
    write(path := write_book(tmp_path / "a.xlsx", Sales=[["Item", "Due"], ["Tea", "27.05.2024"]]))
    assert answers_in(path, values=True)[0][2] == "27.05.2024"


def test_newer_functions_are_stored_with_their_prefix_but_not_inside_text(tmp_path):
    path = patched(sales(tmp_path), answer(formula='=IFNA(Sales!B2,"IFNA(")'))
    assert answers_in(path)[0][2] == '=_xlfn.IFNA(Sales!B2,"IFNA(")'


def test_forty_thousand_scattered_sources_do_not_swamp_the_workbook(tmp_path):
    path = patched(sales(tmp_path), answer(cells=[f"Sales!B{2 * row}" for row in range(1, 40_001)]))
    assert sum(map(len, highlights_in(path))) == RANGES_HIGHLIGHTED
    assert max(map(len, re.findall(rb'sqref="[^"]*"', parts_of(path)[SHEET]))) < 8_192
    assert answers_in(path)[0][4].endswith("(40,000 cells in 40,000 ranges; the first 2,000 are highlighted)")


def test_the_row_as_plain_data_is_json():
    row = row_of(
        answer(values=["2024-03-01"], number_format="yyyy-mm-dd", notes=["Assumed Actual"], reading="R")
    )
    plain = json.loads(json.dumps(row.to_dict()))
    assert (plain["value"], plain["reading"], plain["link"]) == (
        "2024-03-01T00:00:00",
        "R\nAssumed Actual",
        "Sales!B2",
    )


def without_styles(parts):
    del parts["xl/styles.xml"]
    for name in ("[Content_Types].xml", "xl/_rels/workbook.xml.rels"):
        parts[name] = re.sub(rb"<[^<>]*styles\.xml[^<>]*>", b"", parts[name])


def with_prefixes(parts):
    for name in (SHEET, "xl/workbook.xml", "xl/styles.xml"):
        parts[name] = re.sub(rb"<(/?)(\w+[ />])", rb"<\1x:\2", parts[name]).replace(b"xmlns=", b"xmlns:x=")


@pytest.mark.parametrize("change", [without_styles, with_prefixes])
def test_workbooks_from_other_programs_take_answers_too(tmp_path, change):
    path = repack(sales(tmp_path), change)
    assert [write(path).row, write(path, '"C3"').row] == [2, 3]
    assert highlights_in(path)[0] == {"C3"}
    assert answers_in(path, values=True)[1][2] == 45


def test_a_strict_workbook_stays_strict(tmp_path):
    def strict(parts):
        for name, data in parts.items():
            parts[name] = re.sub(
                rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006",
                rb"purl.oclc.org/ooxml/\1",
                data,
            )

    write(path := repack(sales(tmp_path), strict))
    assert not any(b"org/spreadsheetml/2006" in data for data in parts_of(path).values())
    assert cellcite.open(path).workbook.sheet("Answers").value(2, 3) == 10


@pytest.mark.parametrize("size", [1, 7, 64, 333])
def test_the_end_of_the_cells_is_found_wherever_a_chunk_ends(tmp_path, monkeypatch, size):
    monkeypatch.setattr(zip_parts, "_CHUNK_BYTES", size)
    before = parts_of(path := sales(tmp_path))[SHEET]
    assert highlights_in(patched(path, answer())) == [{"B2"}]
    clear_file(path)
    assert parts_of(path)[SHEET] == before


def test_a_protected_sheet_is_cited_but_not_painted(tmp_path):
    path = edited(sales(tmp_path), SHEET, b"</sheetData>", b'</sheetData><sheetProtection sheet="1"/>')
    assert "protected" in write(path).notes[0]
    assert (highlights_in(path), len(answers_in(path))) == ([], 1)


@pytest.mark.parametrize(
    ("wrong", "cause"), [({"status": "unsure"}, "not sure"), ({"cells": ["Gone!A1"]}, "sheet 'Gone'")]
)
def test_an_unsure_answer_or_another_workbooks_is_refused(plain, wrong, cause):
    with pytest.raises(WriteError, match=cause):
        with_answers(plain.read_bytes(), [answer(**wrong)])


@given(st.data())
def test_a_mangled_part_gives_an_error_or_a_sound_zip(plain, data):
    parts = parts_of(plain)
    name = data.draw(st.sampled_from([SHEET, "xl/workbook.xml", "xl/styles.xml", "[Content_Types].xml"]))
    at = data.draw(st.integers(0, len(parts[name])))
    parts[name] = (
        parts[name][:at]
        + data.draw(st.binary(max_size=3))
        + parts[name][at + data.draw(st.integers(0, 40)) :]
    )
    with zipfile.ZipFile(mangled := BytesIO(), "w") as package:
        for each, content in parts.items():
            package.writestr(each, content)
    try:
        result = with_answers(mangled.getvalue(), [answer()])
    except CellciteError as error:
        assert "\n" not in str(error)
    else:
        assert parts_of(BytesIO(result)).keys() > parts.keys()


@given(st.data())
def test_a_mangled_zip_gives_an_error_or_one_that_is_no_more_damaged(plain, data):
    mangled = bytearray(plain.read_bytes())
    headers = [found.start() for found in re.finditer(b"PK", mangled)]
    at = data.draw(st.sampled_from(headers)) + data.draw(st.integers(0, 45))
    mangled[min(at, len(mangled) - 1)] = data.draw(st.integers(0, 255))
    try:
        result = with_answers(bytes(mangled), [answer()])
    except CellciteError as error:
        assert "\n" not in str(error)
    else:
        assert sound_parts(result) > sound_parts(mangled)


def sound_parts(data):
    """The names of the parts that unpack and match their checksums."""
    with zipfile.ZipFile(BytesIO(data)) as package:
        names = set()
        for name in package.namelist():
            with suppress(Exception):
                package.read(name)
                names.add(name)
        return names
