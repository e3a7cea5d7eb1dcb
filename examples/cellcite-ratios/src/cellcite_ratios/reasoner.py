"""From a question to a ratio's plan. Every word of the question must be accounted for."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from cellcite import Candidate, Cell, Question, Run, Verdict, as_number
from cellcite.plan import Arithmetic, Constant, Plan, Select

from .statements import Period, Statement, names_from, words_of

FILLER = frozenset(words_of("what is was were the our a for in of at as on from to between and over year"))
NOT_ACTUAL = frozenset(words_of("budget budgeted forecast plan target variance"))
CAGR = re.compile(r"\b(cagr|compound(ed)? annual growth( rate)?)\b")
YEAR = re.compile(r"(19|20)\d\d")


class Ratio(NamedTuple):
    asked_as: str
    lines: tuple[str, ...]
    plan: Callable[..., Plan]  # from a plan for each line


def _share(part: Plan, whole: Plan) -> Plan:
    return Arithmetic("share", part, whole)


def _ratio(above: Plan, below: Plan) -> Plan:
    return Arithmetic("ratio", above, below)


def _quick(assets: Plan, inventory: Plan, liabilities: Plan) -> Plan:
    return _ratio(Arithmetic("difference", assets, inventory), liabilities)


RATIOS = (
    Ratio("gross( profit)? margin", ("gross profit", "revenue"), _share),
    Ratio("(operating( profit)?|ebit) margin", ("operating profit", "revenue"), _share),
    Ratio("net( profit| income)? margin", ("net profit", "revenue"), _share),
    Ratio("(current|working capital) ratio", ("current assets", "current liabilities"), _ratio),
    Ratio("(quick|acid test) ratio", ("current assets", "inventory", "current liabilities"), _quick),
    Ratio("liabilities to equity( ratio)?", ("liabilities", "equity"), _ratio),
)


def reason(question: Question, run: Run) -> Verdict:
    text, names = " ".join(words_of(question.text)), names_from(run)
    statements = (Statement(question.tree(sheet), names) for sheet in question.sheets)
    if CAGR.search(text):
        words = words_of(CAGR.sub("", text))
        return _verdict(found for each in statements for found in _growths(each, words, question))
    for ratio in RATIOS:
        rest, count = re.subn(rf"\b{ratio.asked_as}\b", "", text)
        if count:
            return _verdict(found for each in statements for found in _ratios(each, ratio, words_of(rest)))
    return Verdict()


def _verdict(readings: Iterable[Candidate]) -> Verdict:
    candidates = tuple(readings)
    if not candidates:
        return Verdict(doubt="No sheet has the lines and the period that this needs.")
    if len(candidates) > 1:
        shared = tuple(Candidate(each.plan, 1 / len(candidates), each.notes) for each in candidates)
        return Verdict(shared, doubt="More than one period or sheet fits. Name one.")
    return Verdict(candidates)


def _ratios(statement: Statement, ratio: Ratio, words: list[str]) -> Iterator[Candidate]:
    lines = [line for name in ratio.lines if (line := statement.line(name))]
    if len(lines) == len(ratio.lines):
        shared = [period for period in lines[0] if all(period in line for line in lines)]
        periods, notes = _meant(shared, words, statement)
        for period in periods:
            yield Candidate(ratio.plan(*(Select.of(line[period]) for line in lines)), notes=notes)


def _meant(
    periods: list[Period], words: list[str], statement: Statement
) -> tuple[list[Period], tuple[str, ...]]:
    """The periods whose headers have all the words. A word that no header has may be in a title."""
    headed = {word for period in periods for word in words_of(*period)}
    wanted = set(words) - FILLER - (statement.background - headed)
    fitting = [period for period in periods if wanted <= set(words_of(*period))]
    actual = [period for period in fitting if NOT_ACTUAL.isdisjoint(words_of(*period))]
    if 0 < len(actual) < len(fitting):
        return actual, ("Assumed actual figures, not a budget or a forecast.",)
    return fitting, ()


def _growths(statement: Statement, words: list[str], question: Question) -> Iterator[Candidate]:
    """(last / first) ** (1 / years) - 1, between the two years named or else the first and the last."""
    years = sorted(int(word) for word in words if YEAR.fullmatch(word))
    rest = [word for word in words if not YEAR.fullmatch(word)]
    while rest and rest[0] in FILLER:
        rest.pop(0)
    # The line's name is the longest start of what is left that the statement has.
    splits = ((statement.line(" ".join(rest[:end])), rest[end:]) for end in range(len(rest), 0, -1))
    line, rest = next(((line, left) for line, left in splits if line), ({}, rest))
    periods, notes = _meant(list(line), rest, statement)
    cells: dict[int, list[Cell]] = {}
    for period in periods:
        named = [word for word in words_of(*period) if YEAR.fullmatch(word)]
        if len(named) == 1:
            cells.setdefault(int(named[0]), []).append(line[period])
    if not years and cells:
        years = [min(cells), max(cells)]
    if len(years) != 2 or years[0] == years[1] or any(len(cells.get(year, ())) != 1 for year in years):
        return
    first, last, span = cells[years[0]][0], cells[years[1]][0], years[1] - years[0]
    sheet = question.workbook.sheet(first.sheet)
    if all((as_number(sheet.value(at.row, at.column), sheet.conventions) or 0) > 0 for at in (first, last)):
        factor = _ratio(Select.of(last), Select.of(first))
        yearly = Arithmetic("power", factor, _ratio(Constant(1), Constant(span)))
        note = f"Compound growth a year over the {span} years from {years[0]} to {years[1]}."
        yield Candidate(Arithmetic("growth", Constant(1), yearly), notes=(note, *notes))
