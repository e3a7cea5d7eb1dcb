import pytest
from drawn import labels, paths, table_of, totals, tree_of

HEADER = """
    *Code | *Partner | *Exports | | *Imports
    | | *2023 | *2024 | *2023 | *2024
"""
MERGES = "A1:A2 B1:B2 C1:D1 E1:F1"


def report(body):
    return tree_of("\n".join(line.strip() for line in (HEADER + body.strip()).strip().split("\n")), MERGES)


def test_a_first_section_with_no_code_is_not_part_of_the_header():
    tree = report("""
        | *Far East
        CN | China | 342 | 371 | 183 | 194
        JP | Japan | 69 | 78 | 21 | 18
        | *Europe
        FR | France | 18 | 20 | 22 | 25
    """)
    assert paths(tree)["C4"] == "Far East > CN > China | Exports > 2023"


def test_a_first_total_with_no_code_is_a_row_and_sums_the_groups_under_it():
    (table,) = report("""
        | *World | *4760 | *5240 | *2660 | *2780
        | *Asia | *4110 | *4490 | *2040 | *2120
        CN | >China | 3420 | 3710 | 1830 | 1940
        JP | >Japan | 690 | 780 | 210 | 180
        | *Europe | *650 | *750 | *620 | *660
        FR | >France | 180 | 200 | 220 | 250
        ES | >Spain | 470 | 550 | 400 | 410
    """).tables
    assert totals(table.rows) == {3: [4, 7], 4: [5, 6], 7: [8, 9]}
    assert labels(table.row_path(5)) == ["Asia", "CN", "China"]


def test_a_journal_row_is_named_by_every_part_of_its_date():
    table = table_of("""
        Month | Day | Summary | Paid
        9 | 2 | Paper | 380
        9 | 14 | Fares | 95
        10 | 3 | Stamps | 12
    """)
    assert labels(table.row_path(3)) == ["9", "14"]


@pytest.mark.parametrize(
    "drawing",
    [
        """
        Product | Line | Jan | Feb
        Fans | Sales | 42100 | 38500
        Fans | Cost | 31040 | 28900
        Fans | Gross profit | 11060 | 9600
        Heaters | Sales | 158300 | 121000
        Heaters | Cost | 104150 | 82300
        Heaters | Gross profit | 54150 | 38700
        """,
        """
        | 2015 | 2014 | 2013
        Gross profit | 204518 | 229403 | 219975
        Selling, general and administrative | 179062 | 184517 | 203140
        Operating income | 25456 | 44886 | 16835
        Shares | 512 | 514 | 519
        """,
        """
        | 2011 | 2012 | 2013 | 2014
        The Company | 100 | 118.46 | 171.3 | 204.87
        Broad Market Index | 100 | 114.72 | 149.85 | 166.31
        Transportation Index | 100 | 108.19 | 153.27 | 190.55
        Peer Group | 100 | 111.63 | 144.08 | 181.24
        """,
    ],
)
def test_no_line_of_a_plain_statement_is_the_total_of_the_lines_after_it(drawing):
    rows = table_of(drawing).rows
    assert not [line for line, parts in totals(rows).items() if parts[-1] > line]


def test_rows_that_a_total_counts_one_by_one_are_peers():
    table = table_of("""
        Assets | Beginning of Year | End of Period
        Non-current assets:
        Fixed assets | 880000 | 935000
        Construction in progress | 64000 | 127000
        Intangible assets | 120000 | 108000
        Total non-current assets | 1064000 | 1170000
    """)
    assert totals(table.rows) == {6: [3, 4, 5]}


def test_a_closing_row_that_adds_up_only_in_its_columns_of_amounts_is_a_total_outside_the_last_section():
    table = table_of("""
        Mine | Ounces | Prior | Cost | Prior cost | Full cost | Grade | Recovery
        Americas
        Coyote | 412 | 438 | 684 | 721 | 902 | 1.42 | 81.6
        Lindero | 267 | 231 | 598 | 655 | 845 | 0.96 | 74.3
        Australia
        Wattle | 205 | 219 | 817 | 893 | 1068 | 4.71 | 94.1
        Consolidated | 884 | 888 | 703 | 763 | 946 | 2.4 | 85.6
    """)
    assert (totals(table.rows), labels(table.row_path(7))) == ({7: [3, 4, 6]}, ["Consolidated"])
