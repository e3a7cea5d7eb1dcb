"""The JSON files that Cellcite keeps for itself. Each has its version under "format"."""

import json
import os
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path


def write_json(path: Path, version: int, data: Mapping[str, object], *, indent: int | None = None) -> None:
    """Written whole or not at all, and for this user alone. Raises `OSError`."""
    text = json.dumps({"format": version, **data}, indent=indent, separators=None if indent else (",", ":"))
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # A temporary file is readable by its owner alone from the start.
    handle, draft = tempfile.mkstemp(suffix=".tmp", dir=path.parent)
    try:
        with open(handle, "w", encoding="ascii") as file:
            file.write(text)
            file.flush()
            os.fsync(handle)
        os.replace(draft, path)
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        raise
