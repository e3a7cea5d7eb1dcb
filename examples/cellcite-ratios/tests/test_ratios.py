import pytest
from cellcite_ratios.reasoner import reason

from cellcite import PluginError
from cellcite.testing import ask, check_reasoner, sheet_from

INCOME = sheet_from(
    """
    Item              | FY2021 | FY2022 | FY2024 | 2024 budget
    Net sales         | 1000   | 1100   | 1331   | 1400
    Cost of sales     | 600    | 650    | 700    | 720
    Gross profit      | 400    | 450    | 631    | 680
    Overheads         | 450    | 340    | 400    | 400
    Operating income  | -50    | 110    | 231    | 280
    Net income (loss) | -60    | 55     | 133.1  | 200
    """,
    "Income",
)
BALANCE = sheet_from(
    """
    Item                          | 2023 | 2024
    **Current assets**
      Cash                        | 100  | 250
      Inventories                 | 200  | 150
      **Total**                   | 300  | 400
    **Current liabilities**
      Payables                    | 120  | 140
      Overdraft                   | 30   | 20
    **Total current liabilities** | 150  | 160
    Total liabilities             | 500  | 450
    Shareholders' equity          | 250  | 300
    """,
    "Balance",
)
ANSWERS = [
    ("What was the gross margin in 2021?", 0.4, ["Income!B4", "Income!B2"]),
    ("operating margin FY2022", 0.1, ["Income!C6", "Income!C2"]),
    ("Net profit margin for 2024?", 0.1, ["Income!D7", "Income!D2"]),
    ("2024 budget operating margin", 0.2, ["Income!E6", "Income!E2"]),
    ("current ratio in 2024", 2.5, ["Balance!C5", "Balance!C9"]),
    ("quick ratio 2024", 1.5625, ["Balance!C5", "Balance!C4", "Balance!C9"]),
    ("liabilities-to-equity ratio in 2023", 2, ["Balance!B10", "Balance!B11"]),
    ("CAGR of revenue from 2021 to 2024", 0.1, ["Income!D2", "Income!B2"]),
    ("Revenue CAGR?", 0.1, ["Income!D2", "Income!B2"]),
    ("cost of sales CAGR, 2021-2022", 650 / 600 - 1, ["Income!C3", "Income!B3"]),
]


@pytest.mark.parametrize(("question", "value", "cells"), ANSWERS)
def test_a_ratio_cites_its_lines_and_has_a_formula(question: str, value: float, cells: list[str]) -> None:
    answer = ask(question, INCOME, BALANCE, reasoner=reason)
    assert answer.values == [pytest.approx(value)]
    assert sorted(answer.cells) == sorted(cells)
    assert all(cell in (answer.formula or "") for cell in cells)


@pytest.mark.parametrize(
    "question",
    [
        "gross margin",
        "gross margin in 2019",
        "gross margin in Europe in 2021",
        "CAGR of operating income",
        "CAGR of revenue from 2021 to 2023",
        "CAGR of revenue in Europe",
        "Overheads in 2022?",
    ],
)
def test_it_does_not_guess(question: str) -> None:
    assert ask(question, INCOME, BALANCE, reasoner=reason).status == "unsure"


def test_its_settings_give_lines_more_names() -> None:
    sheet = sheet_from("Posten | 2023 | 2024\nUmsatzerlöse | 200 | 400\nJahresüberschuss | 20 | 100")
    names = {"revenue": ["Umsatzerlöse"], "net profit": ["Jahresüberschuss"]}
    assert ask("net margin 2024", sheet, reasoner=reason).status == "unsure"
    assert ask("net margin 2024", sheet, reasoner=reason, plugins={"ratios": names}).values == [0.25]
    with pytest.raises(PluginError, match="takes a list of names"):
        ask("net margin 2024", sheet, reasoner=reason, plugins={"ratios": {"revenu": []}})


def test_it_keeps_the_rules_of_a_reasoner() -> None:
    assert check_reasoner(reason, INCOME, BALANCE, questions=[question for question, *_ in ANSWERS])
