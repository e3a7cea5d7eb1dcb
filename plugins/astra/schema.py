"""Header normalisation and hierarchy identification (section 3.2.1), asked in one call."""

from dataclasses import dataclass
from typing import Any

from ...core.models.assemble import Sketch, area_in, header_at
from ...core.models.grid_text import grid_text, literal, sampled_rows
from ...core.models.model import ReplyError, count_tokens
from ...core.models.nested_tree import JOINER
from ...core.models.prompting import json_in, load_prompt
from ...core.run import Run
from ...core.sheets.address import Cell, column_letters
from ...core.sheets.sheet import Sheet
from ...core.trees.tree import Header, Path

SAMPLE_TOKENS = 2_500
CELL_CHARACTERS = 60  # enough to tell a cell's role
_MOST_ROWS, _FEWEST_ROWS = 120, 6


@dataclass(frozen=True)
class Schema:
    """The paper's normalised headers and hierarchy definition. The columns outside `keys` hold leaves."""

    headers: dict[int, Path]  # by column, each after the semantic group that it is in
    keys: tuple[int, ...]
    rows: range
    simple: bool
    reason: str

    def describe(self, *, addresses: bool) -> str:
        lines = [f"{'simple' if self.simple else 'complex'}: {literal(self.reason, 400)}"]
        for column, path in self.headers.items():
            cells = [header for header in path if header.cell]
            name = literal(JOINER.join(header.label for header in cells), 2 * CELL_CHARACTERS)
            place = f" ({' '.join(h.cell.a1 for h in cells if h.cell)})" if addresses and cells else ""
            group = "".join(f", in group {literal(h.label)}" for h in path if h.cell is None)
            role = "key" if column in self.keys else "leaf"
            lines.append(f"{column_letters(column)} {role} {name}{place}{group}")
        return "\n".join(lines)

    def shallow(self, sheet: Sheet) -> Sketch:
        """A simple table's tree follows from its schema: each row under its keys."""
        sketch = Sketch(columns={c: path for c, path in self.headers.items() if c not in self.keys})
        for row in filter(self.rows.__contains__, sheet.rows):
            labels = dict.fromkeys(header_at(sheet, row, key) for key in self.keys)
            sketch.rows[row] = tuple(header for header in labels if header.label)
        return sketch


def sample_of(sheet: Sheet) -> str:
    """The whole grid if it is small, else rows from its top, middle and end."""
    count = _MOST_ROWS
    while True:
        text = grid_text(sheet, sampled_rows(sheet, count), most=CELL_CHARACTERS, looks=True)
        if count_tokens(text) <= SAMPLE_TOKENS or count <= _FEWEST_ROWS:
            whole = count >= len(sheet.rows)
            return (
                text if whole else f"{text}\n(Only some rows are shown. The last is {sheet.extent.bottom}.)"
            )
        count = max(_FEWEST_ROWS, min(count, len(sheet.rows)) * 3 // 4)


def identify(sheet: Sheet, run: Run, faults: str = "") -> Schema:
    """`faults` are those of a tree that was built on an earlier schema."""
    prompt = load_prompt(__file__, "schema", grid=sample_of(sheet), faults=faults)
    run.require_fit(prompt, "Even a sample of the table")
    run.step("Normalising the headers and identifying the hierarchy")
    return run.ask(prompt, lambda reply: _read(json_in(reply), sheet))


def cell_of(address: object, sheet: Sheet) -> Cell:
    """The cell that a model named, which must be on this sheet."""
    return area_in(address, sheet).first


def _read(reply: Any, sheet: Sheet) -> Schema:
    def column(letters: object) -> int:
        return cell_of(f"{letters}1", sheet).column

    match reply:
        case {
            "headers": dict(headers),
            "type": "simple" | "complex" as kind,
            "keys": list(keys),
            "rows": [int(first), int(last)],
        } if all(isinstance(cells, list) for cells in headers.values()):
            paths = {column(letters): _path(cells, sheet) for letters, cells in headers.items()}
        case _:
            raise ReplyError('The reply needs "headers", "type", "keys" and "rows", as in the example.')
    groups = reply.get("groups")
    for name, members in groups.items() if isinstance(groups, dict) else ():
        for member in map(column, members if isinstance(members, list) else ()):
            if all(header.label != name for header in paths.get(member, ())):
                paths[member] = (Header(None, name), *paths.get(member, ()))
    return Schema(
        dict(sorted(paths.items())),
        tuple(map(column, keys)),
        range(first, last + 1),
        kind == "simple",
        str(reply.get("reason", "")),
    )


def _path(addresses: list[object], sheet: Sheet) -> Path:
    headers = dict.fromkeys(header_at(sheet, *cell_of(address, sheet)[1:]) for address in addresses)
    return tuple(header for header in headers if header.label)
