import pytest
from books import write_book
from hypothesis import given
from hypothesis import strategies as st

import cellcite


@pytest.mark.parametrize(
    ("name", "question", "cause"),
    [
        ("vans", "Which van does Martin Reyes drive?", 'Did you mean "Martina Reyes"'),
        ("vans", "Which van does Cyril Whitlock drive?", 'There is no "Cyril Whitlock"'),
        ("bills", "total amount for Harper Timber", 'Did you mean "Harlow Timber"'),
        ("bills", "total amount for Zenith", '"Zenith"'),
        ("bills", "total amount in March 2021", "2021"),
        ("regions", "North orders in 2021", "Did you mean 2023 or 2024?"),
        ("regions", "East returns 2024", "E6"),
        ("regions", "North profit in 2024", '"profit"'),
        ("regions", "North orders", "more than one way"),
        ("bills", "How many bills are overdue for Harlow Timber?", '"overdue"'),
        ("bills", "Total amount refunded?", '"refunded"'),
        ("bills", "which suppliers have no open bills", "none of"),
        ("stock", "total stock value", '"value"'),
        ("depot", "York materials for roofing", 'Did you mean "Leeds"'),
        ("months", "Bar overtime in July", '"July"'),
        ("form", "what is the room number", '"room"'),
    ],
)
def test_not_sure_names_its_cause(book, name, question, cause):
    answer = book(name).ask(question)
    assert (answer.status, answer.values) == ("unsure", [])
    assert cause in answer.text


def test_a_near_miss_is_offered_as_a_reading(book):
    assert book("vans").ask("Which van does Martin Reyes drive?").candidates[0].values == ["Otter"]


def test_background_gets_a_note_and_not_a_refusal(book):
    answer = book("regions").ask("How many orders did Brightwell get in the South in 2024?")
    assert answer.values == [240]
    assert any("Brightwell" in note for note in answer.notes)


def test_a_country_that_is_not_listed_is_not_answered_with_the_total(tmp_path):
    rows = [["Country", 2023, 2024], ["China", 5, 6], ["Japan", 3, 4], ["France", 1, 2], ["Total", 9, 12]]
    answer = cellcite.open(write_book(tmp_path / "trade.xlsx", Exports=rows)).ask("germany exports 2024")
    assert (answer.status, '"germany"' in answer.text) == ("unsure", True)


def test_figures_too_large_for_the_ranking_are_still_read(tmp_path):
    path = write_book(tmp_path / "stars.xlsx", Stars=[["Star", "Mass"], ["Vega", 4e300], ["Sol", 2e300]])
    assert cellcite.open(path).ask("mass of Vega").values == [4e300]


PIECES = """most 2024 31 Feb Q9 over -5 1e999 % of per not between and to 0 top 99 2nd or North Harlow
    销 ² $ A1:B2 / ' is how many total average Kitchen open before empty"""


@given(
    st.lists(st.sampled_from(PIECES.split()) | st.text(max_size=4), min_size=1, max_size=9), st.integers(0, 8)
)
def test_any_words_get_a_cited_answer_or_a_doubt(books, words, which):
    answer = cellcite.open(list(books.values())[which]).ask(" ".join(words) + "?")
    assert answer.cells if answer.status == "answered" else answer.text.startswith("Not sure")
