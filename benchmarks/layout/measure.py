"""Measure the layout builder and the audit on a corpus.

    python benchmarks/layout/measure.py CORPUS [SET...]

Prints one JSON object for each set (a folder of CORPUS that has books/):

- figures_placed: per sheet, the share of figures that are leaves with a header, or are headers, averaged;
- poor, with_problems: the shares of sheets that the audit flags, and in which `check` finds something;
- with a structure.jsonl, header_f1 and exact_paths, averaged per table, and the share that the audit flags
  of the tables with under half their paths right (flagged_bad) and of those wholly right (flagged_right).
"""

import json
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean, median

from cellcite.core.plugging.registry import Registry
from cellcite.core.sheets.figures import as_number
from cellcite.core.trees.audit import audit
from cellcite.core.trees.tree import Tree
from cellcite.core.trees.wrong_totals import check
from cellcite.plugins import readers
from cellcite.plugins.layout.build import build


def figures_placed(tree: Tree) -> float | None:
    sheet = tree.sheet
    figures = {(r, c) for r, c, value in sheet.filled() if as_number(value, sheet.conventions) is not None}
    placed = set()
    for leaf in tree.leaves():
        if headers := leaf.row_path + leaf.column_path:
            placed.add(leaf.cell[1:])
            placed.update(header.cell[1:] for header in headers if header.cell)
    return len(figures & placed) / len(figures) if figures else None


def path_scores(tree: Tree, gold: dict) -> list[float]:
    """For each labelled cell, the F1 of its headers."""
    ignored = set(gold["ignore"])
    built = {
        leaf.cell.a1: {header.cell.a1 for header in leaf.row_path + leaf.column_path if header.cell} - ignored
        for leaf in tree.leaves()
    }
    scores = []
    for cell, headers in gold["cells"].items():
        wanted, got = set(headers) - ignored, built.get(cell)
        scores.append(
            0.0 if got is None else 2 * len(wanted & got) / (len(wanted) + len(got)) if got | wanted else 1.0
        )
    return scores


def measure(folder: Path, registry: Registry) -> dict:
    structure = folder / "structure.jsonl"
    lines = structure.read_text(encoding="utf-8").splitlines() if structure.exists() else []
    golds = {Path(gold["file"]).name: gold for gold in map(json.loads, lines)}
    marks: dict[str, list[float]] = defaultdict(list)
    seconds = []
    for path in sorted(path for path in (folder / "books").rglob("*") if path.is_file()):
        book = registry.get("readers", path.suffix[1:].lower())(path)
        for sheet in map(book.sheet, book.sheet_names):
            started = time.process_time()
            tree = build(sheet)
            seconds.append(time.process_time() - started)
            poor = audit(tree).poor
            marks["poor"].append(poor)
            marks["with_problems"].append(bool(check(tree)))
            if (placed := figures_placed(tree)) is not None:
                marks["figures_placed"].append(placed)
            if path.name in golds and (scores := path_scores(tree, golds[path.name])):
                exact = fmean(score == 1 for score in scores)
                marks["header_f1"].append(fmean(scores))
                marks["exact_paths"].append(exact)
                if exact < 0.5 or exact == 1:
                    marks["flagged_right" if exact == 1 else "flagged_bad"].append(poor)
    counts = (
        {"bad_tables": len(marks["flagged_bad"]), "right_tables": len(marks["flagged_right"])}
        if golds
        else {}
    )
    shares = {name: round(100 * fmean(values), 1) for name, values in sorted(marks.items()) if values}
    return {
        "set": folder.name,
        "sheets": len(seconds),
        **shares,
        **counts,
        "median_ms": round(1000 * median(seconds), 2),
    }


def main(corpus: Path, names: list[str]) -> None:
    registry = Registry([readers])
    for folder in [corpus / name for name in names] or sorted(path.parent for path in corpus.glob("*/books")):
        print(json.dumps(measure(folder, registry)), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
