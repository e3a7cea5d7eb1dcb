"""A plan as a live formula."""

from .compiler import Formula, formula_of, is_array_formula

__all__ = ["Formula", "formula_of", "is_array_formula"]
