from datetime import date, datetime, time

import pytest
from packages import first_sheet

from cellcite.core.errors import InputError
from cellcite.core.sheets.figures import doubt_about

TABLE = [["Item", "Cost", "Day"], ["Tea, green", 1234.5, date(2024, 2, 1)], ["Cake", 7, date(2024, 2, 13)]]


@pytest.fixture
def read(tmp_path):
    def read(text, name="sales.csv"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return first_sheet(tmp_path / name)

    return read


@pytest.mark.parametrize(
    "text",
    [
        'Item,Cost,Day\n"Tea, green",1234.5,2024-02-01\nCake,7,2024-02-13',
        '\ufeffItem,Cost,Day\r\n"Tea, green","1,234.50",2/1/2024\r\nCake,7,2/13/2024\r\n,,\r\n',
        "Item;Cost;Day\nTea, green;1.234,50;01.02.2024\nCake;7,00;13.02.2024\n",
        "sep=|\nItem|Cost|Day\nTea, green|1 234,5|1 Feb 2024\nCake|7|13 Feb 2024\n",
        "Item\tCost\tDay\rTea, green\t$1,234.50\t01/02/24\rCake\t$7\t13/02/24\r",
        'Item, Cost, Day\n"Tea, green", "1,234.5", "Feb 1, 2024"\nCake, 7, "Feb 13, 2024"\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, text):
    sheet = read(text)
    assert (sheet.name, list(sheet.rows.values())) == ("sales", TABLE)


def test_titles_and_notes_with_commas_do_not_hide_the_semicolons(read):
    sheet = read("Sales, 2024\n\nItem;Cost\nTea;1,5\nCake;2,25\nSource: till, by hand\n")
    assert sheet.rows == {
        1: ["Sales, 2024"],
        3: ["Item", "Cost"],
        4: ["Tea", 1.5],
        5: ["Cake", 2.25],
        6: ["Source: till, by hand"],
    }


def test_semicolons_inside_a_column_are_not_the_separator(read):
    assert read("Id,Count,Tags\n1,2,a;b;c\n3,4,d;e;f\n").rows[2] == [1, 2, "a;b;c"]


def test_one_column_of_decimal_commas_is_not_two_columns(read):
    assert read("Cost\n1,5\n2,25\n").rows == {1: ["Cost"], 2: [1.5], 3: [2.25]}


def test_ragged_rows_quoted_line_breaks_and_stray_quotes_are_read(read):
    assert read('a,b\n"one\r\ntwo",1,2\nx\n').rows == {1: ["a", "b"], 2: ["one\ntwo", 1, 2], 3: ["x"]}
    assert read('Name,Size\n"Big" Joe,12" pipe\nAl,3').rows[2] == ["Big Joe", '12" pipe']


def test_ids_codes_and_formulas_stay_text(read):
    kept = ["00482", "4111111111111111", "NA", "=1+1", "1E5", "  Indented"]
    assert read(",".join([*kept, '="007"'])).rows[1] == [*kept, "007"]


def test_figures_show_as_they_were_typed(read):
    typed = ["12.50", "12.5%", "$9,307", "4.50 €", "EUR 12"]
    sheet = read("\t".join([*typed, "08:30", "2024-02-01 08:30", "true"]), "a.tsv")
    assert sheet.rows[1] == [12.5, 0.125, 9307, 4.5, 12, time(8, 30), datetime(2024, 2, 1, 8, 30), True]
    assert [sheet.text(1, column) for column in range(1, 6)] == typed


@pytest.mark.parametrize("text", ["1.234", "1,234", "01/02/2024"])
def test_what_the_file_leaves_open_stays_text_and_is_known_to_be_in_doubt(read, text):
    sheet = read(f"Item;Value\nTea;{text}\n")
    assert sheet.value(2, 2) == text
    assert text in doubt_about(text, sheet.conventions)


def test_between_commas_a_point_is_a_decimal_point(read):
    assert read('Rate,Count\n1.234,"1,234"').rows[2] == [1.234, 1234]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b\nSüd,1".encode("cp1252"), r"not UTF-8 text \(line 2\)"),
        ("a,b".encode("utf-16"), "not UTF-8"),
        ("a,b".encode("utf-16-le"), "not UTF-8"),
        ('a,b\n"open,1\nc,2\n', "quotation mark that is not closed, at or after row 2"),
        ('a,b\n"open,1\n"c",2\n', "quotation mark that is not closed"),
        ("\ufeff\n,,\n", "empty"),
        ("," * 20_000, "Too many columns"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)
