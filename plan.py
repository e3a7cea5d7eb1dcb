"""Plans, in which every reasoner ends. docs/plans.md describes each class and the written form."""

from .core.models.model_plans import checked_plan
from .core.plans.plan import (
    Aggregate,
    Arithmetic,
    Compare,
    Condition,
    Constant,
    Either,
    Field,
    Group,
    Join,
    Keep,
    Labels,
    Options,
    Plan,
    Quote,
    Rank,
    Select,
    Size,
    Unique,
    walk,
)
from .core.plans.plan_text import format_plan
from .core.plans.series import Series
from .core.plans.syntax import parse_plan

__all__ = [
    "Aggregate", "Arithmetic", "Compare", "Condition", "Constant", "Either", "Field", "Group", "Join", "Keep",
    "Labels", "Options", "Plan", "Quote", "Rank", "Select", "Series", "Size", "Unique", "checked_plan",
    "format_plan", "parse_plan", "walk",
]  # fmt: skip
