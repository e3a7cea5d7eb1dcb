"""The workbooks that an agent may open: those under the folders that the user named, and no others."""

from collections.abc import Sequence
from functools import lru_cache
from os.path import abspath, isfile, islink, realpath
from pathlib import Path

from ...core.errors import InputError
from ...core.plugging.registry import Registry
from ...core.settings import Settings
from ...core.sheets.source import stamp_of
from ..book import Book

BOOKS_KEPT = 4
_LONGEST_PATH = 4_096


class Library:
    """Keeps the last few books open for as long as their files stay the same."""

    def __init__(self, folders: Sequence[Path], settings: Settings, registry: Registry) -> None:
        # A client starts the server without a shell, so nothing has expanded a "~".
        self._as_named = [Path(abspath(folder.expanduser())) for folder in folders]
        for folder in self._as_named:
            if not folder.is_dir():
                raise InputError(f"{folder} is not a folder. Name the folders that the agent may read.")
        self.folders = [Path(realpath(folder)) for folder in self._as_named]
        self.settings = settings
        self._opened = lru_cache(BOOKS_KEPT)(lambda path, _stamp: Book(path, settings, registry))

    def book(self, file: str) -> Book:
        """A relative path is looked for under each folder."""
        if len(file) > _LONGEST_PATH or "\0" in file:
            raise InputError("That is not a file's path.")
        allowed = {path for folder in self.folders if (path := self._allowed(folder / file))}
        if not allowed:
            raise InputError(f"{file} is outside the folders that may be read: {self.listed}.")
        found = sorted(path for path in allowed if isfile(path))
        if not found:
            raise InputError(f"There is no file {file} in {self.listed}.")
        if found[1:]:
            raise InputError(f"{file} could be {' or '.join(map(str, found))}. Give its whole path.")
        return self._opened(found[0], stamp_of(found[0].stat()))

    @property
    def listed(self) -> str:
        return ", ".join(map(str, self.folders))

    def _allowed(self, path: Path) -> Path | None:
        """Judged as written before the disk is touched, which for a network path would reach out to it."""
        written = Path(abspath(path))
        if not any(map(written.is_relative_to, (*self.folders, *self._as_named))):
            return None
        real = Path(realpath(written))
        # At a loop of links `realpath` gives up, and what it then returns may still go through a link.
        is_real = not any(map(islink, (real, *real.parents)))
        return real if is_real and any(map(real.is_relative_to, self.folders)) else None
