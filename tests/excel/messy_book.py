"""A workbook with the usual mess."""

from datetime import date

import xlsxwriter


def write_messy(path, **options):
    """Away from A1, with merged headers, indented sections, totals, a text figure, dates and an error."""
    with xlsxwriter.Workbook(path, options) as book:
        book.set_calc_mode("auto", calc_id=191029)
        bold, inset = book.add_format({"bold": True}), book.add_format({"indent": 1})
        money, day = book.add_format({"num_format": "$#,##0"}), book.add_format({"num_format": "yyyy-mm-dd"})
        costs = book.add_worksheet("Site costs")
        costs.write("B2", "Running costs by site", bold)
        costs.merge_range("C4:D4", "Leeds", bold)
        costs.merge_range("E4:F4", "York", bold)
        costs.write_row("C5", ["Labour", "Materials"] * 2, bold)
        lines = {"Roofing": [120, 45, 210, 77], "Plumbing": [330, 61, 405, 18]}
        lines |= {"Painting": [52, 9, "88", 14], "Flooring": [75, 140, 66, 190]}
        for top, section, names in ((6, "Repairs", list(lines)[:2]), (10, "Upkeep", list(lines)[2:])):
            costs.write(f"B{top}", section, bold)
            for row, name in enumerate(names, top + 1):
                costs.write(f"B{row}", name, inset)
                costs.write_row(f"C{row}", lines[name], money)
        costs.write("B9", "Total repairs", bold)
        for column, *parts in zip("CDEF", lines["Roofing"], lines["Plumbing"], strict=True):
            costs.write_formula(f"{column}9", f"=SUM({column}7:{column}8)", money, sum(parts))
        visits = book.add_worksheet("Visits")
        visits.write_row("A1", ["Date", "Trade", "Hours", "Rate", "Paid"], bold)
        for row, trade in enumerate(["Glazier", "Joiner", "Glazier", "Mason", "Glazier", "Joiner"], 2):
            visits.write_datetime(f"A{row}", date(2024, row // 2, row), day)
            visits.write_row(f"B{row}", [trade, row * 1.5, 40, row % 2 == 0])
        visits.write_formula("D5", "=1/0", None, "#DIV/0!")
        visits.set_row(2, options={"hidden": True})
        visits.set_column("D:D", options={"hidden": True})
    return path
