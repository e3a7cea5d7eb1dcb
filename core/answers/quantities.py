"""What kind of figure a row's or a column's label announces, whatever unit its table is in."""

import re
from enum import Flag, auto
from functools import lru_cache

from ..sheets.values import folded
from ..trees.tree import Path


class Quantity(Flag):
    NONE = 0
    NAME = auto()  # a code, a rank or a date: it measures nothing
    RATIO = auto()
    SHARE = auto()  # a ratio if it is small, and else an amount: "Gross margin"
    EACH = auto()  # a price, an average, a figure per share: not in a table's thousands
    COUNT = auto()
    THINGS = auto()  # "Staff" or "Rooms": their number, or in accounts what they cost or earn
    BULK = auto()  # "Quantity", which may be in tons but never in dollars
    SPAN = auto()  # of time
    MONEY = auto()
    PERIOD = auto()  # or a scenario, or a total: more of whatever the table holds
    CHANGE = auto()


AMOUNTS_OF_THINGS = Quantity.COUNT | Quantity.THINGS | Quantity.BULK | Quantity.SPAN

# Words that tell wherever they stand in a label.
_ANYWHERE = {
    Quantity.RATIO: "% percent percentage pct ratio ratios index irr roe roa roi roce nrr cagr multiple bps "
    "pts utilization utilisation coefficient probability",
    Quantity.SHARE: "margin margins growth yield",
    Quantity.EACH: "per each eps dps price prices average avg mean median hourly arpu atv aov diluted",
    Quantity.COUNT: "headcount fte ftes count",
    Quantity.BULK: "qty quantity quantities",
    Quantity.MONEY: "amount amounts amt price prices cost costs value revenue revenues sales balance salary "
    "salaries pay paid wage wages fee fees tax vat debit credit profit loss spend spent spending expense "
    "expenses expenditure income due overdue billed received awarded approved applied asked requested drawn "
    "committed outstanding cash funds funding grant payment payments receipts rent depreciation ebit ebitda "
    "npv mrr arr capex opex turnover earnings debt assets liabilities investment",
    Quantity.PERIOD: "total subtotal net gross budget bud actual actuals act forecast plan target variance "
    "var prior previous current opening closing ytd mtd ty ly py fy q h yr year month quarter week jan feb "
    "mar apr may jun jul aug sep sept oct nov dec january february march april june july august september "
    "october november december mon tue wed thu fri sat sun monday tuesday wednesday thursday friday "
    "saturday sunday",
    Quantity.CHANGE: "change chg difference diff variance var increase decrease movement",
}
# Words that tell as a label's last or before its "of": "Staff", "Number of shops", but not "Staff costs".
_AS_HEAD = {
    Quantity.NAME: "id code no # ref reference rank ranking sku soc sic naics isbn zip postcode phone note "
    "notes born dob birth date maturity grade",
    Quantity.RATIO: "rate factor cover coverage leverage occupancy times points score beta",
    Quantity.SHARE: "share rates return mix",
    Quantity.EACH: "basic",
    Quantity.COUNT: "number numbers no n # employees sample population",
    Quantity.THINGS: "staff people persons workers pupils students members customers clients subscribers "
    "users logos households respondents patients visits visitors passengers orders transactions items cases "
    "pieces pcs shares stores shops branches sites offices outlets buildings bldgs rooms beds seats vessels "
    "ships vehicles aircraft cars copies tickets",
    Quantity.BULK: "units volume volumes weight area capacity stock t tons tonnes kg lbs km miles ft feet "
    "sqm litres liters gallons barrels ounces oz kwh mwh gwh pence cents kt mt ha mw bcf mcf bbl boe mmbtu "
    "teu",
    Quantity.SPAN: "age days nights hours hrs mins minutes weeks wks months years yrs life term tenure dso "
    "dpo dio",
}
_HAN = {
    Quantity.NAME: "序号 编号 代码 编码 行次 年份 日期 排名 附注",
    Quantity.RATIO: "率 比例 占比 比重 同比 环比 指数 系数 倍数",
    Quantity.EACH: "单价 每股 人均 平均",
    Quantity.COUNT: "人数 个数 次数 户数 件数 台数 笔数",
    Quantity.BULK: "数量 面积 重量 产量 销量",
    Quantity.SPAN: "年限 天数 月数 工时 年龄 期限 工龄",
    Quantity.MONEY: "额 价 值 费 款 资金 工资 收入 支出 成本 利润 折旧 税 借方 贷方",
    Quantity.PERIOD: "合计 小计 总计 预算 决算 实际 计划 季度 全年 本年 上年 本月 本期 上期 期初 期末 累计",
}
_PHRASES = {
    "(x)": "ratio",
    **dict.fromkeys(("current prices", "constant prices", "market prices", "basic prices"), "value"),
    **dict.fromkeys(("long term", "long-term", "short term", "short-term", "to date"), ""),
    **dict.fromkeys(
        ("exceptional items", "special items", "other items", "common stock", "treasury stock"), "amount"
    ),
}
_PREPOSITIONS = frozenset({"of", "in", "at", "by", "on", "per", "for", "to", "from"})
_AFTERWORDS = frozenset(
    {
        "ytd",
        "mtd",
        "sold",
        "registered",
        "employed",
        "outstanding",
        "worked",
        "late",
        "open",
        "size",
        "shipped",
        "carried",
        "served",
        "available",
        "delivered",
        "produced",
        "handled",
        "operated",
    }
)
# With one of these, "years" or "days" names a band or a period: "Over five years", "Three months ended".
_BAND_WORDS = frozenset({"one", "two", "three", "four", "five", "six", "nine", "twelve", "prior", "later"})
_LONGEST_LABEL = 200


@lru_cache(maxsize=4096)
def quantity_of(label: str) -> Quantity:
    text = folded(label[:_LONGEST_LABEL])
    for phrase, meaning in _PHRASES.items():
        text = text.replace(phrase, meaning)
    words, heads = set(_words(text)), _heads(text)
    found = Quantity.NONE
    for vocabulary, said in ((_ANYWHERE, words), (_AS_HEAD, heads)):
        for quantity, known in vocabulary.items():
            if not said.isdisjoint(known.split()):
                found |= quantity
    for quantity, known in () if text.isascii() else _HAN.items():
        if any(word in text for word in known.split()):
            found |= quantity
    if any(map(str.isdigit, text)) or words & _BAND_WORDS:
        found = found & ~Quantity.SPAN | Quantity.PERIOD
    return found


def quantity_under(path: Path) -> Quantity:
    """All that headers announce. "Salaries" under "People" is money, "Quantity" under "Balance" is not."""
    found = Quantity.NONE
    for header in path:
        own = quantity_of(header.label)
        if Quantity.MONEY in own:
            found &= ~(Quantity.THINGS | Quantity.BULK)
        elif own & (Quantity.COUNT | Quantity.BULK | Quantity.SPAN):
            found &= ~Quantity.MONEY
        found |= own
    return found


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|[%#]", text)


def _heads(text: str) -> set[str]:
    """The word that each part of a label is about. Of "Sales to customers" that is "sales"."""
    heads = set()
    first, *others = text.replace("(", ",").replace("[", ",").split(",")
    for part in (first, *(part for part in others if not any(map(str.isdigit, part)))):  # not "[note 2]"
        words = _words(part)
        end = next((at for at, word in enumerate(words) if word in _PREPOSITIONS), None)
        heads.update([word for word in words[:end] if word not in _AFTERWORDS][-1:])
    return heads
