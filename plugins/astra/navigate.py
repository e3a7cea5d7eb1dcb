"""DuTR's textual mode (section 3.3.1, algorithms 1 to 3): a model gathers evidence from the tree.

To save calls, the choice of direction also makes the first choice of branches, the filter of leaves is
also the first check, and a small branch is read whole.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ...core.models.grid_text import literal
from ...core.models.model import ReplyError
from ...core.models.model_plans import plan_in, reply_form, verdict_on
from ...core.models.nested_tree import Node, address_from, leaf_text, tree_lines
from ...core.models.prompting import json_in, load_prompt
from ...core.plans.plan import Plan
from ...core.question import Question, Verdict
from ...core.run import Run
from .options import DIRECTIONS, Options, options_of
from .ranking import Trail, ranked_paths
from .scope import NO_TABLE, Scope, scope_of

CONFIDENCE = 0.83  # the mode's mean accuracy in the paper's table 2
_KEY_CHARACTERS = 100
_KEYS_PREVIEWED = 6


def reason(question: Question, run: Run) -> Verdict:
    scope = scope_of(question, run)
    if scope is None:
        return Verdict(doubt=NO_TABLE)
    plan = _Walk(scope, scope.walkable_root(), options_of(run), run).navigate()
    return verdict_on(plan, CONFIDENCE, question)


@dataclass(frozen=True)
class _Walk:
    scope: Scope
    root: Node
    options: Options
    run: Run
    whole: set[Trail] = field(default_factory=set)  # branches that the model wants all of

    @cached_property
    def ranked(self) -> list[Trail]:
        return ranked_paths(self.root, self.scope, self.run)

    def navigate(self) -> Plan | None:
        """Algorithm 1."""
        if self.root.holds_at_most(self.options.whole_leaves):
            self.run.step("The tree is small, so it is read whole")
            return self.check([()], "last")[0]
        # The few rows that stand for a long table are no branches to choose among.
        if self.options.direction == "leaf-to-root" or self.scope.long_tables():
            return self.leaf_to_root()
        chosen = self.choose((), may_turn=self.options.direction == "auto")
        return self.leaf_to_root() if chosen is None else self.root_to_leaf(chosen)

    def leaf_to_root(self) -> Plan | None:
        """Algorithm 2: the nearest leaves, then ever more of what surrounds those that matter."""
        self.run.step("Navigating from leaf to root")
        nearest = self.ranked[: self.options.k1]
        plan, kept = self.check(nearest, "filter")
        if plan:
            return plan
        home = self.scope.home
        leaves = [t for t in nearest if t[-1].cell and address_from(t[-1].cell, home) in kept] or nearest
        widening = [[trail[:-k] for trail in leaves] for k in range(1, self.options.depth + 1)] or [leaves]
        levels = list({self.evidence(trails): trails for trails in widening}.values())
        for trails in levels:
            if plan := self.check(trails, "last" if trails is levels[-1] else "more")[0]:
                return plan
        return None

    def root_to_leaf(self, stack: list[Trail]) -> Plan | None:
        """Algorithm 3: open the chosen branches depth first, and stop once the evidence is enough."""
        self.run.step("Navigating from root to leaf")
        evidence: list[Trail] = []
        checked = 0
        while stack:
            trail = stack.pop()
            if self.is_small(trail):
                evidence.append(trail)
            else:
                stack += self.choose(trail) or ()
            if len(evidence) > checked and stack and not self.is_small(stack[-1]):
                checked = len(evidence)
                if plan := self.check(evidence, "more")[0]:
                    return plan
        return self.check(evidence, "last")[0] if evidence else None

    def is_small(self, trail: Trail) -> bool:
        return trail in self.whole or trail[-1].holds_at_most(self.options.whole_leaves)

    def choose(self, trail: Trail, *, may_turn: bool = False) -> list[Trail] | None:
        """The children worth opening, the best last; None if the model would rather start from the leaves."""
        node = trail[-1] if trail else self.root
        while len(node.children) == 1 and node.children[0].children:
            node = node.children[0]
            trail = (*trail, node)
        prompt = load_prompt(
            __file__,
            "choose",
            question=self.scope.asked,
            place=_route(trail) or "the root",
            children=_menu(node.children),
            guidance=self.guidance(trail),
            direction=load_prompt(__file__, "direction") if may_turn else "",
        )
        self.run.require_fit(prompt, "This level of the tree")

        def read(reply: str) -> list[Trail] | None:
            match choice := json_in(reply):
                case {"direction": str(direction)} if may_turn and direction == DIRECTIONS[-1]:
                    return None
                case {"open": list(numbers)} if all(n in range(1, len(node.children) + 1) for n in numbers):
                    chosen = [(*trail, node.children[int(n) - 1]) for n in reversed(dict.fromkeys(numbers))]
                    self.whole.update(chosen if choice.get("whole") is True else ())
                    return chosen
            raise ReplyError('The reply must be JSON such as {"open": [1, 3]}, with numbers from the list.')

        return self.run.ask(prompt, read, temperature=self.options.temperature)

    def guidance(self, place: Trail) -> str:
        """The paths nearest to the question, written from `place` on where they pass through it."""
        lines = []
        for trail in self.ranked[: self.options.k2]:
            rest = trail[len(place) :] if trail[: len(place)] == place else trail
            lines.append(f"{_route(rest)}: {leaf_text(trail[-1], self.scope.home, _KEY_CHARACTERS)}")
        return "\n".join(lines)

    def check(self, trails: Sequence[Trail], stage: str) -> tuple[Plan | None, list[Any]]:
        """The answer's plan if the evidence is enough, and else the leaves that the model would keep."""
        prompt = load_prompt(
            __file__,
            "check",
            reply_form=reply_form(),
            question=self.scope.asked,
            evidence="\n".join(filter(None, [self.evidence(trails), self.scope.long_tables()])),
            stage=load_prompt(__file__, f"check_{stage}"),
        )
        self.run.require_fit(prompt, "The evidence")

        def read(text: str) -> tuple[Plan | None, list[Any]]:
            reply = json_in(text)
            plan = plan_in(reply, self.scope.question, self.scope.home)
            return plan, reply["keep"] if isinstance(reply.get("keep"), list) else []

        return self.run.ask(prompt, read, temperature=self.options.temperature)

    def evidence(self, trails: Iterable[Trail]) -> str:
        """The paper's Merge: the subtrees at the ends of these paths, as one outline."""
        return "\n".join(tree_lines(_pruned(self.root, list(trails)), self.scope.home))


def _pruned(node: Node, trails: list[Trail]) -> Node:
    if () in trails:
        return node
    below: dict[Node, list[Trail]] = {}
    for trail in trails:
        below.setdefault(trail[0], []).append(trail[1:])
    children = [_pruned(child, below[child]) for child in node.children if child in below]
    # A model must not take part of a list for the whole of it.
    left_out = len(node.children) - len(children)
    return replace(node, children=[*children, Node(f"({left_out} more not shown)")] if left_out else children)


def _route(trail: Trail) -> str:
    return " > ".join(literal(node.key, _KEY_CHARACTERS) for node in trail)


def _menu(children: Sequence[Node]) -> str:
    """The children by number, each with the first of its own keys unless those are as above."""
    lines, last = [], ""
    for number, child in enumerate(children, 1):
        inner = sorted(child.children[:100], key=lambda node: node.cell is not None)
        keys = ", ".join(literal(node.key, _KEY_CHARACTERS // 2) for node in inner[:_KEYS_PREVIEWED])
        keys += ", ..." if len(inner) > _KEYS_PREVIEWED else ""
        lines.append(
            f"{number}. {literal(child.key, _KEY_CHARACTERS)}"
            + (f" holds {keys}" if keys and keys != last else "")
        )
        last = keys
    return "\n".join(lines)
