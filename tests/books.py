"""Small workbooks for tests, and the outside programs that some tests need."""

import os
import shutil
import subprocess
from importlib.util import find_spec

import pytest
import xlsxwriter


def needs(*, program=None, module=None):
    """The program's path. A missing part skips the test on a user's machine and fails it in CI."""
    found = shutil.which(program) if program else find_spec(module)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program or module} is not installed")
    return found


def write_book(path, merges=(), **sheets):
    """An .xlsx with a sheet for each keyword. A cell is a value or (value, xlsxwriter format).

    `merges` are references such as "B1:C1" on the first sheet.
    """
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        for number, (name, rows) in enumerate(sheets.items()):
            sheet = book.add_worksheet(name)
            for reference in merges if number == 0 else ():
                sheet.merge_range(reference, None)
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    value, looks = cell if isinstance(cell, tuple) else (cell, None)
                    sheet.write(row, column, value, looks and book.add_format(looks))
    return path


def recalculated(folder, *paths):
    """Copies of the workbooks in `folder`, as LibreOffice saves them after calculating every formula."""
    profile = folder / "profile"
    (profile / "user").mkdir(parents=True, exist_ok=True)
    (profile / "user" / "registrymodifications.xcu").write_text(
        '<oor:items xmlns:oor="http://openoffice.org/2001/registry">'
        '<item oor:path="/org.openoffice.Office.Calc/Formula/Load">'
        '<prop oor:name="OOXMLRecalcMode" oor:op="fuse"><value>0</value></prop></item></oor:items>'
    )
    command = [needs(program="soffice"), f"-env:UserInstallation={profile.as_uri()}", "--headless"]
    command += ["--convert-to", "xlsx", "--outdir", folder, *paths]
    subprocess.run(command, check=True, capture_output=True, timeout=600)
    return [folder / f"{path.stem}.xlsx" for path in paths]
