"""AdaSTR: the choice of a construction mode (appendix F.1) and the evaluator's loop (3.2.3 and F.2)."""

from dataclasses import dataclass
from functools import partial

from ...core.models.assemble import assemble
from ...core.models.grid_text import grid_text, literal, sampled_rows
from ...core.models.model import ReplyError, TooLong, count_tokens
from ...core.models.model_builders import model_tree, with_layout
from ...core.models.prompting import load_prompt
from ...core.run import Run
from ...core.sheets.sheet import Sheet
from ...core.trees.audit import Audit, audit
from ...core.trees.tree import Tree
from . import dsp, pss, sre
from .draft import Draft, Revision
from .options import Options, options_of
from .schema import CELL_CHARACTERS, Schema, identify

MODES = {"dsp": dsp.synthesise, "sre": sre.synthesise, "pss": pss.synthesise}
SHALLOW = "shallow"

_INSTRUCTION_TOKENS = 1_000  # L_sys
_TREE_TO_TABLE = 2  # E over S: a written tree repeats its keys on every row
_ROWS_MEASURED = 200
_FAULTS_TOLD = 5


def _build(sheet: Sheet, run: Run, builder: str) -> Tree:
    return model_tree(sheet, run, builder, lambda layout: _refined(layout, builder, run))


build = partial(_build, builder="astra")
build_dsp = partial(_build, builder="dsp")
build_sre = partial(_build, builder="sre")
build_pss = partial(_build, builder="pss")


def table_tokens(sheet: Sheet, most: int | None = None) -> int:
    """The paper's S, measured on a sample of a long sheet."""
    rows = sampled_rows(sheet, _ROWS_MEASURED)
    return count_tokens(grid_text(sheet, rows, most=most)) * len(sheet.rows) // len(rows)


def choose_mode(sheet: Sheet, context_tokens: int, options: Options) -> str:
    """Equations 4 and 9 to 11. Equation 10's test for long cells picks SRE whichever way it goes."""
    size = table_tokens(sheet)
    reserved = _TREE_TO_TABLE * size
    budget = options.safe_share * context_tokens - _INSTRUCTION_TOKENS - reserved
    if size <= budget and reserved <= options.reply_tokens:
        return "dsp"
    return "sre" if len(sheet.rows) * sheet.extent.right <= options.many_cells else "pss"


@dataclass(frozen=True)
class _Attempt:
    draft: Draft
    tree: Tree
    audit: Audit
    integrity: float  # the audit's, less the leaves that no cell holds

    @classmethod
    def of(cls, draft: Draft, layout: Tree, mode: str) -> "_Attempt":
        tree = assemble(layout.sheet, draft.leaves, mode, draft.drawn)
        found = audit(with_layout(tree, layout))
        real = 1 - len(draft.invented) / max(1, len(draft.leaves) + len(draft.invented))
        return cls(draft, tree, found, found.integrity * real if tree.tables else 0.0)

    @property
    def rank(self) -> tuple[float, float]:
        """The paper's mean of the two scores. The audit's other faults settle a tie."""
        return round((self.audit.coverage + self.integrity) / 2, 2), self.audit.score

    @property
    def faults(self) -> str:
        found = [fault.message for fault in self.audit.faults[:_FAULTS_TOLD]]
        if invented := self.draft.invented[:_FAULTS_TOLD]:
            found.append(f"No cell holds {', '.join(literal(value, 40) for value in invented)}.")
        return " ".join(found)

    def omission(self) -> str:
        rows = {cell.row for fault in self.audit.faults if fault.kind == "uncovered" for cell in fault.cells}
        return ", ".join(map(str, sorted(rows)))


def _refined(layout: Tree, builder: str, run: Run) -> Tree:
    sheet, options = layout.sheet, options_of(run)
    if builder in ("dsp", "sre"):
        run.require_fit(table_tokens(sheet, None if builder == "dsp" else CELL_CHARACTERS))
    mode = choose_mode(sheet, run.context_size(), options) if builder == "astra" else builder
    attempts: list[_Attempt] = []
    schema: Schema | None = None
    revision = Revision()
    while len(attempts) < options.attempts:
        try:
            schema = schema or identify(sheet, run, revision.faults)
            if builder == "astra" and schema.simple and not attempts:
                draft, made_by = Draft(drawn=[schema.shallow(sheet)]), SHALLOW
            else:
                draft, made_by = MODES[mode](sheet, schema, revision, run), mode
        except (ReplyError, TooLong) as error:
            if builder == "astra" and schema and mode != "pss":
                mode, revision = "sre" if mode == "dsp" else "pss", Revision()
                run.step(f"{error} Going on with {mode}, which needs less room.")
                continue
            if not attempts:
                raise
            run.step(f"{error} Keeping the best tree so far.")
            break
        attempt = _Attempt.of(draft, layout, made_by)
        attempts.append(attempt)
        coverage, integrity = attempt.audit.coverage, attempt.integrity
        run.step(f"Attempt {len(attempts)} ({made_by}): coverage {coverage:.0%}, integrity {integrity:.0%}")
        if integrity < options.integrity or (coverage >= options.coverage and _is_misread(attempt.audit)):
            schema, revision = None, Revision(load_prompt(__file__, "redo", faults=attempt.faults))
        elif coverage < options.coverage:
            revision = _supplement(attempt, mode)
        else:
            return attempt.tree
    return max(attempts, key=lambda attempt: attempt.rank).tree


def _is_misread(found: Audit) -> bool:
    """The faults that the paper's two scores miss, such as a header row taken for data."""
    return Audit(1.0, 1.0, found.faults).poor


def _supplement(attempt: _Attempt, mode: str) -> Revision:
    """A written tree is kept and added to. A program is mended and run again."""
    if mode == "pss" or attempt.tree.builder == SHALLOW:
        return Revision(f"An earlier tree was incomplete. {attempt.faults}", attempt.draft)
    return Revision(load_prompt(__file__, "supplement", rows=attempt.omission()), attempt.draft)
