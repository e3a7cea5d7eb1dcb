"""One workbook with a little of everything reads the same as .xlsx, .xls and .ods."""

import subprocess
from datetime import date, datetime, time, timedelta

import pytest
import xlsxwriter
from books import needs
from packages import first_sheet, ods, opened, parts_of, xlsb, zipped
from python_calamine import CalamineWorkbook

from cellcite.core.sheets.address import Area
from cellcite.core.sheets.own_output import tagged
from cellcite.core.sheets.sheet import NamedArea
from cellcite.core.sheets.values import ErrorValue

VALUES = {
    "General": "  Tea & <cake>",
    "#,##0": 1234,
    "0.0%": 0.125,
    '#,##0.00" €"': 9.5,
    "000000": 482,
    "d mmm yyyy": date(2024, 2, 29),
    "yyyy-mm-dd hh:mm": datetime(2024, 2, 29, 8, 30),
    "hh:mm": time(8, 30),
    "[h]:mm": timedelta(hours=30),
}
SHOWN = [
    "Tea & <cake>",
    "1,234",
    "12.5%",
    "9.50 €",
    "000482",
    "29 Feb 2024",
    "2024-02-29 08:30",
    "08:30",
    "30:00",
]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("formats") / "all.xlsx"
    with xlsxwriter.Workbook(path, {"date_1904": True}) as book:
        book.add_worksheet("Cover").write("A1", "Cover")
        sheet = book.add_worksheet("Q1 data")
        sheet.activate()
        book.add_worksheet("Workings").hide()
        for column, (code, value) in enumerate(VALUES.items()):
            sheet.write(0, column, value, book.add_format({"num_format": code}))
        looks = {"bold": True, "italic": True, "indent": 1, "bg_color": "#FFFF00", "font_color": "#FF0000"}
        sheet.write("A2", "Looks", book.add_format(looks | {"top": 1, "right": 1}))
        sheet.merge_range("A4:C5", "Merged", book.add_format({"align": "center"}))
        up = book.add_format({"font_script": 1})
        sheet.write_rich_string("A6", "2019", up, "1")
        sheet.write_rich_string("B6", "m", up, "2")
        sheet.write_row("A7", [" ", 2, 3])
        sheet.write_formula("D7", "=SUM(B7:C7,'Q1 data'!$B$1)", None, 1239)
        sheet.write_formula("E7", "=1/0", None, "#DIV/0!")
        sheet.set_row(6, None, None, {"hidden": True, "level": 1})
        sheet.set_column("C:C", 20, None, {"hidden": True})
        book.define_name("Rates", "='Q1 data'!$B$7:$C$7")
    return path


@pytest.fixture(scope="module", params=["xlsx", "xls", "ods"])
def book(request, original):
    if request.param != "xlsx":
        command = [
            needs(program="soffice"),
            f"-env:UserInstallation={(original.parent / 'profile').as_uri()}",
        ]
        command += ["--headless", "--convert-to", request.param, "--outdir", original.parent, original]
        subprocess.run(command, check=True, capture_output=True, timeout=300)
    return opened(original.with_suffix(f".{request.param}"))


@pytest.fixture
def sheet(book):
    return book.sheet("Q1 data")


def test_sheets_keep_their_order_and_say_which_is_active_or_hidden(book):
    assert book.sheet_names == ("Cover", "Q1 data", "Workings")
    assert book.hidden == {"Workings"}
    assert book.active == "Q1 data" or book.name.endswith(".ods")  # Without a window it saves no view.


def test_the_active_sheet_of_an_ods_file_is_in_its_settings(tmp_path):
    path = ods(tmp_path / "a.ods", '</table:table><table:table table:name="Next">')
    view = '<settings><config-item name="ActiveTable">Next</config-item></settings>'
    assert opened(path).active == "Data"
    assert opened(zipped(path, parts_of(path) | {"settings.xml": view})).active == "Next"


def test_values_have_their_types_and_show_as_in_excel(sheet):
    assert [(value, type(value)) for value in sheet.rows[1]] == [(v, type(v)) for v in VALUES.values()]
    assert [sheet.text(1, column) for column in range(1, 10)] == SHOWN
    assert sheet.rows[7] == [None, 2, 3, 1239, ErrorValue("#DIV/0!")]


def test_looks_are_read(sheet):
    style = sheet.style(2, 1)
    assert (style.bold, style.italic, style.indent, style.borders) == (True, True, 1, "tr")
    assert (style.fill, style.color) == ("FFFF00", "FF0000")
    assert (sheet.style(4, 1).align, sheet.style(4, 1).bold, sheet.style(4, 1).fill) == ("center", False, "")


def test_merges_hidden_lines_levels_and_names_are_read(sheet):
    assert sheet.merges == [Area.parse("A4:C5", sheet.name)]
    assert (sheet.hidden_rows, sheet.hidden_columns, sheet.row_levels) == ({7}, {3}, {7: 1})
    assert sheet.column_widths[3] == pytest.approx(20, rel=0.3)
    assert sheet.named_areas == [NamedArea("Rates", Area.parse("B7:C7", sheet.name))]


def test_a_raised_footnote_mark_is_cut_and_a_square_is_kept(sheet):
    assert (sheet.rows[6], sheet.marks) == (["2019", "m²"], {(6, 1): "1"})


def test_formulas_are_in_excel_notation_where_the_format_stores_their_text(book, sheet):
    expected = None if book.name.endswith(".xls") else "=SUM(B7:C7,'Q1 data'!$B$1)"
    assert sheet.formula(7, 4) == expected


def test_xlsb_values_agree_with_calamine_and_come_with_their_looks(tmp_path):
    sheet = first_sheet(path := xlsb(tmp_path / "a.xlsb"))
    assert sheet.rows == {
        1: ["Region", "Süd", -12.34, 1.5],
        2: [date(2024, 2, 29), 0.125, True, ErrorValue("#DIV/0!")],
    }
    theirs = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert theirs == [sheet.rows[1], [*sheet.rows[2][:3], ""]]
    assert (sheet.style(1, 1).bold, sheet.style(1, 2).bold, sheet.text(2, 2)) == (True, False, "12.5%")
    assert (sheet.hidden_rows, sheet.row_levels, sheet.hidden_columns) == ({2}, {2: 2}, {2})
    assert sheet.merges == [Area.parse("A3:B3", "Data")]


def test_ods_repeats_are_spelled_out_only_where_they_hold_values(tmp_path):
    five = '<table:table-cell office:value-type="float" office:value="5" table:number-columns-repeated="2"/>'
    rest = '<table:table-cell table:number-columns-repeated="16382"/>'
    rows = f'<table:table-row table:number-rows-repeated="2">{five}{rest}</table:table-row>'
    rows += '<table:table-row table:visibility="collapse" table:number-rows-repeated="1048574">'
    rows += f"{rest}</table:table-row>"
    sheet = first_sheet(ods(tmp_path / "a.ods", rows))
    assert (sheet.rows, sheet.hidden_rows) == ({1: [5, 5], 2: [5, 5]}, set())


def test_an_inserted_answer_in_an_ods_file_is_empty(tmp_path):
    five = 'office:value-type="float" office:value="5"'
    cell = f"<table:table-cell table:formula='of:{tagged('=5')}' {five}/>"
    assert first_sheet(ods(tmp_path / "a.ods", f"<table:table-row>{cell}</table:table-row>")).rows == {}
