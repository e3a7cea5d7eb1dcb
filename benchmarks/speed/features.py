"""Every feature through the command line, Python and HTTP, on each shape of workbook."""

import json
from collections.abc import Callable, Iterator
from functools import partial

from bench import Bench, Line, duration
from clock import CELLCITE, Cost, command, timed
from loopback import Server, serving, upload
from peers import openpyxl_saves, pandas_opens
from shapes import SHAPES, Input

import cellcite

FEATURES = ("ask", "tree", "tidy", "check", "write-back", "batch")
COLUMNS = ("shape", "through", *FEATURES)
GROWTH_COLUMNS = ("4 times the size", *FEATURES, "target", "")
MOST_GROWTH = 7  # A linear job gives about 4, and a quadratic one 16.
TOO_SHORT_TO_COMPARE = 0.04
BATCH_REPEATS = 3

Costs = list[Cost]


def features(bench: Bench) -> Iterator[Line]:
    _warm_up(bench)
    with serving() as server:
        for shape in bench.options.shapes:
            given = bench.inputs.get(shape)
            opened = pandas_opens(given.path, every_sheet=True)
            saved = openpyxl_saves(given.path, bench.fresh("copy.xlsx"))
            for interface, costs in {
                "pandas; openpyxl to write": [*[opened] * 4, saved, opened],
                "command line, cold": _command_line(bench, given),
                "Python, in turn": _python(bench, given),
                "HTTP, in turn": _http(server, given),
            }.items():
                name = f"{shape}, {SHAPES[shape][1]:,}"
                yield Line([name, interface, *(duration(bench.seconds(cost)) for cost in costs)])


def growth(bench: Bench) -> Iterator[Line]:
    """Processor time at the usual size over that at a quarter of it, which shows anything quadratic."""
    _warm_up(bench)
    for shape in bench.options.shapes:
        size = SHAPES[shape][1] * (4 if bench.options.huge else 1)
        small, large = (_python(bench, bench.inputs.get(shape, each)) for each in (size // 4, size))
        ratios = [b.cpu / max(a.cpu, TOO_SHORT_TO_COMPARE) for a, b in zip(small, large, strict=True)]
        cells = [f"{ratio:.1f} ×" if ratio > 1 else "" for ratio in ratios]
        yield Line([f"{shape}, to {size:,}", *cells, f"≤ {MOST_GROWTH} ×"], max(ratios) <= MOST_GROWTH)


def _warm_up(bench: Bench) -> None:
    """Or the first shape would be charged with every import."""
    _python(bench, bench.inputs.get("long", 100))


def _command_line(bench: Bench, given: Input) -> Costs:
    listing = bench.fresh("questions.jsonl")
    lines = [{"file": str(given.path), "question": question} for question in _batch(given)]
    listing.write_text("\n".join(map(json.dumps, lines)))
    return [
        command(*CELLCITE, *words)
        for words in (
            ["ask", given.path, next(iter(given.questions))],
            ["tree", given.path],
            ["tidy", given.path, "--output", bench.fresh("tidy.csv")],
            ["check", given.path],
            ["ask", given.path, "what is in C4", "--write", "--output", bench.fresh("copy.xlsx")],
            ["batch", listing],
        )
    ]


def _python(bench: Bench, given: Input) -> Costs:
    """`ask` includes opening the file. The others use the same book, as a script would."""
    books = []

    def ask() -> None:
        books.append(cellcite.open(given.path))
        books[0].ask(next(iter(given.questions)))

    first, (book,) = timed(ask), books
    rest: list[Callable[[], object]] = [
        book.trees,
        book.tidy,
        book.check,
        partial(book.write, book.ask("what is in C4"), bench.fresh("copy.xlsx")),
        lambda: [book.ask(question) for question in _batch(given)],
    ]
    return [first, *map(timed, rest)]


def _http(server: Server, given: Input) -> Costs:
    """`ask` includes the upload. `tree`, `tidy` and `check` work on the active sheet."""
    question = next(iter(given.questions))
    first = server.timed(partial(server.post, "ask", file=upload(given.path), question=question))
    cell = server.post("ask", file=upload(given.path), question="what is in C4")
    post = partial(server.post, file=cell["ids"][0])
    rest = [
        partial(post, "tree"),
        partial(post, "tidy", csv=True),
        partial(post, "check"),
        partial(post, "download", answers=[cell]),
        partial(post, "batch", questions=_batch(given)),
    ]
    return [first, *map(server.timed, rest)]


def _batch(given: Input) -> list[str]:
    return [*given.questions] * BATCH_REPEATS
