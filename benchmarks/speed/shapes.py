"""Seeded workbooks of six shapes and any size, each with questions and their right answers."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from random import Random
from typing import NamedTuple

from writer import BOLD, DATE, INDENTED, Page, Row, Styled, write

from cellcite.core.sheets.address import Area

REGIONS = ["North", "South", "East", "West", "Central"]
GOODS = ["Tiles", "Timber", "Paint", "Cement", "Glass", "Gravel", "Piping", "Cable"]
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
SYLLABLES = ["ba", "do", "fen", "gri", "hol", "ka", "lum", "mer", "nov", "pra", "ris", "sul", "tav", "wex"]
NEW_YEAR_2023 = 44_927

Questions = dict[str, str | float]
Made = tuple[dict[str, Page], Questions]


class Input(NamedTuple):
    path: Path
    questions: Questions


def long(size: int, draw: Random) -> Made:
    """A ledger of `size` rows and 20 columns."""
    kinds = {
        "Region": REGIONS,
        "Product": GOODS,
        "Direction": ["Inbound", "Outbound"],
        "Status": ["Delivered", "Pending", "Returned", "Lost"],
        "Vehicle": ["Van", "Lorry", "Barge"],
        "Shift": ["Early", "Late", "Night"],
    }
    amounts = ["Value", "Cost", "Fuel", "Tolls", "Duty", "Rebate", "Weight", "Packing", "Storage"]
    questions: Questions = {}
    clients = _names(2_000)

    def rows() -> Iterator[Row]:
        yield _bold("Deliveries 2023-2024")
        yield []
        yield _bold("Delivery", "Date", "Client", *kinds, "Pallets", "Stops", *amounts)
        by_product: Counter[str] = Counter()
        timber = returned = 0
        for number in range(size):
            region, goods, _, status, *_ = labels = [draw.choice(each) for each in kinds.values()]
            cents = [draw.randrange(100, 90_000) for _ in amounts]
            by_product[goods] += cents[0]
            timber += cents[0] * ((region, goods) == ("West", "Timber"))
            returned += status == "Returned"
            day = Styled(NEW_YEAR_2023 + draw.randrange(730), DATE)
            counts = draw.randint(1, 40), draw.randint(1, 9)
            key = f"DL-{1_000_000 + number}"
            yield [key, day, draw.choice(clients), *labels, *counts, *(each / 100 for each in cents)]
        questions["total value of Timber in the West region"] = timber / 100
        questions["how many deliveries are returned?"] = returned
        questions["which product has the highest total value?"] = by_product.most_common(1)[0][0]
        questions[f"what is the cost of delivery {key}?"] = cents[1] / 100

    return {"Deliveries": Page(rows())}, questions


def wide(size: int, draw: Random) -> Made:
    """Twelve rows, and `size` columns under two rows of headers."""
    stores = _names(size // 2)
    figures = {goods: _figures(2 * len(stores), draw) for goods in [*GOODS, "Sand", "Nails", "Glue", "Lime"]}
    rows: list[Row] = [
        [None, *(cell for store in stores for cell in (Styled(store, BOLD), None))],
        _bold("Product", *["Sold", "Returned"] * len(stores)),
        *([goods, *line] for goods, line in figures.items()),
    ]
    merges = [_merge(1, column, 1, column + 1) for column in range(2, 2 * len(stores) + 2, 2)]
    return {"Stores": Page(rows, merges)}, {
        f"Paint sold at {stores[-1]}": figures["Paint"][-2],
        f"Glass returned at {stores[1]}": figures["Glass"][3],
    }


def many_sheets(size: int, draw: Random) -> Made:
    """`size` sheets, a branch on each, with 40 accounts by month."""
    accounts, pages, questions = _names(40 + size)[:40], {}, {}
    branches = _names(40 + size)[40:]
    for branch in branches:
        figures = [_figures(12, draw) for _ in accounts]
        body = [[account, *line] for account, line in zip(accounts, figures, strict=True)]
        pages[branch] = Page([_bold(f"{branch} branch"), [], _bold("Account", *MONTHS), *body])
        if branch in (branches[size // 2], branches[-1]):
            questions[f"{accounts[7]} in Mar for {branch}"] = figures[7][2]
    return pages, dict(questions)


def merge_heavy(size: int, draw: Random) -> Made:
    """`size` merged areas: each site's name over its two rows, and each remark over two columns."""
    rows: list[Row] = [_bold("Site", "Measure", "Q1", "Q2", "Q3", "Q4", "Remark")]
    merges, sites = [], _names(size // 3)
    for site in sites:
        top, plan, actual = len(rows) + 1, _figures(4, draw), _figures(4, draw)
        rows += [[site, "Plan", *plan, "agreed"], [None, "Actual", *actual, "audited"]]
        merges += [_merge(top, 1, top + 1, 1), _merge(top, 7, top, 8), _merge(top + 1, 7, top + 1, 8)]
    return {"Sites": Page(rows, merges)}, {
        f"{sites[-1]} actual Q3": actual[2],
        f"{sites[-1]} plan Q1": plan[0],
    }


def formula_heavy(size: int, draw: Random) -> Made:
    """`size` rows with three formulas each, and a subtotal after every twenty."""
    rows: list[Row] = [_bold("Item", "Units", "Price", "Net", "Tax", "Gross")]
    names = iter(_names(size + size // 20))
    for _ in range(size // 20):
        group, top, nets = next(names), len(rows) + 1, 0
        for row in range(top, top + 20):
            item, (units, price) = next(names), _figures(2, draw)
            nets += (net := units * price)
            worked = {f"B{row}*C{row}": net, f"D{row}/4": net / 4, f"D{row}+E{row}": net * 1.25}
            rows.append([item, units, price, *(Styled(v, formula=f) for f, v in worked.items())])
        sums = zip("DEF", (nets, nets / 4, nets * 1.25), strict=True)
        totals = [Styled(value, BOLD, f"SUM({at}{top}:{at}{top + 19})") for at, value in sums]
        rows.append([*_bold(f"Total {group}"), None, None, *totals])
    return {"Prices": Page(rows)}, {f"gross for {item}": net * 1.25, f"units of {item}": units}


def nested(size: int, draw: Random) -> Made:
    """About `size` rows, indented eight deep with each parent a sum, under three rows of headers."""
    names, columns = iter(_names(size)), list(product(["2023", "2024"], ["H1", "H2"], ["Budget", "Actual"]))

    def branch(depth: int) -> list[Row]:
        label = Styled(next(names), INDENTED + depth)
        if depth == 7:
            return [[label, *_figures(len(columns), draw)]]
        left, right = branch(depth + 1), branch(depth + 1)
        return [[label, *map(sum, zip(left[0][1:], right[0][1:], strict=True))], *left, *right]

    spans = (4, 2, 1)
    heads: list[Row] = [
        [None, *(None if at % span else Styled(path[level], BOLD) for at, path in enumerate(columns))]
        for level, span in enumerate(spans)
    ]
    merges = [
        _merge(row, left, row, left + span - 1)
        for row, span in enumerate(spans[:2], 1)
        for left in range(2, 2 + len(columns), span)
    ]
    body = [row for _ in range(size // 255) for row in branch(0)]
    return {"Costs": Page(heads + body, merges)}, {
        f"{body[-1][0].value} actual in H2 2024": body[-1][8],
        f"{body[3][0].value} budget in H1 2023": body[3][1],
    }


SHAPES: dict[str, tuple[Callable[[int, Random], Made], int]] = {
    "long": (long, 10_000),
    "wide": (wide, 4_000),
    "many-sheet": (many_sheets, 200),
    "merge-heavy": (merge_heavy, 24_000),
    "formula-heavy": (formula_heavy, 10_000),
    "nested": (nested, 5_100),
}


class Inputs:
    """Makes each workbook once, and keeps it in a folder."""

    def __init__(self, folder: Path, seed: int) -> None:
        self.folder = folder
        self._seed = seed

    def get(self, shape: str, size: int = 0) -> Input:
        maker, usual = SHAPES[shape]
        path = self.folder / f"{shape}-{size or usual}-{self._seed}.xlsx"
        listing = path.with_suffix(".json")
        if not listing.exists():
            pages, questions = maker(size or usual, Random(self._seed))
            write(path, pages)
            listing.write_text(json.dumps(questions))
        return Input(path, json.loads(listing.read_text()))


def _names(count: int) -> list[str]:
    """Distinct invented words. A longer list starts with a shorter one."""
    base = len(SYLLABLES)
    numbers = (number * 104_729 % base**5 for number in range(count))
    return ["".join(SYLLABLES[n // base**place % base] for place in range(5)).title() for n in numbers]


def _figures(count: int, draw: Random) -> list[int]:
    return [draw.randrange(10, 9_000) for _ in range(count)]


def _bold(*labels: str) -> list[Styled]:
    return [Styled(label, BOLD) for label in labels]


def _merge(top: int, left: int, bottom: int, right: int) -> str:
    return Area("", top, left, bottom, right).a1
