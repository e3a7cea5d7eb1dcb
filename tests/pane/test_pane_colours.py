"""Colours that are written in more than one place."""

import re
from importlib.resources import files

from cellcite.addin.writeback import row


def source(name):
    return (files("cellcite.addin") / "pane" / name).read_text(encoding="utf-8")


def colours_of(selector, css):
    return re.findall(r"#([0-9A-F]{6})", css.partition(f"{selector} {{")[2].partition("}")[0].upper())


def test_the_browser_view_highlights_as_a_written_workbook_does():
    css = source("css/grid.css")
    assert colours_of(".mark.source", css) == [row.SOURCE_FILL, row.SOURCE_BORDER]
    assert colours_of(".mark.context", css)[0] == row.CONTEXT_FILL


def test_the_pane_heads_a_new_sheet_as_a_written_workbook_does():
    assert re.findall(r'"#(\w{6})"', source("excel/new-sheets.js")) == [row.HEADER_FILL, row.HEADER_COLOR]


def test_the_dark_theme_is_the_same_whether_office_or_the_system_asks_for_it():
    css = source("css/theme.css")
    assert colours_of(':root[data-theme="dark"]', css) == colours_of(":root:not([data-theme])", css) != []
