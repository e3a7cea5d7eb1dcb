"""Pages for browser tests: the pane in a fake Excel, and the browser view."""

import json
from datetime import date, time, timedelta
from pathlib import Path

import openpyxl
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import to_excel

OFFICE_JS = "https://appsforoffice.microsoft.com/lib/1/hosted/office.js"
FAKE = Path(__file__).with_name("fake_excel")
REPORT = Path(__file__).parents[2] / "examples" / "report.xlsx"
SOURCE, CONTEXT = "#FFE699", "#DDEBF7"

_ALIGNMENTS = {
    "left": "Left",
    "center": "Center",
    "right": "Right",
    "centerContinuous": "CenterAcrossSelection",
}


def opened_in_excel(path):
    """A file as the fake holds it. openpyxl reads it, so that nothing of Cellcite's is on both sides."""
    book, results = openpyxl.load_workbook(path), openpyxl.load_workbook(path, data_only=True)
    sheets = [
        {
            "name": sheet.title,
            "visible": sheet.sheet_state == "visible",
            "cells": [
                [cell.row, cell.column, _cell(cell, results[sheet.title][cell.coordinate], book.epoch)]
                for cell in sheet._cells.values()
            ],
            "merges": [str(merge) for merge in sheet.merged_cells.ranges],
            "hiddenRows": [row for row, line in sheet.row_dimensions.items() if line.hidden],
            "hiddenColumns": [
                column_index_from_string(name)
                for name, line in sheet.column_dimensions.items()
                if line.hidden
            ],
            "tables": [{"name": name, "address": address} for name, address in sheet.tables.items()],
        }
        for sheet in book.worksheets
    ]
    return {"sheets": sheets, "from1904": book.epoch.year == 1904}


def _cell(cell, result, epoch):
    value = "" if result.value is None else result.value
    look = {
        "bold": cell.font.b,
        "italic": cell.font.i,
        "indent": int(cell.alignment.indent),
        "align": _ALIGNMENTS.get(cell.alignment.horizontal),
        "fill": _colour(cell.fill.fgColor) if cell.fill.fill_type == "solid" else None,
        "color": _colour(cell.font.color),
        "borders": [
            side
            for side in ("top", "left", "bottom", "right")
            if getattr(getattr(cell.border, side), "style", None)
        ],
    }
    found = {
        "value": to_excel(value, epoch) if isinstance(value, date | time | timedelta) else value,
        "isError": result.data_type == "e",
        "format": "m/d/yyyy" if cell.number_format == "mm-dd-yy" else cell.number_format,
        "look": look,
    }
    return found | ({"formula": getattr(cell.value, "text", cell.value)} if cell.data_type == "f" else {})


def _colour(colour):
    return f"#{colour.rgb[-6:]}" if colour is not None and colour.type == "rgb" else None


def typed(**sheets):
    """A workbook for the fake, from rows of plain values."""
    return {
        "sheets": [
            {
                "name": name,
                "cells": [
                    [row, column, {"value": value}]
                    for row, values in enumerate(rows, 1)
                    for column, value in enumerate(values, 1)
                    if value is not None
                ],
            }
            for name, rows in sheets.items()
        ]
    }


class Stage:
    """One page. It can reach only the test's own server, and notes every error of its scripts."""

    def __init__(self, browser, **settings):
        self.context = browser.new_context(permissions=["clipboard-read", "clipboard-write"], **settings)
        self.page = self.context.new_page()
        self.page.set_default_timeout(15_000)
        self.faults = []
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", self._note_refusal)
        self.page.route(lambda url: not url.startswith(("http://127.0.0.1:", "blob:")), self._stay_here)
        self._office_js = None

    def _note_refusal(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    def _stay_here(self, route):
        if route.request.url == OFFICE_JS and self._office_js:
            route.fulfill(body=self._office_js, content_type="text/javascript")
        else:
            self.faults.append(f"The page asked for {route.request.url}")
            route.abort()

    def excel(self, url, workbook, before=""):
        """Opens the task pane on a workbook. `before` is JavaScript that runs ahead of the pane's own."""
        fake = "\n".join((FAKE / name).read_text() for name in ("proxies.js", "workbook.js", "excel.js"))
        self._office_js = f"(() => {{\n{fake}\nfake.open({json.dumps(workbook)});\n{before}\n}})();"
        self.page.set_viewport_size({"width": 320, "height": 720})
        self.page.goto(f"{url}/pane.html")
        return self.page

    def view(self, url):
        self.page.set_viewport_size({"width": 1280, "height": 760})
        self.page.goto(url)
        return self.page


def ask(page, question):
    """Asks as a user does, and gives the card once it answers this question."""
    box = page.get_by_role("textbox", name="Question")
    box.fill(question)
    page.evaluate("document.querySelector('.front .card')?.setAttribute('data-old', '')")
    box.press("Enter")
    page.locator(".front .card:not([data-old])").wait_for()
    return page.locator(".front .card")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def expect(locator):
    """Playwright's own, imported late so that these tests can be skipped where it is missing."""
    from playwright.sync_api import expect as waiting

    waiting.set_options(timeout=15_000)
    return waiting(locator)


def until(page, expression):
    """Waits for JavaScript to be true. Playwright's own wait needs `eval`, which the pages forbid."""
    for _ in range(300):
        if page.evaluate(expression):
            return
        page.wait_for_timeout(50)
    raise AssertionError(f"Never true: {expression}")


def bodies_sent(page, route):
    """A list that grows with the JSON of each request to an API route."""
    sent = []
    page.on("request", lambda each: each.url.endswith(f"/api/{route}") and sent.append(each.post_data_json))
    return sent
