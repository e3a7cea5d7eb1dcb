"""What figures are in, where a title, a header or a unit row says so."""

import re
from functools import lru_cache

from ...core.sheets.values import folded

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
_CLAUSES = re.compile(r"[,;()（）\[\]]|\. | [-–] ")
_STATED = re.compile(
    r"\bin (?:[$€£¥]|usd|eur|gbp|chf|mio|tsd|thousands|millions|billions|tausend|euros?|dollars"
    r"|per ?cent)[^.,;)]{0,20}"
    r"|^per ?cent(?:age)? of\b|单位 ?:.{1,7}"
)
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
    if currency or scale:
        sign = _SIGNS.get(currency[0].rstrip("s"), currency[0].upper()) if currency else ""
        size = "ten thousand" if "ten thousand" in text else scale.lastgroup if scale else ""
        return f"{sign} {size}".strip()
    if _PERCENT.search(text):
        return "%"
    measure = _BRACKETED.search(text)
    if not measure or (measure[1] or measure[2]) in ("g", "h", "l", "m", "s", "t", "v", "min"):
        return ""  # a lone letter is as often a footnote mark
    return _as_typed(measure[1] or measure[2], label)


def _as_typed(unit: str, label: str) -> str:
    at = label.casefold().rfind(unit)
    return label[at : at + len(unit)] if at >= 0 and len(unit) <= 3 else unit


def _without_amounts(text: str) -> str:
    """ "Over $5 million" names a size class and "per thousand" a rate: neither is a unit."""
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


def unit_in_text(text: str) -> str:
    """The unit that a title gives to a whole table. "Sales and % change" gives none."""
    parts = [part for part in _CLAUSES.split(text[:_LONGEST_TITLE]) if part and is_unit(part.strip())]
    stated = _STATED.search(folded(text[:_LONGEST_TITLE]))
    return unit_of(" ".join(parts)) or (unit_of(stated[0]) if stated else "")
