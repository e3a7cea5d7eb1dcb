"""`cellcite install`, `uninstall`, `doctor` and `manifest`."""

import sys
from argparse import ArgumentParser, Namespace

from ...core.errors import CellciteError, InputError
from ..excel.whereabouts import NO_EXCEL_HERE
from ..running import DEFAULT_PORT
from ..setup.doctor import findings, serve_command
from ..setup.installing import install, installed_port, uninstall
from ..setup.manifest import local_origin, manifest_for
from ..setup.systems import System, this_system
from ..terminal.colour import Screen
from ..text import printable
from .options import positive

NEEDS_FIXING = 1

_CONSENT = """\
Excel loads a task pane only over HTTPS. Cellcite will add a certificate to
{store}. It is good for localhost alone and can sign
nothing else. The system will ask you to confirm, and `cellcite uninstall` removes it.
Go on? [y/N] """


def configure(parser: ArgumentParser) -> None:
    command = parser.prog.split()[-1]
    if command == "install":
        parser.add_argument("--yes", action="store_true", help="trust the certificate without being asked")
        parser.add_argument(
            "--port", type=positive, metavar="N", help=f"at first {DEFAULT_PORT}, then as last set"
        )
    elif command == "manifest":
        where = parser.add_mutually_exclusive_group()
        where.add_argument("--port", type=positive, metavar="N", help="of the server on this computer")
        where.add_argument("--public-url", metavar="URL", help="where a team's proxy answers")


def run(args: Namespace) -> int:
    return {"install": _install, "uninstall": _uninstall, "doctor": _doctor, "manifest": _manifest}[
        args.command
    ](args)


def _system_with_excel() -> System:
    if system := this_system():
        return system
    raise CellciteError(f"{NO_EXCEL_HERE} Here, `cellcite serve FILE` shows the same pane in a browser.")


def _install(args: Namespace) -> int:
    system, port = _system_with_excel(), args.port or installed_port()
    changed = False
    for step in install(system, port, lambda: args.yes or _consents(system)):
        print(step, flush=True)
        changed = True
    if changed:
        print(f"Now start {serve_command(port)} afresh, restart Excel, and choose Cellcite on the Home tab.")
    else:
        print("Cellcite is installed already. `cellcite doctor` checks each link.")
    return 0


def _consents(system: System) -> bool:
    if not sys.stdin.isatty():
        raise InputError("Trusting a certificate needs your consent. Run this in a terminal, or add --yes.")
    print(_CONSENT.format(store=system.store), end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _uninstall(args: Namespace) -> int:
    changed = False
    for step in uninstall(_system_with_excel()):
        print(step, flush=True)
        changed = True
    print("Restart Excel to finish." if changed else "Cellcite is not installed in Excel.")
    return 0


def _doctor(args: Namespace) -> int:
    screen, sound = Screen.of_stdout(), True
    for link, (state, text, mend) in findings(this_system()):
        mark = screen.paint(f"{state:<6}", "good" if state == "ok" else "doubt")
        print(f"{mark}{link:<13}{printable(text)}", flush=True)
        if mend:
            print(f"{'':<19}{printable(mend)}")
        sound &= state != "fix"
    return 0 if sound else NEEDS_FIXING


def _manifest(args: Namespace) -> int:
    origin = local_origin(args.port or installed_port()) if args.public_url is None else args.public_url
    print(manifest_for(origin), end="")
    return 0
