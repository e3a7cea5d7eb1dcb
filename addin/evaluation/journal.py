"""The answers of an unfinished evaluation, kept so that the same command can take up where it stopped.

An answer is filed under a digest of all that decided it, so none is used after any of that has changed.
"""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from hashlib import file_digest, sha256
from pathlib import Path

from ...core.answers.answer import Json
from ...core.folders import cache_folder
from ...core.plugging.registry import KINDS, Registry

FORMAT_VERSION = 1
_PRODUCT = Path(__file__).parents[2]


def digest(*parts: object) -> str:
    return sha256(json.dumps([FORMAT_VERSION, *parts], sort_keys=True, default=str).encode()).hexdigest()


def contents_of(path: Path) -> str:
    """A digest of a workbook. One that cannot be read ends in errors, which are not kept."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file_digest(file, "sha256").hexdigest()
    return ""


def code_of(registry: Registry) -> str:
    """A digest of the sizes and times of the code's files: an author's edit changes no version number."""
    entries = [entry for kind in KINDS for entry in registry.entries(kind) if entry.plugin.package]
    homes = {_PRODUCT / "core", _PRODUCT / "plugins", *(entry.home for entry in entries if entry.home)}
    stamps = [(path, path.stat().st_size, path.stat().st_mtime_ns) for home in homes for path in _files(home)]
    return digest(sorted(stamps), sorted({entry.plugin for entry in entries}))


def _files(home: Path) -> Iterator[Path]:
    paths = home.rglob("*") if home.is_dir() else [home]
    return (path for path in paths if path.is_file() and "__pycache__" not in path.parts)


class Journal:
    """One for each file of questions, in the cache folder, readable by the user alone."""

    def __init__(self, questions: Path) -> None:
        self._path = cache_folder() / "eval" / f"{digest(questions.resolve())[:32]}.jsonl"

    def read(self) -> dict[str, Json]:
        kept = {}
        with suppress(FileNotFoundError), self._path.open("rb") as lines:
            for line in lines:
                with suppress(ValueError, LookupError, TypeError):  # A line that the interruption cut short.
                    entry = json.loads(line)
                    kept[entry["key"]] = entry["answer"]
        return kept

    def add(self, key: str, answer: Json) -> None:
        """The line break comes first, so that a line never joins one that was cut short."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with open(
            self._path, "a", encoding="ascii", opener=lambda path, how: os.open(path, how, 0o600)
        ) as file:
            file.write("\n" + json.dumps({"version": FORMAT_VERSION, "key": key, "answer": answer}))

    def remove(self) -> None:
        self._path.unlink(missing_ok=True)
