"""The order in which `auto` tries the builders and the reasoners. Each fallback goes in the trace."""

from dataclasses import replace
from functools import cache

from ...core.errors import ModelError, PlanError, PluginError
from ...core.models.model import ReplyError
from ...core.plans.strip import label_of
from ...core.question import Candidate, Question, Verdict
from ...core.run import Run
from ...core.settings import LOCAL
from ...core.sheets.sheet import Sheet
from ...core.trees.audit import audit
from ...core.trees.tree import Tree

# With a model at hand, a local answer must be about as sure as the model would be.
SKIP_MODEL_CONFIDENCE = 0.93
_READERS_OF_CELLS = ("auto", "planner")  # which need no better tree than the layout gives


def build(sheet: Sheet, run: Run) -> Tree:
    """The layout's tree, improved by a model unless the reasoner reads the cells for itself."""
    tree: Tree = run.registry.get("builders", "layout")(sheet, run)
    is_enough = not run.settings.model or run.settings.reasoner in _READERS_OF_CELLS
    return tree if is_enough else _improved(tree, run)


def _improved(tree: Tree, run: Run) -> Tree:
    if not audit(tree).poor:
        return tree
    run.step(f"The layout of {tree.sheet.name} is unclear, so a model builds its tree")
    try:
        built: Tree = run.registry.get("builders", "astra")(tree.sheet, run)
    except (ModelError, PluginError) as error:
        run.step(f"Keeping the layout's tree: {error}")
        return tree
    if audit(built).score > audit(tree).score:
        return built
    run.step("Keeping the layout's tree: the model's is no better")
    return tree


def reason(question: Question, run: Run) -> Verdict:
    """The settings' cascade, then with a model the planner, and ASTRA if that fails."""
    known = len(run.failures)
    best, doubters = _from_cascade(question, run)
    if run.settings.model and not _is_settled(best, run):
        run.step("Not settled yet, so trying the planner")
        try:
            best = _weighed(_from_model(question, run), best, question)
        except (ModelError, PluginError) as error:
            run.step(f"Falling back on {best.reasoner}: {error}")
            run.failures.append(f"The model gave no answer. {error}")
    doubts = [f"{name} was not sure: {doubt}" for name, doubt in doubters.items() if doubt != best.doubt]
    unsent = ["Dry run: nothing would be sent to a model."] if run.settings.dry_run else []
    return replace(best, notes=(*best.notes, *doubts, *run.failures[known:], *unsent))


def _from_cascade(question: Question, run: Run) -> tuple[Verdict, dict[str, str]]:
    """The best verdict, and the doubt of each added reasoner that had one."""
    if not run.settings.cascade:
        return _consult(LOCAL, question, run), {}
    verdicts: dict[str, Verdict] = {}
    for name in run.settings.whole_cascade:
        try:
            verdict = verdicts[name] = _consult(name, question, run)
        except (ModelError, PluginError) as error:
            if name == LOCAL:  # The fault is a builder's or a reader's, and no other reasoner can do better.
                raise
            run.step(f"Going on without {name}: {error}")
            run.failures.append(str(error))
            continue
        run.step(f"{name}: {_in_words(verdict)}")
        if _is_settled(verdict, run):
            break
    doubts = {name: each.doubt for name, each in verdicts.items() if each.doubt and name != LOCAL}
    if sure := [each for each in verdicts.values() if each.sure]:
        return max(sure, key=lambda each: each.candidates[0].confidence), doubts
    # The local reasoner doubts whatever it cannot read, so the doubt of one that knows the question leads.
    lead, *rest = (verdicts[name] for name in dict.fromkeys((*doubts, LOCAL)))
    others = (candidate for each in rest for candidate in each.candidates)
    restated = lead.restated or verdicts[LOCAL].restated
    return replace(lead, candidates=(*lead.candidates, *others), restated=restated), doubts


def _in_words(verdict: Verdict) -> str:
    if verdict.sure:
        return f"sure, at a confidence of {verdict.candidates[0].confidence:.2f}"
    return f"not sure. {verdict.doubt}" if verdict.doubt else "not its question"


def _consult(name: str, question: Question, run: Run) -> Verdict:
    verdict: Verdict = run.registry.get("reasoners", name)(question, run)
    return replace(verdict, reasoner=verdict.reasoner or name, unverified=())


def _is_settled(verdict: Verdict, run: Run) -> bool:
    return verdict.sure and (
        not run.settings.model or verdict.candidates[0].confidence >= SKIP_MODEL_CONFIDENCE
    )


def _better(later: Verdict, earlier: Verdict) -> Verdict:
    return later if later.sure or (later.candidates and not earlier.candidates) else earlier


def _weighed(model: Verdict, local: Verdict, question: Question) -> Verdict:
    """The model's reading leads and the local ones stay on offer. Two sure ones that differ make a doubt."""
    both = replace(
        model, candidates=(*model.candidates, *local.candidates), restated=model.restated or local.restated
    )
    if not (model.sure and local.sure):
        return both
    ours, theirs = local.candidates[0], model.candidates[0]
    if _values(ours, question) not in (None, _values(theirs, question)):
        return replace(both, doubt="The model and Cellcite's own reading of the question disagree.")
    agreed = replace(theirs, confidence=max(theirs.confidence, ours.confidence))
    return replace(both, candidates=(agreed, *both.candidates[1:]))


def _values(candidate: Candidate, question: Question) -> set[str] | None:
    try:
        values = question.evaluate(candidate.plan).values
    except PlanError:
        return None
    return {f"{value:.9g}" if isinstance(value, int | float) else label_of(value) for value in values}


def _from_model(question: Question, run: Run) -> Verdict:
    """ASTRA costs several calls, so it follows only a planner that failed, or gave up on an unclear sheet."""
    try:
        verdict = _consult("planner", question, run)
    except ReplyError as error:
        run.step(f"The planner failed, so trying ASTRA: {error}")
        return _from_astra(question, run)
    if verdict.candidates or not audit(question.tree(question.sheets[0])).poor:
        return verdict
    run.step("The planner found no answer on a sheet whose layout is unclear, so trying ASTRA")
    return _better(_from_astra(question, run), verdict)


def _from_astra(question: Question, run: Run) -> Verdict:
    """On the trees that the builder `auto` put off improving."""
    if run.settings.builder == "auto":
        layout = question.tree
        question = replace(question, tree=cache(lambda name: _improved(layout(name), run)))
    return _consult("astra", question, run)
