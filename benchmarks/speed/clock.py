"""What a piece of work costs, in this process or as a command of its own.

As a script it runs the command that follows and reports on it. A child starts with its parent's peak
memory as its own, so commands are started from this small process and not from the benchmark.
"""

import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from statistics import median
from typing import Any, NamedTuple

PYTHON = (sys.executable,)
CELLCITE = (sys.executable, "-m", "cellcite")
_MAXRSS_A_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10


class Cost(NamedTuple):
    """Seconds by the clock and of processor time. A command also has peak memory, an exit code and output."""

    wall: float
    cpu: float
    megabytes: float = 0.0
    code: int = 0
    output: str = ""
    errors: str = ""


def timed(work: Callable[[], Any]) -> Cost:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return Cost(time.perf_counter() - wall, time.process_time() - cpu)


def command(*words: object, cap: int = 0, codes: tuple[int, ...] = (0, 1)) -> Cost:
    """Run a command, in at most `cap` bytes of address space. An exit code not in `codes` is an error."""
    ran = subprocess.run([*PYTHON, __file__, str(cap), *map(str, words)], capture_output=True, check=True)
    errors, _, report = ran.stderr.decode().rpartition("\0")
    cost = Cost(*json.loads(report), ran.stdout.decode(), errors.strip())
    if codes and cost.code not in codes:
        raise RuntimeError(f"{words} ended with {cost.code}: {cost.errors}")
    return cost


def typical(costs: Iterable[Cost]) -> Cost:
    walls, cpus, megabytes, *_ = zip(*costs, strict=True)
    return Cost(median(walls), median(cpus), median(megabytes))


def in_turns(turns: int, *works: Callable[[], Cost]) -> list[Cost]:
    """The median cost of each. They take turns, so that a busy moment falls on all alike."""
    rounds = [[work() for work in works] for _ in range(turns)]
    return [typical(costs) for costs in zip(*rounds, strict=True)]


def _report(cap: int, words: list[str]) -> None:
    if cap:
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    start = time.perf_counter()
    _, status, used = os.wait4(os.posix_spawn(words[0], words, os.environ), 0)
    wall, cpu = time.perf_counter() - start, used.ru_utime + used.ru_stime
    report = [wall, cpu, used.ru_maxrss / _MAXRSS_A_MEGABYTE, os.waitstatus_to_exitcode(status)]
    print(f"\0{json.dumps(report)}", end="", file=sys.stderr)


if __name__ == "__main__":
    _report(int(sys.argv[1]), sys.argv[2:])
