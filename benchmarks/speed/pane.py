"""The task pane in Chromium, on the browser tests' fake Excel and a real server. All by the page's clock."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

from bench import Bench, Line
from loopback import serving
from targets import amount_line

sys.path.append(str(Path(__file__).parents[2] / "tests" / "pane"))
from stage import SOURCE, Stage, bodies_sent, opened_in_excel, until

ROWS = 1_000
LARGE_ROWS = 5_000

# Looks after every turn of the page's event loop, since timers and frames are too coarse.
_STOPWATCH = """
window.stopwatch = (event, isDone) => {
  window.took = undefined;
  addEventListener(event, () => {
    const start = performance.now(), turns = new MessageChannel();
    const again = () => turns.port2.postMessage(0);
    turns.port1.onmessage = () => isDone() ? (window.took = performance.now() - start) : again();
    again();
  }, {once: true, capture: true});
};
"""


def pane(bench: Bench) -> Iterator[Line]:
    with serving() as server, _browser() as browser:
        page = _opened(browser, server.url, bench, ROWS)
        first, *rest = (_enter_to_highlight(page, f"what is the cost of delivery {key}?") for key in _keys(6))
        yield amount_line("pane, Enter to highlight, next question, 1,000 rows", median(rest), 200, "ms")
        for work, milliseconds in {"first question": first, **dict(_other_features(page))}.items():
            yield Line([f"pane, {work}, 1,000 rows", f"{milliseconds:,.0f} ms"])
        page = _opened(browser, server.url, bench, LARGE_ROWS)
        sent = bodies_sent(page, "ask")
        for key in _keys(2):
            _enter_to_highlight(page, f"what is the cost of delivery {key}?")
        by_id = all(isinstance(sheet, str) for sheet in sent[-1]["sheets"])
        work = f"pane, next question, {LARGE_ROWS:,} rows"
        yield Line(
            [work, "its id is sent" if by_id else "the sheet is sent", "", "", "not sent again"], by_id
        )


@contextmanager
def _browser() -> Iterator[Any]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


def _opened(browser: Any, url: str, bench: Bench, rows: int) -> Any:
    page = Stage(browser).excel(url, opened_in_excel(bench.inputs.get("long", rows).path), _STOPWATCH)
    page.set_default_timeout(60_000)
    return page


def _keys(count: int) -> list[str]:
    return [f"DL-{1_000_000 + 97 * number}" for number in range(count)]


def _enter_to_highlight(page: Any, question: str) -> float:
    box = page.get_by_role("textbox", name="Question")
    box.fill(question)
    sources = f"String(fake.highlights()['{SOURCE}'] ?? '')"
    before = page.evaluate(sources)
    page.evaluate(f"stopwatch('keydown', () => !['', '{before}'].includes({sources}))")
    box.press("Enter")
    return _took(page)


def _other_features(page: Any) -> Iterator[tuple[str, float]]:
    for work, role, name, (place, shown) in (
        ("write-back", "button", "Add to Answers", (".toast", "Added")),
        ("check", "tab", "Check", ("#panel-Check", "on Deliveries")),
        ("tree", "tab", "Structure", ("#panel-Structure", "Pallets")),
        ("tidy", "button", "Tidy to a new sheet", (".toast", "Written")),
    ):
        page.evaluate(
            f"stopwatch('click', () => document.querySelector('{place}')?.textContent.includes('{shown}'))"
        )
        page.get_by_role(role, name=name, exact=True).click()
        yield work, _took(page)


def _took(page: Any) -> float:
    until(page, "window.took !== undefined")
    return page.evaluate("window.took")
