"""The shortcuts for long columns agree with reading each cell, and the address parser takes any text."""

from datetime import date

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from cellcite.core.errors import InputError
from cellcite.core.plans.strip import Contents, label_of
from cellcite.core.sheets.address import LAST_COLUMN, LAST_ROW, Area
from cellcite.core.sheets.figures import Conventions, as_date, as_number, doubt_about, is_missing
from cellcite.core.sheets.sheet import Sheet
from cellcite.core.sheets.values import ErrorValue

PIECES = ["1", "07", "12", "2024", "1.234", "５", "٣", "mar", "SO-", "USD ", "n/a", "年", "月", "日", "\0"]
PIECES += [*".,-/:()%$€*?— \n", "\u0301", "\u00a8", "ß", "e", "\ud800", "01/02/2024"]
texts = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
others = st.sampled_from([None, True, 1, 2.0, 2.5, date(2024, 1, 2), ErrorValue("#N/A")])
conventions = st.builds(Conventions, st.booleans(), st.none() | st.booleans(), st.sampled_from(["", ".,"]))


@given(st.lists(texts | others, min_size=1, max_size=30), conventions)
def test_a_column_is_read_as_each_of_its_cells_would_be(values, written_in):
    contents = Contents(Sheet("S", {}, written_in=written_in), np.fromiter(values, object))
    days = [as_date(value, written_in) for value in values]
    np.testing.assert_array_equal(
        contents.numbers, np.array([as_number(v, written_in) for v in values], float)
    )
    np.testing.assert_array_equal(contents.days, np.array([day and day.toordinal() for day in days], float))
    assert contents.missing.tolist() == list(map(is_missing, values))
    assert contents.of_type(str).tolist() == [isinstance(value, str) for value in values]
    assert [contents.labels[code] for code in contents.codes] == list(map(label_of, values))
    doubted = {code for code, value in enumerate(contents.distinct) if doubt_about(value, written_in)}
    assert doubted <= set(contents.readable)


REFERENCE_PIECES = [
    "A1",
    "$b$2",
    "XFD",
    "XFE",
    "1048576",
    "1048577",
    "0",
    "Costs",
    "''",
    "٣",
    "ı",
    *"!:'$ \n",
]


@given(st.lists(st.sampled_from(REFERENCE_PIECES) | st.text(max_size=2), max_size=7).map("".join))
def test_any_text_is_an_area_on_the_sheet_that_reads_back_or_is_refused(text):
    try:
        area = Area.parse(text, "Home")
    except InputError:
        return
    assert 1 <= area.top <= area.bottom <= LAST_ROW
    assert 1 <= area.left <= area.right <= LAST_COLUMN
    assert Area.parse(str(area)) == area
