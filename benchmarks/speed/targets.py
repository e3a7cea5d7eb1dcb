"""The speed targets, each measured beside its peer."""

import json
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from bench import EXAMPLE, EXAMPLE_QUESTION, Bench, Line
from clock import CELLCITE, Cost, command, in_turns, timed, typical
from loopback import serving, upload
from peers import openpyxl_saves, pandas_opens
from shapes import Input

import cellcite
from cellcite.core.sheets.address import LAST_ROW

COLUMNS = ("work", "Cellcite", "peer", "figure", "target", "")
LEDGER_ROWS = 50_000
TABLES_SAMPLED = 200
BATCH_FILES = 100


def ratio_line(bench: Bench, work: str, ours: Cost, peer: str, theirs: Cost, most: float) -> Line:
    ratio = bench.seconds(ours) / bench.seconds(theirs)
    cells = [work, bench.shown(ours), f"{peer}: {bench.shown(theirs)}", f"{ratio:.2f} ×", f"≤ {most:g} ×"]
    return Line(cells, ratio <= most)


def amount_line(work: str, amount: float, most: float, unit: str) -> Line:
    return Line([work, f"{amount:,.0f} {unit}", "", "", f"≤ {most:g} {unit}"], amount <= most)


def cold_ask(given: Input, *options: object) -> Cost:
    """A whole `cellcite ask`. A quick wrong answer must not pass for speed."""
    question, wanted = next(iter(given.questions.items()))
    cost = command(*CELLCITE, "ask", given.path, question, *options)
    if f"{wanted:,}" not in cost.output:
        raise RuntimeError(f"{question!r} should give {wanted:,}, and gave: {cost.output[:300]}")
    return cost


def small(bench: Bench) -> Iterator[Line]:
    works = partial(cold_ask, Input(EXAMPLE, {EXAMPLE_QUESTION: 1347})), partial(pandas_opens, EXAMPLE)
    in_turns(1, *works)
    ours, theirs = in_turns(9, *works)
    yield ratio_line(bench, "cold `ask`, small workbook (the aim is 0.5 ×)", ours, "pandas", theirs, 0.8)


def ledger(bench: Bench) -> Iterator[Line]:
    given, work = bench.inputs.get("long", LEDGER_ROWS), "cold `ask`, 50,000 × 20"
    ours, calamine = in_turns(5, partial(cold_ask, given), partial(pandas_opens, given.path, "calamine"))
    yield ratio_line(bench, work, ours, "pandas", pandas_opens(given.path), 0.25)
    yield ratio_line(bench, work, ours, "pandas with calamine", calamine, 1.1)
    yield amount_line(f"{work}, memory", ours.megabytes, 350, "MB")


def next_question(bench: Bench) -> Iterator[Line]:
    """The slowest of three that follow the first. Each is of another kind, and uses other columns."""
    given = bench.inputs.get("long", LEDGER_ROWS)
    first, *rest = given.questions

    def slowest(where: str, clock: Callable[..., Cost], ask: Callable[[str], object]) -> Line:
        seconds = max(bench.seconds(clock(partial(ask, question))) for question in rest)
        return amount_line(f"the next question on it, {where} (slowest of 3)", 1000 * seconds, 50, "ms")

    book = cellcite.open(given.path)
    book.ask(first)
    yield slowest("in Python", timed, book.ask)
    with serving() as server:
        (file,) = server.post("ask", file=upload(given.path), question=first)["ids"]
        yield slowest("over HTTP", server.timed, lambda text: server.post("ask", file=file, question=text))


def huge(bench: Bench) -> Iterator[Line]:
    if not bench.options.huge:
        return
    (usual,) = in_turns(3, partial(cold_ask, bench.inputs.get("long", LEDGER_ROWS)))
    tenfold = cold_ask(bench.inputs.get("long", 10 * LEDGER_ROWS))
    yield ratio_line(bench, "cold `ask`, 500,000 × 20", tenfold, "50,000 × 20", usual, 12)
    growth = tenfold.megabytes / usual.megabytes
    yield Line(["cold `ask`, 500,000 × 20, memory", "", "", f"{growth:.2f} ×", "≤ 12 ×"], growth <= 12)
    full = cold_ask(bench.inputs.get("long", LAST_ROW - 3))
    shown = sum(" row " in line for line in full.errors.splitlines())
    figure = f"{shown} lines of progress"
    yield Line(
        ["cold `ask`, 1,048,576 × 20", bench.shown(full), "", figure, "works, with progress"], shown > 0
    )


def tables(bench: Bench) -> Iterator[Line]:
    """The first question of each of some HiTab tables, or with no corpus of the example workbook."""
    asked, what = [(EXAMPLE, EXAMPLE_QUESTION)] * 20, "the example workbook"
    if bench.options.corpus:
        folder = bench.options.corpus / "hitab-dev"
        lines = map(json.loads, (folder / "questions.jsonl").read_text(encoding="utf-8").splitlines())
        every = list({folder / line["file"]: line["question"] for line in lines}.items())
        asked, what = every[:: len(every) // TABLES_SAMPLED + 1], "a HiTab table"

    def answer(path: Path, question: str) -> None:
        cellcite.open(path).ask(question)

    cost = typical(timed(partial(answer, *each)) for each in asked)
    yield amount_line(f"{what}: read, tree and answer, warm (median)", 1000 * bench.seconds(cost), 30, "ms")


def write(bench: Bench) -> Iterator[Line]:
    """The write is timed alone, since the difference of two whole commands is mostly their noise."""
    given = bench.inputs.get("long", LEDGER_ROWS)
    book = cellcite.open(shutil.copy(given.path, bench.fresh("ledger.xlsx")))
    answer = book.run(f'sum(where("L4:L{LEDGER_ROWS + 3}", col("D") == "West", col("E") == "Timber"))')
    ours, theirs = timed(partial(book.write, answer)), openpyxl_saves(given.path, bench.fresh("copy.xlsx"))
    yield ratio_line(bench, "what `--write` adds, 50,000 × 20", ours, "openpyxl load and save", theirs, 0.15)


def jobs(bench: Bench) -> Iterator[Line]:
    """By the clock whatever the options say, since two jobs spare no processor time."""
    given, listing = bench.inputs.get("nested", 255), bench.fresh("questions.jsonl")
    copies = [shutil.copy(given.path, bench.scratch / f"book{n}.xlsx") for n in range(BATCH_FILES)]
    lines = [{"file": str(copy), "question": question} for copy in copies for question in given.questions]
    listing.write_text("\n".join(map(json.dumps, lines)))
    one, two = (command(*CELLCITE, "batch", listing, "--jobs", count) for count in (1, 2))
    gain = one.wall / two.wall
    ours, peer = (f"{each.wall:.2f} s ({each.cpu:.2f} s of processor)" for each in (two, one))
    work = f"`batch --jobs 2`, {BATCH_FILES} files"
    yield Line([work, ours, f"one job: {peer}", f"{gain:.2f} ×", "≥ 1.6 ×"], gain >= 1.6)
