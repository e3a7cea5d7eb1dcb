"""Workbook files as sheets. Each reader is named by its file suffix."""

from ...core.plugging.hookspecs import Register, hookimpl


@hookimpl
def register_readers(register: Register) -> None:
    register("xlsx", ".xlsx:read", "Excel workbook")
    register("xlsm", ".xlsx:read", "Excel workbook with macros, which are never run")
    register("xltx", ".xlsx:read", "Excel template")
    register("xltm", ".xlsx:read", "Excel template with macros, which are never run")
    register("xlsb", ".xlsb:read", "Excel binary workbook")
    register("xls", ".xls:read", "Excel 97-2003 workbook")
    register("ods", ".ods:read", "OpenDocument spreadsheet")
    register("csv", ".delimited:read", "Text separated by commas, semicolons, tabs or bars")
    register("tsv", ".delimited:read", "Text separated by tabs")
