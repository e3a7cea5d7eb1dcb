"""The local reasoner, from a question to a verdict."""

from dataclasses import replace

from ...core.question import Candidate, Question, Verdict
from ...core.run import Run
from .addresses import addressed
from .doubt import hesitation, notes, objection
from .followups import restated
from .inquiry import Inquiry
from .model import Model, shipped
from .ranking import Slate, confidence, evidence, is_literal, readings_of
from .wording import Wording

_WORTH_SHOWING = 0.01  # of the best reading's chance, for another reading beside a sure answer
_OBJECTED = 0.3  # the most confidence in a reading that something speaks against


def reason(question: Question, run: Run) -> Verdict:
    if plan := addressed(question):
        return Verdict((Candidate(plan),))
    if question.previous and (whole := restated(question)):
        run.step(f"Took the follow-up as: {whole}")
        verdict = weigh(replace(question, text=whole), shipped(), frozenset(Wording.of(question.text).stems))
        return replace(verdict, restated=whole, notes=(f'Taken as "{whole}"', *verdict.notes))
    return weigh(question, shipped())


def weigh(question: Question, model: Model, insisted: frozenset[str] = frozenset()) -> Verdict:
    wording = Wording.of(question.text)
    slate = Slate.of(question, wording, model.lines)
    if slate is None:
        return Verdict(doubt="There is no table to read.")
    readings = readings_of(question, slate, model.drafts)
    best, facts = readings[0], evidence(slate, readings)
    sureness = max(confidence(model.judge, facts), model.bar if is_literal(facts) else 0)
    inquiry = Inquiry(wording, slate, best, insisted)
    if doubt := objection(inquiry):
        sureness = min(sureness, _OBJECTED)
    elif sureness < model.bar:
        doubt = hesitation(inquiry, readings[1] if readings[1:] else None)
    rest = max(1 - best.chance, 1e-9)
    candidates = tuple(
        Candidate(
            each.plan,
            round(sureness if each is best else min(sureness, (1 - sureness) * each.chance / rest), 3),
        )
        for each in readings
        if each.plan and not each.failure and (doubt or each.chance >= _WORTH_SHOWING * best.chance)
    )
    return Verdict(candidates, doubt, () if doubt else notes(inquiry))
