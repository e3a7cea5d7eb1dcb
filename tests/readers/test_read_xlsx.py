import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
import xlsxwriter
from books import write_book
from packages import LINKS, MAIN, first_sheet, opened, parts_of, xlsx, zipped

import cellcite
from cellcite.core.errors import LimitError
from cellcite.core.sheets.address import Area
from cellcite.core.sheets.marks import Marked, label, raised
from cellcite.core.sheets.own_output import tagged
from cellcite.core.sheets.sheet import NamedArea
from cellcite.core.sheets.values import ErrorValue
from cellcite.plugins.readers import xlsx_blocks
from cellcite.plugins.readers.xlsx_formulas import moved

ROWS = (
    '<row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" s="1"><v>45351</v></c></row>'
    '<row r="2" hidden="1"><c r="A2"><v>2</v></c><c r="B2"><f>A2*2</f><v>4</v></c></row>'
)
MERGES = '<mergeCells><mergeCell ref="C1:D1"/></mergeCells>'
SHEET = f'<worksheet xmlns="{MAIN}"><sheetData>{ROWS}</sheetData>{MERGES}</worksheet>'
SPELLINGS = {
    "plain": lambda xml: xml,
    "prefixed": lambda xml: re.sub(r"<(/?)", r"<\1x:", xml).replace("xmlns=", "xmlns:x="),
    "without addresses": lambda xml: re.sub(r' r="\w+"', "", xml),
    "single quotes": lambda xml: xml.replace('"', "'"),
    "address last": lambda xml: re.sub(r'( r="\w+")([^>]*)', r"\2\1", xml),
    "indented": lambda xml: re.sub(r">(?=<)", ">\r\n  ", xml),
    "strict": lambda xml: xml.replace(MAIN, "http://purl.oclc.org/ooxml/spreadsheetml/main"),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "book.xlsx"


@pytest.mark.parametrize("respell", SPELLINGS.values(), ids=SPELLINGS)
def test_the_spelling_of_the_xml_does_not_matter(path, respell):
    strings = respell(f'<sst xmlns="{MAIN}"><si><t>Day</t></si></sst>')
    sheet = first_sheet(xlsx(path, "", sheet=respell(SHEET), sharedStrings=strings))
    assert sheet.rows == {1: ["Day", date(2024, 2, 29)], 2: [2, 4]}
    assert (sheet.hidden_rows, dict(sheet.formulas)) == ({2}, {2: {2: "=A2*2"}})
    assert (sheet.style(1, 2).number_format, sheet.merges) == ("yyyy-mm-dd", [Area.parse("C1:D1", "Data")])


@pytest.mark.parametrize("inline", [False, True])
@pytest.mark.parametrize(
    ("xml", "text"),
    [
        ("<t>R&amp;D &#233;&#x20AC; &amp;lt;</t>", "R&D é€ &lt;"),
        ("<t>a_x000D_\nb</t>", "a\nb"),
        ("<t>a_x005F_x0041_</t>", "a_x0041_"),
        ("<t>  Indented</t>", "  Indented"),
        ("<t><![CDATA[a<b]]></t>", "a<b"),
        ('<t>福岡</t><rPh sb="0" eb="2"><t>フクオカ</t></rPh>', "福岡"),
        ('<r><t>Pier 4</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>2</t></r>', "Pier 4"),
        ('<r><t>CO</t></r><r><rPr><vertAlign val="subscript"/></rPr><t>2</t></r>', "CO2"),
        ("<t>#N/A</t>", "#N/A"),
        ("<t>\u00a0 </t>", None),
        ("<t/>", None),
    ],
)
def test_shared_and_inline_text_read_alike(path, inline, xml, text):
    cell = f't="inlineStr"><is>{xml}</is>' if inline else 't="s"><v>1</v>'
    book = xlsx(path, f'<row r="1"><c r="A1" {cell}</c></row>', strings=f"<si/><si>{xml}</si>")
    assert first_sheet(book).value(1, 1) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sales¹", Marked("Sales", "1")),
        ("Sales ¹,²", Marked("Sales", "1,2")),
        ("Farm²", Marked("Farm", "2")),
        ("1,234ᵃ", Marked("1,234", "a")),
        (f"Rate{raised('(a)')} in %", Marked("Rate in %", "(a)")),
        (f"{raised('1')}Revised", "1 Revised"),
        (f"1{raised('st')} floor", "1st floor"),
        (f"2 x 10{raised('6')}", "2 x 10⁶"),
        *[(same, same) for same in ("Area m²", "45km²", "R²", "m/s²", "mg L⁻¹", "10⁶", "¹ Revised", "²")],
    ],
)
def test_footnote_marks_are_told_from_powers_and_ordinals(text, expected):
    assert label(text) == expected


def test_one_and_true_stay_apart_and_infinity_is_an_error(path):
    cells = '<c><v>1</v></c><c t="b"><v>1</v></c><c><v>1e999</v></c><c t="e"><v>#SPILL!</v></c>'
    values = first_sheet(xlsx(path, f'<row>{cells}<c t="d"><v>2024-02-29T00:00:00</v></c></row>')).rows[1]
    assert values == [1, True, ErrorValue("#NUM!"), ErrorValue("#SPILL!"), date(2024, 2, 29)]
    assert [type(value) for value in values[:2]] == [int, bool]


@pytest.mark.parametrize("row", [2_000, 1_048_576])
def test_a_lone_far_cell_and_a_sheet_wide_merge_are_not_expanded(path, row):
    rows = f'<row r="1"><c r="A1"><v>1</v></c></row><row r="{row}"><c r="XFD{row}"><v>2</v></c></row>'
    assert list(first_sheet(xlsx(path, rows)).filled()) == [(1, 1, 1), (row, 16_384, 2)]
    merged = first_sheet(xlsx(path, rows, '<mergeCells><mergeCell ref="A1:XFD1048576"/></mergeCells>'))
    assert (merged.rows, merged.anchor(row, 9_000).a1) == ({1: [1]}, "A1")


def test_a_sheet_of_many_blocks_reads_like_a_sheet_of_one(path, monkeypatch):
    write_book(
        path, Data=[[None, f"Item {n}", n / 4, (n, {"bold": n % 7 == 0}), f"=C{n}"] for n in range(1, 400)]
    )
    whole = first_sheet(path)
    monkeypatch.setattr(xlsx_blocks, "BLOCK_BYTES", 997)
    cut = first_sheet(path)
    assert cut.rows[399] == [None, "Item 399", 99.75, 399, 99.75]
    assert (cut.rows, dict(cut.styles), dict(cut.formulas)) == (
        whole.rows,
        dict(whole.styles),
        dict(whole.formulas),
    )


def test_a_shared_formula_is_moved_to_each_of_its_cells(path):
    rows = '<row><c><f t="shared" ref="A1:B2" si="0">C1+$C$1</f><v>1</v></c></row>'
    rows += '<row><c/><c><f t="shared" si="0"/><v>1</v></c></row>'
    assert first_sheet(xlsx(path, rows)).formula(2, 2) == "=D2+$C$1"


def test_moving_a_formula_leaves_text_names_and_functions_alone():
    formula = """LOG10(A$1)&"B2"&'Q1 x'!$B2+Q1!C3+SUM(A:B,2:3)+T1[Q1]+TAX2024X+1E5"""
    assert moved(formula, 1, 1) == """LOG10(B$1)&"B2"&'Q1 x'!$B3+Q1!D4+SUM(B:C,3:4)+T1[Q1]+TAX2024X+1E5"""


@pytest.mark.parametrize("placeholder", [b"<v>0</v>", b"<v></v>", b"<v/>", b""])
def test_formulas_saved_without_values_are_calculated(path, placeholder):
    day = ("=DATE(2024,2,28)+1", {"num_format": "d mmm"})
    write_book(path, Data=[["=Rates!A1*2", '=A1&" kg"', "=1/0", day, "=A1>1", "=Z9"]], Rates=[[1.25]])
    parts = parts_of(path)
    parts["xl/worksheets/sheet1.xml"] = parts["xl/worksheets/sheet1.xml"].replace(b"<v>0</v>", placeholder)
    expected = [2.5, "2.5 kg", ErrorValue("#DIV/0!"), date(2024, 2, 29), True, 0]
    assert first_sheet(zipped(path, parts)).rows[1] == expected


def test_dates_are_calculated_in_the_workbooks_own_date_system(path):
    with xlsxwriter.Workbook(path, {"date_1904": True}) as book:
        day = book.add_format({"num_format": "d mmm yyyy"})
        (sheet := book.add_worksheet()).write_row("A1", [date(2024, 1, 1), "=A1+1"], day)
        sheet.write("C1", "=YEAR(A1)")
    assert first_sheet(path).rows[1] == [date(2024, 1, 1), date(2024, 1, 2), 2024]


def test_a_sheet_too_spread_out_to_calculate_is_refused(path):
    rows = '<row><c><f>1+1</f></c></row><row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
    with pytest.raises(LimitError, match="saved without their values"):
        first_sheet(xlsx(path, rows))


def test_our_own_answers_and_their_spills_are_empty(path):
    rows = f"<row><c><v>1</v></c><c><f>{tagged('=A1')[1:]}</f><v>1</v></c>"
    rows += '<c><f t="array" ref="C1:C2">_xldudf_CELLCITE_ASK("x")</f><v>7</v></c></row>'
    sheet = first_sheet(xlsx(path, rows + '<row><c><v>2</v></c><c r="C2"><v>8</v></c></row>'))
    assert (sheet.rows, sheet.formula(1, 2)) == ({1: [1], 2: [2]}, None)


def test_tables_and_theme_colours_are_read_and_broken_drawings_ignored(path):
    with xlsxwriter.Workbook(path) as book:
        book.add_chartsheet().set_chart(chart := book.add_chart({"type": "bar"}))
        chart.add_series({"values": "=Data!$A$2:$A$3"})
        sheet = book.add_worksheet("Data")
        sheet.add_table("A1:B4", {"name": "Sales", "total_row": True})
        sheet.write("D1", "x", book.add_format({"bg_color": xlsxwriter.color.Color((4, 0))}))
        sheet.write("E1", "x", book.add_format({"font_color": xlsxwriter.color.Color((0, 5))}))
    book = opened(zipped(path, parts_of(path) | {"xl/drawings/drawing1.xml": "<broken"}))
    sheet = book.sheet(book.active)
    assert book.sheet_names == ("Data",)
    assert sheet.named_areas == [NamedArea("Sales", Area.parse("Data!A1:B4"), True, 1, 1)]
    assert (sheet.style(1, 4).fill, sheet.style(1, 5).color) == ("4F81BD", "808080")


def test_a_listed_macro_module_is_no_sheet(path):
    sheets = '<sheet name="Code" state="veryHidden" r:id=""/><sheet name="Data" r:id="worksheet"/>'
    book = opened(
        xlsx(path, "", workbook=f'<workbook xmlns:r="{LINKS}"><sheets>{sheets}</sheets></workbook>')
    )
    assert (book.sheet_names, book.active, book.sheet("Data").rows) == (("Data",), "Data", {})


def test_sheets_come_from_the_file_as_it_was_and_load_once_among_threads(path):
    book = opened(write_book(path, One=[[1]], Two=[[(2, {"bold": True})]]))
    path.write_bytes(b"gone")
    with ThreadPoolExecutor(8) as pool:
        (sheet,) = set(pool.map(book.sheet, ["Two"] * 8))
    assert (sheet.rows, sheet.style(1, 1).bold) == ({1: [2]}, True)


def test_an_ordinary_workbook_loads_no_heavy_library(path):
    write_book(path, Data=[[1]])
    code = "import sys, pathlib; from cellcite.plugins.readers.xlsx import read; "
    code += "read(pathlib.Path(sys.argv[1])).sheet('Data'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True, check=True)
    assert not {"openpyxl", "formualizer", "xlrd"} & set(loaded.stdout.split())


def test_a_merge_with_a_damaged_address_is_named_in_the_trace(tmp_path):
    merges = '<mergeCells><mergeCell ref="C1:"/><mergeCell ref="C2:D2"/></mergeCells>'
    book = cellcite.open(xlsx(tmp_path / "a.xlsx", ROWS, merges, "<si><t>Day</t></si>"), trace=True)
    assert "Passed over the merge 'C1:' on sheet Data: its address is not valid" in book.run('"A2"').trace
    assert [merge.a1 for merge in book.workbook.sheet("Data").merges] == ["C2:D2"]
