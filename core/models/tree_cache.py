"""Trees that a model built, kept as JSON so that a table is built once.

An entry holds addresses and the names of the model's own groups, and no text or value of a cell.
"""

import hashlib
import json
import pathlib
from collections.abc import Sequence
from typing import Any

from ..folders import cache_folder
from ..settings import Settings
from ..sheets.sheet import Sheet
from ..store import write_json
from ..trees.tree import Axis, Header, Path, Table, Total, Tree
from .assemble import header_at
from .grid_text import grid_text, sampled_rows

FORMAT = 1
_ROWS_HASHED_WITH_LOOKS = 500


def entry_for(sheet: Sheet, builder: str, settings: Settings) -> pathlib.Path:
    """Where the tree of this content, builder and model is kept. The sheet's name plays no part."""
    maker = (builder, settings.model, settings.api_base, sorted(merge[1:] for merge in sheet.merges))
    digest = hashlib.sha256(ascii(maker).encode())
    digest.update(ascii(grid_text(sheet, sampled_rows(sheet, _ROWS_HASHED_WITH_LOOKS), looks=True)).encode())
    for row, values in sheet.rows.items():
        digest.update(ascii((row, list(values))).encode())
    return cache_folder() / "trees" / f"{digest.hexdigest()}.json"


def save(entry: pathlib.Path, tree: Tree) -> None:
    tables = [
        {"kind": t.kind, "titles": _path(t.titles), "rows": _axis(t.rows), "columns": _axis(t.columns)}
        for t in tree.tables
    ]
    write_json(entry, FORMAT, {"builder": tree.builder, "tables": tables, "check": _check(tables)})


def load(entry: pathlib.Path, sheet: Sheet) -> Tree | None:
    """None when the entry is missing, damaged or in another format, so that the tree is built again."""
    try:
        stored = json.loads(entry.read_bytes())
        if stored["format"] != FORMAT or stored["check"] != _check(stored["tables"]):
            return None
        return Tree(sheet, tuple(_read_table(table, sheet) for table in stored["tables"]), stored["builder"])
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return None


def _check(tables: object) -> str:
    """Damage that leaves valid JSON would otherwise give a wrong tree."""
    return hashlib.sha256(json.dumps(tables).encode()).hexdigest()


def _path(path: Path) -> list[Any]:
    return [list(header.cell[1:]) if header.cell else header.label for header in path]


def _lines(lines: Sequence[int]) -> object:
    return {"from": lines.start, "to": lines[-1]} if isinstance(lines, range) else list(lines)


def _axis(axis: Axis) -> dict[str, object]:
    return {
        "lines": _lines(axis.lines),
        "paths": [[line, _path(path)] for line, path in axis.paths.items()],
        "keys": list(axis.keys),
        "carried": sorted(axis.carried),
        "totals": [[line, _lines(total.parts), total.adds] for line, total in axis.totals.items()],
    }


def _read_table(stored: dict[str, Any], sheet: Sheet) -> Table:
    rows, columns = _read_axis(stored["rows"], sheet), _read_axis(stored["columns"], sheet)
    return Table(sheet, rows, columns, stored["kind"], _read_path(stored["titles"], sheet))


def _read_path(stored: list[Any], sheet: Sheet) -> Path:
    return tuple(Header(None, each) if isinstance(each, str) else header_at(sheet, *each) for each in stored)


def _read_lines(stored: Any) -> Sequence[int]:
    return range(stored["from"], stored["to"] + 1) if isinstance(stored, dict) else tuple(stored)


def _read_axis(stored: dict[str, Any], sheet: Sheet) -> Axis:
    return Axis(
        _read_lines(stored["lines"]),
        {line: _read_path(path, sheet) for line, path in stored["paths"]},
        tuple(stored["keys"]),
        frozenset(stored["carried"]),
        {line: Total(_read_lines(parts), adds) for line, parts, adds in stored["totals"]},
    )
