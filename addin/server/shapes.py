"""What requests must look like. A request names a model profile, never an address, a key or a path."""

from typing import Any, Literal

from pydantic import ConfigDict, Field

from ...core import limits
from ...core.answers.answer import Answer, Plain
from ..parsing import Shape

QUESTIONS_A_BATCH = 200
ANSWERS_A_DOWNLOAD = 500
_AREAS_A_REQUEST = 1_000


class Upload(Shape):
    name: str = Field(min_length=1, max_length=255)
    data: str  # base64


class About(Shape):
    """Which workbook, which part of it, and how to read it."""

    sheets: list[Any] = Field([], max_length=limits.SHEETS)  # each a snapshot or its id
    file: Upload | str | None = None  # an upload or its id
    active: str = ""
    hidden: list[str] = Field([])
    sheet: str | None = None
    within: str | None = None
    model: str | None = None
    builder: str | None = None
    reasoner: str | None = None


class Given(Shape):
    """An answer that the server gave. It may be sent back whole, or just the fields that matter."""

    model_config = ConfigDict(extra="ignore")

    question: str = Field(max_length=2 * limits.QUESTION_CHARACTERS)
    status: Literal["answered", "unsure"] = "answered"
    plan: str | None = None
    text: str = ""
    values: list[Plain] = Field([])
    cells: list[str] = Field([])
    context: list[str] = Field([])
    formula: str | None = None
    reading: str = ""
    notes: list[str] = Field([])
    number_format: str = "General"

    def answer(self) -> Answer:
        return Answer(**dict(self))


class Ask(About):
    question: str
    previous: Given | None = None


class Batch(About):
    questions: list[str] = Field(max_length=QUESTIONS_A_BATCH)


class Choose(About):
    plan: str
    question: str = Field("", max_length=2 * limits.QUESTION_CHARACTERS)
    reading: str | None = None  # how the plan read when it was offered
    remember: bool = False


class Forget(Shape):
    question: str | None = None


class Tidy(About):
    table: int | None = Field(None, ge=0)
    csv: bool = False


class Window(About):
    area: str


class Digest(About):
    areas: list[str] = Field(max_length=_AREAS_A_REQUEST)


class Download(About):
    answers: list[Given] = Field(max_length=ANSWERS_A_DOWNLOAD)
