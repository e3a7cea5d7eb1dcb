"""A new plugin package that already works, from the files in templates/plugin."""

import re
from collections.abc import Collection
from importlib.metadata import version
from pathlib import Path
from string import Template

from ...core.errors import InputError

_TEMPLATES = Path(__file__).parent.parent / "templates" / "plugin"
_NAME = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")
_LONGEST_NAME = 40
# Each template, and where it goes.
_FILES = {
    "pyproject.toml.in": "pyproject.toml",
    "README.md.in": "README.md",
    "hooks.py.in": "src/$module/__init__.py",
    "reasoner.py.in": "src/$module/reasoner.py",
    "test_reasoner.py.in": "tests/test_$module.py",
    "sample.csv.in": "tests/sample.csv",
    "questions.jsonl.in": "tests/questions.jsonl",
}


def write_package(given: str, parent: Path, taken: Collection[str]) -> tuple[str, Path]:
    """The reasoner's name, and the new folder `cellcite-NAME` under `parent`. Nothing is overwritten."""
    name = given.lower().replace("_", "-").removeprefix("cellcite-")
    if not _NAME.fullmatch(name) or len(name) > _LONGEST_NAME:
        raise InputError(
            f"{given[:60]!r} is no name for a plugin. Use up to {_LONGEST_NAME} letters, digits and hyphens, "
            "with a letter first."
        )
    if name in taken:
        raise InputError(f"The name {name!r} is taken here: see `cellcite plugins`. Choose another.")
    folder = parent / f"cellcite-{name}"
    if folder.exists():
        raise InputError(f"{folder} is already there. Choose another name, or move it.")
    values = {"name": name, "module": f"cellcite_{name.replace('-', '_')}", "version": version("cellcite")}
    for template, place in _FILES.items():
        path = folder / Template(place).substitute(values)
        path.parent.mkdir(parents=True, exist_ok=True)
        text = (_TEMPLATES / template).read_text(encoding="utf-8")
        path.write_text(Template(text).substitute(values), encoding="utf-8")
    return name, folder
