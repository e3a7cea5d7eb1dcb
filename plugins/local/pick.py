"""A pick: some lines of one side, with what accounts for picking them and what the ranking knows of them."""

from dataclasses import dataclass
from functools import cached_property

from ...core.plans.strip import Ints
from .criterion import KINDS, Criterion
from .glossary import TRAITS
from .lexicon import Reals
from .side import LONG, Side

LINE, FILTER, FAMILY = range(3)

OF_LINES = (
    "gain", "gain_behind", "rare_gain", "rare_ahead", "guessed", "guessed_ahead", "missed_own", "focus",
    "loose_focus", "cell_gain", "cell_cover", "telling_cover", "loose_cover", "verbatim",
    "cover_over_siblings", "least_cover", "path_unsaid", "unnamed_levels", "implied_levels", "depth",
    "leaf_whole", "is_person", "is_place", "is_money", "is_quantity", "is_identifier", "is_harm",
    "is_percent", "is_target", "is_key", "is_naming", "is_total", "place", "year", "down", "of_records",
    "lines", "figures", "dates", "percent", "integers", "years", "variety", "length", "coded", "magnitude",
    "is_usual", "latest", "in_percent", "equals", "betters", "given", "kind_fit", "kind_ahead", "answer_fit",
    "answer_ahead", "reference_gain", "unasked_usual", "unasked_target", "reach",
    "is_rate", "is_running", "is_change",
)  # fmt: skip
OF_SETS = (
    "shape", "members", "share", "chance", "mean_score", "worth_behind", "criteria", "alternatives",
    "quality", "named", "values", "negated", "idle", "aside", "weakest", "asked", "equals_outside",
    "splits_stretch", "totals", "level", "member_focus", "members_named", "timed", "hunch", "undone",
    "in_series",
    *(f"by_{kind}" for kind in KINDS),
)  # fmt: skip
FEATURES = ("score", "raw_score", "rank", "lead", *OF_LINES, *OF_SETS)


@dataclass(frozen=True, eq=False)
class Pick:
    """Some lines, by position, with what accounts for picking them. A family's lines differ at `level`."""

    side: Side
    shape: int
    members: Ints
    explains: Reals
    loose: Reals
    near: Reals
    clash: Reals
    features: Reals
    criteria: tuple[Criterion, ...] = ()
    level: int = -1
    listed: bool = False  # whether the question names each member

    @property
    def at(self) -> int:
        return int(self.members[0])

    def feature(self, name: str) -> float:
        return float(self.features[FEATURES.index(name)])

    @cached_property
    def is_mixed(self) -> bool:
        """Whether it has both what happened and what was planned, which make no sum together."""
        if self.side.size > LONG or self.listed:
            return False
        traits = self.side.grid.glossary.traits[self.side.paths[self.members, 0]]
        usual, planned = (traits[:, TRAITS.index(trait)] > 0 for trait in ("usual", "target"))
        return bool(
            (usual & ~planned).sum() * 4 >= len(usual) and (planned & ~usual).sum() * 4 >= len(usual) > 0
        )
