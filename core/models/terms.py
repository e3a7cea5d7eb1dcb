"""The telling words of a text, for matching a question with labels."""

import re

from ..sheets.values import folded

_TERM = re.compile(r"\d+(?:\.\d+)?|[\u3040-\u9fff]+|[^\W\d_\u3040-\u9fff]+")
_ENDING = re.compile(r"(?<=\w{3})(ages?|ing|ed|ies|es|s|e|y)$")
_COMMON = frozenset(
    re.findall(
        r"\w+",
        """a all an and any are as at be by did do does for from had has have how in is it its many much
        number of on or per s than that the their there this to total was we were what when where which
        who with""",
    )
)


def terms_of(text: str) -> frozenset[str]:
    """A text's figures and the rough stems of its telling words. Chinese and Japanese go by pairs."""
    terms = set()
    for word in _TERM.findall(folded(text)):
        if "\u3040" <= word[0] <= "\u9fff":
            terms |= {word[i : i + 2] for i in range(max(1, len(word) - 1))}
        elif word not in _COMMON:
            terms.add(word if word[0].isdigit() else _ENDING.sub("", word))
    return frozenset(terms)
