"""DuTR's symbolic mode (section 3.3.2): a model's program finds cells in the tree and ends in a plan."""

from ...core.models.model_plans import checked_plan, verdict_on
from ...core.models.prompting import code_in, load_prompt
from ...core.models.sandbox import Sandbox
from ...core.plans.plan import Plan
from ...core.question import Question, Verdict
from ...core.run import Run
from .options import options_of
from .scope import NO_TABLE, scope_of
from .skeleton import entries_of, skeleton

CONFIDENCE = 0.84  # the mode's mean accuracy in the paper's table 2


def reason(question: Question, run: Run) -> Verdict:
    scope, options = scope_of(question, run), options_of(run)
    if scope is None:
        return Verdict(doubt=NO_TABLE)
    root = entries_of(scope)
    prompt = load_prompt(
        __file__,
        "symbolic",
        question=scope.asked,
        skeleton=skeleton(root, question.text),
        columns=load_prompt(__file__, "symbolic_columns") if scope.long_tables() else "",
    )
    run.require_fit(prompt, "The tree's skeleton")
    sandbox = Sandbox(load_prompt(__file__, "symbolic_prelude"), {"_root": root.packed()})

    def read(reply: str) -> Plan | None:
        run.step("Running the model's program in the sandbox")
        written = sandbox.run(code_in(reply), "_finish(answer)")
        return None if written is None else checked_plan(str(written), question, scope.home)

    plan = run.ask(prompt, read, temperature=options.temperature, repairs=options.corrections)
    return verdict_on(plan, CONFIDENCE, question)
