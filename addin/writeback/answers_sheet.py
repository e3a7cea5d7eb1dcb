"""The Answers sheet: found by its first row or else added, and given a row for each answer."""

from dataclasses import replace

from ...core.errors import WriteError
from ...core.ooxml.package import Element, is_on
from ...core.ooxml.strings import text_of
from ...core.sheets.address import LAST_ROW, Area, column_letters
from ...core.sheets.own_output import ANSWERS_COLUMNS
from .markup import MAIN, append, element_for, escaped, formula_cell, section, tag_of, value_cell
from .row import COLUMN_WIDTHS, HEADER_COLOR, HEADER_FILL, TIME_FORMAT, AnswerRow, free_sheet_name
from .styles import WrittenStyle
from .workbook import Draft
from .worksheet import ORDER

_HEADER = WrittenStyle(bold=True, fill=HEADER_FILL, color=HEADER_COLOR)
_TEXT = WrittenStyle(wrap=True, top=True)
_LINK = WrittenStyle(wrap=True, top=True, underline=True, color="0563C1")
_FURTHER_LINK_COLUMNS = range(len(ANSWERS_COLUMNS) + 1, len(ANSWERS_COLUMNS) + 5)
_FURTHER_LINK_WIDTH = 20
_LINE_HEIGHT = 15  # points
_MOST_LINES = 12
_SOURCES_COLUMN = ANSWERS_COLUMNS.index("Sources") + 1
_BEGINS_A_FORMULA = ("=", "+", "-", "@", "'")


def find_answers_sheet(draft: Draft) -> str | None:
    """The name of the last sheet that begins with the Answers columns."""
    for name, sheet in reversed(draft.sheets.items()):
        cells = sheet.first_cells() if sheet.part in draft.parts else []
        all_text = all(cell.get("t") in ("s", "str", "inlineStr") for cell in cells)
        in_corner = bool(cells) and cells[0].get("r", "A1") == "A1"
        if all_text and in_corner and tuple(_text_in(cell, draft) for cell in cells) == ANSWERS_COLUMNS:
            return name
    return None


def _text_in(cell: Element, draft: Draft) -> str:
    text = "".join(each.text or "" for each in cell.iter("{*}t", "{*}v"))
    if cell.get("t") != "s":
        return text
    return text_of(draft.strings[int(text)]) if text.isdecimal() and int(text) < len(draft.strings) else ""


class AnswersSheet:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        found = find_answers_sheet(draft)
        self.name = found or free_sheet_name(draft.has_sheet)
        self._root = draft.parts.edit(draft.sheets[found].part) if found else self._added()
        guard = self._root.find("{*}sheetProtection")
        if guard is not None and is_on(guard.get("sheet")):
            raise WriteError(f"The sheet {self.name!r} of {draft.name} is protected. Unprotect it in Excel.")

    def _added(self) -> Element:
        draft = self._draft
        if draft.structure_is_locked:
            raise WriteError(
                f"The structure of {draft.name} is protected, so no Answers sheet can be added. "
                "Turn off Review > Protect Workbook in Excel."
            )
        style = draft.styles.number_of(_HEADER)
        cells = (
            value_cell(f"{column_letters(at)}1", style, name) for at, name in enumerate(ANSWERS_COLUMNS, 1)
        )
        column = '<col min="{}" max="{}" width="{}" customWidth="1"/>'.format
        columns = [column(at, at, width) for at, width in enumerate(COLUMN_WIDTHS, 1)]
        columns.append(column(_FURTHER_LINK_COLUMNS[0], _FURTHER_LINK_COLUMNS[-1], _FURTHER_LINK_WIDTH))
        xml = (
            f'<worksheet xmlns="{MAIN}"><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr><dimension ref="A1"/>'
            '<sheetViews><sheetView workbookViewId="0">'
            '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
            "</sheetView></sheetViews>"
            f'<cols>{"".join(columns)}</cols><sheetData><row r="1">{"".join(cells)}</row></sheetData>'
            '<pageSetup orientation="landscape" fitToHeight="0"/></worksheet>'
        )
        root = draft.new_root(xml.encode())
        draft.add_sheet(self.name, root)
        return root

    def add(self, row: AnswerRow) -> int:
        """Write a row under everything that the sheet holds, and give its number."""
        rows = self._root.find("{*}sheetData")
        numbered = _numbered(rows)
        number = max(at for at, each in numbered.items() if any(map(len, each))) + 1
        if number > LAST_ROW:
            raise WriteError(f"The sheet {self.name!r} of {self._draft.name} is full.")
        # A cell holds one link, so the next few sources each get a cell after the last column.
        links = dict(zip([_SOURCES_COLUMN, *_FURTHER_LINK_COLUMNS], row.links, strict=False))
        if number in numbered:
            rows.remove(numbered[number])
        cells = "".join(self._cells(row, number))
        written = element_for(rows, f'<row r="{number}" ht="{_height(row)}">{cells}</row>')
        rows.insert(sum(at < number for at in numbered), written)
        self._link({f"{column_letters(column)}{number}": target for column, target in links.items()})
        self._widen(number, max([len(ANSWERS_COLUMNS), *links]))
        return number

    def _cells(self, row: AnswerRow, number: int) -> list[str]:
        style, from_1904 = self._draft.styles.number_of, self._draft.from_1904

        def text(column: int, text: str, look: WrittenStyle = _TEXT) -> str:
            look = replace(look, literal=text.startswith(_BEGINS_A_FORMULA))
            return value_cell(f"{column_letters(column)}{number}", style(look), text)

        # Under the Text format Excel would show the formula itself once the cell is edited.
        live = WrittenStyle(
            "General" if row.number_format == "@" else row.number_format, align="left", top=True
        )
        return [
            text(1, row.question),
            text(2, row.answer, replace(_TEXT, bold=True)),
            formula_cell(f"C{number}", style(live), row.formula, row.is_array, row.value, from_1904)
            if row.formula
            else "",
            text(4, row.reading),
            text(5, row.sources, _LINK),
            value_cell(
                f"F{number}", style(WrittenStyle(TIME_FORMAT, align="left", top=True)), row.time, from_1904
            ),
            *(text(at, link, _LINK) for at, link in zip(_FURTHER_LINK_COLUMNS, row.links[1:], strict=False)),
        ]

    def _link(self, targets: dict[str, str]) -> None:
        for address, target in targets.items():
            links = section(self._root, "hyperlinks", ORDER)
            for stale in [link for link in links if link.get("ref") == address]:
                links.remove(stale)
            append(links, f'<hyperlink ref="{address}" location="{escaped(target)}"/>')

    def _widen(self, row: int, column: int) -> None:
        for dimension in self._root.iterfind("{*}dimension"):
            old = Area.parse(dimension.get("ref", "A1"))
            dimension.set("ref", Area("", 1, 1, max(row, old.bottom), max(column, old.right)).a1)


def _height(row: AnswerRow) -> int:
    """LibreOffice does not fit a row to its wrapped text on opening, so the lines are estimated."""
    texts = (row.question, row.answer, "", row.reading, row.sources, "")
    lines = max(
        sum(len(line) // (width - 3) + 1 for line in text.splitlines())
        for text, width in zip(texts, COLUMN_WIDTHS, strict=True)
    )
    return _LINE_HEIGHT * min(max(lines, 1), _MOST_LINES)


def _numbered(rows: Element) -> dict[int, Element]:
    """A row without a number follows the one before it."""
    found, number = {}, 0
    for row in rows:
        if tag_of(row) == "row":
            number = int(row.get("r", number + 1))
            found[number] = row
    return found
