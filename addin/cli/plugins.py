"""`cellcite plugins`: the named things that settings can choose."""

import json
from argparse import ArgumentParser, Namespace

from ...core.registry import KINDS
from ..book import load_plugins
from ..terminal.text import printable
from .options import settings_from


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the names as JSON")


def run(args: Namespace) -> int:
    registry = load_plugins(settings_from(args))
    if args.json:
        print(json.dumps({kind: registry.names(kind) for kind in KINDS}))
        return 0
    for kind in KINDS:
        print(kind)
        for entry in registry.entries(kind):
            print(f"  {printable(entry.name):<22} {printable(entry.description)}".rstrip())
    return 0
