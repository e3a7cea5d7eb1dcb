"""What was remembered, answered or set up earlier must not mislead later."""

import json
import pickle

import pytest
from books import write_book

import cellcite
from cellcite.addin.config import load_profiles
from cellcite.core.corrections import forget, remember, remembered
from cellcite.core.errors import WriteError
from cellcite.core.folders import settings_folder
from cellcite.core.settings import Settings


def report(folder, title="Sales 2023", north=10):
    rows = [[(title, {"bold": True})], [], ["Region", "Q1", "Q2"], ["North", north, 2], ["South", 3, 4]]
    return cellcite.open(write_book(folder / "report.xlsx", S=rows))


@pytest.mark.parametrize(("title", "applies"), [("Sales 2023", True), ("Costs 2024", False)])
def test_a_remembered_reading_needs_the_same_title(tmp_path, title, applies):
    remember("the usual", '"S!B4"', report(tmp_path).tree)
    assert (report(tmp_path, title).ask("the usual").reasoner == "remembered") is applies


@pytest.mark.parametrize(
    "text", ["", "[]", json.dumps({"format": 1, "readings": [{"question": "a", "plan": "", "layouts": 3}]})]
)
def test_damaged_readings_stop_no_question_and_can_be_mended(tmp_path, text):
    settings_folder().mkdir(parents=True, exist_ok=True)
    (settings_folder() / "readings.json").write_text(text)
    assert "cellcite forget --all" in " ".join(report(tmp_path).ask("Q1 in North").notes)
    assert (forget(), remembered()) == (0, [])


def test_an_answer_from_an_earlier_state_of_the_file_is_not_written(tmp_path):
    answer = report(tmp_path).run('sum("B4:B5")')
    book = report(tmp_path, north=100)
    before = book.path.read_bytes()
    with pytest.raises(WriteError, match="does not give that answer now"):
        book.write(answer)
    assert book.path.read_bytes() == before
    assert report(tmp_path).write(pickle.loads(pickle.dumps(answer))).row == 2


@pytest.mark.parametrize(
    ("selector", "leaves"), [(None, False), ("ollama_chat/small", False), ("openai/gpt-4o", True)]
)
def test_a_hosted_selector_takes_the_data_off_the_machine(selector, leaves):
    settings = Settings(model="ollama_chat/qwen3", api_base="http://localhost:11434", selector_model=selector)
    assert load_profiles(settings)[0].leaves_machine is leaves
