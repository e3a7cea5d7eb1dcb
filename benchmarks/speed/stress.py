"""Check that Cellcite holds up: many requests, kills in a write, sprawling citations, input past limits.

    python benchmarks/speed/stress.py [--requests N] [--only PART...]

It uses only a server and files of its own. The exit code is 1 if a check fails.
"""

import endurance
import refusals
from bench import Part, parser_for, run_parts

PARTS = {
    "memory": Part(endurance.COLUMNS, endurance.memory),
    "kills": Part(endurance.COLUMNS, endurance.kills),
    "scattered": Part(endurance.COLUMNS, endurance.scattered),
    "limits": Part(refusals.COLUMNS, refusals.refusals),
    "server-limits": Part(refusals.COLUMNS, refusals.server_refusals),
}


def main() -> int:
    parser = parser_for(__doc__, PARTS)
    parser.add_argument("--requests", type=int, default=10_000, metavar="N", help="for the part `memory`")
    return run_parts(PARTS, parser.parse_args())


if __name__ == "__main__":
    raise SystemExit(main())
