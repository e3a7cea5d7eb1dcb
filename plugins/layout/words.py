"""What a label's words say about its role: a total, a unit, a period, a note."""

import re
from enum import IntEnum
from functools import lru_cache

from ...core.sheets.values import folded


class Claim(IntEnum):
    """How strongly a label says that its line stands for others."""

    NONE = 0
    HINT = 1  # "Net profit", "All depots", "Year": a total if something else says so too
    NAMED = 2  # "Total revenue", "North total", but also the vendor "Total Energies"
    SUMMARY = 3  # "Average", "Overall": stands for others without being their sum
    TOTAL = 4  # "Total", "Grand total", "Summe", "合计"


# Every total's label holds one of these, so a long list can be searched for them cheaply.
TOTAL_STEMS = ("total", "totaal", "sum", "gesamt", "razem", "итог", "всего", "計", "计", "계", "average")

_TOTAL = (
    r"(?:sub|sous)?[- ]?tota(?:ls?|le|li|al|ux|les|is|lt)|(?:zwischen|gesamt|end)?summe|(?:ins)?gesamt"
    r"|zusammen|gesamtergebnis|somme|summa|suma|soma|i alt|yhteensä|razem|ogółem|celkem|toplam|итого|всего"
)
_HAN_TOTAL = r"[合总總小共総][计計]|[합소총]계"
_GRAND = r"grand|overall|general|général|generale|geral"
_BARE = re.compile(rf"(?:(?:{_GRAND}) )?(?:{_TOTAL}|sum)(?: (?:{_GRAND}))?|{_HAN_TOTAL}|計|总额|总数")
_NAMED = re.compile(rf"\b(?:{_TOTAL})\b|{_HAN_TOTAL}|汇总|集計")
_SUMMARY = re.compile(
    r"(?:(?:overall|weighted|grand|national|monthly) )?(?:average|avg|mean|median)|overall|all|both sexes"
    r"|max|min|maximum|minimum|highest|lowest|count|std ?dev|standard deviation"
    r"|(?:points|marks) (?:possible|available)|possible (?:points|marks)|(?:max|full) (?:points|marks|score)"
    r"|durchschnitt|mittelwert|moyenne|promedio|ensemble|平均值?|全体|全部"
)
_HINT = re.compile(
    r"^(?:all|both|net|gross|overall|sum|alle|tous|toutes|todos)\b|\b(?:combined|consolidated|average)\b"
    r"|\boperating (?:income|loss)|\b(?:income|earnings|loss) (?:before|after)\b|利润"
    r"|\b(?:year|annual|ytd|fy|jahr|profit|ebitda?|balance|showing|result|ergebnis)\b|^fy ?\d|全年|年度|总|净"
)
_WHOLE_YEAR = re.compile(r"(?:full|whole|all|total)[- ]year(?: round)?(?: \d{4})?|year total|全年|gesamtjahr")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|[:.*]")
_HAN_GAP = re.compile(r"(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff])")
_NOTE = re.compile(
    r"(?:(?:foot)?notes?|sources?|legend|key|remarks?|quelle|anmerkung|hinweis|fuente|nota|nb)\b ?(?:\(s\))?"
    r" ?(?:\d+ ?)?(?:[:.]|$)|[*†‡§©]|\.\.|备注|注[:\d]|说明:|资料来源|数据来源"
)
_MARKED = re.compile(
    r"\s*(?:[(\[](\w{1,2})[)\]]|([*†‡§]+|[¹²³⁴⁵⁶⁷⁸⁹])|(\d{1,2}|[a-z]|n[ap])[.):]?(?=\s))\s*\S."
)
_MONTHS = (
    "jan(?:uary?)?|feb(?:ruary?)?|mar(?:ch)?|apr(?:il)?|ma[yi]|jun[ei]?|jul[yi]?|aug(?:ust)?"
    "|sep(?:t|tember)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?|märz?"
)
_PERIOD = re.compile(
    rf"(?:{_MONTHS}|[qh][1-4]|(?:week|wk|w|month|period|quarter|year|day) ?\d+|mon|tue|wed|thu|fri|sat|sun"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\.?(?:[ '/-]+(?:fy)?\d{2,4})?"
    r"|(?:fy ?)?(?:19|20)\d\d(?:[ /–-]+(?:\d{1,4}|q[1-4]))?|fy ?\d\d"
    r"|\d{1,2}月份?|\d{4}年|第?[一二三四1-4]季度"
)
_NUMBERED_PART = re.compile(
    r"(?:[IVX]{1,4}|[A-H])[.)] |[一二三四五六七八九十]{1,2}[、.]"
    r"|(?i:part|section) \w{1,4}\b"
)
_IDENTIFIER = re.compile(
    r"\b(?:id|code|rank|ref|zip|phone|notes?)$"
    r"|\b(?:row|line|serial|account|invoice|item|order) (?:no|number)$"
    r"|行次|[序编]号|代码"
)
_MEMO = re.compile(
    r"\W*(?:of which|of whom|thereof|o/w|davon|darunter|dont |waarvan|其中|うち)", re.IGNORECASE
)
_SPANS = re.compile(
    rf"(?:({_MONTHS})|(q[1-4]|(?:quarter|qtr) [1-4])|(h[12])|(fy|(?:19|20)\d\d))(?:[ '/-]*\d{{2,4}})?"
)
_CAPTION = re.compile(
    r"values?|amounts?|details?|descriptions?|answers?|results?|cost|price|qty|quantity|count|total|notes?"
    r"|betrag|wert|montant|valeur|importe|valor|金额|数值|内容|说明"
)
_MEASURE = re.compile(
    r"units|hours|days|sales|revenue|income|costs?|spend|expenses?|budget|actual|profit|salary|pay|fee|rent"
    r"|price|amount|value|quantity|qty|count|stock|weight|score|points|age|headcount|orders|visits|balance"
)
_CHANGE = re.compile(
    r"change|variance|difference|\bgap\b|revision|increase|decrease|growth|remaining|abweichung|增|差"
)
_RELATIVE = re.compile(r"%|\b(?:per ?cent\w*|pct|growth|rates?|ratios?|shares? of)\b|率")
_REMAINDER = re.compile(
    r"un(?:known|classified|specified|allocated|assigned|categori[sz]ed)|no answer"
    r"|not (?:stated|known|specified|reported|recorded|classified|applicable)"
)
_DEDUCTION = re.compile(r"(?:less|minus|deduct|abzüglich)\b(?! than)|减[:：]")
_GRAND_TOTAL = re.compile(rf"\b(?:{_GRAND})\b|gesamt|[总總総][计計]")
# Few sheets need these two, so they are compiled on first use.
_RESULT = (
    r"(?:(?:gross|net|operating|trading|underwriting|pre-?tax) )?(?:profit|margin|loss)"
    r"(?: (?:before|after) .*)?"
    r"|(?:net|operating|underwriting) (?:income|earnings|gain|result)|contribution(?: margin)?|ebitda?"
    r"|(?:income|earnings|loss) (?:from operations|before .*)|.{0,4}(?:毛利|利润)(?:总?额)?"
)
_MONEY_LINE = (
    r"(?:cost of|net|gross) (?:sales|revenues?|goods sold)|(?:initial|original) (?:investment|outlay|cost)"
    r"|(?:\w+ ){0,2}(?:realisable|realizable|book|scrap|residual|present) value"
)
_SUBTOTAL = re.compile(r"\b(?:sub|sous)[- ]?tota|zwischensumme|小[计計]")


def bare(label: str) -> str:
    """A label without case, asides in brackets and closing marks."""
    text = " ".join(_ASIDE.sub(" ", folded(label).replace("(total)", " total")).split())
    return text if text.isascii() else _HAN_GAP.sub("", text)


@lru_cache(maxsize=4096)
def claim_of(label: str) -> Claim:
    text = bare(label)
    if _BARE.fullmatch(text) or _WHOLE_YEAR.fullmatch(text):
        return Claim.TOTAL
    if _SUMMARY.fullmatch(text):
        return Claim.SUMMARY
    if _NAMED.search(text) and not re.search(r"(?:\bof|%|\bin|\bto) (?:the )?total|占", text):
        return Claim.NAMED
    return Claim.HINT if _HINT.search(text) else Claim.NONE


def subject_of(label: str) -> str:
    """What a total is the total of: "revenue" in "Total revenue"."""
    return " ".join(re.sub(r"\b(?:for|of)\b|[,–-]", " ", _NAMED.sub(" ", bare(label))).split())


def is_whole(label: str) -> bool:
    """Whether a summary is of the whole, as "Overall" is, and no statistic such as "Median"."""
    return bare(label) in ("overall", "all", "both sexes", "ensemble", "全体", "全部")


def is_remainder(label: str) -> bool:
    """Whether a label names what fits under no other, so that it stands for no other line."""
    return bool(_REMAINDER.fullmatch(bare(label)))


def is_deduction(label: str) -> bool:
    """Whether a line is taken off the one above it: "Less: depreciation"."""
    return bool(_DEDUCTION.match(folded(label)))


def is_result(label: str) -> bool:
    """Whether a line of a statement is what is left after costs: "Gross profit", "Net income"."""
    return bool(re.fullmatch(_RESULT, bare(label)))


def is_money_line(label: str) -> bool:
    """Whether a label is a line of a statement or an appraisal, which heads only lines that add up to it."""
    return is_result(label) or bool(re.fullmatch(_MONEY_LINE, bare(label)))


def is_date_part(caption: str) -> bool:
    return bare(caption) in ("year", "month", "day", "yr", "mo", "y", "m", "d", "年", "月", "日")


def is_grand_total(label: str) -> bool:
    return bool(_GRAND_TOTAL.search(bare(label)))


def is_subtotal(label: str) -> bool:
    return bool(_SUBTOTAL.search(bare(label)))


def is_period(label: str) -> bool:
    return bool(_PERIOD.fullmatch(bare(label)))


def is_identifier(caption: str) -> bool:
    """Whether a column's numbers name its rows and measure nothing."""
    return bool(_IDENTIFIER.search(bare(caption)))


def is_memo(label: str) -> bool:
    """Whether a label says that its figures are already counted in the line before."""
    return bool(_MEMO.match(label))


def span_of(label: str) -> int:
    """How many months a period's label covers; 0 if it names no month, quarter, half or year."""
    match = _SPANS.fullmatch(bare(label))
    return (1, 3, 6, 12)[match.lastindex - 1] if match and match.lastindex else 0


def is_caption(label: str) -> bool:
    """Whether a word heads a column of values, and would hardly be a value itself."""
    return bool(_CAPTION.fullmatch(bare(label)))


def is_measure(label: str) -> bool:
    """Whether a label names what figures measure, and so does not stand in for one as "Closed" may."""
    return bool(_MEASURE.fullmatch(bare(label).rpartition(" ")[2])) and len(label.split()) <= 2


def is_change(label: str) -> bool:
    return bool(_CHANGE.search(folded(label)))


def is_relative(caption: str) -> bool:
    """Whether a column's figures are percentages, rates or growth."""
    return bool(_RELATIVE.search(folded(caption)))


def is_note(text: str) -> bool:
    """Whether a line opens as sources and footnotes do."""
    return bool(_NOTE.match(folded(text)))


def mark_of(note: str) -> str:
    """The mark that a footnote opens with, "a" in "(a) Restated", or "" if it has none."""
    match = _MARKED.match(note)
    return folded(match[1] or match[2] or match[3]) if match else ""


def is_numbered_part(label: str) -> bool:
    """Whether a label opens as the parts of a report do: "II. Investing", "B) Costs", "三、"."""
    return bool(_NUMBERED_PART.match(label))


def is_prompt(text: str) -> bool:
    """Whether a label asks for the value beside it."""
    return text.endswith((":", "："))
