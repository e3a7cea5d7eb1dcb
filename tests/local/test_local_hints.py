"""Questions that say less than the sheet does, or say it otherwise."""

from datetime import date

import pytest
from books import write_book

import cellcite
from cellcite.plugins.local.captions import pairs_in
from cellcite.plugins.local.glossary import Glossary, Label
from cellcite.plugins.local.lexicon import stems_in
from cellcite.plugins.local.mentions import Mentions
from cellcite.plugins.local.thesaurus import HINTS, SYNONYMS, meanings
from cellcite.plugins.local.wording import Wording
from cellcite.plugins.local.words import listed

SHEETS = {
    "orders": [
        ["Order", "Customer", "Amount", "Discount", "Paid on", "Margin"],
        ["O-11", "Ashby", 300, 0, date(2024, 5, 2), 40],
        ["O-12", "Brenner", 450, 25, None, -15],
        ["O-13", "Corby", 120, 0, None, 12],
        ["O-14", "Dunn", 800, 60, date(2024, 5, 9), 95],
        ["O-15", "Eskin", 210, 10, date(2024, 5, 11), 8],
    ],
    "weeks": [
        ["Item", "Price", "Wk 1", "Wk 2", "Wk 3", "Wk 4"],
        ["Scones", 2.5, 40, 44, 38, 50],
        ["Soup", 5.2, 21, 18, 30, 27],
        ["Toast", 1.9, 60, 52, 57, 49],
    ],
    "ages": [
        ["Age", "Members", "Visitors"],
        ["Under 18", 41, 130],
        ["18 to 24", 66, 210],
        ["25 to 34", 120, 340],
        ["35 to 64", 305, 415],
        ["65 and over", 88, 95],
    ],
    "journal": [
        ["Month", "Day", "Summary", "Debit"],
        [4, 28, "Stationery", 35],
        [5, 4, "Freight", 120],
        [5, 4, "Postage", 18],
        [5, 15, "Repairs", 260],
        [6, 4, "Cleaning", 75],
    ],
    "signed": [
        ["Stock count"],
        ["Item", "Counted", "Expected"],
        ["Bolts", 120, 125],
        ["Nuts", 340, 340],
        ["Washers", 95, 90],
        [],
        ["Prepared by: Mina Oduya    Checked by: Rolf Tanner"],
    ],
}


@pytest.mark.parametrize(
    ("name", "question", "values"),
    [
        ("orders", "which orders are unpaid", ["O-12", "O-13"]),
        ("orders", "how many orders were discounted", [3]),
        ("weeks", "average weekly scones sold", [43]),
        ("weeks", "total soup for weeks 2 to 4", [75]),
        ("ages", "how many members are under 35 in total", [227]),
        ("journal", "total debit on May 4", [138]),
        ("signed", "who checked it?", ["Rolf Tanner"]),
    ],
)
def test_the_meant_reading_is_given_or_offered(tmp_path, name, question, values):
    answer = cellcite.open(write_book(tmp_path / "book.xlsx", Sheet=SHEETS[name])).ask(question)
    offered = [answer.values] if answer.status == "answered" else [each.values for each in answer.candidates]
    assert values in offered


@pytest.mark.parametrize(
    ("rows", "question", "cause"),
    [
        (
            [["State", "Births", "Age of mothers"], ["Avon", 90, 31], ["Bray", 70, 29]],
            "age of fathers in Avon",
            "fathers",
        ),
        (
            [["Date", "Barn", "Coop"], *([date(2024, 4, day), 20 + day, 40 - day] for day in range(8, 16))],
            "barn on 20 april",
            "20 april",
        ),
    ],
)
def test_an_opposite_word_or_another_day_is_no_substitute(tmp_path, rows, question, cause):
    answer = cellcite.open(write_book(tmp_path / "book.xlsx", Sheet=rows)).ask(question)
    assert (answer.status, cause in answer.text) == ("unsure", True)


def test_a_sort_of_record_is_not_dropped(tmp_path):
    rows = [
        ["Name", "Role", "First aider"],
        ["Ada", "Chef", "Y"],
        ["Bo", "Porter", "Y"],
        ["Cy", "Chef", "N"],
        ["Di", "Porter", "Y"],
    ]
    answer = cellcite.open(write_book(tmp_path / "staff.xlsx", Staff=rows)).ask(
        "which of the cooks is a first aider"
    )
    assert answer.status == "unsure" or answer.values == ["Ada"]


@pytest.mark.parametrize(
    ("text", "kind"), [("No. of open bills", "not"), ("what did we pay when we bought it", "when")]
)
def test_a_small_word_is_not_always_a_cue(text, kind):
    assert not Wording.of(text).has(kind)


def test_each_column_of_a_form_is_searched(tmp_path):
    rows = [
        ["Asset name:", "Centrifugal roof fan", "Status:", "Scrapped"],
        ["Department:", "Works", "Years of use:", 14],
        ["Residual value rate:", 0.05, "Residual value:", 198],
    ]
    book = cellcite.open(write_book(tmp_path / "asset.xlsx", Card=rows))
    answer = book.ask("What is the residual value of the centrifugal roof fan?")
    assert [198] in [answer.values, *(each.values for each in answer.candidates)]


def test_a_question_in_the_sheets_own_words_is_answered(tmp_path):
    rows = [["Delivery", "Status", "Value", "Cost", "Fuel", "Storage"]]
    rows += [
        [f"DL-{9000 + n}", ("Delivered", "Open")[n % 2], n * 7, n * 3, n % 50, n % 9] for n in range(1000)
    ]
    book = cellcite.open(write_book(tmp_path / "deliveries.xlsx", Deliveries=rows))
    for n in (0, 97, 194, 291, 388):
        assert book.ask(f"what is the cost of delivery DL-{9000 + n}?").values == [n * 3]


def banded(*labels):
    return [["Band", "Cases"], *([label, 2**at] for at, label in enumerate(labels))]


@pytest.mark.parametrize(
    ("rows", "question", "right"),
    [
        (banded("Under 1,000", "1,000-1,899", "1,900-1,999", "2,000+"), "total cases over 1,000", [14]),
        (banded("Under 0.5 ha", "0.5-1 ha", "1-5 ha", "5-9 ha"), "total cases under 5", [7]),
        (banded("Not more than 30", "31-60", "61-90", "Over 90"), "total cases over 30", [14]),
        (banded("Under 16", "16-24", "16-19", "20-24", "25-34", "35-44"), "total cases under 35", [19]),
        (banded("6-12 months", "1-2 years", "3-5 years", "6-9 years"), "total cases over 2 years", [12]),
        (banded("0-14", "15-24", "25-34", "35-44", "45-54"), "total cases aged 34 and over", None),
        (banded("Current", "1-30 days", "31-60 days", "61-90 days"), "cases under 60 days", [7]),
        (banded("Week 1", "Week 2", "Week 3", "Week 4"), "cases in the first 3 weeks", [7]),
        (banded("Store-23", "Store-24", "Store-25"), "cases in 2024", [7]),
        (SHEETS["journal"], "total debit before May", [35]),
        ([["Item", "S", "M", "L"], ["Tee", 4, 3, 9], ["Polo", 2, 5, 7]], "total L in March", [16]),
        (
            [["Name", "Comment"], ["Di", "Comment: late; Action: warned"], ["Ed", "fine"]],
            "comment for Di",
            ["Comment: late; Action: warned"],
        ),
        (
            [["Bill", "Discount"], ["A1", 0], ["A2", 10], ["A3", None], ["A4", 5], ["A5", 0]],
            "how many bills were not discounted",
            [3],
        ),
        (
            [["Bill", "Discount"], ["A1", 0], ["A2", 10], ["A3", None], ["A4", 5], ["A5", 0]],
            "how many undiscounted bills",
            [3],
        ),
    ],
)
def test_a_band_a_date_part_or_a_hunch_gives_no_wrong_figure(tmp_path, rows, question, right):
    answer = cellcite.open(write_book(tmp_path / "book.xlsx", Sheet=rows)).ask(question)
    assert answer.status == "unsure" or answer.values == right


def test_the_points_possible_are_no_students_marks(tmp_path):
    rows = [
        ["Student", "Quiz", "Exam"],
        ["Ada", 8, 70],
        ["Bo", 6, 50],
        ["Cy", 7, 90],
        ["Points possible", 10, 100],
    ]
    assert cellcite.open(write_book(tmp_path / "marks.xlsx", Marks=rows)).run('mean("C2:C5")').values == [70]


def covers(question, *labels):
    mentions = Mentions.of(Wording.of(question), Glossary.of([Label(text, 0) for text in labels]))
    return mentions.cover[:-1].tolist()


@pytest.mark.parametrize(
    ("question", "meant", "other"),
    [
        ("sales in 2017", "2017a", "2018b"),
        ("sales in April 2025", "Apr-25", "Apr-24"),
        ("sales in q1 24", "Q1 2024", "Q1 2025"),
        ("non-resident employers", "Employers", "Non-employers"),
        ("patients without diabetes", "No diabetes", "No asthma, diabetes unknown"),
        ("diluted RPU", "Diluted revenue per unit", "Diluted units"),
        ("total for contractors", "Contractorsb", "Containersb"),
    ],
)
def test_a_label_is_matched_as_people_write_it(question, meant, other):
    one, two = covers(question, meant, other)
    assert one > 0.75 > two


def test_what_a_label_leaves_out_is_matched_only_if_the_question_leaves_it_out_too():
    labels = Glossary.of([Label("Wood products, except furniture", 0)])
    asked, left_out = (Mentions.of(Wording.of(text), labels) for text in ("furniture", "without furniture"))
    assert asked.firm[0, -1] < 0.5 < left_out.firm[0, -1]


def test_a_hint_leans_towards_a_label_without_matching_it():
    mentions = Mentions.of(Wording.of("earthquake"), Glossary.of([Label("Depth", 0), Label("Price", 0)]))
    assert mentions.loose[0, 0] >= 0.5 > mentions.loose[1, 0]
    assert not mentions.firm.any()


@pytest.mark.parametrize("name", [SYNONYMS, HINTS])
def test_searching_a_word_list_finds_every_phrase_in_it(name):
    for asked, offered in listed(name):
        for phrase in asked.split(", ") if asked else offered:
            stems = stems_in(phrase)
            found = dict(meanings(name, stems)).get(range(len(stems)))
            assert found is not None, phrase
            assert found >= set(map(stems_in, offered)) - {stems}, phrase


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("Unit: ton", [("Unit", "ton")]),
        ("制表：林一；审核：周二", [("制表", "林一"), ("审核", "周二")]),
        ("Opens at 9:30", []),
        ("Stock count", []),
    ],
)
def test_a_cell_may_hold_labels_with_their_values(text, pairs):
    assert pairs_in(text) == pairs
