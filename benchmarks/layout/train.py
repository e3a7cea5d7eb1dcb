"""Train the models that nest unformatted rows, and write them to plugins/layout/data/.

    python benchmarks/layout/train.py CORPUS/hitab-train

The tables are stripped of their formatting. Those with no entry in structure.jsonl are labelled by the
indents that they had. Words are scored, and the first model is run, out of fold.
"""

import json
import math
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import lightgbm
import numpy as np
from plain_tables import invented

from cellcite.core.forest import Forest
from cellcite.core.plugging.registry import Registry
from cellcite.core.sheets.address import Area
from cellcite.core.sheets.sheet import Sheet
from cellcite.plugins import readers
from cellcite.plugins.layout.blocks import blocks
from cellcite.plugins.layout.build import build
from cellcite.plugins.layout.cues import Cues, Features, matrix, terms_of
from cellcite.plugins.layout.grid import Grid
from cellcite.plugins.layout.guess import DATA, chances
from cellcite.plugins.layout.outline import Entry, Role, nested_rows
from cellcite.plugins.layout.tables import draft_of

SEED = 7
FOLDS = 5
INVENTED = 900
FEWEST_TABLES = 3  # that a word must be in to be kept
ROUNDS = 160
SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.09,
    "max_depth": 6,
    "num_leaves": 28,
    "min_data_in_leaf": 15,
    "feature_fraction": 0.4,
    "lambda_l2": 3.0,
    "max_bin": 63,
    "seed": SEED,
    "deterministic": True,
    "num_threads": 1,
    "verbose": -1,
}


@dataclass
class Example:
    grid: Grid
    rows: list[Entry]
    columns: list[int]
    ancestors: list[set[int]]  # positions in `rows`

    def opens(self, at: int) -> bool:
        return at + 1 < len(self.rows) and at in self.ancestors[at + 1]

    def looks(self, at: int) -> tuple[bool, bool, bool]:
        ends = at > 0 and bool(self.ancestors[at - 1] - self.ancestors[at])
        return self.opens(at), at > 0 and self.opens(at - 1), ends


def example_of(sheet: Sheet, above: dict[int, set[int]]) -> Example | None:
    """`above` holds, for each row of data, the rows whose labels are in its path."""
    grid = Grid(sheet)
    found = blocks(grid, grid.rows)[0]
    if len(found) != 1 or found[0].is_form:
        return None
    draft = draft_of(grid, found[0])
    if not draft.needs_guess(grid):
        return None
    rows = nested_rows(draft.entries)
    position = {entry.row.number: at for at, entry in enumerate(rows)}
    ancestors: list[set[int]] = []
    below: set[int] = set()
    for at, entry in reversed(list(enumerate(rows))):
        if entry.role is Role.RECORD and entry.row.number in above:
            below = {position[row] for row in above[entry.row.number] if row in position}
        ancestors.append({other for other in below if other < at})
    return Example(grid, rows, draft.figures, ancestors[::-1])


def stripped(sheet: Sheet) -> Sheet:
    rows = {n: [v.strip() if isinstance(v, str) else v for v in row] for n, row in sheet.rows.items()}
    return replace(sheet, rows=rows, styles={})


def hitab(folder: Path) -> Iterator[Example | None]:
    with (folder / "structure.jsonl").open(encoding="utf-8") as lines:
        golds = {Path(gold["file"]).name: gold["cells"] for gold in map(json.loads, lines)}
    read = Registry([readers]).get("readers", "xlsx")
    for path in sorted((folder / "books").glob("*.xlsx")):
        book = read(path)
        sheet = book.sheet(book.sheet_names[0])
        above: dict[int, set[int]] = defaultdict(set)
        for cell, headers in golds.get(path.name, {}).items():
            above[Area.parse(cell).top] |= {area.top for area in map(Area.parse, headers) if area.left == 1}
        for table in build(sheet).tables if not above else ():
            above |= {row: {h.cell.row for h in table.row_path(row) if h.cell} for row in table.rows.lines}
        yield example_of(stripped(sheet), above)


def office(rng: random.Random) -> Example | None:
    lines = invented(rng)
    width = max(len(figures) for _, figures, _ in lines)
    rows = {1: ["Item", *(f"Measure {letter}" for letter in "ABCDEF"[:width])]}
    above, parent = {}, 0
    for number, (label, figures, depth) in enumerate(lines, 2):
        rows[number] = [label, *figures]
        parent = parent if depth else number
        above[number] = {parent}
    return example_of(Sheet("Sheet1", rows), above)


def lexicon_of(examples: list[Example]) -> dict[str, tuple[float, ...]]:
    """Each term's log odds, against the usual, of the three looks. A table counts once for a term."""
    tables: Counter[str] = Counter()
    sums: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(3))
    for example in examples:
        seen = defaultdict(list)
        for at, entry in enumerate(example.rows):
            for term in terms_of(entry):
                seen[term].append(example.looks(at))
        for term, looks in seen.items():
            tables[term] += 1
            sums[term] += [sum(look) / len(looks) for look in zip(*looks, strict=True)]
    lexicon = {}
    for term, count in sorted(tables.items()):
        usual = np.array([0.9, 0.2, 0.6] if term.startswith("#") else [0.08, 0.17, 0.08])
        if count >= FEWEST_TABLES:
            shares = (sums[term] + 2 * usual) / (count + 2)
            lexicon[term] = tuple(round(_logit(a) - _logit(b), 1) for a, b in zip(shares, usual, strict=True))
    return lexicon


def _logit(share: float) -> float:
    return math.log(share / (1 - share))


def fit(samples: list[tuple[Features, list[bool]]]) -> Forest:
    """Long tables weigh less for each row, since trees are scored by the table."""
    names = tuple(samples[0][0])
    table = np.vstack([matrix(features, names) for features, _ in samples])
    labels = np.concatenate([labels for _, labels in samples])
    weights = np.concatenate([np.full(len(own), min(1.0, 4 / math.sqrt(len(own)))) for _, own in samples])
    data = lightgbm.Dataset(table, labels, weight=weights, feature_name=list(names))
    return Forest.of(lightgbm.train(SETTINGS, data, ROUNDS))


def holding_sample(example: Example, cues: Cues, opens: np.ndarray) -> tuple[Features, list[bool]] | None:
    pairs = [(parent, row) for row in range(2, cues.count) for parent in sorted(example.ancestors[row - 1])]
    if not pairs:
        return None
    parents, rows = np.array(pairs).T
    return cues.holding(parents, rows, opens), [parent in example.ancestors[row] for parent, row in pairs]


def main(folder: Path) -> None:
    rng = random.Random(SEED)
    examples = [one for one in (*hitab(folder), *(office(rng) for _ in range(INVENTED))) if one]
    rng.shuffle(examples)
    folds = [range(fold, len(examples), FOLDS) for fold in range(FOLDS)]
    cues: dict[int, Cues] = {}
    for fold in folds:
        lexicon = lexicon_of([one for at, one in enumerate(examples) if at not in fold])
        cues |= {at: Cues(examples[at].grid, examples[at].rows, examples[at].columns, lexicon) for at in fold}
    opening = {
        at: (own.opening(), [*map(examples[at].opens, range(own.count - 1))]) for at, own in cues.items()
    }
    holding = []
    for fold in folds:
        forest = fit([sample for at, sample in opening.items() if at not in fold])
        holding += [holding_sample(examples[at], cues[at], chances(forest, opening[at][0])) for at in fold]
    fit(list(opening.values())).save(DATA / "opens.npz")
    fit([sample for sample in holding if sample]).save(DATA / "holds.npz")
    (DATA / "lexicon.json").write_text(
        json.dumps(lexicon_of(examples), separators=(",", ":")), encoding="utf-8"
    )
    print(f"Trained on {len(examples):,} tables.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
