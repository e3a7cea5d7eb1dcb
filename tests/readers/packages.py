"""Workbooks written part by part, for the spellings and faults that no writer library produces."""

import struct
from zipfile import ZIP_DEFLATED, ZipFile

from cellcite.core.plugging.registry import Registry
from cellcite.plugins import readers

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
REGISTRY = Registry([readers])


def opened(path):
    return REGISTRY.get("readers", path.suffix[1:])(path)


def first_sheet(path):
    book = opened(path)
    return book.sheet(book.sheet_names[0])


def zipped(path, parts):
    with ZipFile(path, "w", ZIP_DEFLATED) as package:
        for name, content in parts.items():
            package.writestr(name, content)
    return path


def parts_of(path):
    with ZipFile(path) as package:
        return {name: package.read(name) for name in package.namelist()}


def links(**targets):
    listed = "".join(f'<Relationship Id="{k}" Type="{LINKS}/{k}" Target="{v}"/>' for k, v in targets.items())
    return f"<Relationships>{listed}</Relationships>"


def xlsx(path, rows, tail="", strings="", **parts):
    """One sheet named Data. Style 1 is a date. A keyword replaces the part of that name."""
    parts = {
        "workbook": f'<workbook xmlns="{MAIN}" xmlns:r="{LINKS}"><sheets>'
        '<sheet name="Data" sheetId="1" r:id="worksheet"/></sheets></workbook>',
        "sheet": f'<worksheet xmlns="{MAIN}"><dimension ref="A1"/>'
        f"<sheetData>{rows}</sheetData>{tail}</worksheet>",
        "styles": f'<styleSheet xmlns="{MAIN}"><cellXfs><xf/><xf numFmtId="14"/></cellXfs></styleSheet>',
        "sharedStrings": f'<sst xmlns="{MAIN}">{strings}</sst>',
    } | parts
    listing = links(worksheet="sheet.xml", styles="styles.xml", sharedStrings="/xl/sharedStrings.xml")
    named = {f"xl/{name}.xml": xml for name, xml in parts.items()}
    return zipped(path, named | {"xl/_rels/workbook.xml.rels": listing})


def ods(path, rows, manifest="<manifest/>"):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="Data">'
        f"{rows}</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    return zipped(path, {"content.xml": content, "META-INF/manifest.xml": manifest})


def record(kind, layout="", *fields, text=()):
    """An .xlsb record of less than 128 bytes."""
    body = struct.pack("<" + layout, *fields)
    body += b"".join(struct.pack("<I", len(each)) + each.encode("utf-16-le") for each in text)
    return (bytes([kind]) if kind < 128 else bytes([kind & 127 | 128, kind >> 7])) + bytes([len(body)]) + body


def xlsb(path):
    """Two rows with a cell of each kind. Row 2 and column B are hidden, and A3:B3 is merged."""
    sheet = [
        record(148, "4I", 0, 1, 0, 5),
        record(60, "4IH", 1, 1, 2560, 0, 1),
        record(145),
        record(0, "IIHBBBI", 0, 0, 300, 0, 0, 0, 0),
        record(7, "III", 0, 1, 0),
        record(6, "II", 1, 0, text=["Süd"]),
        record(2, "IIi", 2, 0, -1234 << 2 | 3),
        record(2, "III", 3, 0, 0x3FF80000),
        record(0, "IIHBBBI", 1, 0, 300, 0, 0x12, 0, 0),
        record(5, "IId", 0, 2, 45351),
        record(5, "IId", 1, 3, 0.125),
        record(4, "IIB", 2, 0, 1),
        record(3, "IIB", 3, 0, 7),
        record(146),
        record(176, "4I", 2, 2, 0, 1),
        record(130),
    ]
    styles = [record(615, "I", 1), record(44, "H", 164, text=["0.0%"]), record(616)]
    styles += [record(43, "HHH15x", 220, 0, weight) for weight in (400, 700)]
    styles += [record(45, "12x"), record(46, "51x"), record(47, "16x"), record(617, "I", 4)]
    styles += [record(47, "3H10x", 0, *ids) for ids in ((0, 0), (0, 1), (14, 0), (164, 0))]
    book = record(143) + record(156, "II", 0, 1, text=["worksheet", "Data"]) + record(144) + record(132)
    listing = links(worksheet="worksheets/sheet1.bin", styles="styles.bin", sharedStrings="sharedStrings.bin")
    return zipped(
        path,
        {
            "_rels/.rels": links(officeDocument="xl/workbook.bin"),
            "xl/workbook.bin": book,
            "xl/_rels/workbook.bin.rels": listing,
            "xl/worksheets/sheet1.bin": b"".join(sheet),
            "xl/styles.bin": b"".join([*styles, record(618)]),
            "xl/sharedStrings.bin": record(159, "II", 1, 1)
            + record(19, "B", 0, text=["Region"])
            + record(160),
        },
    )
