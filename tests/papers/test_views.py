import json

from cases import FIXED_EXPENSES, ledger, sheet_of
from hypothesis import given
from hypothesis import strategies as st

from cellcite.core.models.grid_text import grid_text, literal, sampled_rows
from cellcite.core.models.nested_tree import as_dictionary, nested, tree_lines
from cellcite.core.trees.tree import Axis, Table, Tree


def flat_tree(sheet, keys=(1,)):
    rows, columns = range(2, sheet.extent.bottom + 1), range(len(keys) + 1, sheet.extent.right + 1)
    return Tree(sheet, (Table(sheet, Axis(rows, keys=keys), Axis(columns, keys=(1,))),))


def test_the_nested_view_has_each_leaf_beside_its_address():
    (table,) = as_dictionary(nested(flat_tree(FIXED_EXPENSES, keys=(1, 2)))).values()
    assert table["Fixed expenses"]["Insurance"] == {"Amount": ("120", "S!C3")}
    assert table["Fixed expenses"]["Licences"] == {"Amount": ("", "S!C5")}
    assert list(table["Variable expenses"]) == ["Freight", "Packaging"]


@given(
    st.lists(st.sampled_from(["x", "x (A2)", "x (A3)", "x (A3) (2)", "row 3", None]), min_size=1, max_size=6)
)
def test_colliding_keys_lose_no_leaf(labels):
    sheet = sheet_of([["Item", "n", "n"], *([label, 1, 2] for label in labels)])

    def count(node):
        return sum(map(count, node.values())) if isinstance(node, dict) else 1

    assert count(as_dictionary(nested(flat_tree(sheet)))) == 2 * len(labels)


def test_a_long_table_makes_only_the_nodes_that_are_looked_at():
    sheet, read = ledger(20_000), set()

    class Watched(dict):
        def get(self, row, default=None):
            read.add(row)
            return super().get(row, default)

    (table,) = nested(flat_tree(type(sheet)("S", Watched(sheet.rows)))).children
    assert len(table.children) == 20_000
    assert [(leaf.key, leaf.cell.a1) for leaf in table.children[-1].children][1] == ("Revenue", "C20001")
    assert not table.holds_at_most(10)
    assert len(read) < 10


@given(st.text())
def test_any_text_is_one_json_value_on_one_line(text):
    written = literal(text)
    assert len(written.splitlines()) == 1
    assert written == text or json.loads(written) == text


def test_cell_text_cannot_pose_as_structure():
    sheet = sheet_of([["Item", "Cost"], ['Rent" B2=1\nA9="Bonus"\u2028B9=5', 900]], ["B1:C1"])
    assert grid_text(sheet).splitlines() == [
        'A1="Item" B1:C1="Cost"',
        r'A2="Rent\" B2=1\nA9=\"Bonus\"\u2028B9=5" B2=900',
    ]
    assert len("\n".join(tree_lines(nested(flat_tree(sheet)), "S")).splitlines()) == 3


def test_a_sample_has_rows_from_both_ends_and_the_middle():
    assert sampled_rows(ledger(999), 10) == [1, 2, 3, 4, 5, 500, 501, 998, 999, 1000]
