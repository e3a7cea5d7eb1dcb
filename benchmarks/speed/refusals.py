"""Input just past each stated limit, which must be refused by name, within a second and in 1 GB."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, repeat
from pathlib import Path
from random import Random

from bench import EXAMPLE, Bench, Line
from clock import CELLCITE, PYTHON, command
from loopback import serving, upload
from writer import MAIN, Part, pack, parts_of, worksheet

from cellcite.addin.server.options import Options
from cellcite.core import limits
from cellcite.core.sheets.address import LAST_COLUMN, LAST_ROW

COLUMNS = ("past the limit of", "refused in", "with", "")
MOST_SECONDS = 1.0
CAP_BYTES = 1_000_000_000
_PIECE = 1_000_000
_ONE_ROW = '<row r="1"><c r="A1"><v>1</v></c></row>'
_RUN_PLAN = """import sys, cellcite
try: cellcite.open(sys.argv[1]).run(sys.argv[2])
except cellcite.CellciteError as error: print(error, file=sys.stderr); sys.exit(2)"""


def refusals(bench: Bench) -> Iterator[Line]:
    """Each is a whole cold process, its start included."""
    for what, limit, words in _commands(bench):
        named = limit if isinstance(limit, str) else f"{limit:,}"
        cost = command(*words, cap=CAP_BYTES, codes=())
        said = cost.errors.rpartition("\n")[2]
        is_clear = cost.code == 2 and named in said and "Traceback" not in cost.errors
        yield Line([what, bench.shown(cost), said], is_clear and bench.seconds(cost) <= MOST_SECONDS)


def server_refusals(bench: Bench) -> Iterator[Line]:
    usual, file = Options(), upload(EXAMPLE)
    with serving(requests_a_second=1) as server:
        replies = []

        def refused(limit: str, status: int, send: Callable[[], tuple[int, bytes]]) -> Line:
            cost = server.timed(lambda: replies.append(send()))
            code, reply = replies.pop()
            is_met = code == status and bench.seconds(cost) <= MOST_SECONDS
            return Line(
                [f"HTTP: {limit}", bench.shown(cost), f"{code} {json.loads(reply)['text'][:120]}"], is_met
            )

        def burst() -> tuple[int, bytes]:
            return max(server.send("tree", b"{}") for _ in range(20))

        yield refused("rate (lowered to 1 a second)", 429, burst)
    with serving() as server:
        length = {"Content-Length": str(usual.body_bytes + 1)}
        yield refused("body", 413, partial(server.send, "ask", b"", **length))
        for limit, route, status, fields in (
            ("questions in a batch", "batch", 400, {"file": file, "questions": ["a"] * 201}),
            ("cells in a window", "cells", 413, {"file": file, "area": "A1:A50001"}),
            ("sheets", "tree", 400, {"sheets": ["a"] * (limits.SHEETS + 1)}),
            ("columns", "tree", 413, {"sheets": [{"name": "A", "rows": {"1": [1] * (LAST_COLUMN + 1)}}]}),
        ):
            yield refused(limit, status, partial(server.send, route, json.dumps(fields).encode()))


def _commands(bench: Bench) -> Iterator[tuple[str, int | str, list[object]]]:
    """What is limited, the figure or word that the message must have, and the command."""
    for name, (limit, make) in _FILES.items():
        path = bench.inputs.folder / name
        if not path.exists():
            make(path)
        yield name, limit, [*CELLCITE, "ask", path, "what is in A1"]
    question = "a" * (limits.QUESTION_CHARACTERS + 1)
    yield "question", limits.QUESTION_CHARACTERS, [*CELLCITE, "ask", EXAMPLE, question]
    run_plan, depth = [*PYTHON, "-c", _RUN_PLAN, EXAMPLE], limits.PLAN_DEPTH + 1
    yield "plan's length", limits.PLAN_CHARACTERS, [*run_plan, "1" * (limits.PLAN_CHARACTERS + 1)]
    yield "plan's depth", limits.PLAN_DEPTH, [*run_plan, "abs(" * depth + '"B7"' + ")" * depth]


def _repeated(text: str, times: int) -> Iterator[str]:
    at_once = max(1, _PIECE // len(text))
    return chain(repeat(text * at_once, times // at_once), [text * (times % at_once)])


def _workbook(
    rows: Iterable[str] = (_ONE_ROW,), *, merges: int = 0, sheets: int = 1, ballast: int = 0, **parts: Part
) -> Callable[[Path], None]:
    """`ballast` is bytes that do not pack, to keep the ratio of packing from being the limit that is met."""

    def make(path: Path) -> None:
        merged = [f"A{row}:B{row}" for row in range(1, merges + 1)]
        first = {"Data": worksheet(rows, merged)}
        every = parts_of(first | {f"S{n}": worksheet([]) for n in range(1, sheets)})
        own = {f"xl/{name}.xml": xml for name, xml in parts.items()}
        pack(path, every | own | {"ballast.txt": Random(1).randbytes(ballast).hex()})

    return make


def _of_size(size: int, path: Path) -> None:
    with path.open("wb") as file:
        file.truncate(size)


def _text(text: str, times: int, path: Path) -> None:
    path.write_text(text * times)


def _styles(inner: Iterable[str]) -> Iterator[str]:
    return chain([f'<styleSheet xmlns="{MAIN}">'], inner, ["</styleSheet>"])


def _numbered(row: str, count: int) -> Iterator[str]:
    return (row.replace("#", str(number)) for number in range(1, count + 1))


_FILES: dict[str, tuple[int | str, Callable[[Path], None]]] = {
    "file.xlsx": (limits.FILE_BYTES, partial(_of_size, limits.FILE_BYTES + 1)),
    "unpacked size.xlsx": (
        limits.UNPACKED_BYTES,
        _workbook(_repeated(" ", limits.UNPACKED_BYTES), ballast=8_000_000),
    ),
    "ratio of packing.xlsx": ("unpacked", _workbook(_repeated(" ", 2 * limits.PACKING_RATIO_FROM_BYTES))),
    "shared text.xlsx": (
        limits.TEXT_BYTES,
        _workbook(sharedStrings=_repeated(" ", limits.TEXT_BYTES + 1), ballast=2_000_000),
    ),
    "size of a part.xlsx": (
        limits.PART_BYTES,
        _workbook(styles=_styles(_repeated(" ", limits.PART_BYTES)), ballast=_PIECE),
    ),
    "tags in a part.xlsx": (limits.XML_TAGS, _workbook(styles=_styles(_repeated("<a/>", limits.XML_TAGS)))),
    "size of a row.xlsx": (
        limits.ROW_BYTES,
        _workbook(['<row r="1">', *_repeated(" ", limits.ROW_BYTES + 2 * _PIECE), "</row>"]),
    ),
    "nesting.xlsx": (limits.XML_DEPTH, _workbook(styles=_styles(["<a>" * 300, "</a>" * 300]))),
    "entities.xlsx": ("entities", _workbook(styles='<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>')),
    "sheets.xlsx": (limits.SHEETS, _workbook(sheets=limits.SHEETS + 1)),
    "rows.xlsx": (LAST_ROW, _workbook(_numbered('<row r="#"><c r="A#"><v>#</v></c></row>', LAST_ROW + 1))),
    "rows, as bare tags.xlsx": (LAST_ROW, _workbook(_repeated("<row/>", LAST_ROW + 1))),
    "rows, all with one number.xlsx": (LAST_ROW, _workbook(_repeated('<row r="1"/>', LAST_ROW + 1))),
    "rows.csv": (LAST_ROW, partial(_text, "1,2\n", LAST_ROW + 1)),
    "columns.xlsx": (LAST_COLUMN, _workbook(['<row r="1"><c r="XFE1"><v>1</v></c></row>'])),
    "columns, as bare tags.xlsx": (
        LAST_COLUMN,
        _workbook(["<row>", *_repeated("<c/>", 3 * _PIECE), "</row>"]),
    ),
    "columns.csv": (LAST_COLUMN, partial(_text, "1,", LAST_COLUMN + 1)),
    "cells.xlsx": (
        limits.SHEET_CELLS,
        _workbook(_numbered('<row r="#"><c r="XFD#"><v>1</v></c></row>', 4_000)),
    ),
    "merged areas.xlsx": (limits.SHEET_MERGES, _workbook(merges=limits.SHEET_MERGES + 1)),
    "cells to calculate.xlsx": (
        limits.SHEET_CELLS,
        _workbook([_ONE_ROW, '<row r="9000"><c r="XFD9000"><f>A1</f></c></row>']),
    ),
}
