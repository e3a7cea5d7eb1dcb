"""Train the local reasoner on HiTab's training split and on generated office workbooks.

    python benchmarks/training/train.py CORPUS [--books N] [--jobs N] [--out FOLDER]

Each stage learns from scores that the stage before gave to tables it had not seen. The confidence bar is
fixed on one fold that is held out from the ranker. Everything is seeded.
"""

import argparse
import json
import os
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from boosting import SEED, Choice, fit_chooser, fit_judge
from examples import FOLDS, Source, examples, sources
from generate import generate
from marking import is_right, right_drafts

from cellcite.core.forest import Forest
from cellcite.plugins.local.doubt import objection
from cellcite.plugins.local.features import as_table
from cellcite.plugins.local.grid import Grid
from cellcite.plugins.local.lines import lines_of
from cellcite.plugins.local.naming import naming_criteria
from cellcite.plugins.local.ranking import FINALISTS, Slate, evidence, readings_of
from cellcite.plugins.local.scene import Scene
from cellcite.plugins.local.wording import Wording
from cellcite.plugins.local.words import DATA

HELD_OUT = 0
# The share of sure answers that must be right in the held-out fold. About one HiTab label in ten is disputable.
PRECISION = {"hitab": 0.935, "generated": 0.985}
GENERATED_WEIGHT = 0.6
LINES = {
    "trees": 160,
    "learning_rate": 0.15,
    "num_leaves": 40,
    "max_depth": 7,
    "min_sum_hessian_in_leaf": 2,
    "feature_fraction": 0.5,
    "lambda_l2": 10,
}
SIEVE = {
    "trees": 60,
    "learning_rate": 0.3,
    "num_leaves": 40,
    "max_depth": 7,
    "min_sum_hessian_in_leaf": 1,
    "feature_fraction": 0.4,
    "lambda_l2": 5,
}
RANKER = {
    "trees": 500,
    "learning_rate": 0.08,
    "num_leaves": 48,
    "max_depth": 9,
    "min_sum_hessian_in_leaf": 1,
    "feature_fraction": 0.25,
    "lambda_l2": 10,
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
SIEVE_SAMPLE = (20, 16)  # wrong drafts that the sieve learns from: the likeliest, and some at random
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
    generated: bool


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
        for side in scene.grid.sides:
            wanted = {cell.row if side.down else cell.column for cell in cells}
            if len(wanted) <= 2:
                lines = lines_of(scene, side, naming_criteria(scene, side), as_table)
                right = np.isin(side.lines[lines.at], list(wanted))
                if right.any():
                    choice = Choice(as_table(lines.features).astype(np.float16), right, _weight(source))
                    lessons.append(Lesson(choice, _shared(lines.features), source.fold))
    return lessons


def draft_lessons(lines: Sequence[Forest], source: Source) -> list[Lesson]:
    lessons = []
    for example in examples(source):
        if slate := Slate.of(example.question, Wording.of(example.question.text), lines[source.fold]):
            right = right_drafts(example, slate)
            # That no draft is right may be the fault of the label, so it teaches less than a true "none".
            weight = _weight(source) * (1 if right.any() or not example.row["answer"] else 0.3)
            choice = Choice(as_table(slate.features).clip(-6e4, 6e4).astype(np.float16), right, weight)
            lessons.append(Lesson(choice, _shared(slate.features), source.fold))
    return lessons


def trials(lines: Forest, sieve: Forest, ranker: Forest, source: Source) -> list[Trial]:
    found = []
    for example in examples(source):
        question, answer = example.question, example.row["answer"]
        wording = Wording.of(question.text)
        if slate := Slate.of(question, wording, lines):
            readings = readings_of(question, slate, sieve, ranker)
            best = readings[0]
            right = bool(
                answer and best.plan and not best.failure and is_right(question.evaluate(best.plan), answer)
            )
            objected = bool(objection(wording, slate, best))
            found.append(Trial(evidence(slate, readings), right, objected, bool(answer), source.generated))
    return found


def _weight(source: Source) -> float:
    return GENERATED_WEIGHT if source.generated else 1.0


def _shared(names: object, known: dict[tuple[str, ...], tuple[str, ...]] = {}) -> tuple[str, ...]:
    key = tuple(names)
    return known.setdefault(key, key)


def gather(work: Callable[[Source], list[Result]], books: Sequence[Source], jobs: int) -> list[Result]:
    if jobs == 1:
        return [each for book in books for each in work(book)]
    with ProcessPoolExecutor(jobs) as pool:
        return [each for found in pool.map(work, books, chunksize=40) for each in found]


def fit(lessons: Sequence[Lesson], settings: dict[str, float], jobs: int) -> Forest:
    return fit_chooser([lesson.choice for lesson in lessons], lessons[0].names, num_threads=jobs, **settings)


def fit_lines(books: Sequence[Source], jobs: int) -> tuple[Forest, list[Forest]]:
    """The scorer of lines, and for each fold one that has not seen it."""
    lessons = gather(line_lessons, books, jobs)
    halves = [fit([each for each in lessons if each.fold % 2 != half], LINES, jobs) for half in (0, 1)]
    return fit(lessons, LINES, jobs), [halves[fold % 2] for fold in range(FOLDS)]


def fit_sieve(lessons: Sequence[Lesson], jobs: int) -> Forest:
    names, random = lessons[0].names, np.random.default_rng(SEED)
    scores, left, unmet = (names.index(name) for name in ("scores", "left", "cues_unmet"))
    sampled = []
    for lesson in lessons:
        options, right, _ = lesson.choice
        order = np.argsort(
            -(options[:, scores] - 3 * options[:, left] - 2 * options[:, unmet]), kind="stable"
        )
        likely, chance = (
            order[: SIEVE_SAMPLE[0]],
            random.permutation(order[SIEVE_SAMPLE[0] :])[: SIEVE_SAMPLE[1]],
        )
        rows = np.unique(np.concatenate([likely, chance, np.flatnonzero(right)]))
        sampled.append(lesson._replace(choice=lesson.choice.among(rows)))
    return fit(sampled, SIEVE, jobs)


def finalists(lesson: Lesson, sieve: Forest) -> Lesson:
    """The drafts that pass the sieve, and the best right one even if it does not."""
    order = np.argsort(-sieve.predict(lesson.choice.options), kind="stable")
    rows = np.union1d(order[:FINALISTS], order[lesson.choice.right[order]][:1])
    return lesson._replace(choice=lesson.choice.among(rows))


def fit_bar(held: Sequence[Trial]) -> tuple[Forest, float]:
    """The judge, and the lowest bar at which its cross-validated answers are precise enough."""
    names = list(held[0].facts)
    facts = np.array([list(trial.facts.values()) for trial in held])
    right, objected, answerable, generated = np.array([trial[1:] for trial in held]).T
    start, parts = facts[:, names.index("odds")] / 2, np.arange(len(held)) * 5 // len(held)
    parts = (np.arange(len(held)) // 40) % 5
    odds = start.copy()
    for part in range(5):
        taught = (parts != part) & ~objected
        judge = fit_judge(facts[taught], names, right[taught], start[taught], num_threads=1, **JUDGE)
        odds[parts == part] += judge.predict(facts[parts == part])
    sureness = ~objected / (1 + np.exp(-odds))
    sets = {"hitab": ~generated, "generated": generated}
    bars = np.arange(50, 100) / 100
    precise = (
        bar
        for bar in bars
        if all(right[chosen & (sureness >= bar)].mean() >= PRECISION[name] for name, chosen in sets.items())
    )
    bar = float(next(precise, bars[-1]))
    for name, chosen in sets.items():
        sure = chosen & (sureness >= bar)
        say(
            f"held out, {name}: top1 {right[chosen & answerable].mean():.1%}, answered {sure[chosen & answerable].mean():.1%}, precision {right[sure].mean():.1%} at {bar}"
        )
    return fit_judge(facts[~objected], names, right[~objected], start[~objected], num_threads=1, **JUDGE), bar


def say(news: str) -> None:
    print(time.strftime("%H:%M:%S"), news, flush=True)


def train(books: Sequence[Source], out: Path, jobs: int) -> None:
    say(f"{sum(len(book.rows) for book in books):,} questions on {len(books):,} workbooks")
    lines, unseen = fit_lines(books, jobs)
    say("lines fitted")
    lessons = gather(partial(draft_lessons, unseen), books, jobs)
    say(f"{sum(len(lesson.choice.right) for lesson in lessons):,} drafts marked")
    sieve = fit_sieve([lesson for lesson in lessons if lesson.fold != HELD_OUT], jobs)
    lessons = [finalists(lesson, sieve) for lesson in lessons]
    ranker = fit([lesson for lesson in lessons if lesson.fold != HELD_OUT], RANKER, jobs)
    held = [book for book in books if book.fold == HELD_OUT]
    judge, bar = fit_bar(gather(partial(trials, unseen[HELD_OUT], sieve, ranker), held, jobs))
    forests = {"lines": lines, "sieve": sieve, "ranker": fit(lessons, RANKER, jobs), "judge": judge}
    out.mkdir(parents=True, exist_ok=True)
    for name, forest in forests.items():
        forest.save(out / f"{name}.npz")
    (out / "bar.json").write_text(json.dumps({"bar": bar}) + "\n")
    say(f"saved in {out}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path, help="the folder that holds hitab-train")
    parser.add_argument("--books", type=int, default=800, help="how many workbooks to generate")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1)
    parser.add_argument("--out", type=Path, default=DATA)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        generated = sources(generate(Path(folder), args.books, seed=SEED), generated=True)
        hitab = sources(args.corpus / "hitab-train" / "questions.jsonl", generated=False)
        train([*hitab, *generated], args.out, args.jobs)


if __name__ == "__main__":
    main()
