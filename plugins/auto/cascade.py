"""The order in which `auto` tries the builders and the reasoners."""

from dataclasses import replace

from ...core.question import Question, Verdict
from ...core.run import Run
from ...core.sheet import Sheet
from ...core.tree import Tree


def build(sheet: Sheet, run: Run) -> Tree:
    tree: Tree = run.registry.get("builders", "layout")(sheet, run)
    return tree


def reason(question: Question, run: Run) -> Verdict:
    verdict: Verdict = run.registry.get("reasoners", "local")(question, run)
    return replace(verdict, reasoner="local")
