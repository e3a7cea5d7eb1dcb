"""The builder: cell roles, two header trees under the semantic predicate, then each value's anchors."""

from collections.abc import Iterator

from ...core.models.assemble import Placed, assemble, header_at
from ...core.models.grid_text import literal
from ...core.models.model import ReplyError
from ...core.models.model_builders import model_tree
from ...core.models.prompting import json_in, load_prompt
from ...core.run import Run
from ...core.sheets.address import Area
from ...core.sheets.sheet import Sheet
from ...core.trees.tree import Tree
from .induce import Edge, HeaderTree
from .roles import CELL_CHARACTERS, Roles, roles_of


def build(sheet: Sheet, run: Run) -> Tree:
    return model_tree(sheet, run, "ohd", lambda layout: _induced(sheet, run))


def _induced(sheet: Sheet, run: Run) -> Tree:
    tables = roles_of(sheet, run)
    trees = [_trees(roles) for roles in tables]
    refused = _refused(
        [edge for pair in trees for tree in pair for edge in tree.doubtful_edges()], sheet, run
    )
    leaves = [
        leaf
        for roles, pair in zip(tables, trees, strict=True)
        for leaf in _anchored(roles, pair, refused, sheet)
    ]
    return assemble(sheet, leaves, "ohd")


def _trees(roles: Roles) -> tuple[HeaderTree, HeaderTree]:
    return HeaderTree(roles.row_headers, rows=True), HeaderTree(roles.column_headers)


def _refused(edges: list[Edge], sheet: Sheet, run: Run) -> set[Edge]:
    """The semantic predicate, put to the model once for each pair of texts, all in one call."""

    def text(header: Area) -> str:
        return literal(sheet.text(header.top, header.left), CELL_CHARACTERS)

    pairs: dict[str, list[Edge]] = {}
    for edge in edges:
        pairs.setdefault(f"{text(edge[0])} > {text(edge[1])}", []).append(edge)
    if not pairs:
        return set()
    numbered = dict(enumerate(pairs, 1))
    prompt = load_prompt(
        __file__, "predicate", pairs="\n".join(f"{n}. {pair}" for n, pair in numbered.items())
    )
    run.require_fit(prompt, "The list of headers")
    run.step(f"Testing {len(pairs)} pairs of headers for meaning")

    def read(reply: str) -> set[Edge]:
        match json_in(reply):
            case {"unrelated": list(numbers)} if all(n in range(1, len(pairs) + 1) for n in numbers):
                return {edge for number in numbers for edge in pairs[numbered[number]]}
        raise ReplyError('The reply must be JSON such as {"unrelated": [2]}, with numbers from the list.')

    return run.ask(prompt, read)


def _anchored(
    roles: Roles, trees: tuple[HeaderTree, HeaderTree], refused: set[Edge], sheet: Sheet
) -> Iterator[Placed]:
    rows, columns = trees
    row_parents, column_parents = rows.parents(refused), columns.parents(refused)
    outermost_first = sorted(roles.sections, key=lambda head: (-len(roles.sections[head]), head))
    for cell in roles.data:
        sections = [head for head in outermost_first if cell.row in roles.sections[head]]
        headers = [*sections, *rows.lineage(cell, row_parents), *columns.lineage(cell, column_parents)]
        yield Placed(cell, tuple(header_at(sheet, header.top, header.left) for header in headers))
