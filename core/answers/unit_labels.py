"""What figures are in, where a title, a header or a unit row says so."""

import re
from functools import lru_cache

from ..sheets.currencies import currency_of
from ..sheets.values import folded

_SCALES = {
    "thousand": r"thousands?|['’]000s?|(?<![\d,.])000['’]?s|(?<=[$€£(])000|(?<=[$€£])k|k(?=[$€£])|tsd|teur",
    "million": r"millions?|millionen|mio|mn|(?<=[$€£])mm?|(?<=[$€£] )m",
    "billion": r"billions?|mrd|bn",
}
_SCALE = re.compile("|".join(rf"(?<![a-z])(?P<{name}>{said})(?![a-z])" for name, said in _SCALES.items()))
_CURRENCY = re.compile(
    r"[$€£¥₹]|\b(?:usd|eur|gbp|chf|jpy|cny|rmb|cad|aud|nzd|inr|sek|nok|dkk|dollars?|euros?|yuan)\b"
)
_SIGNS = {"dollar": "$", "euro": "€", "yuan": "yuan"}
_PERCENT = re.compile(r"(?<![\d.])(?<!\d )%|\bper ?cent(?:age)?s?\b(?! points?)|\bprozent\b")
_HAN = re.compile(r"(?:单位|單位|単位) ?: ?([^\s),;]{1,6})|\((百?[万千亿]?[元円])\)")
_MEASURE = (
    r"kg|g|mg|t|tonnes?|tons?|lbs?|km|m|cm|mm|miles|m2|m3|ha|hectares|acres|l|litres|liters|ml|gallons|h|hrs"
    r"|hours|min|minutes|s|seconds|days|wks|weeks|months|years|[kmg]wh?|k?v|°c|°f|mph|km/h|cents|pp"
    r"|percentage points?"
)
_BRACKETED = re.compile(rf"[(\[](?:in )?({_MEASURE})[)\]]|^(?:in |units?: ?)?({_MEASURE})$")
_FILLER = re.compile(
    r"\b(?:in|of|all|are|and|amounts?|figures|values|units?|current|constant|us|ten|number|count|no|n|index"
    r"|rate|ratio|except|per|share|data|unless|otherwise|stated|unaudited|\d{4})\b|[\W_]"
)
_CLAUSES = re.compile(r",(?!000)|[;()（）\[\]]|\. | [-–] ")
_STATED = re.compile(
    r"\bin (?:[$€£¥]|usd|eur|gbp|chf|mio|tsd|thousands|millions|billions|tausend|euros?|dollars"
    r"|per ?cent)[^.,;)]{0,20}"
    r"|^per ?cent(?:age)? of\b|单位 ?:.{1,7}"
)
# Compiled on first use, since few labels get as far as it.
_POWER = (
    r"(?:^(?=.*(?:yuan|rmb|cny)$)|[(\[]|\bin |unit ?: ?)(?:rmb |cny )?"
    r"(1[0, ]*0|10+ ?k|(?:10+|ten|hundred) (?:thousand|million))s?"
    r"(?= ?(?:of )?(?:yuan|rmb|cny|tons?|tonnes|persons|people|units)?(?:[)\]]|$))"
)
_POWERS = {
    3: "thousand",
    4: "ten thousand",
    5: "hundred thousand",
    6: "million",
    7: "ten million",
    8: "hundred million",
    9: "billion",
}
_HAN_POWERS = {"百万": 6, "千": 3, "万": 4, "亿": 8}
_ZEROS = {"k": 3, "ten": 1, "hundred": 2, "thousand": 3, "million": 6}
_SHORT_SCALES = {"000": "thousand", "k": "thousand", "m": "million", "b": "billion"}
_BOUNDS = ("over ", "under ", "above ", "below ", "than ", "up to ")
_LONGEST_UNIT = 80
_LONGEST_TITLE = 500


@lru_cache(maxsize=4096)
def unit_of(label: str) -> str:
    """The unit that a label names, such as "$ thousand", "%" or "kg"; "" if it names none."""
    text = folded(label)
    if han := _HAN.search(text):
        return han[1] or han[2]
    currency = _CURRENCY.search(_without_amounts(text))
    scale = _SCALE.search(_without_amounts(text))
    size = _power_in(text) or (scale.lastgroup if scale else currency and _scale_after(currency))
    if currency or size:
        sign = _SIGNS.get(currency[0].rstrip("s"), currency[0].upper()) if currency else ""
        return f"{sign} {size or ''}".strip()
    if _PERCENT.search(text):
        return "%"
    measure = _BRACKETED.search(text)
    if not measure or (measure[1] or measure[2]) in ("g", "h", "l", "m", "s", "t", "v", "min"):
        return ""  # a lone letter is as often a footnote mark
    return _as_typed(measure[1] or measure[2], label)


def _power_in(text: str) -> str:
    """A scale written as a power of ten: "(10,000 yuan)", "(1 000)", "in 100 million yuan"."""
    if "ten thousand" in text:
        return "ten thousand"
    found = re.search(_POWER, text) if _may_be_power(text) else None
    if not found:
        return ""
    words = re.findall("[a-z]+", found[1])
    return _POWERS.get(found[1].count("0") + sum(_ZEROS[word] for word in words), "")


def _may_be_power(text: str) -> bool:
    return any(start in text for start in ("10", "1,0", "1 0", "ten m", "hundred"))


def _scale_after(currency: re.Match[str]) -> str:
    """The scale in "CHF m" or "AUD 000"."""
    after = currency.string[currency.end() :].strip(" )]:")
    return _SHORT_SCALES.get(after, "")


def _as_typed(unit: str, label: str) -> str:
    at = label.casefold().rfind(unit)
    return label[at : at + len(unit)] if at >= 0 and len(unit) <= 3 else unit


def _without_amounts(text: str) -> str:
    """ "Over $5 million" names a size class and "per thousand" a rate: neither is a unit."""
    if any(word in text for word in _BOUNDS):
        text = re.sub(rf"\b(?:{'|'.join(_BOUNDS)})[\d,.]+k? ?(?:[a-z]{{3}}|yuan|dollars|euros?)\b", " ", text)
    return re.sub(
        r"(?:[$€£¥] ?)?\b(?:[1-9][\d,.]{0,2}(?:[,.]\d+)*|per|one|a)\b ?(?:[mb]illion|thousand)?", " ", text
    )


@lru_cache(maxsize=4096)
def is_unit(label: str) -> bool:
    """Whether a label says nothing but the unit: "percent", "$ in thousands", "number"."""
    if len(label) > _LONGEST_UNIT:
        return False
    text = folded(label)
    if text in ("number", "count", "no.", "n", "#"):
        return True
    rest = text
    for pattern in (_HAN, _BRACKETED, _SCALE, _CURRENCY, _PERCENT):
        rest = pattern.sub(" ", rest)
    return rest != text and not _FILLER.sub("", rest)


def _clauses(text: str) -> list[str]:
    """The parts of a text that say nothing but a unit."""
    parts = (part.strip(" :") for part in _CLAUSES.split(text[:_LONGEST_TITLE]))
    return [part for part in parts if part and _is_unit_clause(part)]


def _is_unit_clause(part: str) -> bool:
    """A title's clause may say a little more than a header: "CHF m", "Monetary unit: yuan"."""
    text = folded(part).removeprefix("monetary ").removeprefix("currency:")
    code, _, rest = text.partition(" ")
    if rest in _SHORT_SCALES and _CURRENCY.fullmatch(code):
        return True
    return is_unit(text) or bool(_power_in(f"({text})") and _CURRENCY.search(text))


def unit_in_text(text: str) -> str:
    """The unit that a title gives to a whole table. "Sales and % change" gives none."""
    stated = _STATED.search(folded(text[:_LONGEST_TITLE]))
    return unit_of(" ".join(_clauses(text))) or (unit_of(stated[0]) if stated else "")


@lru_cache(maxsize=4096)
def unit_set_apart(label: str) -> str:
    """The unit that a label gives in brackets or after a comma, as "Net debt, £m" does."""
    return unit_of(" ".join(_clauses(label))) if _CLAUSES.search(label) else ""


def names_several_units(text: str) -> bool:
    """As in "Quantity (tonnes) and value (NOK million)". A currency beside a scale is one unit."""
    parts = (part.rpartition(":")[2] for part in _CLAUSES.split(text[:_LONGEST_TITLE]))
    units = {split_unit(unit_of(part.strip())) for part in parts if is_unit(part.strip())}
    return any(len(set(kind) - {""}) > 1 for kind in zip(*units, strict=True)) or (
        len(units) > 1 and any(base == "%" for base, _ in units)
    )


def split_unit(unit: str) -> tuple[str, str]:
    """What is counted, and the scale: "$ million" is "$" and "million". Either may be ""."""
    scale = max((name for name in _POWERS.values() if unit.endswith(name)), key=len, default="")
    return unit.removesuffix(scale).strip(), scale


def is_money(unit: str) -> bool:
    base = split_unit(unit)[0]
    return bool(currency_of(base)) or base.endswith(("元", "円"))


def scale_of(unit: str) -> float:
    """How many a figure of 1 stands for."""
    named = (power for power, name in _POWERS.items() if name == split_unit(unit)[1])
    han = (power for name, power in _HAN_POWERS.items() if unit.startswith(name))
    return 10.0 ** next(named, next(han, 0))


def is_scaled(unit: str) -> bool:
    return scale_of(unit) > 1
