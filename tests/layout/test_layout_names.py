import pytest
from drawn import labels, paths, tree_of

from cellcite.core.sheets.address import Area
from cellcite.core.sheets.sheet import NamedArea
from cellcite.core.trees.audit import audit

TWO_TABLES = """
    *Depot | *Fuel | *Repairs
    Quay | 140 | 31
    Mill | 310 | 58

    *Shop | *Rent | *Wages
    Barn | 900 | 420
    Hill | 750 | 615
"""


def named(drawing, **areas):
    return tree_of(drawing, named_areas=[NamedArea(name, Area.parse(a1, "S")) for name, a1 in areas.items()])


def titles(tree):
    return [labels(table.titles) for table in tree.tables]


@pytest.mark.parametrize("area", ["A1:C3", "A2:C3", "B2:C3", "A1:D4"])
def test_a_named_range_titles_the_table_that_it_covers(area):
    assert titles(named(TWO_TABLES, FleetCosts=area)) == [["Fleet Costs"], []]


@pytest.mark.parametrize("areas", [{"Both": "A1:C7"}, {"FuelOnly": "B2:B3"}, {"Print_Area": "A1:C3"}])
def test_a_range_over_more_or_less_than_a_table_or_named_by_excel_titles_nothing(areas):
    assert titles(named(TWO_TABLES, **areas)) == [[], []]


def test_a_name_follows_the_titles_unless_they_already_say_it():
    drawing = "Fleet costs\n*Depot | *Fuel\nQuay | 140\nMill | 310"
    assert titles(named(drawing, fleet_costs="A2:B4", Budget2024="A2:B4")) == [["Fleet costs", "Budget 2024"]]


def test_a_named_cell_labels_its_value():
    tree = named("Rate: | 0.2\nTerm: | 36\nFee: | 150", VATShare="B1", Term="B2")
    assert paths(tree) == {"B1": "VAT Share > Rate: |", "B2": "Term: |", "B3": "Fee: |"}
    assert not audit(tree).faults


def test_a_named_cell_with_no_label_has_its_name():
    assert paths(named("| 0.07", discount_rate="B1")) == {"B1": "discount rate |"}


def test_a_cells_name_does_not_label_its_neighbours():
    assert paths(named(TWO_TABLES, Worst="B3")) == paths(tree_of(TWO_TABLES))


@pytest.mark.parametrize("area", ["A5:C7", "A6:C7"])
def test_named_ranges_part_tables_that_have_the_same_header(area):
    drawing = TWO_TABLES.replace("*Shop | *Rent | *Wages", "*Depot | *Fuel | *Repairs")
    assert titles(named(drawing, Vans="A1:C3", Lorries=area)) == [["Vans"], ["Lorries"]]
