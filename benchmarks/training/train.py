"""Train the local reasoner on HiTab's training split and on generated and written office workbooks.

    python benchmarks/training/train.py CORPUS [--books N] [--written FILE...] [--jobs N] [--out FOLDER]

Each stage learns from scores that the stage before gave to tables it had not seen. The confidence bar is
fixed on one fold that is held out from the ranker. Everything is seeded.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable, Container, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from boosting import SEED, Choice, fit_forest, fit_judge
from descent import fit_network, side_by_side
from generate import generate
from marking import gives_answer, right_drafts
from transcripts import WRITTEN, transcribe
from workers import spread

from cellcite.core.forest import Forest
from cellcite.plugins.local.columns import as_table
from cellcite.plugins.local.doubt import objection
from cellcite.plugins.local.grid import Grid
from cellcite.plugins.local.inquiry import Inquiry
from cellcite.plugins.local.lines import lines_of
from cellcite.plugins.local.model import FINALISTS, Model, Scorer
from cellcite.plugins.local.naming import naming_criteria
from cellcite.plugins.local.network import Network
from cellcite.plugins.local.passage import Passage
from cellcite.plugins.local.ranking import Slate, evidence, readings_of
from cellcite.plugins.local.scene import Scene
from cellcite.plugins.local.wording import Wording
from cellcite.plugins.local.words import DATA
from examples import FOLDS, Origin, Source, examples, sources

HELD_OUT = 0
# The share of sure answers that must be right in the held-out fold. About one HiTab label in ten is
# disputable, and many generated questions share no word with their table.
PRECISION = {"hitab": 0.91, "generated": 0.94, "written": 0.96}
WEIGHTS = {"hitab": 1.0, "generated": 0.45, "written": 0.55}
QUESTIONS_A_BOOK = 12
NETWORKS = 3
DRAFTS_NETWORK = {"sizes": (128, 64), "dropout": 0.1, "decay": 0.15, "epochs": 8}
LINES_NETWORK = {"sizes": (64, 32), "dropout": 0.05, "decay": 0.1, "epochs": 4}
LINES_FOREST = {
    "trees": 140,
    "learning_rate": 0.16,
    "num_leaves": 40,
    "max_depth": 7,
    "feature_fraction": 0.4,
}
DRAFTS_FOREST = {
    "trees": 400,
    "learning_rate": 0.11,
    "num_leaves": 40,
    "max_depth": 8,
    "feature_fraction": 0.2,
}
JUDGE = {
    "trees": 150,
    "learning_rate": 0.04,
    "num_leaves": 8,
    "max_depth": 4,
    "min_data_in_leaf": 40,
    "feature_fraction": 0.4,
    "lambda_l2": 10,
}
JUDGE_FOLDS, JUDGE_RUN = 5, 40  # trials go to a fold in runs, so that a table's questions stay together
NOT_OF_A_LINE = ("arg", "than", "extreme", "compare")  # kinds whose gold cell is a winner, not a named line

Result = TypeVar("Result")


class Lesson(NamedTuple):
    choice: Choice
    names: tuple[str, ...]
    fold: int


class Trial(NamedTuple):
    facts: dict[str, float]
    right: bool
    objected: bool
    answerable: bool
    origin: Origin


def line_lessons(source: Source) -> list[Lesson]:
    lessons = []
    for example in examples(source):
        cells = example.cells
        if not cells or len({cell.sheet for cell in cells}) > 1:
            continue
        first = min(cells)
        tree = example.question.tree(first.sheet)
        table = tree.table_at(first.row, first.column)
        if table is None or any(kind in example.row["kind"] for kind in NOT_OF_A_LINE):
            continue
        scene = Scene.of(Wording.of(example.question.text), Grid.of(tree, table))
        named = [naming_criteria(scene, side) for side in scene.grid.sides]
        for side in scene.grid.sides:
            wanted = {cell.row if side.down else cell.column for cell in cells}
            if len(wanted) <= 2:
                lines = lines_of(scene, side, named, as_table)
                right = np.isin(side.lines[lines.at], list(wanted))
                if right.any():
                    choice = Choice(
                        as_table(lines.features).astype(np.float16), right, WEIGHTS[source.origin]
                    )
                    lessons.append(Lesson(choice, _shared(tuple(lines.features)), source.fold))
    return lessons


def draft_lessons(lines: Sequence[Scorer], source: Source) -> list[Lesson]:
    lessons = []
    for example in examples(source):
        if slate := Slate.of(example.question, Wording.of(example.question.text), lines[source.fold]):
            right = right_drafts(example, slate)
            # That no draft is right may be the fault of the label, so it teaches less than a true "none".
            weight = WEIGHTS[source.origin] * (1 if right.any() or not example.row["answer"] else 0.3)
            options = as_table(slate.features).clip(-6e4, 6e4).astype(np.float16)
            passage = Passage(*(each.astype(np.float16) for each in slate.passage))
            choice = Choice(options, right, weight, passage)
            lessons.append(Lesson(choice, _shared(tuple(slate.features)), source.fold))
    return lessons


def trials(lines: Scorer, drafts: Scorer, source: Source) -> list[Trial]:
    found = []
    for example in examples(source):
        question, answer = example.question, example.row["answer"]
        wording = Wording.of(question.text)
        if slate := Slate.of(question, wording, lines):
            readings = readings_of(question, slate, drafts)
            best = readings[0]
            right = gives_answer(example, slate.drafts[best.at])
            if not answer and right_drafts(example, slate)[best.at] and not best.failure:
                continue  # it found the cell that was labelled empty, and gives its mark, such as "TBC"
            objected = bool(objection(Inquiry(wording, slate, best)))
            found.append(Trial(evidence(slate, readings), right, objected, bool(answer), source.origin))
    return found


@cache
def _shared(names: tuple[str, ...]) -> tuple[str, ...]:
    """One tuple for all the lessons that have these features."""
    return names


def gather(work: Callable[[Source], list[Result]], books: Sequence[Source], jobs: int) -> list[Result]:
    return [each for found in spread(work, books, jobs) for each in found]


def fit_lines(lessons: Sequence[Lesson]) -> Scorer:
    choices, names = [lesson.choice for lesson in lessons], lessons[0].names
    return Scorer(
        fit_network(choices, names, SEED, **LINES_NETWORK), fit_forest(choices, names, **LINES_FOREST)
    )


def fit_drafts(lessons: Sequence[Lesson]) -> Scorer:
    """The forest learns only from the drafts that the networks pass on, as those are all that it will see."""
    choices, names = [lesson.choice for lesson in lessons], lessons[0].names
    network = side_by_side(
        [fit_network(choices, names, SEED + number, **DRAFTS_NETWORK) for number in range(NETWORKS)]
    )
    finalists = [each.among(np.argsort(-_scores(network, each))[:FINALISTS]) for each in choices]
    return Scorer(network, fit_forest(finalists, names, **DRAFTS_FOREST))


def _scores(network: Network, choice: Choice) -> np.ndarray:
    options, *passage = (each.astype(np.float32) for each in (choice.options, *choice.passage))
    return network.predict(options, Passage(*passage)).mean(axis=0)


def fit_without(
    fit: Callable[[Sequence[Lesson]], Scorer],
    lessons: Sequence[Lesson],
    folds: Sequence[Container[int]],
    jobs: int,
) -> list[Scorer]:
    """For each set of `folds`, a scorer that has not seen them."""
    return spread(lambda fold: fit([lesson for lesson in lessons if lesson.fold not in fold]), folds, jobs)


def fit_bar(held: Sequence[Trial]) -> tuple[Forest, float]:
    """The judge, and the lowest bar at which its cross-validated answers are precise enough."""
    names = list(held[0].facts)
    facts = np.array([list(trial.facts.values()) for trial in held])
    right, objected, answerable = np.array([trial[1:-1] for trial in held]).T
    start = facts[:, names.index("odds")]

    def judge(taught: np.ndarray) -> Forest:
        rows = taught & ~objected
        return fit_judge(facts[rows], names, right[rows], start[rows], **JUDGE)

    odds, parts = start.copy(), np.arange(len(held)) // JUDGE_RUN % JUDGE_FOLDS
    for part in range(JUDGE_FOLDS):
        odds[parts == part] += judge(parts != part).predict(facts[parts == part])
    sureness = ~objected / (1 + np.exp(-odds))
    origins = np.array([trial.origin for trial in held])
    sets = {name: origins == name for name in PRECISION if name in origins}

    def precision(name: str, bar: float) -> float:
        sure = right[sets[name] & (sureness >= bar)]
        return sure.mean() if len(sure) else 1

    bars = [percent / 100 for percent in range(50, 100)]
    bar = next(
        (bar for bar in bars if all(precision(name, bar) >= PRECISION[name] for name in sets)), bars[-1]
    )
    for name, chosen in sets.items():
        top1, answered = (marks[chosen & answerable].mean() for marks in (right, sureness >= bar))
        say(f"{name}: top1 {top1:.1%}, answered {answered:.1%}, precision {precision(name, bar):.1%}")
    say(f"those were held out, at the bar of {bar}")
    return judge(np.ones(len(held), np.bool_)), bar


def say(news: str) -> None:
    print(time.strftime("%H:%M:%S"), news, flush=True)


def train(books: Sequence[Source], jobs: int) -> Model:
    say(f"{sum(len(book.rows) for book in books):,} questions on {len(books):,} workbooks")
    lessons = gather(line_lessons, books, jobs)
    lines, *halves = fit_without(fit_lines, lessons, [(), range(0, FOLDS, 2), range(1, FOLDS, 2)], jobs)
    unseen = [halves[fold % 2] for fold in range(FOLDS)]
    say("lines fitted")
    lessons = gather(partial(draft_lessons, unseen), books, jobs)
    say(f"{sum(len(lesson.choice.right) for lesson in lessons):,} drafts marked")
    on_trial, drafts = fit_without(fit_drafts, lessons, [(HELD_OUT,), ()], jobs)
    held = [book for book in books if book.fold == HELD_OUT]
    return Model(lines, drafts, *fit_bar(gather(partial(trials, unseen[HELD_OUT], on_trial), held, jobs)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path, help="the folder that holds hitab-train")
    parser.add_argument("--books", type=int, default=1100, help="how many workbooks to generate")
    parser.add_argument("--written", type=Path, nargs="+", default=sorted(WRITTEN.glob("*.txt")))
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1)
    parser.add_argument("--out", type=Path, default=DATA)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        questions: dict[Origin, Path] = {
            "hitab": args.corpus / "hitab-train" / "questions.jsonl",
            "generated": generate(Path(folder, "generated"), args.books, SEED, QUESTIONS_A_BOOK),
            "written": transcribe(args.written, Path(folder, "written")),
        }
        books = [book for origin, path in questions.items() for book in sources(path, origin)]
        train(books, args.jobs).save(args.out)


if __name__ == "__main__":
    main()
