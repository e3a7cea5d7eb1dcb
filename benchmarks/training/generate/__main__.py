"""python benchmarks/training/generate OUT --books N --seed S"""

import argparse
import sys
from pathlib import Path

if __name__ == "__main__":
    # Run as a folder, this file has no package, so the package is imported from the folder above.
    sys.path[0] = str(Path(__file__).resolve().parent.parent)
    from generate import QUESTIONS_PER_BOOK, generate

    parser = argparse.ArgumentParser(description="Write invented workbooks, with questions and answers.")
    parser.add_argument("out", type=Path, help="folder for books/ and questions.jsonl")
    parser.add_argument("--books", type=int, default=600)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--questions", type=int, default=QUESTIONS_PER_BOOK, help="for each book")
    args = parser.parse_args()
    print(generate(args.out, args.books, args.seed, args.questions))
