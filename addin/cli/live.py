"""`cellcite ask --excel` and `cellcite clear --excel`: the workbook that is open in Excel, not a file."""

from argparse import Namespace
from dataclasses import replace

from ...core.errors import InputError
from ...core.pipeline import Pipeline
from ...core.settings import Settings
from ...core.sheets.sheet import Workbook
from ..book import load_plugins
from ..excel.backend import ask_backend
from ..excel.link import linked
from ..excel.ranges import Snapshot
from ..snapshot import from_snapshot
from ..terminal.progress import Progress
from ..text import printable
from .ask import ANSWERED, NOT_WRITTEN, UNSURE, present
from .options import settings_from


def ask_excel(args: Namespace) -> int:
    """With no file to name, the word in the place of FILE begins the question."""
    question = " ".join([args.file or "", *args.question]).strip()
    if not question:
        raise InputError('--excel needs a question, as in: cellcite ask --excel "Q3 revenue?"')
    if args.output:
        raise InputError("--excel writes to the open workbook and saves nothing, so it takes no --output.")
    settings = settings_from(args)
    with linked() as excel, Progress("Waiting for Excel") as progress:
        snapshot, notes = excel.read(args.sheet, to_write=args.write)
        progress.step(f"Reading sheet {snapshot['name']}")
        answer = ask_backend(snapshot, question, settings)
        sure = answer.status == "answered"
        if not sure and args.sheet is None:
            notes.append(f"Only the active sheet, {snapshot['name']!r}, was read. --sheet names another.")
        answer = replace(answer, notes=[*answer.notes, *notes])
        receipt = ""
        if args.write:
            progress.step("Writing to Excel")
            receipt = printable(excel.write(answer)) if sure else NOT_WRITTEN
    present(answer, _for_drawing(snapshot, settings), args, receipt)
    return ANSWERED if sure else UNSURE


def _for_drawing(snapshot: Snapshot, settings: Settings) -> Pipeline:
    """The excerpt under an answer needs a tree, and must not cost a second call to a model."""
    name, settings = snapshot["name"], replace(settings, builder="layout", model=None)
    return Pipeline(
        Workbook("", (name,), lambda _: from_snapshot(snapshot)), settings, load_plugins(settings)
    )


def clear_excel() -> int:
    with linked() as excel, Progress("Waiting for Excel"):
        done = excel.clear()
    print(printable(done))
    return 0
