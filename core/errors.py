"""Errors written for the user: one line that says what happened, where, and what to do."""


class CellciteError(Exception):
    """The base of every error that Cellcite raises on purpose."""


class InputError(CellciteError):
    """A file, sheet name, question or setting that cannot be used."""


class LimitError(InputError):
    """Input past one of the stated limits."""


class PlanError(CellciteError):
    """A plan that is malformed, or that the sheet cannot answer (an empty cell, a zero divisor)."""


class ModelError(CellciteError):
    """A model that could not be reached, or whose reply could not be used."""


class PluginError(CellciteError):
    """A plugin that is missing, failed to load or misbehaved."""


class WriteError(CellciteError):
    """A workbook that could not be changed. It is as it was."""
