"""An answer as a person reads it."""

from collections.abc import Iterator

from ...core.answers.answer import Answer, Reading
from ...core.answers.citations import areas_of
from ...core.pipeline import Pipeline
from ...core.sheets.address import Area
from ...core.wording import counted
from ..text import clipped, printable, printable_lines, wrapped
from .colour import Screen
from .excerpt import Excerpt

SOURCES_LISTED = 8
SHEETS_DRAWN = 2
LONGEST_TEXT = 1_200
LONGEST_FORMULA = 600
_LABEL = 9


def show_answer(answer: Answer, pipeline: Pipeline, *, alternatives: bool = False) -> None:
    """Print it. `alternatives` lists the other readings of a sure answer too, for the user to choose from."""
    print("\n".join(answer_lines(answer, pipeline, Screen.of_stdout(), alternatives)))


def answer_lines(
    answer: Answer, pipeline: Pipeline, screen: Screen, alternatives: bool = False
) -> Iterator[str]:
    if pipeline.settings.dry_run and answer.status != "answered" and "\n" in answer.text:
        yield printable_lines(answer.text)
        return
    sure = answer.status == "answered"
    for line in wrapped(clipped(answer.text, LONGEST_TEXT), screen.width):
        yield screen.paint(line, "good" if sure and answer.verified else "doubt")
    sources = areas_of(answer.cells)
    for block in (
        _details(answer, sources, screen),
        *_excerpts(answer, sources, pipeline, screen),
        _candidates(answer, screen) if alternatives or not sure else (),
        _trace(answer, screen),
    ):
        if lines := list(block):
            yield from ("", *(f"  {line}" for line in lines))


def _details(answer: Answer, sources: list[Area], screen: Screen) -> Iterator[str]:
    yield from _field("Reading", answer.reading, screen)
    if answer.formula:
        # On one line however long, so that it can be copied.
        whole = len(answer.formula) <= LONGEST_FORMULA
        shown = printable(answer.formula) if whole else f"{clipped(answer.formula, 60)} (all of it: --json)"
        yield screen.paint(f"{'Formula':<{_LABEL}}", "faint") + shown
    yield from _field("Sources", _listed(sources), screen)
    for note in answer.notes:
        yield from _field("Note", note, screen)
    if answer.model_calls:
        cost = f", ${answer.cost:.4f}" if answer.cost else ""
        spent = (
            f"{counted(answer.model_calls, 'call')}, {counted(answer.prompt_tokens, 'prompt token')}{cost}"
        )
        yield from _field("Model", spent, screen)


def _field(label: str, text: str, screen: Screen) -> Iterator[str]:
    for number, line in enumerate(
        wrapped(clipped(text, LONGEST_TEXT), screen.width - _LABEL - 2) if text else ()
    ):
        yield screen.paint(f"{'' if number else label:<{_LABEL}}", "faint") + line


def _listed(areas: list[Area], most: int = SOURCES_LISTED) -> str:
    listed = ", ".join(map(str, areas[:most]))
    if len(areas) <= most:
        return listed
    return f"{counted(sum(area.size for area in areas), 'cell')}: {listed}, …"


def _excerpts(
    answer: Answer, sources: list[Area], pipeline: Pipeline, screen: Screen
) -> Iterator[Iterator[str]]:
    context = areas_of(answer.context)
    for name in list(dict.fromkeys(area.sheet for area in sources))[:SHEETS_DRAWN]:
        own_sources, own_context = (
            [area for area in areas if area.sheet == name] for areas in (sources, context)
        )
        yield Excerpt(pipeline.tree(name, pipeline.start()), own_sources, own_context, screen).lines()


def _candidates(answer: Answer, screen: Screen) -> Iterator[str]:
    if answer.candidates:
        yield screen.paint("Other readings" if answer.status == "answered" else "Closest readings", "faint")
    for number, reading in enumerate(answer.candidates, 1):
        yield from _candidate(number, reading, screen)


def _candidate(number: int, reading: Reading, screen: Screen) -> Iterator[str]:
    text = screen.paint(clipped(reading.text, screen.width // 2), "strong")
    yield f"{number}. {text}  {screen.paint(printable(_listed(areas_of(reading.cells), 2)), 'faint')}"
    yield from (f"   {line}" for line in wrapped(clipped(reading.reading, LONGEST_TEXT), screen.width - 5))


def _trace(answer: Answer, screen: Screen) -> Iterator[str]:
    for step in answer.trace:
        yield from (screen.paint(line, "faint") for line in printable_lines(step).splitlines())
