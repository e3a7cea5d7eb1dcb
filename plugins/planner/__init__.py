"""The planner, and the two baselines that it is measured against."""

from ...core.plugging.hookspecs import Register, hookimpl


@hookimpl
def register_reasoners(register: Register) -> None:
    register("planner", ".planner:reason", "One model call that writes a plan over addresses")
    register("direct", ".baselines:direct", "Baseline: the whole table in one prompt, unverified")
    register("direct-tree", ".baselines:direct_tree", "Baseline: the whole tree in one prompt, unverified")
