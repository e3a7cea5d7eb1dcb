"""The options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from ...core.settings import Settings
from ..config import load_settings

_SETTINGS = ("model", "api_base", "timeout", "builder", "reasoner", "dry_run", "trace")


def add_model_options(parser: ArgumentParser) -> None:
    """Add the options that `settings_from` reads."""
    add = parser.add_argument_group("how to answer").add_argument
    add("--model", metavar="NAME", help="a language model to fall back on; without one, nothing is sent")
    add("--api-base", metavar="URL", help="where that model is served")
    add("--timeout", metavar="SECONDS", type=float, help="the time allowed for one question")
    add("--builder", metavar="NAME", help="how a sheet's tree is built (default: auto)")
    add("--reasoner", metavar="NAME", help="how a question is answered (default: auto)")
    add("--dry-run", action="store_true", default=None, help="show what the model would get; send nothing")
    add("--trace", action="store_true", default=None, help="show each step that was taken")


def settings_from(args: Namespace) -> Settings:
    """The user's settings, with the options that were given laid over them."""
    return load_settings(**{name: getattr(args, name, None) for name in _SETTINGS})


def positive(text: str) -> int:
    """The type of an option that counts something."""
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
