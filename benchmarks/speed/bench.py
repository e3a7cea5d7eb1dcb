"""What the timings and the stress checks share: their options, their folders and their tables."""

import os
import sys
import tempfile
import time
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from clock import Cost
from shapes import Inputs

EXAMPLE = Path(__file__).parents[2] / "examples" / "report.xlsx"
EXAMPLE_QUESTION = "Q3 actual revenue in EMEA?"


class Line(NamedTuple):
    """A row of a table. `met` is None where there is no target."""

    cells: Sequence[str]
    met: bool | None = None


class Part(NamedTuple):
    columns: Sequence[str]
    lines: "Callable[[Bench], Iterable[Line]]"


@dataclass(frozen=True)
class Bench:
    options: Namespace
    inputs: Inputs
    scratch: Path

    def seconds(self, cost: Cost) -> float:
        return cost.cpu if self.options.cpu else cost.wall

    def shown(self, cost: Cost) -> str:
        memory = f", {cost.megabytes:,.0f} MB" if cost.megabytes else ""
        return duration(self.seconds(cost)) + memory

    def fresh(self, name: str) -> Path:
        """A path at which there is no file."""
        (self.scratch / name).unlink(missing_ok=True)
        return self.scratch / name


def duration(seconds: float) -> str:
    return f"{1000 * seconds:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"


def parser_for(description: str, parts: dict[str, Part]) -> ArgumentParser:
    parser = ArgumentParser(description=description, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=parts, metavar="PART", help=", ".join(parts))
    parser.add_argument("--cpu", action="store_true", help="go by processor time, on a busy machine")
    parser.add_argument("--inputs", type=Path, metavar="FOLDER", help="keep the workbooks for the next run")
    parser.add_argument("--seed", type=int, default=1)
    return parser


def run_parts(parts: dict[str, Part], options: Namespace) -> int:
    """Print the parts as Markdown tables. Gives the exit code, which is 1 if a target was missed."""
    started, verdicts, columns = time.monotonic(), [], None
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        _isolate(scratch)
        (options.inputs or scratch).mkdir(parents=True, exist_ok=True)
        bench = Bench(options, Inputs(options.inputs or scratch, options.seed), scratch)
        for part in (part for name, part in parts.items() if name in (options.only or parts)):
            for line in part.lines(bench):
                if part.columns != columns:
                    columns = part.columns
                    print(f"\n{_row(columns)}\n{_row(['---'] * len(columns))}")
                verdict = {True: ["met"], False: ["**missed**"], None: []}[line.met]
                cells = [*line.cells, *verdict]
                print(_row(cells + [""] * (len(columns) - len(cells))), flush=True)
                verdicts.append(line.met)
    print(
        f"\n{verdicts.count(True)} met and {verdicts.count(False)} missed, by "
        f"{'processor time' if options.cpu else 'the clock'}. Python {sys.version.split()[0]}, "
        f"{os.cpu_count()} cores, load {os.getloadavg()[1]:.1f}, {time.monotonic() - started:.0f} s in all."
    )
    return int(False in verdicts)


def _isolate(scratch: Path) -> None:
    """No setting of the user's counts, so no model is called. Bytecode is kept, as after an install."""
    for name in [name for name in os.environ if name.startswith("CELLCITE_")]:
        del os.environ[name]
    os.environ["CELLCITE_HOME"] = str(scratch / "home")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.setdefault("PYTHONPYCACHEPREFIX", str(scratch / "bytecode"))
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Cellcite sets this for itself, so the peers get it too.


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"
