"""Draw a fixed sample of a corpus set's questions, for runs that cost model calls.

    python benchmarks/sample.py CORPUS/sstqa-en 100 > measure.jsonl
    python benchmarks/sample.py CORPUS/sstqa-en 40 --tuning > tune.jsonl

One shuffle serves both: measuring questions come from its front and tuning questions from its back, and
a tuning sample that would reach the first `--reserved` questions is refused. File paths are made absolute.
"""

import argparse
import json
import random
from pathlib import Path
from typing import Any

SEED = 2027
RESERVED = 100


def draw(folder: Path, size: int, tuning: bool = False, reserved: int = RESERVED) -> list[dict[str, Any]]:
    """`size` questions of the set in `folder`, in the order of their ids."""
    with (folder / "questions.jsonl").open(encoding="utf-8") as lines:
        questions = sorted(map(json.loads, lines), key=lambda question: str(question["id"]))
    random.Random(SEED).shuffle(questions)
    pool = questions[reserved:][::-1] if tuning else questions[:reserved]
    if size > len(pool):
        raise SystemExit(f"Only {len(pool)} questions are free for this sample. See --reserved.")
    chosen = sorted(pool[:size], key=lambda question: str(question["id"]))
    return [question | {"file": str((folder / question["file"]).resolve())} for question in chosen]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="a set: the folder that holds questions.jsonl")
    parser.add_argument("size", type=int)
    parser.add_argument(
        "--tuning", action="store_true", help="draw from the questions not kept for measuring"
    )
    parser.add_argument("--reserved", type=int, default=RESERVED, help="how many are kept for measuring")
    args = parser.parse_args()
    for question in draw(args.folder, args.size, args.tuning, args.reserved):
        print(json.dumps(question))


if __name__ == "__main__":
    main()
