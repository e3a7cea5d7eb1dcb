"""Makes report.xlsx, the accounts of a company that does not exist. Run: python examples/make_report.py

It needs XlsxWriter (`pip install xlsxwriter`). Each formula is stored with its value, as Excel stores it.
"""

import random
import sys
from datetime import date, datetime, timedelta
from pathlib import Path

import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell as address

COMPANY = "Larkwell Coffee Roasters"
NAVY, PALE, GREY = "#1F3864", "#F2F4F8", "#6B7280"
FIGURE = "#,##0_);(#,##0)"

# A line is a label, its indent and one of: nothing (a heading), its actual and budget in each quarter,
# or a function and the labels that it takes.
PROFIT_AND_LOSS = [
    ("Revenue", 0, None),
    ("Americas", 1, [1842, 1800, 1967, 1900, 2104, 2050, 2486, 2400]),
    ("EMEA", 1, [1126, 1150, 1208, 1200, 1347, 1280, 1592, 1500]),
    ("Asia Pacific", 1, [418, 400, 476, 460, 553, 540, 688, 620]),
    ("Total revenue", 0, ("sum", "Americas", "Asia Pacific")),
    ("Cost of sales", 0, None),
    ("Green coffee", 1, [1219, 1180, 1338, 1250, 1501, 1360, 1763, 1590]),
    ("Packaging", 1, [203, 200, 217, 215, 241, 230, 289, 270]),
    ("Freight", 1, [164, 170, 181, 180, 212, 195, 246, 225]),
    ("Total cost of sales", 0, ("sum", "Green coffee", "Freight")),
    ("Gross profit", 0, ("less", "Total revenue", "Total cost of sales")),
    ("Gross margin", 1, ("over", "Gross profit", "Total revenue")),
    ("Operating expenses", 0, None),
    ("Salaries", 1, [742, 750, 758, 760, 791, 780, 834, 810]),
    ("Marketing", 1, [188, 200, 236, 220, 214, 240, 352, 330]),
    ("Rent", 1, [96, 96, 96, 96, 102, 96, 102, 96]),
    ("Travel", 1, [41, 45, 58, 50, 47, 50, 39, 45]),
    ("Depreciation", 1, [73, 73, 73, 73, 81, 78, 81, 78]),
    ("Total operating expenses", 0, ("sum", "Salaries", "Depreciation")),
    ("Operating profit", 0, ("less", "Gross profit", "Total operating expenses")),
]
FIRST_LINE = 5  # Rows and columns count from 0 here.

CUSTOMERS = {
    "Alder Street Deli": "USA",
    "Blue Heron Hotels": "Canada",
    "Café Marigot": "France",
    "Fernhill Grocers": "UK",
    "Kaffeehaus Lindenhof": "Germany",
    "Northgate Bakery": "USA",
    "Tidewater Books": "Australia",
}
PRICES = {"House Blend": 18.5, "Espresso": 21.0, "Decaf": 19.75, "Single Origin": 27.4, "Cold Brew": 16.9}
ORDERS = 180

LEASE = [
    ("Landlord", "Quayside Estates", "Lease number", "QE-20417"),
    ("Start date", date(2022, 7, 1), "End date", date(2032, 6, 30)),
    ("Monthly rent", 34_000, "Deposit", 96_000),
    ("Notice period", "6 months", "Next rent review", date(2028, 7, 1)),
]


def start_sheet(book, name, title, subtitle):
    sheet = book.add_worksheet(name)
    sheet.hide_gridlines(2)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.write(0, 0, title, book.add_format({"bold": True, "font_size": 15, "font_color": NAVY}))
    sheet.write(1, 0, subtitle, book.add_format({"font_color": GREY}))
    return sheet


def heading(book, **looks):
    return book.add_format({"bold": True, "font_color": "white", "bg_color": NAVY, **looks})


def add_profit_and_loss(book):
    sheet = start_sheet(book, "Profit and loss", COMPANY, "Profit and loss for 2025, in $ thousands")
    sheet.set_column(0, 0, 27)
    sheet.set_column(1, 10, 9)
    sheet.freeze_panes(FIRST_LINE, 1)
    sheet.write_column(3, 0, ["", ""], heading(book))
    for number, period in enumerate(["Q1", "Q2", "Q3", "Q4", "Full year"]):
        sheet.merge_range(3, 1 + 2 * number, 3, 2 + 2 * number, period, heading(book, align="center"))
        sheet.write_row(4, 1 + 2 * number, ["Actual", "Budget"], heading(book, align="right"))
    rows = {label: row for row, (label, _, _) in enumerate(PROFIT_AND_LOSS, FIRST_LINE)}
    values = {}
    for label, indent, content in PROFIT_AND_LOSS:
        row, looks = rows[label], line_looks(indent, content)
        sheet.write(row, 0, label, book.add_format({**looks, "indent": indent}))
        for column in range(1, 11) if content else ():
            formula, values[row, column] = figure_at(row, column, content, rows, values)
            style = book.add_format({"num_format": FIGURE, **looks})
            if formula:
                sheet.write_formula(row, column, formula, style, values[row, column])
            else:
                sheet.write_number(row, column, values[row, column], style)


def line_looks(indent, content):
    if content is None:
        return {"bold": True, "font_color": NAVY}
    if content[0] == "over":
        return {"italic": True, "font_color": GREY, "num_format": "0.0%_)"}
    if content[0] == "less":
        return {"bold": True, "top": 1, "bg_color": PALE}
    return {} if indent else {"bold": True, "top": 1}


def figure_at(row, column, content, rows, values):
    """The formula of a cell, if it has one, and its value."""
    if isinstance(content, list):
        if column <= len(content):
            return None, content[column - 1]
        quarters = range(column - 8, column, 2)
        return "=" + "+".join(address(row, at) for at in quarters), sum(values[row, at] for at in quarters)
    function, first, last = content[0], rows[content[1]], rows[content[2]]
    one, other = address(first, column), address(last, column)
    if function == "sum":
        return f"=SUM({one}:{other})", sum(values[at, column] for at in range(first, last + 1))
    if function == "less":
        return f"={one}-{other}", values[first, column] - values[last, column]
    return f"={one}/{other}", values[first, column] / values[last, column]


def add_orders(book):
    sheet = start_sheet(book, "Orders", "Wholesale orders", "Independent customers, 2025")
    columns = {"Order": 10, "Date": 12, "Customer": 22, "Country": 11, "Product": 14}
    columns |= {"Bags": 8, "Unit price": 11, "Amount": 12, "Status": 11}
    for column, (name, width) in enumerate(columns.items()):
        sheet.set_column(column, column, width)
        align = "right" if name in ("Bags", "Unit price", "Amount") else "left"
        sheet.write(3, column, name, heading(book, align=align, indent=int(name == "Status")))
    sheet.freeze_panes(4, 0)
    day = book.add_format({"num_format": "d mmm yyyy", "align": "left"})
    money, indented = book.add_format({"num_format": "$#,##0.00"}), book.add_format({"indent": 1})
    dice = random.Random(2025)
    for number, offset in enumerate(sorted(dice.choices(range(1, 360), k=ORDERS))):
        row, customer, product = 4 + number, dice.choice(list(CUSTOMERS)), dice.choice(list(PRICES))
        bags, price = dice.randint(12, 240), PRICES[product]
        status = dice.choices(["Paid", "Overdue", "Open"], [9, 1, 0] if offset < 325 else [1, 0, 2])[0]
        sheet.write(row, 0, f"SO-{1001 + number}")
        sheet.write_datetime(row, 1, date(2025, 1, 1) + timedelta(offset), day)
        sheet.write_row(row, 2, [customer, CUSTOMERS[customer], product, bags])
        sheet.write(row, 6, price, money)
        sheet.write_formula(row, 7, f"={address(row, 5)}*{address(row, 6)}", money, round(bags * price, 2))
        sheet.write(row, 8, status, indented)


def add_lease(book):
    sheet = start_sheet(book, "Lease", "Roastery lease", "Summary of terms")
    sheet.set_column(0, 3, 20)
    box = {"border": 1, "border_color": "#D0D5DD", "align": "left"}
    for row, cells in enumerate(LEASE, 3):
        for column, value in enumerate(cells):
            looks = {"num_format": {date: "d mmm yyyy", int: "$#,##0"}.get(type(value), "General")}
            looks = looks if column % 2 else {"bold": True, "bg_color": PALE}
            sheet.write(row, column, value, book.add_format(box | looks))


def make(path):
    with xlsxwriter.Workbook(path) as book:
        book.set_properties({"title": f"{COMPANY}, 2025", "created": datetime(2026, 1, 15)})
        add_profit_and_loss(book)
        add_orders(book)
        add_lease(book)


if __name__ == "__main__":
    make(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).with_name("report.xlsx"))
