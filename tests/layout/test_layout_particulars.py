import pytest
from drawn import labels, paths, table_of, tree_of

SCORES = """
    Stage | Task | Standard | Full marks | Score
    Prepare | Wash hands | Twenty seconds | 10 | 9
    Cook | Probe the meat | Over 75 degrees | 25 | 22
    Serve | Warm the plates | Hot to touch | 15 | 11
"""


def over(lines, table=SCORES):
    return tree_of("\n".join(line.strip() for line in (*lines, *table.strip().split("\n"))))


@pytest.mark.parametrize(
    "lines",
    [
        ["Trainee name | Ida Brook | Department | North kitchen"],
        ["Trainee name | Ida Brook | Department | North kitchen", "Assessor | Tom Vale | Date | 2025-03-04"],
        ["Trainee name | Ida Brook | Department | North kitchen", "Part one"],
        ["Trainee name | Ida Brook | | Department | North kitchen", ""],
    ],
)
def test_pairs_over_a_table_are_a_form_and_the_table_keeps_its_own_header(lines):
    found = paths(over(lines))
    assert (found["B1"], found[f"E{len(lines) + 2}"]) == ("Trainee name |", "Prepare | Score")


def test_pairs_in_the_very_columns_of_the_table_are_told_from_its_header_by_their_words():
    table = "检查部位 | 检查项目 | 结果 | 扣分\n仓库 | 灭火器 | 合格 | 0\n车间 | 通道 | 堵塞 | 6"
    found = paths(over(["被检单位 | 东门店 | 检查人 | 武平"], table))
    assert (found["D1"], found["D4"]) == ("检查人 |", "车间 | 扣分")


def test_a_form_ends_at_a_header_that_could_be_read_as_pairs():
    table = """
        Area | Concrete task | Authority | Share of time
        Fire | Clear the breaks | Decide | 0.4
        Game | Remove snares | Organise | 0.6
    """
    found = paths(over(["Staff | 9 | Salary band | Band 6"], table))
    assert (found["B1"], found["D3"]) == ("Staff |", "Fire | Share of time")


def test_cells_that_hold_both_label_and_value_are_titles():
    (table,) = over(["Inspector: Ida Brook | | Area: North kitchen | | Shift: late"]).tables
    assert (table.columns.keys, labels(table.titles)[1]) == ((2,), "Area: North kitchen")


def test_a_pair_and_a_unit_may_share_a_line():
    tree = over(["Cut-off: | 2025-03-31 | | | Unit: points"])
    assert paths(tree)["B1"] == "Cut-off: |"
    assert "Unit: points" in labels(tree.tables[-1].titles)


def test_a_title_may_share_a_line_with_the_first_pair():
    tree = over(["*Lumen Foods | | | Visit | V-3", "Premises | The Ladle | | Auditor | Wen Pride", ""])
    assert (paths(tree)["E1"], paths(tree)["B2"]) == ("Visit |", "Premises |")
    assert labels(tree.tables[-1].titles) == ["Lumen Foods"]


def test_pairs_of_words_beside_pairs_of_figures_have_no_header():
    found = paths(over(["Loan | 480000 | | Lender | Rural Bank", "Term | 8 | | Use | Cold store", ""]))
    assert (found["E1"], found["E2"]) == ("Lender |", "Use |")


@pytest.mark.parametrize(
    ("top", "second"),
    [
        ("Employee | Hourly | Hours | Gross", "Name | Rate | Worked | Pay"),
        ("Product | Net | List | Units in", "name | weight | price | stock"),
        ("Name | Maths | Art | Latin", "Abe | absent | ill | excused"),
    ],
)
def test_a_plain_header_with_an_even_number_of_captions_is_no_form(top, second):
    rest = "Bea | 12 | 30 | 77\nCy | 14 | 35 | 49\nDi | 11 | 28 | 31"
    (table,) = over([top, second], rest).tables
    assert table.columns.keys[0] == 1


@pytest.mark.parametrize(
    "drawing",
    [
        "Town | Mayor\nArdlow | Ida Brook\nCrale | Tom Vale",
        "Term | Meaning\nStart date | When it opens\nUnit price | What one costs",
        "Field | Explanation\nName | As in the passport\nDate | Of arrival",
        "Task | Who\nBook the site | Ida\nAgree the date | Tom",
        "Grade | Marks needed\nA | 80-100\nB | 60-79",
        "Size | Chest\nSmall | 34-36\nLarge | 42-44",
    ],
)
def test_a_short_table_of_two_columns_keeps_its_header(drawing):
    assert table_of(drawing).columns.keys == (1,)


def test_short_tables_side_by_side_keep_their_headers():
    tree = tree_of("Fruit | Boxes | | Veg | Crates\nApple | 4 | | Leek | 7\nPear | 9 | | Kale | 2")
    assert (paths(tree)["B2"], paths(tree)["E3"]) == ("Apple | Boxes", "Kale | Crates")


def test_touching_tables_each_have_their_own_captions():
    tree = tree_of("""
        Name | Post | Degree | Shares
        Ida | Chair | MSc | 60
        Tom | Chemist | PhD | 40
        Title | Type | Year | Status
        Quiet pump | Patent | 2021 | Granted
        Flow log | Software | 2023 | Filed
    """)
    assert paths(tree)["D6"] == "Flow log | Status"


def test_a_column_of_signs_does_not_open_a_form():
    drawing = """
        Group | Indicator | Sign | Target
        Output | Paths laid | ≥ | 34
        | Stocktakes | = | 2
        | Open days | ≥ | 330
    """
    assert table_of(drawing, "A2:A4").area.a1 == "A1:D4"


def test_pairs_under_a_total_are_no_record():
    tree = tree_of("""
        Day | From | To | Fare | Hotel
        Mon | Ayr | Perth | 34 | 80
        Tue | Perth | Oban | 51 | 95
        Total | | | 85 | 175
        Advance | 200 | Still owed | 60
    """)
    assert (paths(tree)["D5"], tree.tables[0].area.a1) == ("Still owed |", "A1:E4")


def test_pairs_of_several_kinds_under_a_narrow_table_are_a_form():
    tree = tree_of("""
        Item | Keep | Replace
        Price | 160 | 240
        Upkeep | 52 | 27

        Discount rate | 0.12
        Decision | Replace it
    """)
    assert paths(tree)["B6"] == "Decision |"


def test_two_group_labels_over_the_values_are_no_pair():
    drawing = """
        | Year ended March 31 | | Increase (decrease)
        | 2023 | 2022 | Amount | Share
        Sales | 410 | 385 | 25 | 6.5
        Costs | 95 | 120 | -25 | -20.8
    """
    assert table_of(drawing, "B1:C1 D1:E1").columns.keys == (1, 2)
