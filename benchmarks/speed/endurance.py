"""What must hold under strain: the server's memory, a file being written, and a sprawling citation."""

import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import median
from typing import Any
from zipfile import BadZipFile, ZipFile

from bench import Bench, Line
from clock import PYTHON
from loopback import serving
from shapes import GOODS, MONTHS

import cellcite
from cellcite.addin.terminal.answer import answer_lines
from cellcite.addin.terminal.colour import Screen

COLUMNS = ("check", "figure", "target", "")
REQUESTS_A_SHEET = 5
MOST_GROWTH = 0.05
KILLS = 30
SCATTERED_ROWS = 80_000
FORMULA_CHARACTERS = 8_192

_WRITE = """import sys, cellcite
book = cellcite.open(sys.argv[1])
answer = book.run('"C4"')
print(flush=True)
book.write(answer)"""


def memory(bench: Bench) -> Iterator[Line]:
    """Each sheet is new, with labels never seen before, and is asked about five times."""
    draw, sheets, sizes = Random(bench.options.seed), bench.options.requests // REQUESTS_A_SHEET, []
    with serving() as server:
        for number in range(sheets):
            sheet = _new_sheet(number, draw)
            label, *figures = sheet["rows"]["3"]
            answer = server.post("ask", sheets=[sheet], question=f"{label} in Feb")
            if [figures[1]] not in [each["values"] for each in (answer, *answer["candidates"])]:
                raise RuntimeError(f"{label} in Feb should be {figures[1]}: {answer['text']}")
            known = answer["ids"]
            server.post("run", sheets=known, plan='sum("B2:B9")')
            for route in ("tree", "check", "tidy"):
                server.post(route, sheets=known)
            sizes.append(server.megabytes)
    tenth = sheets // 10
    early, late = median(sizes[2 * tenth : 3 * tenth]), median(sizes[-tenth:])
    check = f"server's memory over {sheets * REQUESTS_A_SHEET:,} requests on {sheets:,} sheets"
    figure = f"{early:.0f} MB a quarter of the way, {late:.0f} MB at the end"
    yield Line([check, figure, f"grows ≤ {MOST_GROWTH:.0%}"], late <= early * (1 + MOST_GROWTH))


def _new_sheet(number: int, draw: Random) -> dict[str, Any]:
    labels = [f"{goods} {''.join(draw.choices('bdfgklmnprstvaeiou', k=9))}" for goods in GOODS]
    rows = [["Product", *MONTHS], *([label, *draw.sample(range(9_000), 12)] for label in labels)]
    return {"name": f"Sheet {number}", "rows": {str(n): row for n, row in enumerate(rows, 1)}}


def kills(bench: Bench) -> Iterator[Line]:
    """Half fall at even steps through a write, and half the moment that anything in the folder changes."""
    original, folder = bench.inputs.get("long", 5_000).path, bench.scratch / "killed"
    path, outcomes = folder / "ledger.xlsx", []
    with _writing(original, path) as writer:
        started = time.perf_counter()
        writer.wait()
        seconds = time.perf_counter() - started
    whole, old = _contents(path), original.read_bytes()
    for turn in range(KILLS):
        with _writing(original, path) as writer:
            if turn % 2:
                time.sleep(1.2 * seconds * turn / KILLS)
            else:
                before = _state(folder)
                while writer.poll() is None and _state(folder) == before:
                    pass
            writer.kill()
        outcomes.append(
            "old" if path.read_bytes() == old else "new" if _contents(path) == whole else "broken"
        )
    figure = ", ".join(f"{outcomes.count(each)} {each}" for each in ("old", "new", "broken"))
    yield Line(
        [f"the file after each of {KILLS} kills in a write", figure, "none broken"], "broken" not in outcomes
    )


def _writing(original: Path, path: Path) -> subprocess.Popen[bytes]:
    """A process that has just begun to write an answer to a fresh copy."""
    shutil.rmtree(path.parent, ignore_errors=True)
    path.parent.mkdir()
    writer = subprocess.Popen([*PYTHON, "-c", _WRITE, shutil.copy(original, path)], stdout=subprocess.PIPE)
    writer.stdout.readline()
    return writer


def _state(folder: Path) -> object:
    return folder.stat().st_mtime_ns, (folder / "ledger.xlsx").stat().st_mtime_ns, len([*folder.iterdir()])


def _contents(path: Path) -> dict[str, bytes]:
    """Each part, less the time of the answer. Nothing if the zip is damaged."""
    try:
        with ZipFile(path) as package:
            return {
                name: re.sub(rb'(<c r="F2".*?<v>)[\d.]+', rb"\1", package.read(name))
                for name in package.namelist()
            }
    except BadZipFile:
        return {}


def scattered(bench: Bench) -> Iterator[Line]:
    """A sum of about 40,000 cells, in about 20,000 runs."""
    path, copy = bench.inputs.get("long", SCATTERED_ROWS).path, bench.fresh("copy.xlsx")
    book = cellcite.open(path)
    answer = book.run(f'sum(where("L4:L{SCATTERED_ROWS + 3}", col("F") == "Inbound"))')
    cells = f"{sum(cellcite.Area.parse(each).size for each in answer.cells):,} scattered cells"
    lines = len(list(answer_lines(answer, book, Screen.of_stdout())))
    yield Line([f"{cells} in the terminal", f"{lines} lines", "≤ 40"], lines <= 40)
    length = len(answer.formula or "")
    yield Line(
        [f"{cells} in the formula", f"{length} characters", "≤ 8,192"], 0 < length <= FORMULA_CHARACTERS
    )
    book.write(answer, copy)
    lists = re.findall(rb'sqref="([^"]*)"', _contents(copy)["xl/worksheets/sheet1.xml"])
    ranges, longest = sum(len(each.split()) for each in lists), max(map(len, lists))
    figure = f"{ranges:,} ranges in {len(lists)} rules, the longest of {longest:,} characters"
    is_met = ranges <= 5_000 and longest <= FORMULA_CHARACTERS
    yield Line([f"{cells} in the workbook", figure, "≤ 5,000; ≤ 8,192"], is_met)
