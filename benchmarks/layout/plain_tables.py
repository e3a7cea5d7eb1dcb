"""Invented office tables with no formatting, and their true nesting.

HiTab is all statistics, where a first row is often the parent of the rest. These teach the models the
other habits: flat lists, lists sorted by size, and accounts whose totals stand under their parts.
"""

import random

Line = tuple[str, list[float], int]  # label, figures, depth

THINGS = [
    "North, South, East, West, Central, Online, Export, Head office, Warehouse, Midlands, Coast",
    "Rent, Wages, Utilities, Travel, Insurance, Software, Postage, Repairs, Marketing, Training, Other",
    "Chairs, Desks, Lamps, Shelves, Cables, Monitors, Paper, Toner, Oak table, Steel frame, All-weather mat",
    "Sales, Finance, HR, IT, Legal, Operations, Customer care, Research, Production, Purchasing",
    "January, February, March, April, May, June, July, August, September, October, November, December",
    "Canada, France, Germany, Japan, Mexico, United States, Brazil, India, Kenya, Spain, United Kingdom",
    "Revenue, Orders, Customers, Returns, Headcount, Average price, Visits, Stock, Net margin, Complaints",
    "Groceries, Mortgage, Car, Childcare, Holidays, Savings, Phone, Eating out, Health, Gifts, Education",
]
SECTIONS = [
    "Revenue, Cost of sales, Operating expenses, Other income, Finance costs",
    "Current assets, Fixed assets, Current liabilities, Long-term liabilities, Equity",
    "Income, Expenditure, Transfers, Capital",
    "Operating activities, Investing activities, Financing activities",
    "Europe, Americas, Asia, Africa, Oceania",
    "Hardware, Services, Staff, Premises, Projects",
]
RESULTS = ["Gross profit", "Operating profit", "Net income", "Surplus", "Net cash flow", "EBITDA", "Balance"]


def invented(rng: random.Random) -> list[Line]:
    width = rng.choice([1, 1, 2, 3, 4, 6])
    return (_flat if rng.random() < 0.6 else _accounts)(rng, width)


def _labels(rng: random.Random, count: int) -> list[str]:
    if rng.random() < 0.35:
        syllables = ["bra", "ken", "mor", "tel", "vis", "dun", "ar", "low", "ix", "fen", "sa", "ri"]
        words = ["".join(rng.choices(syllables, k=rng.randint(2, 3))) for _ in range(2 * count)]
        return [" ".join(words[2 * at : 2 * at + rng.randint(1, 2)]) for at in range(count)]
    things = rng.choice(THINGS).split(", ")
    return things[:count] if rng.random() < 0.3 else rng.sample(things, min(count, len(things)))


def _items(rng: random.Random, count: int, width: int, depth: int) -> list[Line]:
    scale, spread, digits = 10 ** rng.uniform(1, 5), rng.uniform(0.2, 1.5), rng.choice([0, 0, 0, 2, -1])
    sizes = [(label, scale * rng.lognormvariate(0, spread)) for label in _labels(rng, count)]
    if rng.random() < 0.3:
        sizes.sort(key=lambda item: -item[1])
    return [
        (label, [round(size * rng.uniform(0.7, 1.3), digits) for _ in range(width)], depth)
        for label, size in sizes
    ]


def _sum(lines: list[Line]) -> list[float]:
    return [round(sum(column), 2) for column in zip(*(figures for _, figures, _ in lines), strict=True)]


def _flat(rng: random.Random, width: int) -> list[Line]:
    lines = _items(rng, rng.choice([3, 4, 5, 6, 8, 12, 25]), width, 0)
    return (
        [*lines, (rng.choice(["Total", "Grand total", "All"]), _sum(lines), 0)]
        if rng.random() < 0.4
        else lines
    )


def _accounts(rng: random.Random, width: int) -> list[Line]:
    names = rng.choice(SECTIONS).split(", ")[: rng.randint(2, 5)]
    style = rng.choice(["Total {}", "Total {}", "{} total", "Subtotal", "Total", "", "parent", "bare"])
    colon = rng.choice(["", "", ":"])
    lines: list[Line] = []
    totals: list[Line] = []
    for name in names:
        items = _items(rng, rng.randint(2, 7), width, 0 if style == "bare" else 1)
        totals.append((name, _sum(items), 0))
        if style == "bare":
            lines += [*items, (f"Total {name}", totals[-1][1], 0)]
        elif style == "parent":
            lines += [totals[-1], *items]
        else:
            lines += [
                (name + colon, [], 0),
                *items,
                *([(style.format(name), totals[-1][1], 1)] if style else []),
            ]
        if len(totals) > 1 and style not in ("", "parent") and rng.random() < 0.4:
            result = [round(a - b, 2) for a, b in zip(totals[-2][1], totals[-1][1], strict=True)]
            lines.append((rng.choice(RESULTS), result, 0))
    return [*lines, (rng.choice(["Total", "Grand total"]), _sum(totals), 0)] if rng.random() < 0.4 else lines
