"""JSON from another program, checked against the shape that it must have."""

from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from ..core.errors import InputError


class Shape(BaseModel):
    """An unknown field is refused, so that a misspelt setting is never silently ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


AnyShape = TypeVar("AnyShape", bound=Shape)


def parsed(shape: type[AnyShape], given: object, what: str) -> AnyShape:
    """`given` in that shape, or an `InputError` that names the first field at fault."""
    try:
        return shape.model_validate(given)
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
        place = ".".join(str(part)[:40] for part in fault["loc"])
        reason = fault["msg"] if place else "It must be a JSON object"
        raise InputError(f"The {what} is not valid{f' at {place!r}' if place else ''}. {reason}.") from None
