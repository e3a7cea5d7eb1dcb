"""A value as Excel shows it under a number format."""

from .values import Value


def shown(value: Value, number_format: str = "General") -> str:
    """The text in the cell, without the padding that only aligns it."""
    if value is None:
        return ""
    return f"{value:.11g}" if isinstance(value, float) else str(value).strip()
