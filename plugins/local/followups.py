"""Follow-ups: "and Q4?" is restated as the last question with Q4 in place of its quarter."""

import numpy as np

from ...core.plans.strip import Mask
from ...core.question import Question
from .glossary import TITLES
from .likeness import MATCHED
from .scene import Scene
from .search import Search
from .wording import SUPERLATIVES, Wording

_LONGEST_BARE = 3  # words, in a follow-up that has no opening such as "what about"
_LEADING = {
    "in",
    "for",
    "as",
    "by",
    "at",
    "on",
    "only",
    "just",
    "excluding",
    "without",
    "versus",
    "vs",
    "compared",
}
_RIVAL_CUES = (SUPERLATIVES, ("sum", "mean", "median"), ("more", "less"))


def restated(question: Question) -> str:
    """The question in full if it leans on the previous one, and else nothing."""
    previous = question.previous.question if question.previous else ""
    wording = Wording.of(question.text)
    opening = max((span.stop for span in wording.spans("follow") if not span.start), default=0)
    if not previous or opening == len(wording):
        return ""
    addition = question.text[wording.words[opening].start :].rstrip("?？.! ")
    base = previous.rstrip("?？.! ")
    whole = Wording.of(f"{base} ; {addition}")
    scenes = Search.of(question, whole).scenes
    if not scenes:
        return ""
    fresh = np.array([word.start > len(base) for word in whole.words])
    if _stands_alone(scenes[0], fresh, bool(opening) or wording.texts[0] in _LEADING):
        return ""
    replaced = np.flatnonzero(_displaced(scenes[0], fresh)).tolist()
    if not replaced:
        return f"{base} {addition}?"
    kept = base
    for at in reversed(replaced[1:]):
        kept = kept[: whole.words[at - 1].end] + kept[whole.words[at].end :]
    first = whole.words[replaced[0]]
    if wording.texts[opening] in _LEADING and replaced[0] and whole.texts[replaced[0] - 1] in _LEADING:
        first = first._replace(start=whole.words[replaced[0] - 1].start)
    return f"{kept[: first.start]}{addition}{kept[first.end :]}?"


def _stands_alone(scene: Scene, fresh: Mask, leans: bool) -> bool:
    """A question that asks something of its own, or names both a row and a column, is no follow-up."""
    wording = scene.wording
    asks = (wording.marked("which", "who", "when", "where", "count", "much", "what") & fresh).any()
    both = ((scene.offered[:TITLES] >= MATCHED) & fresh & wording.content).any(axis=1).all()
    if leans:
        return bool(asks and (fresh & wording.content).any())
    named = fresh & wording.content
    operates = wording.cues.any(axis=0) & (scene.in_labels < 1) | wording.marked("sum")
    said = fresh & ~wording.filler
    asks |= (said & operates).any() and (said & ~operates).any()
    return bool(
        asks
        or both
        or fresh.sum() > _LONGEST_BARE
        or (named & ~_rivalled(scene, fresh)).any()
        or not _displaced(scene, fresh).any()
    )


def _displaced(scene: Scene, fresh: Mask) -> Mask:
    """The words of the previous question that the fresh ones take the place of."""
    return np.asarray(_rivals(scene)[fresh].any(axis=0) & ~fresh)


def _rivalled(scene: Scene, fresh: Mask) -> Mask:
    return np.asarray(_rivals(scene)[~fresh].any(axis=0))


def _rivals(scene: Scene) -> Mask:
    """For each two words, whether they are of one sort: two years, two values of a field, two siblings."""
    wording, mentions = scene.wording, scene.mentions
    sorts = [
        wording.years,
        wording.seasons,
        *(wording.marked(*kinds) & (scene.in_labels < 1) for kinds in _RIVAL_CUES),
    ]
    sorts.append(wording.only(at for bound in scene.bounds for at in bound.words) > 0)
    said = (
        (mentions.firm >= MATCHED)
        & (mentions.firm >= scene.in_labels)
        & wording.content
        & ~wording.years
        & ~wording.seasons
    )
    fullest = (said * mentions.cover[:, None]).max(axis=0)
    said &= mentions.cover[:, None] >= fullest - 0.01
    homes: dict[object, Mask] = {}
    for at in np.flatnonzero(said.any(axis=1)).tolist():
        for home in _homes(scene, at):
            homes[home] = homes.get(home, False) | said[at]
    table = np.array([*sorts, *homes.values()], np.float32)
    return np.asarray(table.T @ table > 0)


def _homes(scene: Scene, at: int) -> set[object]:
    """A value's field; for a header, its side and how far it is from the end of its paths."""
    label = scene.mentions.labels[at]
    if label.side == TITLES or label.field is not None:
        return {(label.side, "field", label.field)}
    side = scene.grid.sides[label.side]
    lines, levels = np.nonzero(side.paths[: side.size] == at)
    if side is side.grid.things or side.grid.table.kind == "crosstab":
        return {(label.side, level) for level in levels.tolist()}
    # Of a list's fields, a measure takes the place of another measure and not of "Supplier".
    return {
        (label.side, level, side.profile(line).figures > 0.5)
        for line, level in zip(lines.tolist(), levels.tolist(), strict=True)
    }
