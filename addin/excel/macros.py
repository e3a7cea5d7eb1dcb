"""What the macros of Cellcite.bas run through RunPython.

A failure ends the process with one line on stderr. xlwings shows that in a message box of Excel's own, which
needs no call to an Excel that may be the one not answering.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from ...core.answers.answer import Answer
from ...core.answers.citations import areas_of
from ..config import load_settings
from ..failure import cause_of
from ..text import clipped
from .backend import ask_backend
from .link import Link, linked

_LINE_CHARACTERS = 300
_NOTES_SHOWN = 5


def ask(question_in_hex: str) -> None:
    """The question comes as UTF-16 in hex, because RunPython puts it in Python source in a shell command."""
    with _shown_in_excel() as excel:
        question = bytes.fromhex(question_in_hex).decode("utf-16-be", "replace")
        settings = load_settings()
        snapshot, notes = excel.read(None, to_write=True)
        answer = ask_backend(snapshot, question, settings)
        text = _message(replace(answer, notes=[*answer.notes, *notes]))
        if answer.status != "answered":
            excel.tell(text)
        elif excel.confirm(f"{text}\n\nHighlight the sources and add this to the Answers sheet?"):
            excel.tell(excel.write(answer))


def clear() -> None:
    with _shown_in_excel() as excel:
        excel.clear()


@contextmanager
def _shown_in_excel() -> Iterator[Link]:
    try:
        with linked() as excel:
            yield excel
    except Exception as error:  # noqa: BLE001 - the edge of the process
        raise SystemExit(cause_of(error)) from None


def _message(answer: Answer) -> str:
    if answer.status == "answered":
        details = [answer.reading, f"Sources: {', '.join(map(str, areas_of(answer.cells)))}"]
    else:
        details = [f"Closest: {each.text} ({each.reading})" for each in answer.candidates]
    lines = [answer.text, "", *details, *answer.notes[:_NOTES_SHOWN]]
    return "\n".join(clipped(line, _LINE_CHARACTERS) for line in lines).strip()
