"""A file's bytes, and one clear line for each way in which it can be unreadable."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from os import stat_result
from pathlib import Path
from stat import S_ISDIR, S_ISREG

from .. import limits
from ..errors import CellciteError, InputError, LimitError
from .sheet import Sheet, Workbook

Stamp = tuple[int, int, int]

_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_KINDS = {
    "xlsx": "an .xlsx workbook",
    "xlsb": "an .xlsb workbook",
    "xls": "an .xls workbook",
    "ods": "an .ods workbook",
    "csv": "plain text",
}
_SNIFFED_BYTES = 2_000


def contents(path: Path, kind: str) -> bytes:
    """All of the file, which must be of `kind` ("xlsx", "xlsb", "xls", "ods" or "csv")."""
    data = _bytes_of(path)
    found = _kind_of(data)
    if found == "encrypted":
        raise password_protected(path.name)
    if found in _KINDS and found != kind:
        raise InputError(
            f"{path.name} is not {_KINDS[kind]} but {_KINDS[found]}. "
            f"If it is not damaged, rename it to end in .{found}."
        )
    if found and found != kind and (kind != "csv" or found == "a PDF document"):
        raise InputError(f"{path.name} is not {_KINDS[kind]} but {found}. Save it from Excel as .xlsx.")
    return data


def workbook_of(
    name: str,
    sheets: Sequence[str],
    load: Callable[[str], Sheet],
    active: str = "",
    hidden: Iterable[str] = (),
) -> Workbook:
    """A workbook whose sheets are read by `load`. If `active` is none of them, the first visible one is."""
    limits.enforce(len(sheets), limits.SHEETS, f"sheets in {name}")
    if not sheets:
        raise InputError(f"{name} has no sheet of cells.")
    unseen = frozenset(hidden).intersection(sheets)
    visible = [sheet for sheet in sheets if sheet not in unseen] or sheets

    def guarded(sheet: str) -> Sheet:
        with parsing(name):
            return load(sheet)

    return Workbook(name, tuple(sheets), guarded, active if active in visible else visible[0], unseen)


def password_protected(name: str) -> InputError:
    return InputError(f"{name} is password-protected. Save a copy without the password and ask that.")


def damaged(name: str, cause: object) -> InputError:
    detail = " ".join("".join(c if c.isprintable() else " " for c in str(cause)[:120]).split())
    return InputError(f"{name} is corrupt and cannot be read ({detail}). Let Excel repair it, and save it.")


@contextmanager
def parsing(name: str) -> Iterator[None]:
    """The edge between a file's bytes and the parsers: whatever they raise, the user gets one line."""
    try:
        yield
    except (CellciteError, KeyboardInterrupt, SystemExit):
        raise
    except MemoryError:
        raise LimitError(f"There is not enough memory to read {name}.") from None
    except BaseException as error:  # A panic in a Rust library is not an Exception.
        raise damaged(name, str(error) or type(error).__name__) from error


def _bytes_of(path: Path) -> bytes:
    try:
        status = path.stat()
        if S_ISDIR(status.st_mode):
            raise InputError(f"{path} is a folder. Name a workbook file.")
        if not S_ISREG(status.st_mode):
            raise InputError(f"{path} is not an ordinary file. Name a workbook file.")
        limits.enforce(status.st_size, limits.FILE_BYTES, f"bytes in {path.name}")
        data = path.read_bytes()
    except FileNotFoundError:
        raise InputError(f"{path} was not found: there is no such file.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from None
    if not data:
        raise InputError(f"{path.name} is empty (0 bytes).")
    if path.name.startswith("~$") and len(data) < _SNIFFED_BYTES:
        raise InputError(f"{path.name} is Excel's lock file. The workbook has the same name without ~$.")
    return data


def _kind_of(data: bytes) -> str:
    """A key of `_KINDS`, "encrypted", the name of something that we do not read, or "" if unknown."""
    start = data[:_SNIFFED_BYTES]
    if start.startswith(b"PK\x03\x04"):
        # Only the zip's own directory: an embedded workbook may be stored with its names in plain sight.
        end = data.rfind(b"PK\x05\x06")
        directory = data[int.from_bytes(data[end + 16 : end + 20], "little") : end] if end > 0 else b""
        names = {b"xl/workbook.xml": "xlsx", b"xl/workbook.bin": "xlsb", b"META-INF/manifest.xml": "ods"}
        names |= {b"word/document.xml": "a Word document", b"ppt/presentation.xml": "a presentation"}
        return next((kind for name, kind in names.items() if name in directory), "")
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        return "encrypted" if _ENCRYPTED in data else "xls"
    if start.startswith(b"%PDF"):
        return "a PDF document"
    if start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return "a web page or XML"
    return "csv" if min(start) >= ord("\t") else ""


def stamp_of(status: stat_result) -> Stamp:
    """What differs once a file has been saved again or replaced."""
    return status.st_ino, status.st_size, status.st_mtime_ns
