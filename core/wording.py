"""Counts and cut texts, as every message gives them."""


def shortened(text: str, most: int) -> str:
    """At most `most` characters, with an ellipsis where it was cut."""
    return text if len(text) <= most else text[: most - 1] + "…"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
