"""The data files, and the small grammar in which they spell names and questions."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from configparser import ConfigParser
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from random import Random

HERE = Path(__file__).parent
CHOICE = re.compile(r"\{([^{}]*)\}")
PHRASE = re.compile(r"@([a-z_]+)")
WORD = re.compile(r"[^\W\d_]{3,}")
Section = Mapping[str, str]
Sections = Mapping[str, Section]


@cache
def read(*paths: Path) -> Sections:
    """The sections of some data files; a later file overrides an earlier one."""
    parser = ConfigParser(delimiters=("=",), interpolation=None, comment_prefixes=("#",))
    parser.optionxform = str  # type: ignore[assignment,method-assign]
    parser.read(paths, encoding="utf-8")
    return {name: dict(parser[name]) for name in parser.sections()}


def split(text: str, mark: str = "|") -> list[str]:
    return [part.strip() for part in text.split(mark) if part.strip()]


def fields(text: str, count: int) -> list[str]:
    """The first `count` fields of a line, blank where it stops short."""
    return ([part.strip() for part in text.split(";")] + [""] * count)[:count]


def words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in WORD.findall(text.lower())}


@dataclass(frozen=True)
class Term:
    """Something as the sheet labels it, and the ways in which people say it."""

    label: str
    says: tuple[str, ...]
    proper: bool = False

    @classmethod
    def parse(cls, text: str) -> "Term":
        """From "Label~synonym~synonym". A label that ends in "!" is never said as it stands."""
        label, *says = split(text, "~")
        return cls(label.rstrip("!"), tuple(says) if label.endswith("!") else (label, *says))


def with_short_names(terms: list[Term], among: Iterable[Term]) -> list[Term]:
    """Let a name be said by its first or last word, where no other term has that word."""
    uses = Counter(word for term in set(among) for word in words([term.label]))

    def shortened(term: Term) -> Term:
        parts = term.label.split()
        ends = parts[:1] + parts[-1:] * (len(parts) == 2 and term.says[-1] == term.label)
        own = [word for word in ends if uses[word.lower()] == 1 and word not in term.says]
        return replace(term, says=(*term.says, *own)) if term.proper else term

    return [shortened(term) for term in terms]


class Voice:
    """Seeded choices, in one language."""

    def __init__(self, rng: Random, language: str) -> None:
        self.rng = rng
        self.language = language
        self.sections = read(HERE / "languages" / f"{language}.ini")
        self.phrases = read(HERE / "names.ini")["names"] | dict(self.sections["phrases"])  # type: ignore[operator]

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def expand(self, text: str) -> str:
        """One reading of `text`: one of its lines, of each {a|b} and of each @phrase."""
        text = PHRASE.sub(lambda match: self.say(match[1]), text)
        text, found = "{" + text.strip().replace("\n", "|") + "}", 1
        while found:
            text, found = CHOICE.subn(lambda match: self.rng.choice(match[1].split("|")), text)
        return text.strip()

    def say(self, phrase: str, *values: object) -> str:
        """A phrase of the language, with each $ replaced by the next value."""
        return self.fill(self.phrases[phrase], *values)

    def fill(self, pattern: str, *values: object) -> str:
        first, *rest = self.expand(pattern).split("$", len(values))
        return first + "".join(f"{value}{text}" for value, text in zip(values, rest, strict=False))

    def listed(self, phrase: str) -> list[Term]:
        return [Term.parse(text) for text in split(self.phrases[phrase])]

    def terms(self, text: str, count: int) -> list[Term]:
        """Those of a list, or up to `count` different ones made from a pattern such as @person."""
        if not text.startswith(("@", "{")):
            return [Term.parse(part) for part in split(text)]
        made = (Term.parse(self.digits(self.expand(text))) for _ in range(count * 3))
        by_name = {term.says[-1]: replace(term, proper=text.startswith("@")) for term in made}
        return list(by_name.values())[:count]

    def digits(self, pattern: str) -> str:
        return re.sub("#", lambda _: str(self.rng.randrange(10)), pattern)

    def mention(self, term: Term) -> str:
        text = term.says[0] if self.chance(0.35) else self.rng.choice(term.says)
        keeps_case = term.proper or not text[1:].islower() or self.language == "de"
        return text.lower() if self.chance(0.15 if keeps_case else 0.7) else text

    def dated(self, period: str, year: int | None) -> str:
        """A month, quarter or day with its year, if there is one."""
        return self.say("dated").replace("PERIOD", period).replace("YEAR", str(year)) if year else period

    def near_miss(self, term: Term) -> Term:
        """A name or number that differs from this one by a character."""
        label = term.label
        at = max((i for i, char in enumerate(label) if char.isdigit()), default=None)
        if at is None:
            at = max((i for i, char in enumerate(label.split()[0]) if i and char in "aeiou"), default=-1)
        swaps = "0123456789" if label[at].isdigit() else "aeiou"
        at %= len(label)
        label = label[:at] + self.rng.choice(swaps.replace(label[at], "")) + label[at + 1 :]
        return Term(label, (label,), proper=True)

    def typed(self, question: str, names: set[str]) -> str:
        """A question as someone types it: chatter, a slip in a word that is not a name, any case."""
        if self.chance(0.08):
            question = self._with_typo(question, names)
        if self.chance(0.2):
            question = self.say("chatter", question)
        question = re.sub(r"\s+", "" if self.language == "zh" else " ", question).strip(" ,")
        question = re.sub(r" (?=[,?]|'s\b)", "", question)
        if self.chance(0.5):
            question = question[0].upper() + question[1:]
        if self.chance(0.5) and question[-1].isalnum():
            question = self.say("question_mark", question)
        return question

    def _with_typo(self, question: str, names: set[str]) -> str:
        ordinary = [word for word in re.findall(r"\b[a-z]{6,}\b", question) if word not in names]
        if not ordinary:
            return question
        word = self.rng.choice(ordinary)
        at = self.rng.randrange(2, len(word) - 1)
        slip = self.rng.choice([word[at + 1] + word[at], word[at + 1], word[at] + word[at : at + 2]])
        return question.replace(word, word[:at] + slip + word[at + 2 :], 1)
