"""Plans, in which every reasoner ends. docs/plans.md describes each class and the written form."""

from .core.cited import checked_plan
from .core.plan import (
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
from .core.plan_text import format_plan
from .core.series import Series
from .core.syntax import parse_plan

__all__ = [
    "Aggregate", "Arithmetic", "Compare", "Condition", "Constant", "Either", "Field", "Group", "Join", "Keep",
    "Labels", "Options", "Plan", "Quote", "Rank", "Select", "Series", "Size", "Unique", "checked_plan",
    "format_plan", "parse_plan", "walk",
]  # fmt: skip
