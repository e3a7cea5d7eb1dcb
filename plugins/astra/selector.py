"""The answer selector (section 3.4), asked in both orders against a bias for the first (appendix G)."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from string import ascii_uppercase

from ...core.models.grid_text import grid_text, literal, sampled_rows
from ...core.models.model import ReplyError, count_tokens
from ...core.models.prompting import json_in, load_prompt
from ...core.models.shown_sheets import question_text
from ...core.plans.plan_text import format_plan
from ...core.plans.series import NOWHERE, unpack
from ...core.question import Candidate, Question
from ...core.run import Run

_GRID_TOKENS = 4_000  # past this, a sheet is shown by its ends and the cited rows
_ROWS_SHOWN_WHOLE = 300
_ROWS_SAMPLED, _ROWS_CITED = 12, 12
_VALUES_SHOWN = 20
_PLAN_CHARACTERS = 600


def select(question: Question, rivals: Sequence[Candidate], run: Run) -> Candidate | None:
    """The rival that the model prefers in both orders."""
    model, grid = run.settings.selector_model, _grids(question, rivals)

    def vote(order: Sequence[Candidate]) -> Candidate | None:
        lettered = dict(zip(ascii_uppercase, order, strict=False))
        lines = "\n".join(f"{letter}: {_described(question, rival)}" for letter, rival in lettered.items())
        prompt = load_prompt(__file__, "select", grid=grid, question=question_text(question), rivals=lines)
        run.require_fit(prompt, "The table", model)

        def read(reply: str) -> Candidate | None:
            match json_in(reply):
                case {"best": None}:
                    return None
                case {"best": str(letter)} if letter in lettered:
                    return lettered[letter]
            raise ReplyError('The reply must be JSON such as {"best": "A"}.')

        return run.ask(prompt, read, model=model)

    if len(rivals) == 1:
        return vote(rivals)
    with ThreadPoolExecutor(2) as pool:
        forwards, backwards = pool.map(vote, (rivals, rivals[::-1]))
    return forwards if forwards is backwards else None


def _described(question: Question, rival: Candidate) -> str:
    values = ", ".join(
        literal(str(value), 200) for value in question.evaluate(rival.plan).values[:_VALUES_SHOWN]
    )
    return f"{values} from {literal(format_plan(rival.plan).replace(chr(34), chr(39)), _PLAN_CHARACTERS)}"


def _grids(question: Question, rivals: Sequence[Candidate]) -> str:
    cited: dict[str, set[int]] = {}
    for rival in rivals:
        keys = question.evaluate(rival.plan).cited()
        for cell in (unpack(question.workbook, key) for key in keys[keys != NOWHERE][:_ROWS_CITED]):
            cited.setdefault(cell.sheet, set()).add(cell.row)
    grids = []
    for name, rows in cited.items():
        sheet = question.workbook.sheet(name)
        grid = grid_text(sheet, looks=True) if len(sheet.rows) <= _ROWS_SHOWN_WHOLE else ""
        if not grid or count_tokens(grid) > _GRID_TOKENS:
            shown = sorted({*sampled_rows(sheet, _ROWS_SAMPLED), *rows})
            grid = f"{grid_text(sheet, shown, most=200, looks=True)}\n(Only some rows are shown.)"
        grids.append(f"Sheet {literal(name)}:\n{grid}")
    return "\n\n".join(grids)
