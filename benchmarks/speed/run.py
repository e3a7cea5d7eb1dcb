"""Time every feature through every interface, beside its peer, and say which targets are met.

    python benchmarks/speed/run.py [--corpus CORPUS] [--huge] [--only PART...]

The exit code is 1 if a target is missed. benchmarks/README.md describes the parts.
"""

from pathlib import Path

import features
import targets
from bench import Part, parser_for, run_parts
from pane import pane
from shapes import SHAPES

PARTS = {
    "small": Part(targets.COLUMNS, targets.small),
    "ledger": Part(targets.COLUMNS, targets.ledger),
    "next": Part(targets.COLUMNS, targets.next_question),
    "huge": Part(targets.COLUMNS, targets.huge),
    "tables": Part(targets.COLUMNS, targets.tables),
    "write": Part(targets.COLUMNS, targets.write),
    "jobs": Part(targets.COLUMNS, targets.jobs),
    "pane": Part(targets.COLUMNS, pane),
    "features": Part(features.COLUMNS, features.features),
    "growth": Part(features.GROWTH_COLUMNS, features.growth),
}


def main() -> int:
    parser = parser_for(__doc__, PARTS)
    parser.add_argument("--corpus", type=Path, help="a folder with hitab-dev, for the part `tables`")
    parser.add_argument("--huge", action="store_true", help="also 500,000 rows and a full sheet")
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES), metavar="SHAPE")
    options = parser.parse_args()
    options.huge |= "huge" in (options.only or ())
    return run_parts(PARTS, options)


if __name__ == "__main__":
    raise SystemExit(main())
