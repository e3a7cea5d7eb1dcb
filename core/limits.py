"""The stated limits on input, each set above real use. docs/files.md lists them."""

from .errors import LimitError

QUESTION_CHARACTERS = 2_000
PLAN_CHARACTERS = 50_000
PLAN_DEPTH = 24
SHEET_CELLS = 60_000_000


def enforce(amount: int, limit: int, what: str) -> None:
    """Refuse `amount` of `what` ("characters in the question") when it is past `limit`."""
    if amount > limit:
        raise LimitError(f"Too many {what}: {amount:,}, and the limit is {limit:,}.")
