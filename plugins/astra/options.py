"""ASTRA's settings, under [plugins.astra]. The defaults are the paper's (appendices A.2 and F.1)."""

from dataclasses import dataclass, fields

from ...core.errors import InputError
from ...core.run import Run

DIRECTIONS = ("auto", "root-to-leaf", "leaf-to-root")


@dataclass(frozen=True)
class Options:
    coverage: float = 0.8
    integrity: float = 0.7
    attempts: int = 3
    safe_share: float = 0.6  # alpha: the part of the context that a model attends to well
    many_cells: int = 1_000  # n_high
    k1: int = 50  # leaves that leaf-to-root starts from
    k2: int = 5  # paths that guide root-to-leaf
    depth: int = 5  # K_max: levels that leaf-to-root climbs
    direction: str = "auto"
    temperature: float = 0.3  # for questions; trees are built at 0
    # The rest are ours: the paper gives no figure.
    corrections: int = 2  # of a program that failed
    whole_leaves: int = 40  # a branch this small is read whole, not walked
    reply_tokens: int = 8_000  # the longest tree that a model is asked to write out


def options_of(run: Run) -> Options:
    chosen = run.settings.plugins.get("astra", {})
    defaults = {each.name: each.default for each in fields(Options)}
    for name, value in chosen.items():
        if name not in defaults:
            raise InputError(f"[plugins.astra] has no setting {name!r}. It has: {', '.join(defaults)}.")
        if name == "direction":
            usable = value in DIRECTIONS
        else:
            kinds = (int,) if isinstance(defaults[name], int) else (int, float)
            usable = type(value) in kinds and value >= (1 if name in ("attempts", "k1") else 0)
        if not usable:
            raise InputError(
                f"[plugins.astra] {name} cannot be {value!r}. Its default is {defaults[name]!r}."
            )
    return Options(**chosen)
