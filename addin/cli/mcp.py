"""`cellcite mcp`: ask, tree and tidy as tools for an agent, over stdio."""

from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from pathlib import Path

from ...core.errors import CellciteError
from ..agents.library import Library
from ..book import load_plugins
from .options import add_model_options, settings_from


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folders", metavar="FOLDER", type=Path, nargs="+", help="the agent may read the workbooks under these"
    )
    add_model_options(parser)


def run(args: Namespace) -> int:
    if not (find_spec("mcp") and find_spec("mcp.server.mcpserver")):
        raise CellciteError("This needs an extra: pip install --upgrade 'cellcite[mcp]'.")
    from ..agents.server import server_of

    settings = settings_from(args)
    registry = load_plugins(settings)
    library = Library(args.folders, settings, registry)
    registry.get("builders", settings.builder)
    registry.get("reasoners", settings.reasoner)
    server_of(library).run("stdio")
    return 0
