"""Readings that the user chose, kept for the next time the question is asked of the same layout.

A layout is where a sheet's tables lie and what their titles, units and labels say. Figures may change
under a remembered reading; once a label moves or changes, the reading no longer applies.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, fields, is_dataclass
from pathlib import Path

from .errors import InputError, PlanError, WriteError
from .folders import settings_folder
from .plans.plan import Plan
from .plans.strip import strip_of
from .question import Candidate, Question
from .sheets.address import Area, Cell
from .sheets.values import folded
from .trees.tree import Tree

FORMAT = 1
NOTE = "You chose this reading before."


class UnreadableError(InputError):
    """The file of remembered readings cannot be used. Questions are answered without it."""


class _DamagedError(UnreadableError):
    """Nor could a later release use it."""


@dataclass(frozen=True)
class Correction:
    """`plan` is in its written form; `layouts` has the fingerprint of each sheet that it reads."""

    question: str
    plan: str
    layouts: dict[str, str]


def remember(question: str, plan: str, tree: Callable[[str], Tree]) -> None:
    """Answer `question` with `plan` from now on. `tree` gives the tree of a sheet by its name."""
    layouts = {name: _fingerprint(tree(name)) for name in _sheets_in(_parsed(plan))}
    chosen = Correction(_key(question), plan, layouts)
    others = [old for old in remembered() if (old.question, old.layouts) != (chosen.question, layouts)]
    _store([*others, chosen])


def recall(question: Question) -> Candidate | None:
    """The reading last chosen for this question on this layout."""
    for old in reversed(remembered()):
        if (
            old.question == _key(question.text)
            and old.layouts.keys() <= set(question.workbook.sheet_names)
            and old.layouts.keys() & set(question.sheets)
            and all(_fingerprint(question.tree(name)) == mark for name, mark in old.layouts.items())
        ):
            try:
                return Candidate(_parsed(old.plan), notes=(NOTE,))
            except PlanError as error:
                raise _damaged() from error
    return None


def forget(question: str | None = None) -> int:
    """Drop the readings chosen for a question, or all of them. Says how many there were."""
    try:
        before = remembered()
    except _DamagedError:
        if question is not None:
            raise
        _store([])
        return 0
    kept = [old for old in before if question is not None and old.question != _key(question)]
    if len(kept) < len(before):
        _store(kept)
    return len(before) - len(kept)


def remembered() -> list[Correction]:
    """Every reading that was chosen, oldest first."""
    path = _path()
    try:
        stored = json.loads(path.read_text(encoding="utf-8"))
        if stored["format"] > FORMAT:
            raise UnreadableError(f"{path} was written by a later Cellcite. Upgrade, or move the file away.")
        return [_correction(each) for each in stored["readings"]]
    except (FileNotFoundError, NotADirectoryError):
        return []
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise _damaged() from error


def _correction(stored: object) -> Correction:
    match stored:
        case {"question": str(question), "plan": str(plan), "layouts": dict(layouts)}:
            return Correction(question, plan, layouts)
    raise _damaged()


def _damaged() -> _DamagedError:
    return _DamagedError(f"The remembered readings in {_path()} cannot be read. Run: cellcite forget --all")


def _path() -> Path:
    return settings_folder() / "readings.json"


def _store(corrections: list[Correction]) -> None:
    from .store import write_json

    path = _path()
    try:
        write_json(path, FORMAT, {"readings": [asdict(each) for each in corrections]}, indent=1)
    except OSError as error:
        raise WriteError(f"The reading could not be saved in {path}: {error.strerror}.") from error


def _parsed(plan: str) -> Plan:
    """The parser is imported here because most questions have no remembered reading."""
    from .plans.syntax import parse_plan

    return parse_plan(plan, "")


def _key(question: str) -> str:
    return folded(question).rstrip("?.! ")


def _sheets_in(part: object) -> set[str]:
    if isinstance(part, Area | Cell):
        return {part.sheet}
    if is_dataclass(part):
        part = tuple(getattr(part, each.name) for each in fields(part))
    return {name for inner in part for name in _sheets_in(inner)} if isinstance(part, tuple) else set()


def _fingerprint(tree: Tree) -> str:
    import hashlib

    return hashlib.sha256(repr(list(_layout(tree))).encode()).hexdigest()[:32]


def _layout(tree: Tree) -> Iterator[object]:
    for table in tree.tables:
        area = table.area
        yield area.a1, [title.label for title in table.titles], table.unit
        for axis in (table.rows, table.columns):
            yield [(line, [header.label for header in axis.paths[line]]) for line in sorted(axis.paths)]
            yield sorted(axis.units.items())
        keys = [area._replace(left=key, right=key) for key in table.rows.keys]
        keys += [area._replace(top=key, bottom=key) for key in table.columns.keys]
        yield from ([str(value) for value in strip_of(tree, key).values] for key in keys)
