"""Which labels a question mentions, how fully, and with which of its words."""

from dataclasses import dataclass, fields

import numpy as np

from .glossary import Glossary, Label
from .lexicon import Reals
from .likeness import MATCHED, likeness
from .wording import Wording

CONTRARY = 2  # a clash with the opposite word: "fathers" for "Mothers"


@dataclass(frozen=True, eq=False)
class Mentions:
    """Each array has an entry for each label, and a last one of zeros that stands for no label."""

    labels: list[Label]
    firm: Reals  # for each word of the question, how well the label accounts for it
    loose: Reals  # the same, going by meaning too
    cover: Reals  # the share of the label that the question says
    loose_cover: Reals
    telling_cover: Reals  # the same, by the words that set it apart from other labels
    unsaid: Reals  # the weight of those words that the question does not say
    runs: Reals  # pairs of words that follow each other in both
    verbatim: Reals
    gist: Reals
    near: Reals  # for each word of the question, whether it is a name that the label spells differently
    clash: Reals  # and whether it stands where the label has another word: "Oxley" for "Oxmere Haulage"
    name_clash: Reals  # the same, where that other word is a name too
    traits: Reals

    @classmethod
    def of(cls, wording: Wording, *glossaries: Glossary) -> "Mentions":
        parts = [_compare(wording, glossary) for glossary in glossaries]
        arrays = [[part[each.name] for part in parts] for each in fields(cls)[1:]]
        padded = [np.concatenate([*each, np.zeros_like(each[0][:1])], dtype=np.float32) for each in arrays]
        return cls([label for glossary in glossaries for label in glossary.labels], *padded)


def _compare(wording: Wording, glossary: Glossary) -> dict[str, Reals]:
    alike, starts = likeness(wording, glossary), glossary.starts

    def total(of_words: Reals) -> Reals:
        return np.add.reduceat(of_words, starts)

    def by_label(of_pairs: Reals) -> Reals:
        return np.maximum.reduceat(of_pairs, starts, axis=1).T

    matched = alike.firm >= MATCHED
    said, firm = alike.firm.max(axis=0), by_label(alike.firm)
    in_a_row = np.append((matched[:-1, :-1] & matched[1:, 1:]).any(axis=0) & glossary.joined, False)
    runs, weights, telling = total(in_a_row.astype(np.float32)), glossary.weights, glossary.telling
    cover = total(said * weights) / total(weights)

    # A stranger is a word of the question that this label lacks; a gap, a word of the label that is unsaid.
    strangers = wording.content[:, None] & (firm.T[:, glossary.owners] < MATCHED)
    anchors = matched & ~wording.filler[:, None]
    gaps = (said < MATCHED) & (weights > 0.5)
    adjoining = np.array([not wording.before(at).strip(" -") for at in range(1, len(wording))], np.bool_)[
        :, None
    ]
    clash = np.zeros(matched.shape, np.bool_)
    clash[1:, 1:] |= anchors[:-1, :-1] & strangers[1:, 1:] & (gaps[1:] & glossary.joined) & adjoining
    clash[:-1, :-1] |= anchors[1:, 1:] & strangers[:-1, :-1] & (gaps[:-1] & glossary.joined) & adjoining
    named = ~glossary.entries.ordinary[glossary.words] | wording.capital[:, None]
    return {
        "firm": firm,
        "loose": by_label(alike.loose),
        "cover": cover,
        "loose_cover": total(alike.loose.max(axis=0) * weights) / total(weights),
        "telling_cover": total(said * telling) / total(telling),
        "unsaid": total((1 - said) * telling),
        "runs": runs,
        "verbatim": ((runs == glossary.sizes - 1) & (cover > 0.9)).astype(np.float32),
        "gist": glossary.gists @ wording.gist,
        "near": by_label(alike.near.astype(np.float32)),
        "clash": by_label(np.maximum(clash * (1 - alike.loose), CONTRARY * (alike.contrary & strangers))),
        "name_clash": by_label((clash & named).astype(np.float32)),
        "traits": glossary.traits,
    }
