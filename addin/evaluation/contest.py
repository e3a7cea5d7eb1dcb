"""Puts the same questions to each contender, through the workers that `batch` uses."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict
from typing import NamedTuple

from ...core.answers.answer import Json
from ...core.plugging.registry import Registry
from ...core.settings import Settings
from ..batch.workers import answer_all
from .cases import Case
from .journal import Journal, code_of, contents_of, digest
from .scores import Result, marked


class Contest:
    """`kept` is how many of its answers the journal already holds, and `total` how many it needs."""

    def __init__(
        self, cases: Sequence[Case], contenders: Mapping[str, Settings], registry: Registry, journal: Journal
    ) -> None:
        self._cases, self._registry, self._journal = cases, registry, journal
        code = code_of(registry)
        books = {path: contents_of(path) for path in {case.task.path for case in cases}}
        asked = [(task.path, books[task.path], task.question, task.sheet) for task, *_ in cases]
        self._heats = []
        for name, settings in contenders.items():
            how = digest(code, asdict(settings))
            self._heats.append(_Heat(name, settings, [digest(how, each) for each in asked]))
        self._kept = journal.read()
        self.total = len(cases) * len(contenders)
        self.kept = sum(key in self._kept for heat in self._heats for key in heat.keys)

    def run(self, jobs: int, on_count: Callable[[int, int], None]) -> list[Result]:
        done, results = self.kept, []
        on_count(done, self.total)
        for name, settings, keys in self._heats:
            answers: dict[int, Json] = {
                at: self._kept[key] for at, key in enumerate(keys) if key in self._kept
            }
            tasks = [case.task for case in self._cases if case.task.place not in answers]
            with closing(answer_all(tasks, jobs, settings, self._registry)) as finished:
                for place, status, line in finished:
                    answers[place] = json.loads(line)
                    if status != "error" and not answers[place]["failures"]:
                        self._journal.add(keys[place], answers[place])
                    done += 1
                    on_count(done, self.total)
            marks = [marked(case, answers[case.task.place] | {"id": case.task.id}) for case in self._cases]
            results.append(Result(name, marks))
        return results


class _Heat(NamedTuple):
    """One contender's turn, with the journal's key for each question."""

    name: str
    settings: Settings
    keys: list[str]
