"""The figures as rows of text, for the terminal and for the report."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...core.answers.answer import Json
from ..text import padded, printable, width_of
from .scores import Result, versus

SIGNIFICANT = 0.05


class Column(NamedTuple):
    key: str
    heading: str
    meaning: str
    form: str = "{:.1f}"


COLUMNS = (
    Column("top1", "top 1", "% of answerable questions whose answer, or first reading when unsure, is right"),
    Column("top3", "top 3", "the same, of the first three readings"),
    Column("answered", "answered", "% of answerable questions that got a sure answer"),
    Column("precision", "precision", "% of sure answers that are right"),
    Column("declined_unanswerable", "declined", "% of unanswerable questions that got “not sure”"),
    Column("cited", "cited", "% of sure answers that cite a cell"),
    Column("cell_f1", "cells", "F1 of the cited against the expected cells, over right answers"),
    Column("errors", "errors", "% of questions with an error, even one that auto went on after"),
    Column("model_calls", "calls", "model calls for a question, on average", "{:.2f}"),
    Column("prompt_tokens", "tokens", "prompt tokens for a question, on average", "{:,.0f}"),
    Column("cost", "cost", "US dollars for all the questions, where the price is known", "${:.4g}"),
    Column("median_ms", "ms", "the median time for a question, in milliseconds", "{:,.1f}"),
)


def summary_rows(named: Iterable[tuple[str, Json]]) -> list[list[str]]:
    """The headings, then a row for each name and its figures."""
    rows = [["", *(column.heading for column in COLUMNS)]]
    for name, figures in named:
        cells = (
            "-" if figures[each.key] is None else each.form.format(figures[each.key]) for each in COLUMNS
        )
        rows.append([name, *cells])
    return rows


def kind_rows(named: Sequence[tuple[str, Json]]) -> list[list[str]]:
    shares = [figures["top1_by_kind"] for _, figures in named]
    rows = [[kind, *(f"{each[kind]:.1f}" for each in shares)] for kind in shares[0]]
    return [["", *(name for name, _ in named)], *rows]


def aligned(rows: list[list[str]]) -> Iterator[str]:
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(padded(text, widths[place], right=place > 0) for place, text in enumerate(row))


def comparisons(results: Sequence[Result]) -> Iterator[str]:
    """Each contender against the first, in a sentence."""
    for result in results[1:]:
        split = versus(result, results[0])
        judged = "more than chance explains" if split["p"] < SIGNIFICANT else "which chance could explain"
        yield (
            f"{result.name} wins {split['wins']:,} and loses {split['losses']:,} of the questions against "
            f"{split['name']}, {judged} (sign test, p = {split['p']:.2g})."
        )
