from datetime import date

import pytest
from books import write_book

import cellcite

BOLD, PERCENT = {"bold": True}, {"num_format": "0.0%"}


def bold(*texts):
    return [(text, BOLD) for text in texts]


@pytest.fixture(scope="session")
def books(tmp_path_factory):
    """Small workbooks of each shape, by name."""
    folder = tmp_path_factory.mktemp("books")
    bills = [
        bold("Date", "Bill no", "Supplier", "Category", "Amount", "Status", "Approver"),
        [date(2024, 1, 9), "B-101", "Harlow Timber", "Materials", 1200, "Paid", "Ines Varga"],
        [date(2024, 1, 23), "B-102", "Penrose Freight", "Delivery", 340, "Paid", "Tom Okafor"],
        [date(2024, 2, 6), "B-103", "Harlow Timber", "Materials", 5600, "Open", None],
        [date(2024, 2, 20), "B-104", "Calder Power", "Utilities", 780, "Paid", "Ines Varga"],
        [date(2024, 3, 5), "B-105", "Penrose Freight", "Delivery", 410, "Disputed", "Tom Okafor"],
        [date(2024, 3, 19), "B-106", "Calder Power", "Utilities", 6100, "Open", None],
        [date(2024, 3, 28), "B-107", "Harlow Timber", "Materials", 950, "Paid", "Ines Varga"],
    ]
    regions = [
        bold("Orders and returns by region"),
        [None, *bold("2023", None, "2024", None)],
        bold("Region", "Orders", "Returns", "Orders", "Returns"),
        ["North", 400, 20, 500, 30],
        ["South", 300, 12, 240, 18],
        ["East", 250, 10, 260, None],
        ["West", 50, 8, 100, 2],
        bold("Total", 1000, 50, 1100, 50),
    ]
    vans = [
        bold("Van", "Otter", "Badger", "Heron"),
        ["Driver", "Martina Reyes", "Cyril Adeyemi", "Joan Whitlock"],
        ["Base", "Leeds", "York", "Leeds"],
        ["Mileage", 81000, 42000, 57000],
        ["Next service", date(2025, 4, 1), date(2025, 9, 12), date(2025, 2, 3)],
    ]
    form = [
        bold("Booking confirmation"),
        [],
        [*bold("Reference:"), "HX-2291"],
        [*bold("Guest:"), "Priya Nair"],
        [*bold("Arrival date:"), date(2025, 6, 14)],
        [*bold("Deposit:"), 150],
    ]
    months = {
        month: [
            bold("Team", "Hours", "Overtime"),
            ["Kitchen", 600 + step, 40 + step],
            ["Bar", 300, 25 - step],
        ]
        for month, step in (("Jan", 0), ("Feb", 9), ("Mar", 4), ("Apr", 1))
    }
    shops = [
        bold("门店", "城市", "销售额"),
        ["东湖店", "武汉", 820],
        ["西湖店", "杭州", 1340],
        ["南山店", "深圳", 990],
    ]
    branches = [
        bold("Filiale", "Gebiet", "Miete"),
        ["Mühlau", "Nord", 900],
        ["Eichfeld", "Süd", 700],
        ["Lindach", "Nord", 650],
    ]
    stock = [
        bold("SKU", "Item", "Qty in stock", "Reorder level", "Unit price"),
        ["S-01", "Toner", 3, 5, 62.5],
        ["S-02", "Pens", 200, 50, 0.35],
        ["S-03", "Staplers", 2, 4, 8.75],
        ["S-04", "Coffee", 9, 6, 14.2],
    ]
    depot = [
        bold(None, "Leeds", None),
        bold("Job", "Labour", "Materials"),
        ["Roofing", 30, 45],
        ["Paving", 20, 60],
    ]
    return {
        "stock": write_book(folder / "stock.xlsx", Stock=stock),
        "depot": write_book(folder / "depot.xlsx", ["B1:C1"], Jobs=depot),
        "bills": write_book(folder / "bills.xlsx", Bills=bills),
        "regions": write_book(folder / "regions.xlsx", ["B2:C2", "D2:E2"], Regions=regions),
        "vans": write_book(folder / "vans.xlsx", Vans=vans),
        "form": write_book(folder / "form.xlsx", Booking=form),
        "months": write_book(folder / "months.xlsx", **months),
        "shops": write_book(folder / "shops.xlsx", Shops=shops),
        "branches": write_book(folder / "branches.xlsx", Filialen=branches),
    }


@pytest.fixture
def book(books):
    return lambda name: cellcite.open(books[name])
