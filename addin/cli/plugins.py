"""`cellcite plugins`: the named things that settings can choose, and `new`, a package to add one with."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from ...core.plugging.registry import KINDS, Registry
from ...core.settings import Settings
from ..book import load_plugins
from ..failure import complain
from ..text import padded, printable, width_of
from .options import settings_from


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the names as JSON")
    actions = parser.add_subparsers(dest="action", metavar="[new NAME]", prog=parser.prog)
    summary = "write the package cellcite-NAME here: a working reasoner with its tests"
    actions.add_parser("new", help=summary, description=summary).add_argument("name", metavar="NAME")


def run(args: Namespace) -> int:
    settings = settings_from(args)
    registry = load_plugins(settings)
    if args.action:
        return _new(args.name, registry)
    if args.json:
        names = {
            kind: sorted(e.name for e in registry.entries(kind) if not registry.is_broken(e))
            for kind in KINDS
        }
        print(json.dumps(names), flush=True)
    else:
        print("\n".join(map(printable, (_cascade(settings), *_listing(registry)))), flush=True)
    problems = registry.problems()
    for problem in problems:
        complain(problem)
    return 1 if problems else 0


def _cascade(settings: Settings) -> str:
    names = ", ".join((*settings.whole_cascade, *(["planner"] if settings.model else [])))
    unused = "" if settings.reasoner == "auto" else f" (not in use: the reasoner is {settings.reasoner})"
    return f"cascade: {names}{unused}"


def _listing(registry: Registry) -> Iterator[str]:
    from importlib.metadata import version

    own = f"cellcite {version('cellcite')}"
    sections: dict[str, list[tuple[str, str, str]]] = {
        kind: [
            (
                entry.name,
                entry.plugin.origin if entry.plugin.package else own,
                "FAILED TO LOAD" if registry.is_broken(entry) else entry.description,
            )
            for entry in registry.entries(kind)
        ]
        for kind in KINDS
    }
    if disabled := registry.disabled():
        sections["disabled"] = [(each.name, each.origin if each.package else own, "") for each in disabled]
    widths = [
        max((width_of(row[at]) for rows in sections.values() for row in rows), default=0) for at in (0, 1)
    ]
    for heading, rows in sections.items():
        yield heading
        for name, origin, description in rows:
            yield f"  {padded(name, widths[0])}  {padded(origin, widths[1])}  {description}".rstrip()


def _new(given: str, registry: Registry) -> int:
    from ..authoring.scaffold import write_package

    taken = {*registry.names("reasoners"), *(e.plugin.name for kind in KINDS for e in registry.entries(kind))}
    name, folder = write_package(given, Path(), taken)
    print(
        f"Wrote {folder}, with a reasoner that works. Next:\n\n"
        f"  cd {folder}\n"
        '  pip install -e ".[test]"\n'
        "  pytest\n"
        f'  cellcite ask tests/sample.csv "spread of price" --reasoner {name}'
    )
    return 0
