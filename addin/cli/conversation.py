"""`cellcite ask FILE` with no question: one after another, each able to lean on the last."""

import sys
from argparse import Namespace
from contextlib import suppress
from importlib import import_module

from ...core import corrections
from ...core.answers.answer import Answer
from ...core.errors import CellciteError, InputError
from ...core.sheets.source import Stamp, stamp_of
from ...core.wording import counted
from ..book import Book
from ..failure import ERROR, cause_of, complain
from ..text import printable
from .ask import ask, deliver, open_file, write

HELP = """\
Type a question, or a follow-up such as "and Q4?".
  1, 2, 3       take that reading, now and whenever you ask this of the same layout
  :forget       forget the reading chosen for the last question (:forget all, for every one)
  :write        add the last answer to the Answers sheet and highlight its sources
  :sheet NAME   search only this sheet (:sheet alone, all of them)
  :quit         or Ctrl-D"""
_FAREWELLS = (":q", ":quit", ":exit", "quit", "exit")


def converse(book: Book, args: Namespace) -> int:
    """Answer each line of stdin. From a pipe, the exit code is 2 if any line failed."""
    typed = sys.stdin.isatty()
    conversation = Conversation(book, args)
    if typed:
        with suppress(ImportError):
            import_module("readline")  # Gives input() its history and arrow keys.
        _say(
            f"{book.path.name}: {counted(len(book.workbook.sheet_names), 'sheet')}. :help lists the commands."
        )
    heard = failures = 0
    while (line := _next_line(typed)) is not None and line.lower() not in _FAREWELLS:
        heard += 1
        try:
            conversation.hear(line)
        except CellciteError as error:
            complain(cause_of(error))
            failures += 1
        except KeyboardInterrupt:
            if not typed:
                raise
            _say("Stopped.")
    if not heard and not typed:
        raise InputError("The question is empty: give one after the file's name.")
    return ERROR if failures and not typed else 0


def _next_line(typed: bool) -> str | None:
    try:
        while not (line := input("\n? " if typed else "").strip()):
            pass
    except EOFError:
        return None
    return line


def _say(text: str) -> None:
    print(printable(text), file=sys.stderr)


class Conversation:
    """`last` is the answer on show; `previous` the last sure one, which follow-ups lean on."""

    def __init__(self, book: Book, args: Namespace) -> None:
        self.book = book
        self.args = args
        self.sheet = args.sheet and book.workbook.resolve(args.sheet)
        self.last: Answer | None = None
        self.previous: Answer | None = None
        self._saved = self._last_saved()

    def hear(self, line: str) -> None:
        if line.startswith(":") or line in ("?", "help"):
            command, _, rest = line.removeprefix(":").partition(" ")
            self._obey(command.lower(), rest.strip())
        elif self.last and line in map(str, range(1, len(self.last.candidates) + 1)):
            self._choose(self.last, int(line))
        else:
            self._follow_the_file()
            self._show(ask(self.book, line, self.sheet, self.previous))

    def _obey(self, command: str, rest: str) -> None:
        if command == "sheet":
            self.sheet = self.book.workbook.resolve(rest) if rest else None
            self.previous = None
            _say(f"Searching {self.sheet or 'every sheet'}.")
        elif command == "write":
            _say(write(self.book, self._last_answer(), self.args.output))
            self._saved = self._last_saved()
        elif command == "forget":
            count = corrections.forget(
                None if rest.lower() == "all" else rest or self._last_answer().question
            )
            _say(f"Forgot {counted(count, 'reading')}.")
        else:
            print(HELP, file=sys.stderr)

    def _last_answer(self) -> Answer:
        if self.last is None:
            raise InputError("Ask a question first.")
        return self.last

    def _choose(self, answer: Answer, number: int) -> None:
        plan = answer.candidates[number - 1].plan or ""
        self._show(self.book.run(plan, answer.question))
        corrections.remember(answer.question, plan, lambda name: self.book.tree(name, self.book.start()))
        _say(f'Remembered for "{answer.question}"; :forget undoes that.')

    def _show(self, answer: Answer) -> None:
        self.last = answer
        if answer.status == "answered":
            self.previous = answer
        deliver(self.book, answer, self.args, alternatives=True)
        if self.args.write:
            self._saved = self._last_saved()
        if answer.candidates and answer.status != "answered" and sys.stdin.isatty():
            _say("Type a reading's number to take it.")

    def _follow_the_file(self) -> None:
        """The user may edit and save the workbook between two questions."""
        if (saved := self._last_saved()) != self._saved:
            self.book, self._saved, self.previous = open_file(self.args), saved, None
            _say(f"{self.book.path.name} has changed, and was read again.")

    def _last_saved(self) -> Stamp | None:
        try:
            return stamp_of(self.book.path.stat())
        except OSError:
            return None
