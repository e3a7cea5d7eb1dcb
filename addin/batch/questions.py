"""A file of questions: a JSON object a line."""

import json
from codecs import BOM_UTF8
from os.path import realpath
from pathlib import Path
from typing import Any

from ...core.errors import InputError
from .workers import Result, Task, failed


def bytes_of(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def read_tasks(data: bytes, folder: Path) -> tuple[list[Task], list[Result]]:
    """The questions, and an error for each line that is not one."""
    if b"\0" in data[:1000]:
        raise InputError("The questions must be UTF-8 text, with one JSON object a line.")
    tasks, refused, data = [], [], data.removeprefix(BOM_UTF8)
    lines = [(number, line) for number, line in enumerate(data.splitlines(), 1) if line.strip()]
    for place, (number, line) in enumerate(lines):
        fields: dict[str, Any] = {}
        try:
            fields = _object_in(line)
            path = Path(realpath(folder / _text(fields, "file")))
            sheet = None if fields.get("sheet") in (None, "") else str(fields["sheet"])
            tasks.append(Task(place, fields.get("id"), path, _text(fields, "question"), sheet))
        except ValueError as error:
            refused.append(failed(place, fields.get("id"), f"Line {number}: {error}."))
    return tasks, refused


def _object_in(line: bytes) -> dict[str, Any]:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        raise ValueError("it is not JSON in UTF-8") from None
    if not isinstance(fields, dict):
        raise ValueError("it is not a JSON object")
    return fields


def _text(fields: dict[str, Any], name: str) -> str:
    text = fields.get(name)
    if not isinstance(text, str):
        raise ValueError(f'"{name}" is missing, or is not text')
    return text
