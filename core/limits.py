"""The stated limits on input, each set above real use. docs/files.md lists them."""

from .errors import LimitError

QUESTION_CHARACTERS = 2_000
PLAN_CHARACTERS = 50_000
PLAN_DEPTH = 24

FILE_BYTES = 500_000_000
UNPACKED_BYTES = 2_000_000_000  # a full sheet of 20 columns unpacks to 750 MB
PACKING_RATIO = 250  # sheets pack about 6 to 1, very repetitive ones 100 to 1, and zip bombs 1,000 to 1
PACKING_RATIO_FROM_BYTES = 20_000_000  # a smaller workbook does no harm however well it packs
TEXT_BYTES = 400_000_000  # of a workbook's shared strings
PART_BYTES = 100_000_000  # of a part that holds no cells, such as the styles
ROW_BYTES = 16_000_000
XML_DEPTH = 256  # libxml2's own limit, which lxml enforces
XML_TAGS = 2_000_000  # in such a part
SHEETS = 5_000
SHEET_CELLS = 60_000_000  # counted from column A to the last value of each row
SHEET_MERGES = 500_000
CALCULATION_SECONDS = 60


def enforce(amount: int, limit: int, what: str) -> None:
    """Refuse `amount` of `what` ("characters in the question") when it is past `limit`."""
    if amount > limit:
        raise LimitError(f"Too many {what}: {amount:,}, and the limit is {limit:,}.")
