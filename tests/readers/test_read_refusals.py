"""Bad files, the limits, and damage at random."""

import random
import struct
from datetime import date
from zipfile import ZipFile

import pytest
from books import write_book
from packages import MAIN, first_sheet, ods, opened, parts_of, xlsb, xlsx, zipped

from cellcite.core import limits
from cellcite.core.errors import CellciteError, InputError, LimitError
from cellcite.core.progress import listening

OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)
SUFFIXES = ["xlsx", "xlsb", "xls", "ods", "csv"]
ONE = '<row r="1"><c r="A1"><v>1</v></c></row>'


def refusal(path, error=InputError):
    with pytest.raises(error) as caught:
        first_sheet(path)
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_missing_file_an_empty_one_and_a_folder_are_named_as_such(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    assert "no such file" in refusal(path)
    path.touch()
    assert "is empty" in refusal(path)
    path.unlink()
    path.mkdir()
    assert "is a folder" in refusal(path)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xlsx", OLE + "EncryptedPackage".encode("utf-16-le"), "password-protected"),
        ("a.xlsx", OLE, "rename it to end in .xls"),
        ("a.xls", OLE, "corrupt"),
        ("a.xlsx", b"a,b\n1,2\n", "rename it to end in .csv"),
        ("a.xls", b"<html><table>", "web page"),
        ("a.csv", b"%PDF-1.7", "PDF"),
        ("a.xlsx", bytes(range(200)), "corrupt"),
        ("~$a.xlsx", b"\x04Anna", "lock file"),
    ],
)
def test_a_file_that_is_not_what_its_name_says_is_told_what_it_is(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    assert cause in refusal(tmp_path / name)


@pytest.mark.parametrize("suffix", SUFFIXES[1:])
def test_an_xlsx_under_another_suffix_is_recognised(tmp_path, suffix):
    assert "rename it to end in .xlsx" in refusal(xlsx(tmp_path / f"a.{suffix}", ONE))


def test_an_embedded_workbook_is_not_taken_for_the_file(tmp_path):
    with ZipFile(path := xlsb(tmp_path / "a.xlsb"), "a") as package:
        package.write(xlsx(tmp_path / "inner.xlsx", ONE), "xl/embeddings/inner.xlsx")
    assert first_sheet(path).value(1, 1) == "Region"


def test_a_password_protected_ods_is_named_as_such(tmp_path):
    assert "password" in refusal(ods(tmp_path / "a.ods", "", "<manifest:encryption-data/>"))


def test_a_cut_file_or_sheet_is_corrupt_and_never_half_read(tmp_path):
    path = xlsx(tmp_path / "a.xlsx", ONE)
    path.write_bytes(path.read_bytes()[:-100])
    assert "corrupt" in refusal(path)
    assert "corrupt" in refusal(xlsx(path, "", sheet=f"<worksheet><sheetData>{ONE}"))
    assert "corrupt" in refusal(xlsx(path, '<row><c t="s"><v>9</v></c></row>'))


def test_an_xls_file_whose_sectors_form_a_loop_is_refused(tmp_path):
    def entry(name, kind, child, first, size):
        spelled = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBBiii36xii4x", spelled, len(spelled), kind, 1, -1, -1, child, first, size)

    header = OLE[:24] + struct.pack("<5H10x9i", 62, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, 2, 1, -2, 0, 0)
    chains = struct.pack("<4i", -3, -2, -2, -2)
    directory = entry("Root Entry", 5, 1, 3, 512) + entry("Workbook", 2, -1, 0, 100)
    sectors = [
        header.ljust(512, b"\xff"),
        chains.ljust(512, b"\xff"),
        directory.ljust(512, b"\0"),
        bytes(1024),
    ]
    (tmp_path / "a.xls").write_bytes(b"".join(sectors))
    assert "form a loop" in refusal(tmp_path / "a.xls")


def test_a_zip_bomb_is_refused_whether_or_not_it_admits_its_size(tmp_path):
    path = xlsx(tmp_path / "a.xlsx", " " * 25_000_000)
    assert "once unpacked" in refusal(path, LimitError)
    size = struct.pack("<I", len(parts_of(path)["xl/sheet.xml"]))
    path.write_bytes(path.read_bytes().replace(size, struct.pack("<I", 1000)))
    assert "corrupt" in refusal(path)


def test_entities_and_deep_nesting_are_refused(tmp_path):
    path, doctype = tmp_path / "a.xlsx", '<!DOCTYPE a [<!ENTITY a "aa">]>'
    for part in ("workbook", "styles", "sharedStrings", "sheet"):
        assert "entities" in refusal(xlsx(path, "", **{part: f"{doctype}<a><sheetData/></a>"}), LimitError)
    deep = "<a>" * 300 + "</a>" * 300
    assert "256 levels" in refusal(
        xlsx(path, "", styles=f'<styleSheet xmlns="{MAIN}">{deep}</styleSheet>'), LimitError
    )
    assert "256 levels" in refusal(ods(tmp_path / "a.ods", deep), LimitError)


def test_too_many_cells_are_refused_before_they_are_laid_out(tmp_path):
    rows = "".join(f'<row r="{n}"><c r="XFD{n}"><v>1</v></c></row>' for n in range(1, 5_000))
    assert "Too many cells" in refusal(xlsx(tmp_path / "a.xlsx", rows), LimitError)
    cell = (
        '<table:table-cell office:value-type="float" office:value="1" table:number-columns-repeated="999"/>'
    )
    rows = f'<table:table-row table:number-rows-repeated="999999">{cell}</table:table-row>'
    assert "Too many cells" in refusal(ods(tmp_path / "a.ods", rows), LimitError)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("<row/>" * 1_048_577, "rows"),
        ('<row r="1"/>' * 1_048_577, "rows"),
        ('<row r="1"><c r="XFE1"><v>1</v></c></row>', "columns"),
        ("<row>" + "<c/>" * 16_385 + "</row>", "columns"),
    ],
    ids=["bare rows", "one row again and again", "an address", "bare cells"],
)
def test_rows_and_columns_past_excels_last_are_refused_however_they_are_spelled(tmp_path, rows, cause):
    assert f"Too many {cause}" in refusal(xlsx(tmp_path / "a.xlsx", rows), LimitError)


def test_a_long_read_tells_how_far_it_has_come_and_can_be_stopped(tmp_path):
    def stop(step):
        raise CellciteError(step)

    rows = "".join(f'<row r="{n}"><c r="ALL{n}"><v>1</v></c></row>' for n in range(1, 600))
    path, told = xlsx(tmp_path / "a.xlsx", rows), []
    with listening(told.append):
        first_sheet(path)
    assert told == ["Reading sheet Data, row 251", "Reading sheet Data, row 502"]
    with listening(stop):
        assert refusal(path, CellciteError) == told[0]


@pytest.mark.parametrize(
    ("limit", "cause"), [("SHEETS", "sheets"), ("SHEET_MERGES", "merged"), ("FILE_BYTES", "bytes")]
)
def test_each_count_has_its_limit(tmp_path, monkeypatch, limit, cause):
    path = write_book(tmp_path / "a.xlsx", ["A1:B1", "A2:B2"], One=[[1]], Two=[[2]])
    monkeypatch.setattr(limits, limit, 1)
    assert f"Too many {cause}" in refusal(path, LimitError)


def mutated(data, draw):
    data = bytearray(data)
    for _ in range(draw.randint(1, 3)):
        at, other, size = draw.randrange(len(data) + 1), draw.randrange(len(data) + 1), draw.randint(1, 12)
        new = [
            b"",
            bytes([draw.randrange(256)]),
            data[other : other + size],
            b"9" * size,
            b"-",
            b'"',
            b"<",
            b"ZZ",
        ]
        data[at : at + draw.choice([0, 1, size])] = draw.choice(new)
    return bytes(data)


def read_all_of(path):
    book = opened(path)
    for sheet in map(book.sheet, book.sheet_names):
        assert list(sheet.rows) == sorted(sheet.rows)
        assert all(sheet.anchor(row, column)[1:] == (row, column) for row, column, _ in sheet.filled())
        assert all(isinstance(sheet.text(row, column), str) for row, column, _ in sheet.filled())
        assert all(text.startswith("=") for row in sheet.formulas.values() for text in row.values())
        assert all(style.indent >= 0 for row in sheet.styles.values() for style in row)


def sample(path):
    if path.suffix == ".xlsb":
        return xlsb(path)
    if path.suffix == ".ods":
        cells = '<table:table-cell table:number-columns-spanned="2">'
        cells += '<text:p>a<text:s text:c="2"/></text:p></table:table-cell>'
        cells += (
            '<table:table-cell table:formula="of:=[.A1]" office:value-type="time" office:time-value="PT1H"/>'
        )
        return ods(path, f'<table:table-row table:number-rows-repeated="2">{cells}</table:table-row>')
    looks = {"bold": True, "num_format": '0.0" kg";[Red]-0%', "bg_color": "#123456", "indent": 1}
    return write_book(
        path, ["A4:B5"], Data=[["Tea¹", (1.5, looks), date(2024, 1, 2)], [True, "=B1*2", "a&b"]]
    )


@pytest.mark.parametrize("suffix", ["xlsx", "xlsb", "ods"])
def test_random_damage_to_any_part_is_read_or_refused_in_our_own_words(tmp_path, suffix):
    rounds = 400
    draw, path, refused = random.Random(1), tmp_path / f"a.{suffix}", 0
    parts = parts_of(sample(path))
    names = [name for name in parts if "docProps" not in name] + [n for n in parts if "sheet1" in n] * 6
    for _ in range(rounds):
        name = draw.choice(names)
        zipped(path, parts | {name: mutated(parts[name], draw)})
        if draw.random() < 0.1:
            path.write_bytes(mutated(path.read_bytes(), draw))
        try:
            read_all_of(path)
        except CellciteError:
            refused += 1
    assert 0 < refused < rounds
