"""Answers many questions at once: threads keep them in flight, and processes share out the files."""

import json
import os
import signal
from collections.abc import Callable, Generator, Iterable, Iterator
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Lock, Thread
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from ...core.answers.answer import Answer
from ...core.errors import CellciteError
from ...core.plugging.registry import Registry
from ...core.settings import Settings
from ..book import Book, load_plugins
from ..failure import cause_of

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.sharedctypes import Synchronized


class Task(NamedTuple):
    """One question. `place` is its position in the output."""

    place: int
    id: Any
    path: Path
    question: str
    sheet: str | None


class Result(NamedTuple):
    place: int
    status: str
    line: str


def failed(place: int, id: Any, cause: str) -> Result:
    return _result(place, id, Answer(status="error", text=cause))


def _result(place: int, id: Any, answer: Answer) -> Result:
    return Result(place, answer.status, json.dumps({"id": id} | answer.to_dict()))


def answer_all(
    tasks: list[Task], jobs: int, settings: Settings, registry: Registry
) -> Generator[Result, None, None]:
    """A result for every task, in the order in which they finish. Each file is opened once."""
    by_file: dict[Path, list[Task]] = {}
    for task in tasks:
        by_file.setdefault(task.path, []).append(task)
    files = list(by_file.values())
    jobs = min(jobs, len(tasks))
    # With a model the time goes in waiting, and only one pool of threads keeps all of them busy on one file.
    processes = 1 if settings.model else min(jobs, _cores(), len(files))
    if processes > 1:
        yield from _in_processes(files, jobs, processes, settings)
    else:
        yield from _in_threads(files, jobs, settings, registry)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _opener(path: Path, settings: Settings, registry: Registry) -> Callable[[], Book]:
    """Opens the file for the first thread that asks. The others get the same book, or the same error."""
    lock = Lock()
    outcome: Book | str | None = None

    def opened() -> Book:
        nonlocal outcome
        with lock:
            if outcome is None:
                try:
                    outcome = Book(path, settings, registry)
                except Exception as error:  # noqa: BLE001 - the other files go on
                    outcome = cause_of(error)
        if isinstance(outcome, str):
            raise CellciteError(outcome)
        return outcome

    return opened


def _answer(task: Task, opened: Callable[[], Book], cancelled: Event) -> Result:
    try:
        book = opened()
        answer = book.ask(task.question, task.sheet, run=book.start(cancelled=cancelled))
        return _result(task.place, task.id, answer)
    except BaseException as error:  # noqa: BLE001 - even a plugin's sys.exit() must leave a line
        return failed(task.place, task.id, cause_of(error))


def _in_threads(
    files: Iterable[list[Task]], threads: int, settings: Settings, registry: Registry
) -> Iterator[Result]:
    def work() -> Iterator[tuple[Task, Callable[[], Book]]]:
        for tasks in files:
            opened = _opener(tasks[0].path, settings, registry)
            yield from ((task, opened) for task in tasks)

    waiting, taking, cancelled = work(), Lock(), Event()
    results: SimpleQueue[Result | None] = SimpleQueue()

    def take() -> tuple[Task, Callable[[], Book]] | None:
        with taking:
            return None if cancelled.is_set() else next(waiting, None)

    def serve() -> None:
        try:
            while job := take():
                results.put(_answer(*job, cancelled))
        finally:
            results.put(None)

    try:
        # Daemons, so that Ctrl-C does not wait for a model's reply as it would with an executor.
        for _ in range(threads):
            Thread(target=serve, daemon=True).start()
        for _ in range(threads):
            yield from iter(results.get, None)
    finally:
        cancelled.set()


def _in_processes(files: list[list[Task]], jobs: int, processes: int, settings: Settings) -> Iterator[Result]:
    import multiprocessing
    from multiprocessing.connection import wait

    taken = multiprocessing.Value("q", 0)
    unanswered = {task.place: task for tasks in files for task in tasks}
    running: dict[Connection, tuple[multiprocessing.Process, int]] = {}

    def start(threads: int) -> None:
        receiver, sender = multiprocessing.Pipe(duplex=False)
        process = multiprocessing.Process(target=_worker, args=(files, taken, threads, settings, sender))
        process.start()
        sender.close()
        running[receiver] = (process, threads)

    try:
        for number in range(processes):
            start(len(range(number, jobs, processes)))
        restarts = len(files)
        while running:
            for receiver in cast("list[Connection]", wait(list(running))):
                try:
                    result = receiver.recv()
                except (EOFError, OSError):
                    process, threads = running.pop(receiver)
                    process.join()
                    if process.exitcode and taken.value < len(files) and restarts:
                        restarts -= 1
                        start(threads)
                else:
                    del unanswered[result.place]
                    yield result
    finally:
        for process, _ in running.values():
            process.terminate()
    for task in unanswered.values():
        yield failed(task.place, task.id, f"The process that read {task.path.name} died, perhaps for memory.")


def _worker(
    files: list[list[Task]],
    taken: "Synchronized[int]",
    threads: int,
    settings: Settings,
    sender: "Connection",
) -> None:
    """Answer the files that no other process has taken yet."""
    from multiprocessing import parent_process

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent ends its workers.

    def untaken() -> Iterator[list[Task]]:
        while True:
            with taken.get_lock():
                number = taken.value
                taken.value += 1
            if number >= len(files):
                return
            yield files[number]

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    Thread(target=end_with_parent, daemon=True).start()
    for result in _in_threads(untaken(), threads, settings, load_plugins(settings)):
        sender.send(result)
