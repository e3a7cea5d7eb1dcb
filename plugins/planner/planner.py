"""One call: the model sees cells with their addresses and writes a plan, which is run and checked here."""

from ...core.errors import LimitError, PlanError
from ...core.models.grid_text import literal
from ...core.models.model import ReplyError, count_tokens
from ...core.models.plan_doubts import Scrutiny, require_known_constants, scrutinise
from ...core.models.prompting import load_prompt
from ...core.plans.plan import Aggregate, Plan, Rank, Select, walk
from ...core.plans.syntax import parse_plan
from ...core.question import Candidate, Question, Verdict
from ...core.run import Run
from .reply import Proposal, proposal_in, remark
from .view import View, view_of

VIEW_TOKENS = 6_500  # a workbook of up to this size is shown whole
LEAST_VIEW_TOKENS = 300
REPAIR_TOKENS = 400
ECHO_CHARACTERS = 900  # of a faulty reply: a plan is shorter than the programs that the default allows for
PREVIOUS_PLAN_CHARACTERS = 600

# A model's own estimate is not calibrated, so confidence is a grade of the evidence that can be checked.
TIED_CONFIDENCE = 0.9  # the plan's labels share words with the question
UNTIED_CONFIDENCE = 0.75  # matched by meaning alone
REPAIR_PENALTY = 0.1
DOUBTED_CONFIDENCE = 0.3


class _NoValue(PlanError):
    """A well-formed plan to which the sheet gives no value."""


def reason(question: Question, run: Run) -> Verdict:
    """Raises `ReplyError` when even the mended reply holds no plan that can be used."""
    room = _room_for_view(question, run)
    view = view_of(question, _asked(question), room)
    if not view.text:
        return Verdict(
            doubt="There is nothing in the workbook." if len(question.sheets) > 1 else "The sheet is empty."
        )
    try:
        found = _consult(question, run, view, may_search=view.is_partial)
        if isinstance(found, str):
            run.step("Showing the model the cells that it asked for")
            view = view_of(question, _asked(question), room, sought=found)
            found = _consult(question, run, view, may_search=False)
    except ReplyError as error:
        if isinstance(error.__cause__, _NoValue):
            return Verdict(doubt=str(error.__cause__))
        raise
    assert isinstance(found, Verdict)
    return found


def _room_for_view(question: Question, run: Run) -> int:
    fixed = count_tokens(load_prompt(__file__, "plan") + _ending(question)) + REPAIR_TOKENS
    run.require_fit(fixed + LEAST_VIEW_TOKENS, "Even the planner's shortest prompt")
    return min(VIEW_TOKENS, run.context_size() - fixed)


def _asked(question: Question) -> str:
    """The words that a plan may rest on: a follow-up's, and those of the question before it."""
    return f"{question.text}\n{question.previous.question}" if question.previous else question.text


def _ending(question: Question) -> str:
    asking = f"Question: {literal(question.text)}"
    if not (previous := question.previous):
        return asking
    plan = literal(previous.plan or "none", PREVIOUS_PLAN_CHARACTERS)
    return f"{load_prompt(__file__, 'follow_up', question=literal(previous.question), plan=plan)}\n{asking}"


def _consult(question: Question, run: Run, view: View, *, may_search: bool) -> Verdict | str:
    """The verdict, or else the words that the model wants looked up."""
    calls_before = run.usage.calls

    def read(reply: str) -> Verdict | str:
        proposal = proposal_in(reply)
        if proposal.plans or proposal.unsure is not None:
            return _verdict(proposal, question, view.home, repaired=run.usage.calls > calls_before + 1)
        if not may_search:
            raise ReplyError("No more cells can be shown. Give PLAN: or UNSURE:.")
        return proposal.find

    parts = [view.text, *([load_prompt(__file__, "partial")] if may_search else []), _ending(question)]
    return run.ask("\n\n".join(parts), read, system=load_prompt(__file__, "plan"), echo=ECHO_CHARACTERS)


def _verdict(proposal: Proposal, question: Question, home: str, *, repaired: bool) -> Verdict:
    asked = _asked(question)
    restated = remark(proposal.whole, asked) if question.previous else ""
    plans = [_checked(text, question, home) for text in proposal.plans]
    if proposal.unsure is not None or len({tuple(question.evaluate(plan).values) for plan in plans}) > 1:
        cause = remark(proposal.unsure or "", asked)
        usual = (
            "The question can be read in more than one way." if plans else "The model found no answer here."
        )
        readings = tuple(Candidate(plan, DOUBTED_CONFIDENCE) for plan in plans)
        return Verdict(readings, doubt=f"The model says: {cause}" if cause else usual, restated=restated)
    scrutiny = scrutinise(plans[0], question, restated or asked)
    notes = [f"The model notes: {note}" for each in proposal.notes if (note := remark(each, asked))]
    if not scrutiny.tied and not scrutiny.doubt:
        notes.append("The model chose these cells by meaning: their labels share no word with the question.")
    candidate = Candidate(plans[0], _confidence(scrutiny, repaired), tuple(notes))
    return Verdict((candidate,), doubt=scrutiny.doubt, restated=restated)


def _checked(text: str, question: Question, home: str) -> Plan:
    try:
        plan = parse_plan(text, home)
        require_known_constants(plan, _asked(question))
    except LimitError as error:
        raise PlanError(str(error)) from error
    try:
        question.evaluate(plan)
    except (PlanError, LimitError) as error:
        raise _NoValue(str(error)) from error
    _require_every_cell(plan, question)
    return plan


def _require_every_cell(plan: Plan, question: Question) -> None:
    """Cells that the model listed one by one must not be dropped on a tree's guess that one is a total."""
    for step in walk(plan):
        match step:
            case Rank(of=Select(areas, ()) as cells) | Aggregate(of=Select(areas, ()) as cells):
                if len(areas) > 1 and all(area.size == 1 for area in areas):
                    listed, taken = question.evaluate(cells), question.evaluate(Aggregate("count", cells))
                    if taken.values[0] < len(listed):
                        raise PlanError(
                            "One of the listed cells seems to be a total of others, so it would be left out. "
                            "Drop it or, if it belongs there, use + or options(...)."
                        )


def _confidence(scrutiny: Scrutiny, repaired: bool) -> float:
    if scrutiny.doubt:
        return DOUBTED_CONFIDENCE
    return (TIED_CONFIDENCE if scrutiny.tied else UNTIED_CONFIDENCE) - REPAIR_PENALTY * repaired
