"""From drafts to readings, best first, with the chance that the best is right."""

from dataclasses import dataclass

import numpy as np

from ...core.errors import PlanError
from ...core.forest import Forest
from ...core.plans.plan import Plan
from ...core.plans.strip import Floats, label_of
from ...core.question import Question
from .accounts import Accounts
from .columns import Columns
from .compose import plan_of
from .drafts import Draft
from .features import describe
from .lexicon import Reals
from .model import Scorer
from .passage import Passage
from .search import Search
from .wording import Wording

_READINGS = 4
_PLANS_RUN = 10
_NEGLIGIBLE, _UNLIKELY = 0.002, 0.03  # of the best draft's chance
_LONG_RUN = 20_000  # lines; on a longer table, only the likelier plans are run
_VALUES_COMPARED = 40
_IN_FULL, _SLIGHT_CUE, _SLIGHT_RIVAL = 0.95, 0.3, 0.1
_JUDGED = (
    "left", "left_content", "left_loosely", "left_most", "left_share", "left_names", "left_focus",
    "left_besides_focus", "left_years", "left_numbers", "left_content_behind", "rivalled", "rivalled_most",
    "unknown", "unknown_akin", "clash", "cues_unmet", "words", "scores", "is_value", "is_list", "is_choose",
    "is_winner", "table_kind", "things_score", "things_lead", "things_least_cover", "things_unnamed_levels",
    "things_gain", "things_quality", "field_score", "field_lead", "field_least_cover", "field_unnamed_levels",
    "field_gain", "least_gain", "things_equals", "field_equals", "things_betters", "field_betters",
    "left_in_earnest", "left_beside", "left_wholly", "uncued", "field_kind_fit", "field_guessed",
    "figure_singled_out", "things_shape", "things_weakest", "left_elsewhere", "figure_twins", "left_per",
    "doubled", "things_equals_outside", "field_unasked_target", "field_path_unsaid", "things_path_unsaid",
    "field_rare_ahead", "things_rare_ahead", "things_hunch", "things_by_versus", "field_gain_behind",
    "field_telling_cover", "field_loose_cover", "things_telling_cover", "is_count", "is_sum", "is_distinct",
    "figure_text", "things_members", "second_score", "label_answer_ahead", "table_tables",
    "variety", "things_reach", "things_is_total", "plural_focus",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Slate:
    """Every draft of a question, described."""

    drafts: list[Draft]
    features: Columns
    accounts: Accounts
    passage: Passage

    @classmethod
    def of(cls, question: Question, wording: Wording, lines: Scorer) -> "Slate | None":
        search = Search.of(question, wording)
        drafts, standings = search.drafts(lines), {scene: search.standing(scene) for scene in search.scenes}
        return cls(drafts, *describe(wording, drafts, standings)) if drafts else None


@dataclass
class Reading:
    """The drafts that give one answer: `at` is the best of them. `failure` says why it gives none."""

    at: int
    plan: Plan | None
    score: float
    opinions: Floats  # its chance in all, by the forest, and by each network
    failure: str = ""

    @property
    def chance(self) -> float:
        return float(self.opinions[0])


def chances(scores: Reals) -> Floats:
    """Each draft competes with the others, and with "none of these", whose score is 0."""
    whole = np.logaddexp(np.logaddexp.reduce(scores, axis=-1, keepdims=True), 0)
    return np.asarray(np.exp(scores - whole), np.float64)


def readings_of(question: Question, slate: Slate, scorer: Scorer) -> list[Reading]:
    finalists, scores = scorer.finalists(scorer.table(slate.features), slate.passage)
    opinions = chances(scores)
    likely = opinions[0]
    found: dict[object, Reading] = {}
    for rank, at in enumerate(finalists[:_PLANS_RUN].tolist()):
        draft = slate.drafts[at]
        costly = draft.first.things.side.size > _LONG_RUN
        slight = likely[rank] < (_UNLIKELY if costly else _NEGLIGIBLE) * likely[0]
        if slight and (costly or len(found) >= _READINGS):
            break
        plan, outcome = _outcome(question, draft)
        failure = outcome if isinstance(outcome, str) else ""
        reading = found.setdefault(
            outcome, Reading(at, plan, float(scores[0, rank]), 0 * likely[:1], failure)
        )
        reading.opinions = reading.opinions + opinions[:, rank]
    return sorted(found.values(), key=lambda reading: -reading.chance)


def _outcome(question: Question, draft: Draft) -> tuple[Plan | None, object]:
    """A draft's plan, and either its values in a form that can be compared, or why it has none."""
    plan = None
    try:
        plan = plan_of(draft)
        items = question.evaluate(plan)
    except PlanError as error:
        return plan, str(error)
    pairs = zip(items.values[:_VALUES_COMPARED], items.numbers.tolist(), strict=False)
    return plan, (
        len(items),
        frozenset(label_of(value) if number != number else f"{number:.9g}" for value, number in pairs),
    )


def evidence(slate: Slate, readings: list[Reading]) -> dict[str, float]:
    """What the judge of the best reading goes by."""
    best = readings[0]
    rival = readings[1] if readings[1:] else Reading(best.at, None, -15, np.zeros(1))
    left = slate.features["left_loosely"]
    odds, by_forest, *by_networks = np.log((best.opinions + 1e-5) / (1 - best.opinions + 1e-5)).tolist()
    return {
        "odds": odds,
        "forest_odds": by_forest - odds,
        "least_odds": min(by_networks) - odds,
        "most_odds": max(by_networks) - odds,
        "unclaimed": 1 - sum(each.chance for each in readings),
        "score": best.score,
        "margin": float(np.log((best.chance + 1e-9) / (rival.chance + 1e-9))),
        "rival": rival.chance,
        "rival_leaves": float(left[rival.at] - left[best.at]),
        **{name: float(slate.features[name][best.at]) for name in _JUDGED},
    }


def is_literal(facts: dict[str, float]) -> bool:
    """One cell, whose labels the question says in full and with nothing else."""
    said = min(facts["things_least_cover"], facts["field_least_cover"]) > _IN_FULL
    nothing_else = facts["left_content"] < 1 - _IN_FULL and facts["cues_unmet"] < _SLIGHT_CUE
    alone = facts["things_equals"] == facts["field_equals"] == 0 and facts["rival"] < _SLIGHT_RIVAL
    return bool(facts["is_value"]) and said and nothing_else and alone and facts["odds"] > 0


def confidence(judge: Forest, facts: dict[str, float]) -> float:
    """The judge corrects the ranker's own odds."""
    odds = facts["odds"] + judge.predict([facts[name] for name in judge.names])[0]
    return float(1 / (1 + np.exp(-odds)))
