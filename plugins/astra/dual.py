"""DuTR (sections 3.3 and 3.4): both modes at once, and the selector only when they disagree."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from ...core.models.model import ReplyError, TooLong
from ...core.plans.strip import label_of
from ...core.question import Candidate, Question, Verdict
from ...core.run import Run

MODES = ("symbolic", "navigate")
AGREED = 0.95  # the paper finds that where both modes agree, a miss is mostly the label's fault (H.1)
SELECTED = 0.74  # the selector's accuracy on disagreements, when asked in both orders (table 7)


def reason(question: Question, run: Run) -> Verdict:
    with ThreadPoolExecutor(len(MODES)) as pool:
        futures = {mode: pool.submit(run.registry.get("reasoners", mode), question, run) for mode in MODES}
    verdicts: list[Verdict] = []
    for mode, future in futures.items():
        try:
            verdicts.append(future.result())
        except (ReplyError, TooLong) as error:
            if not verdicts and mode == MODES[-1]:
                raise
            run.step(f"{mode} gave no answer: {error}")
    rivals = [verdict.candidates[0] for verdict in verdicts if verdict.sure]
    if not rivals:
        doubted = max(verdicts, key=lambda verdict: len(verdict.candidates))
        return replace(doubted, candidates=tuple(each for v in verdicts for each in v.candidates))
    if len(verdicts) == 1:
        return verdicts[0]
    results = [_result(question, verdict.candidates[0]) for verdict in verdicts if verdict.candidates]
    if len(results) > 1 and results[0] == results[1]:
        run.step("Both modes agree")
        return Verdict((replace(rivals[0], confidence=AGREED),))
    # Where one mode finds no answer, that is a disagreement too.
    return _selected(question, rivals, run)


def _result(question: Question, candidate: Candidate) -> list[str]:
    values = question.evaluate(candidate.plan).values
    return sorted(label_of(round(value, 9) if isinstance(value, float) else value) for value in values)


def _selected(question: Question, rivals: list[Candidate], run: Run) -> Verdict:
    run.step("The modes disagree, so the selector is asked")
    try:
        best = run.registry.get("selectors", run.settings.selector)(question, rivals, run)
    except (ReplyError, TooLong) as error:
        run.step(f"The selector gave no verdict: {error}")
        best = None
    if best is None:
        even = tuple(replace(rival, confidence=1 / len(MODES)) for rival in rivals)
        return Verdict(even, doubt="The two modes of reasoning disagree, and neither is clearly right.")
    others = (replace(rival, confidence=1 - SELECTED) for rival in rivals if rival.plan != best.plan)
    return Verdict((replace(best, confidence=SELECTED), *others))
