import json

import pytest
from books import write_book

import cellcite
from cellcite.core.corrections import NOTE, forget, remember, remembered
from cellcite.core.folders import settings_folder

QUESTION = "the usual one?"


def stock(folder, rows):
    return cellcite.open(write_book(folder / "stock.xlsx", Stock=[["Item", "Count"], *rows]))


@pytest.fixture(autouse=True)
def chosen(tmp_path, no_user_settings):
    remember(QUESTION, '"Stock!B3"', stock(tmp_path, [["Bolts", 5], ["Nuts", 9]]).tree)


def test_a_chosen_reading_answers_again_when_the_figures_have_changed(tmp_path):
    answer = stock(tmp_path, [["Bolts", 6], ["Nuts", 11]]).ask("The usual  one")
    assert (answer.values, NOTE in answer.notes) == ([11], True)


def test_it_no_longer_applies_once_the_labels_move(tmp_path):
    assert stock(tmp_path, [["Nuts", 9], ["Bolts", 5]]).ask(QUESTION).status == "unsure"


def test_a_new_choice_replaces_the_old(tmp_path):
    book = stock(tmp_path, [["Bolts", 5], ["Nuts", 9]])
    remember(QUESTION, '"Stock!B2"', book.tree)
    assert (book.ask(QUESTION).values, len(remembered())) == ([5], 1)


def test_it_can_be_forgotten(tmp_path):
    assert (forget("another question"), forget(QUESTION)) == (0, 1)
    assert stock(tmp_path, [["Bolts", 5], ["Nuts", 9]]).ask(QUESTION).status == "unsure"


def test_a_file_of_a_later_release_is_named_and_left_alone():
    path, text = settings_folder() / "readings.json", json.dumps({"format": 99, "readings": []})
    path.write_text(text)
    with pytest.raises(cellcite.CellciteError, match=r"readings\.json"):
        forget()
    assert path.read_text() == text
