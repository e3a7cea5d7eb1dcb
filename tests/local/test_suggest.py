import pytest

from cellcite.core.suggest import suggest


@pytest.mark.parametrize("name", ["bills", "regions", "vans", "form"])
def test_three_questions_are_suggested_and_each_is_answered(book, name):
    opened = book(name)
    questions = suggest(opened.trees()[0])
    assert {question: opened.ask(question).status for question in questions} == dict.fromkeys(
        questions, "answered"
    )
    assert len(questions) == 3
