"""What a Python user would otherwise run, each as a whole process."""

from pathlib import Path

from clock import PYTHON, Cost, command


def pandas_opens(path: Path, engine: str = "openpyxl", *, every_sheet: bool = False) -> Cost:
    sheets = None if every_sheet else 0
    code = f"import sys, pandas; pandas.read_excel(sys.argv[1], sheet_name={sheets}, engine={engine!r})"
    return command(*PYTHON, "-c", code, path, codes=(0,))


def openpyxl_saves(path: Path, copy: Path) -> Cost:
    code = "import sys, openpyxl; openpyxl.load_workbook(sys.argv[1]).save(sys.argv[2])"
    return command(*PYTHON, "-c", code, path, copy, codes=(0,))
