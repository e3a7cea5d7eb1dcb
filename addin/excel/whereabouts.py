"""Where Excel runs, and where it may keep files."""

from pathlib import Path

NO_EXCEL_HERE = "Excel runs only on Windows and macOS."


def excel_container() -> Path:
    """On macOS, the one place where Excel's sandbox lets it read and write without asking."""
    return Path.home() / "Library/Containers/com.microsoft.Excel/Data"
