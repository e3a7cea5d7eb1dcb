"""Questions that give addresses: "what is in B4", "sum of C2:C9", "Costs!B4 minus Costs!B5"."""

import re
from collections.abc import Iterator

from ...core.errors import InputError
from ...core.plans.plan import Aggregate, Arithmetic, Operator, Plan, Reduction, Select
from ...core.question import Question
from ...core.sheets.address import Area, column_number
from .grid import Grid
from .scene import Scene
from .wording import Wording

_CELL = r"\$?[A-Za-z]{1,3}\$?[1-9]\d{0,6}"
_ADDRESS = re.compile(
    rf"(?<![\w$-])(?:(?P<sheet>'(?:[^']|'')+'|\w+)!)?(?P<first>{_CELL})(?:(?::|\s+(?:to|through)\s+)(?P<last>{_CELL}))?(?![\w-]\w|\w)"
    r"|\b(?:column|col) (?P<column>(?-i:[A-Z]{1,2})|[b-z])\b",
    re.IGNORECASE | re.ASCII,
)
_POINTING = re.compile(r"\b(?:cells?|range|column|col)\b|[!:$]", re.IGNORECASE)
_REDUCTIONS: dict[str, Reduction] = {
    "distinct": "distinct",
    "mean": "mean",
    "median": "median",
    "largest": "max",
    "smallest": "min",
    "count": "count",
    "sum": "sum",
}
_OPERATORS: dict[str, Operator] = {
    "growth": "growth",
    "share": "share",
    "product": "product",
    "ratio": "ratio",
    "difference": "difference",
}
_ABOUT_CELLS = {"cell", "rang", "range", "content", "contain", "filled", "insid"}


def addressed(question: Question) -> Plan | None:
    """The plan, if the question is made of addresses and of what to do with them, and nothing else."""
    matches = list(_ADDRESS.finditer(question.text))
    if not matches:
        return None
    rest = _ADDRESS.sub(" the ", question.text).replace(" - ", " minus ")
    sheet = question.sheets[0]
    for name in sorted(question.sheets, key=len, reverse=True):
        rest, found = re.subn(
            rf"\b(?:on|in|of|from) (?:the )?(?:sheet |tab )?['\"]?{re.escape(name)}(?!\w)",
            " ",
            rest,
            flags=re.IGNORECASE,
        )
        sheet = name if found else sheet
    wording = Wording.of(rest)
    if any(wording.content[at] and word not in _ABOUT_CELLS for at, word in enumerate(wording.stems)):
        return None
    if not _POINTING.search(question.text) and _are_labels(question, sheet, matches):
        return None
    try:
        return _plan(wording, list(_areas(question, sheet, matches)))
    except InputError:
        return None


def _are_labels(question: Question, sheet: str, matches: list[re.Match[str]]) -> bool:
    """Q3 and R12 are labels wherever the sheet has them, and Q1 to Q4 and H1 even where it has not."""
    wording, tree = Wording.of(" ".join(match[0] for match in matches)), question.tree(sheet)
    extent = tree.sheet.extent
    outside = any(
        not extent.overlap(Area.parse(match["first"], sheet)) for match in matches if match["first"]
    )
    known = any(
        (Scene.of(wording, Grid.of(tree, table)).in_labels[wording.content] == 1).any()
        for table in tree.tables
    )
    return known or outside or (bool(wording.seasons.any()) and " in " not in question.text)


def _areas(question: Question, sheet: str, matches: list[re.Match[str]]) -> Iterator[Area]:
    for match in matches:
        if match["column"]:
            column, tree = column_number(match["column"]), question.tree(sheet)
            spans = [table.body for table in tree.tables if column in table.area.columns] or [
                tree.sheet.extent
            ]
            yield from (span._replace(left=column, right=column) for span in spans)
        else:
            named = f"{match['sheet']}!" if match["sheet"] else ""
            yield Area.parse(f"{named}{match['first']}:{match['last'] or match['first']}", sheet)


def _plan(wording: Wording, areas: list[Area]) -> Plan | None:
    operator = next((operator for cue, operator in _OPERATORS.items() if wording.has(cue)), None)
    if operator and len(areas) == 2:
        one, two = (
            Select((area,)) if area.size == 1 else Aggregate("sum", Select((area,))) for area in areas
        )
        reverse = "subtract" in wording.stems or (operator == "difference" and "from" in wording.texts)
        return Arithmetic(operator, *((two, one) if reverse else (one, two)))
    reduction = next((reduction for cue, reduction in _REDUCTIONS.items() if wording.has(cue)), None)
    if (
        operator
        or wording.yes_or_no
        or wording.has("above", "below", "more", "less", "not", "empty", "rise", "fall", "percent")
        or wording.numeric.any()
    ):
        return None
    return Aggregate(reduction, Select(tuple(areas))) if reduction else Select(tuple(areas))
