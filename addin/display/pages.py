"""Fills the HTML templates. Everything put into one is escaped."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..text import clipped
from ..writeback.row import CONTEXT_FILL, SOURCE_FILL

_TEMPLATES = Path(__file__).parent.parent / "templates" / "html"


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["clipped"] = clipped
    environment.globals |= {"source_fill": SOURCE_FILL, "context_fill": CONTEXT_FILL}
    return environment
