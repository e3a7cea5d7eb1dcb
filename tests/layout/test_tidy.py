from datetime import date

from drawn import tree_of

from cellcite.core.trees.tidy import Record, tidy


def test_each_value_comes_with_its_headers_address_and_unit():
    records = list(
        tidy(
            tree_of("""
            *Dues (in thousands)
            *Port | *2023 | *2024
            *North
            >Holm | '1,410 | n/a
            >Ness | '(95) | 120
            *Total | 1315 | 120
            """)
        )
    )
    assert records[0] == Record(
        "S", "B4", "Dues (in thousands)", ("North", "Holm"), ("2023",), 1410, "thousand", False
    )
    assert [record.value for record in records[1:4]] == [None, -95, 120]
    assert [record.cell for record in records if record.is_total] == ["B6", "C6"]


def test_a_merged_value_comes_once_and_text_stays_text():
    drawing = "Order | Item | Sent | Fee\nA-71 | Hose | '2024-05-01 | 12\n| Tap | '007"
    found = [(r.table, r.row_path, r.value) for r in tidy(tree_of(drawing, "A2:A3 D2:D3"))]
    assert [value for _, _, value in found if value not in ("Hose", "Tap")] == [date(2024, 5, 1), 12, "007"]
    assert (found[-1][0], found[-1][1][0]) == ("A1:D3", "A-71")


def test_a_unit_of_the_table_is_not_given_to_a_figure_of_another_kind():
    drawing = """
    *Results (in $ millions)
    *Line | *2023 | *2024
    Revenue | 910 | 985
    Net income | 64 | 71
    Earnings per share | 1.28 | 1.42
    """
    units = {record.row_path[-1]: record.unit for record in tidy(tree_of(drawing))}
    assert units["Revenue"] == "$ million"
    assert "million" not in units["Earnings per share"]
