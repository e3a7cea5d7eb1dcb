import pytest


def conversation(book, *questions):
    answer = None
    for question in questions:
        answer = book.ask(question, previous=answer)
    return answer


@pytest.mark.parametrize(
    ("name", "questions", "values"),
    [
        ("regions", ["South orders in 2024", "and 2023?"], [300]),
        ("regions", ["South orders in 2024", "what about North?", "and returns?"], [30]),
        ("regions", ["South orders in 2023", "as a share of the total?"], [0.3]),
        ("regions", ["Which region had the most orders in 2023?", "and the fewest?"], ["West"]),
        ("bills", ["total amount for Harlow Timber", "and Calder Power?"], [6880]),
        ("bills", ["total amount for Harlow Timber", "in February?"], [5600]),
        ("months", ["Bar overtime in March", "April?"], [24]),
    ],
)
def test_a_follow_up_changes_one_part_of_the_last_question(book, name, questions, values):
    assert conversation(book(name), *questions).values == pytest.approx(values)


def test_the_answer_says_how_the_follow_up_was_taken(book):
    answer = conversation(book("regions"), "South orders in 2024", "and 2023?")
    assert answer.question == "South orders in 2023?"


def test_a_whole_question_does_not_lean_on_the_last(book):
    answer = conversation(book("bills"), "total amount for Harlow Timber", "How many bills are open?")
    assert (answer.question, answer.values) == ("How many bills are open?", [2])


def test_a_terse_question_with_its_own_operation_does_not_lean_on_the_last(book):
    assert conversation(book("bills"), "average amount in March", "total amount").values == [15380]


def test_a_follow_up_about_a_missing_year_is_not_answered_with_the_last_one(book):
    assert conversation(book("regions"), "South orders in 2024", "and 2019?").status == "unsure"


def test_a_follow_up_about_an_unknown_name_is_not_answered_with_the_last_one(book):
    assert conversation(book("regions"), "South orders in 2024", "and Midlands?").status == "unsure"
