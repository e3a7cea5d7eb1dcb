"""`cellcite serve`: the backend of the task pane, and the browser view."""

import argparse
import os
import signal
import socket
import sys
import webbrowser
from contextlib import nullcontext
from pathlib import Path
from threading import Thread
from urllib.parse import urlsplit

from ...core.errors import CellciteError, InputError
from ..book import load_plugins, read_workbook
from ..config import load_profiles
from ..running import DEFAULT_PORT, LAST_PORT, Running, announced
from ..server.options import Options, new_token
from ..setup.installing import installed_port
from .options import add_model_options, settings_from

_LOOPBACK = "127.0.0.1"
_MOST_WORKERS = 64
_SHORTEST_TOKEN = 16


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="show this workbook in a browser")
    parser.add_argument("--port", type=int, metavar="N", help=f"default: {DEFAULT_PORT}; 0 takes a free one")
    parser.add_argument("--http", action="store_true", help="use no certificate; Excel needs one")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser on FILE")
    parser.add_argument("--workers", type=int, default=1, metavar="N", help="processes, for a team")
    parser.add_argument("--public-url", metavar="URL", help="where a team's proxy answers")
    add_model_options(parser)


def run(args: argparse.Namespace) -> int:
    from ..server.asgi import serve

    if not 1 <= args.workers <= _MOST_WORKERS:
        raise InputError(f"--workers must be from 1 to {_MOST_WORKERS}.")
    options = _options(args)
    tls, why_not = _certificate(args)
    with _listener(args) as listener:
        url = f"{'https' if tls else 'http'}://localhost:{listener.getsockname()[1]}"
        _greet(url, options, why_not)
        if args.file and not args.no_browser and sys.stdout.isatty():
            Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        # uvicorn passes the signal on once it has stopped, and the announcement must still be withdrawn.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        address = url.replace("localhost", _LOOPBACK)
        running = Running(address, options.token, str(tls[0]) if tls else None)
        with nullcontext() if options.team else announced(running):
            serve(options, listener, tls, args.workers)
    return 0


def _options(args: argparse.Namespace) -> Options:
    """Everything is tried here, so that a mistake ends the command and not the first request."""
    settings = settings_from(args)
    registry = load_plugins(settings)
    registry.get("builders", settings.builder)
    registry.get("reasoners", settings.reasoner)
    if args.file:
        read_workbook(args.file, registry)
    token = os.environ.get("CELLCITE_TOKEN", "").strip()
    if token and (len(token) < _SHORTEST_TOKEN or not (token.isascii() and token.isprintable())):
        raise InputError(f"CELLCITE_TOKEN must be at least {_SHORTEST_TOKEN} ASCII characters.")
    if args.public_url:
        _check_public_url(args.public_url, token)
    return Options(
        token or new_token(),
        settings,
        load_profiles(settings),
        file=args.file and args.file.absolute(),
        team=bool(token),
        public_url=args.public_url,
    )


def _check_public_url(url: str, token: str) -> None:
    parts = urlsplit(url)
    if parts.scheme != "https" or not parts.hostname or parts.path.strip("/"):
        raise InputError("--public-url must be https:// and a host, such as https://cellcite.example.com.")
    if not token:
        raise InputError("--public-url needs a token for the team. Set CELLCITE_TOKEN.")


def _certificate(args: argparse.Namespace) -> tuple[tuple[Path, Path] | None, str]:
    """The certificate and its key, or why there is none. A browser does well without; Excel does not."""
    if args.http or args.public_url:
        return None, ""
    from ..setup.certificate import certificate_files

    try:
        return certificate_files(), ""
    except CellciteError as error:
        return None, str(error)


def _listener(args: argparse.Namespace) -> socket.socket:
    """Excel knows one port, from `install`. A browser can be sent to any, so a busy port need not stop it."""
    port = installed_port() if args.port is None else args.port
    if not 0 <= port <= LAST_PORT:
        raise InputError(f"--port must be from 0 to {LAST_PORT}.")
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        if args.port is not None or not args.file:
            raise InputError(
                f"Port {port} cannot be used. Cellcite may be running already; if not, choose another --port."
            ) from error
        listener = socket.create_server((_LOOPBACK, 0))
    # asyncio sets this only on sockets that it made. Without it each reply is held back for 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _greet(url: str, options: Options, why_no_certificate: str) -> None:
    print(f"Cellcite is serving at {url}", flush=True)
    if options.team:
        hint = f"Users open {options.public_url or url} and enter the team's token."
    elif options.file:
        hint = "Open that address in a browser to see the workbook and ask about it."
    elif url.startswith("https"):
        hint = "In Excel, choose Cellcite on the Home tab. Or open that address and drop a workbook on it."
    else:
        hint = "Open that address in a browser and drop a workbook on it."
    if why_no_certificate and not options.file:
        hint += f"\nExcel cannot connect yet. {why_no_certificate}"
    print(f"{hint}\nPress Ctrl+C to stop.", file=sys.stderr, flush=True)
