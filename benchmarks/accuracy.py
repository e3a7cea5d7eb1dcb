"""Accuracy on each set of a corpus, by `cellcite eval`, as one table.

    python benchmarks/accuracy.py CORPUS
    python benchmarks/accuracy.py CORPUS --sets office traps --reports out --reasoner local --reasoner auto

A set is a folder with questions.jsonl. Those named *-train are left out unless --sets names them.
Any other option goes to `cellcite eval`. No model is used unless --model names one.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from cellcite.addin.evaluation.tables import aligned, summary_rows


def evaluate(folder: Path, reports: Path | None, options: list[str]) -> list[dict[str, Any]]:
    """The figures of each contender on one set."""
    command = [sys.executable, "-m", "cellcite", "eval", str(folder / "questions.jsonl"), "--json", *options]
    command += ["--report", str(reports / f"{folder.name}.html")] if reports else ["--no-report"]
    command += [] if any(option.startswith("--model") for option in options) else ["--model", "none"]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if done.returncode:
        raise SystemExit(done.returncode)
    return list(map(json.loads, done.stdout.splitlines()))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("corpus", type=Path, help="the folder that holds the sets")
    parser.add_argument("--sets", metavar="NAME", nargs="+", help="only these")
    parser.add_argument("--reports", metavar="FOLDER", type=Path, help="write each set's report here")
    args, options = parser.parse_known_args()
    found = sorted(path.parent.name for path in args.corpus.glob("*/questions.jsonl"))
    names = args.sets or [name for name in found if not name.endswith("-train")]
    if not names:
        raise SystemExit(f"No folder in {args.corpus} has a questions.jsonl.")
    if args.reports:
        args.reports.mkdir(parents=True, exist_ok=True)
    rows = []
    for name in names:
        contenders = evaluate(args.corpus / name, args.reports, options)
        for figures in contenders:
            who = f": {figures['name'].removesuffix(', model none')}" if contenders[1:] else ""
            rows.append((f"{name} ({figures['questions']:,}){who}", figures))
    print("\n".join(aligned(summary_rows(rows))))


if __name__ == "__main__":
    main()
