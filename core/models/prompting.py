"""Prompts from their files, and the code or JSON in a model's reply."""

import json
import re
from pathlib import Path
from string import Template
from typing import Any

from .model import ReplyError

_JSON_STARTS_TRIED = 50
_FENCED = re.compile(r"```[\w+-]*[ \t]*\r?\n(.*?)```", re.DOTALL)


def load_prompt(beside: str, name: str, /, **values: object) -> str:
    """`prompts/NAME.txt` beside the module whose `__file__` is `beside`, with each $placeholder filled in."""
    text = (Path(beside).parent / "prompts" / f"{name}.txt").read_text(encoding="utf-8")
    return Template(text.strip()).safe_substitute(values)


def code_in(reply: str) -> str:
    """The reply's last fenced block or, without one, all of it."""
    blocks: list[str] = _FENCED.findall(reply)
    return (blocks[-1] if blocks else reply).strip()


def json_in(reply: str) -> Any:
    """The JSON object or list in a reply, whatever prose or fence is around it. Raises `ReplyError`."""
    decoder, text = json.JSONDecoder(strict=False), code_in(reply)
    found: list[tuple[int, Any]] = []
    position, fault = 0, "there is none"
    for _ in range(_JSON_STARTS_TRIED):
        opening = re.compile(r"[{\[]").search(text, position)
        if not opening:
            break
        try:
            value, position = decoder.raw_decode(text, opening.start())
            found.append((position - opening.start(), value))
        except json.JSONDecodeError as error:
            # A piece of a broken object must not pass for the whole.
            if re.match(r'[{\[\s]+"', text[opening.start() :]):
                found, fault = [], f"{error.msg} at character {error.pos}"
                break
            position = opening.end()
        except (RecursionError, ValueError):
            found, fault = [], "it is too deep or too long"
            break
    if not found:
        raise ReplyError(f"The reply holds no valid JSON: {fault}.")
    return max(found, key=lambda each: each[0])[1]
