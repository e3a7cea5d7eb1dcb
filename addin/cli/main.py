"""The `cellcite` command: finds the subcommand, runs it, and turns every failure into one line."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper
from typing import NoReturn

from ...core.errors import CellciteError, InputError
from ..failure import ERROR, cause_of, complain

# A command's module is imported only when it runs. It has `configure(parser)` and `run(args) -> int`.
# Where commands share a module, `parser.prog` ends in the name and `args.command` holds it.
COMMANDS = {
    "ask": ("ask", "Answer a question about a workbook, with its source cells and a live formula"),
    "batch": ("batch", "Answer a file of questions, one JSON answer a line"),
    "tree": ("tree", "Show the tables and headers that Cellcite finds"),
    "tidy": ("tidy", "Turn every table into CSV: a row for each value, with its headers and address"),
    "check": ("check", "Find totals that do not match their parts"),
    "clear": ("clear", "Remove the highlights that `ask --write` made"),
    "forget": ("forget", "List the readings that you chose for questions, or forget them"),
    "serve": ("serve", "Serve the task pane for Excel, and the browser view"),
    "install": ("setup", "Add the task pane to Excel on this computer"),
    "uninstall": ("setup", "Take the task pane out of Excel again"),
    "doctor": ("setup", "Check the set-up and say what to fix"),
    "manifest": ("setup", "Print the Office manifest for another port, or for a team's server"),
    "plugins": ("plugins", "List the readers, builders, reasoners and models; `new NAME` starts a plugin"),
    "eval": ("evaluate", "Compare reasoners, builders or models on questions with known answers"),
    "mcp": ("mcp", "Let an agent ask about the workbooks in some folders, over MCP"),
}

# What a shell reports for a process ended by SIGINT and by SIGPIPE.
INTERRUPTED = 130
PIPE_CLOSED = 141
OBJECTS_BETWEEN_COLLECTIONS = 100_000


class Parser(argparse.ArgumentParser):
    """Reports a wrong command line in one line, like any other error."""

    def read(self, words: list[str]) -> argparse.Namespace:
        """Options may stand between FILE and QUESTION, which argparse allows only without subcommands."""
        args, left_over = self.parse_known_args(words)
        if not left_over:
            return args
        nested = any(action.nargs == argparse.PARSER for action in self._actions)
        return self.parse_args(words) if nested else self.parse_intermixed_args(words)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[:1].upper()}{message[1:]}. See `{self.prog} --help`.")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line and give its exit code."""
    if argv is None:
        tune_process()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        code = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes stdout again on its way out, and would complain of the same pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except Exception as error:
        if os.environ.get("CELLCITE_DEBUG") and not isinstance(error, CellciteError):
            raise
        complain(cause_of(error))
        return ERROR
    return code


def tune_process() -> None:
    # Cellcite multiplies no large matrices, and starting a thread for each core costs more than an answer.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and sheets make many objects and little garbage, and on the way out none needs collecting.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def _dispatch(words: list[str]) -> int:
    name = words[0] if words else "--help"
    if name not in COMMANDS:
        return _overview(name)
    module_name, summary = COMMANDS[name]
    module = import_module(f".{module_name}", __package__)
    parser = Parser(prog=f"cellcite {name}", description=f"{summary}.", allow_abbrev=False)
    parser.set_defaults(command=name)
    module.configure(parser)
    code: int = module.run(parser.read(words[1:]))
    return code


def _overview(word: str) -> int:
    if word in ("-V", "--version"):
        from importlib.metadata import version

        print(f"cellcite {version('cellcite')}")
    elif word in ("-h", "--help", "help"):
        print("usage: cellcite COMMAND ...\n\nAsk a spreadsheet a question; the answer cites its cells.\n")
        for name, (_, summary) in COMMANDS.items():
            print(f"  {name:<11}{summary}")
        print('\nTry: cellcite ask report.xlsx "Q3 revenue in EMEA?"    More: cellcite COMMAND --help')
    else:
        raise InputError(f"There is no command {word!r}. The commands are {', '.join(COMMANDS)}.")
    return 0
