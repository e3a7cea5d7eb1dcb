"""What figures are in. Answers are worded from the same reading of labels, so it is in the core."""

from ...core.answers.unit_labels import is_unit, unit_in_text, unit_of

__all__ = ["is_unit", "unit_in_text", "unit_of"]
