from cellcite_wbs.builder import build

from cellcite.testing import ask, check_builder, sheet_from, tree_of

BUDGET = sheet_from("""
    Code  | Task     | Cost
    1     | Design   | 500
    1.1   | Drawings | 300
    1.2   | Review   | 200
    2     | Build    | 900
    2.1   | Frame    | 900
    2.1.1 | Timber   | 750
    2.1.2 | Review   | 150
""")


def test_rows_are_nested_by_their_codes() -> None:
    paths = {leaf.cell.a1: [h.label for h in leaf.row_path] for leaf in tree_of(BUDGET, build).leaves()}
    assert paths["C4"] == ["Design", "Review"]
    assert paths["C8"] == ["Build", "Frame", "Review"]


def test_a_sum_counts_no_cost_twice() -> None:
    assert ask("sum of C2:C8", BUDGET, builder=build).values == [1400]


def test_prices_are_not_taken_for_codes() -> None:
    prices = sheet_from("Price | Fruit | Crates\n1.5 | Pears | 3\n2.25 | Plums | 4")
    assert tree_of(prices, build).builder == "layout"


def test_it_keeps_the_rules_of_a_builder() -> None:
    check_builder(build, BUDGET)
