"""Workbook files as sheets. Each reader is named by its file suffix."""

from ...core.hookspecs import Register, hookimpl


@hookimpl
def register_readers(register: Register) -> None:
    for suffix in ("xlsx", "xlsm", "xltx", "xltm"):
        register(suffix, ".xlsx:read", "Excel workbook")
