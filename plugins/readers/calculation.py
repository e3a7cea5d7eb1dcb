"""The values of formulas that were saved without them, as programs other than Excel often do."""

from datetime import datetime

import formualizer

from ...core import limits
from ...core.errors import InputError
from ...core.sheets.marks import Marked, label
from ...core.sheets.stored_numbers import day_or_moment, stored
from ...core.sheets.values import ErrorValue, Value
from ...core.wording import shortened

_ERRORS = {"Div": "#DIV/0!", "Na": "#N/A", "Name": "#NAME?", "Null": "#NULL!", "Num": "#NUM!"}
_ERRORS |= {"Ref": "#REF!", "Value": "#VALUE!", "Spill": "#SPILL!"}
_CAUSE_CHARACTERS = 120


class Calculation:
    """An .xlsx workbook with every formula calculated."""

    def __init__(self, name: str, data: bytes, from_1904: bool) -> None:
        self._from_1904 = from_1904
        settings = formualizer.EvaluationConfig()
        settings.date_system = "1904" if from_1904 else "1900"
        settings.enable_parallel = False
        settings.max_eval_time_ms = limits.CALCULATION_SECONDS * 1000
        try:
            config = formualizer.WorkbookConfig(eval_config=settings)
            self._book = formualizer.Workbook.from_bytes(data, config=config)
            self._book.set_temporal_egress("serial")
            self._book.evaluate_all()
        except Exception as error:
            cause = shortened(" ".join(str(error).split()), _CAUSE_CHARACTERS)
            raise InputError(
                f"{name} has formulas that were saved without their values and could not be calculated "
                f"({cause}). Open it in Excel and save it."
            ) from error

    def value(self, sheet: str, row: int, column: int, number_format: str) -> Value | Marked:
        value: Value = self._book.get_value(sheet, row, column)
        if isinstance(value, dict):
            return ErrorValue(_ERRORS.get(value.get("kind"), "#CALC!"))
        if isinstance(value, str):
            return label(value)
        if isinstance(value, int | float) and not isinstance(value, bool):
            return stored(value, number_format, self._from_1904)
        return day_or_moment(value) if isinstance(value, datetime) else value
