"""For a plugin's tests: sheets from text, a scripted model, and the conformance checks. See docs/hooks.md."""

from .addin.authoring.bench import ScriptedModel, ask, tree_of
from .addin.authoring.conformance import check_builder, check_reasoner
from .addin.authoring.sheets import sheet_from

__all__ = ["ScriptedModel", "ask", "check_builder", "check_reasoner", "sheet_from", "tree_of"]
