"""Which files can take an answer, and whether one is still as it was read. Cheap to import."""

import zlib
from pathlib import Path

from ...core import limits
from ...core.errors import WriteError

PATCHABLE = (".xlsx", ".xlsm", ".xltx", ".xltm")

Checksum = tuple[int, int]


def is_patchable(path: Path) -> bool:
    return path.suffix.lower() in PATCHABLE


def checksum_of(data: bytes) -> Checksum:
    return len(data), zlib.crc32(data)


def checksum_at(path: Path) -> Checksum | None:
    """None for a file that cannot be patched or read; its reader says why."""
    try:
        if is_patchable(path) and path.is_file() and path.stat().st_size <= limits.FILE_BYTES:
            return checksum_of(path.read_bytes())
    except OSError:
        return None
    return None


def copy_to_make(path: Path, output: Path | None) -> Path | None:
    """`output`, or None to write to `path` itself. Refuses what could never be written."""
    if output is None or output.resolve() == path.resolve():
        if not is_patchable(path):
            raise WriteError(
                f"Cellcite cannot write to {path.suffix.lower()} files such as {path.name}. "
                f'Add --output "{path.stem}.xlsx" to get an .xlsx copy with the answer in it.'
            )
        return None
    # Excel will not open a macro workbook or a template under another suffix.
    suffix = path.suffix.lower() if is_patchable(path) else ".xlsx"
    if output.suffix.lower() != suffix:
        raise WriteError(
            f"The copy of {path.name} must have a name that ends in {suffix}, not {output.name}."
        )
    if not output.parent.is_dir():
        raise WriteError(f"{output} cannot be written: there is no folder {output.parent}.")
    return output
