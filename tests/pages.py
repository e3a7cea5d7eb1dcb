"""The code in the docs, as a reader would copy it."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent


class Block(NamedTuple):
    language: str
    file: str
    code: str


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def blocks_in(text):
    fenced = re.findall(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```$', text, re.MULTILINE | re.DOTALL)
    return [Block(*each) for each in fenced]


def hook_example(hook):
    """The first block in a hook's own section of the reference, or "" if it has no section or no block."""
    section = re.split(r"\n##+ ", page("hooks").partition(f"\n### {hook}(register)\n")[2])[0]
    return next((block.code for block in blocks_in(section)), "")
