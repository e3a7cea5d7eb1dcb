"""Replaces a file in one step, and only if nobody else has it. Whatever fails, the old file stays."""

import errno
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from stat import S_ISREG
from typing import IO

from ...core.errors import WriteError
from ...core.sheets.source import stamp_of

_ANY_WRITE_PERMISSION = 0o222
_ELSEWHERE = "or write to a copy with --output"


def rewrite(path: Path, change: Callable[[bytes], bytes]) -> None:
    """Put `change(contents)` in place of a file. A link stays a link, and the file keeps its permissions."""
    with _reported(path):
        target = path.resolve()
        _refuse_if_unwritable(path, target)
        with _held(target) as data:
            state = _state(target)
            changed = change(data)
            if changed is not data:
                with _draft_beside(target, [changed]) as draft:
                    _refuse_if_unwritable(path, target)
                    if _state(target) != state:
                        raise changed_meanwhile(path)
                    os.replace(draft, target)


def create(path: Path, pieces: Iterable[bytes], like: Path | None = None) -> None:
    """Write a whole file or none of it. A copy of a private file `like` is as private."""
    with _reported(path):
        target = path.resolve()
        if target.exists():
            _refuse_if_unwritable(path, target)
        mode = (like.stat().st_mode & 0o666 | 0o600) if like and like.exists() else 0o666
        with _draft_beside(target, pieces, mode) as draft:
            os.replace(draft, target)


def changed_meanwhile(path: Path) -> WriteError:
    return WriteError(f"{path.name} has changed since it was read, so nothing was written. Ask again.")


@contextmanager
def _reported(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WriteError(f"{path} could not be written: {error.strerror or error}.") from error


def _refuse_if_unwritable(path: Path, target: Path) -> None:
    mode = target.stat().st_mode
    if not S_ISREG(mode):
        raise WriteError(f"{path} is not an ordinary file.")
    # The permission bits are asked too, as an administrator may write to anything.
    if not mode & _ANY_WRITE_PERMISSION or not os.access(target, os.W_OK):
        raise WriteError(f"{path.name} is read-only. Make it writable, {_ELSEWHERE}.")
    if not target.parent.stat().st_mode & _ANY_WRITE_PERMISSION:
        raise WriteError(f"The folder of {path.name} is read-only. Make it writable, {_ELSEWHERE}.")
    for each in (path, target):
        for program, lock in (("Excel", f"~${each.name}"), ("LibreOffice", f".~lock.{each.name}#")):
            if os.path.lexists(each.with_name(lock)):
                raise WriteError(
                    f"{path.name} is locked: it is open in {program}. Close it, {_ELSEWHERE}. "
                    f"If it is not open, delete {lock}."
                )


@contextmanager
def _held(target: Path) -> Iterator[bytes]:
    """The file's contents, with other writers kept out meanwhile where the system can do that."""
    locked = WriteError(f"{target.name} is locked by another program. Close it there, {_ELSEWHERE}.")
    try:
        file = target.open("r+b")
    except PermissionError:
        raise locked from None
    with file:
        if not _lock(file):
            raise locked
        opened = os.fstat(file.fileno())
        data = file.read()
        if _state(target) != stamp_of(opened):
            raise changed_meanwhile(target)
        if sys.platform == "win32":
            file.close()  # Windows replaces no open file.
        yield data


def _lock(file: IO[bytes]) -> bool:
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if sys.platform == "linux":  # Here the two kinds of lock do not see each other.
                fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            return error.errno not in (errno.EAGAIN, errno.EACCES)  # Some file systems have no locks.
    return True


def _state(path: Path) -> tuple[int, ...]:
    return stamp_of(path.stat())


@contextmanager
def _draft_beside(target: Path, pieces: Iterable[bytes], mode: int = 0o600) -> Iterator[Path]:
    """The data safely on disk under a passing name, owned and permitted as `target` is if that exists."""
    draft = target.with_name(f".cellcite-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if target.exists():
                _pass_on_rights(target, draft)
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def _pass_on_rights(source: Path, draft: Path) -> None:
    if sys.platform != "win32":
        status = source.stat()
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):  # Only an administrator may give a file away.
                os.chown(draft, owner, group)
    with suppress(OSError):  # Some network drives have no permissions to set.
        shutil.copystat(source, draft)
