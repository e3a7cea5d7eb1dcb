import os
import subprocess
import sys
from datetime import date

import pytest
from books import write_book
from written import SALES, answers_in, edited, highlights_in, sales, write

import cellcite
from cellcite.addin.writeback import disk
from cellcite.addin.writeback.convert import as_xlsx
from cellcite.core.errors import WriteError

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions or links")


def refused(path, cause, act=write):
    before = {each: each.read_bytes() for each in path.parent.iterdir()}
    with pytest.raises(WriteError, match=cause):
        act(path)
    assert {each: each.read_bytes() for each in path.parent.iterdir()} == before


@pytest.mark.parametrize(
    ("lock", "program"), [("~$sales.xlsx", "Excel"), (".~lock.sales.xlsx#", "LibreOffice")]
)
def test_a_workbook_that_is_open_elsewhere_is_refused_but_can_be_copied(tmp_path, lock, program):
    (tmp_path / lock).touch()
    refused(path := sales(tmp_path), f"open in {program}")
    assert len(answers_in(write(path, output=tmp_path / "copy.xlsx").path)) == 1


@posix_only
def test_a_file_that_another_writer_holds_is_refused(tmp_path):
    import fcntl

    with (path := sales(tmp_path)).open("rb") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        refused(path, "locked")


def test_a_read_only_file_is_refused_even_for_an_administrator_and_its_copy_is_writable(tmp_path):
    (path := sales(tmp_path)).chmod(0o444)
    refused(path, "read-only")
    assert [write(path, output=tmp_path / "copy.xlsx").row for _ in range(2)] == [2, 3]


@pytest.mark.parametrize(
    ("lock", "cause"),
    [
        (b'<workbookProtection lockStructure="1"/>', "protected"),
        (b'<fileSharing hashValue="AA=="/>', "password"),
    ],
)
def test_a_protected_workbook_is_refused(tmp_path, lock, cause):
    refused(edited(sales(tmp_path), "xl/workbook.xml", b"<bookViews>", lock + b"<bookViews>"), cause)


def test_a_file_that_changed_since_it_was_opened_is_refused_though_its_time_is_the_same(tmp_path):
    book = cellcite.open(path := sales(tmp_path))
    status = path.stat()
    write_book(path, Sales=[*SALES[:1], ["North", 11, 20], *SALES[2:]])
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    refused(path, "changed", lambda _: book.write(book.run('"B2"')))
    refused(path, "changed", lambda _: book.write(book.run('"B2"'), tmp_path / "copy.xlsx"))


def test_a_save_in_the_middle_of_a_write_is_not_lost(tmp_path):
    (path := tmp_path / "file").write_bytes(b"old")

    def change(_):
        path.write_bytes(b"theirs")
        return b"ours"

    with pytest.raises(WriteError, match="changed"):
        disk.rewrite(path, change)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"theirs"]


def test_a_full_disk_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    refused(sales(tmp_path), "No space left")


def test_a_process_that_dies_before_the_swap_leaves_the_old_file(tmp_path):
    before = (path := sales(tmp_path)).read_bytes()
    script = (
        "import cellcite, os, sys; os.replace = lambda *_: os._exit(9); book = cellcite.open(sys.argv[1]); "
    )
    script += "book.write(book.run('\"B2\"'))"
    assert subprocess.run([sys.executable, "-c", script, path], check=False).returncode == 9
    assert path.read_bytes() == before
    assert write(path).row == 2


@posix_only
def test_a_link_stays_a_link_and_permissions_are_kept_by_the_file_and_its_copy(tmp_path):
    (path := sales(tmp_path)).chmod(0o640)
    (link := tmp_path / "link.xlsx").symlink_to(path)
    write(link)
    assert link.is_symlink()
    assert (path.stat().st_mode & 0o777, len(answers_in(path))) == (0o640, 1)
    assert write(path, output=tmp_path / "copy.xlsx").path.stat().st_mode & 0o007 == 0


def test_one_book_writes_clears_and_writes_again_from_any_folder(tmp_path, monkeypatch):
    path = sales(tmp_path)
    monkeypatch.chdir(tmp_path)
    book = cellcite.open(path.name)
    monkeypatch.chdir(tmp_path.parent)
    book.write(book.run('"B2"'))
    assert (book.clear(), book.clear()) == (["Sales"], [])
    assert book.write(book.run('"C2"')).row == 3
    assert highlights_in(path)[0] == {"C2"}


def test_a_copy_leaves_the_original_and_never_replaces_another_file(tmp_path):
    before = (path := sales(tmp_path)).read_bytes()
    assert [write(path, output=tmp_path / "copy.xlsx").row for _ in range(2)] == [2, 3]
    assert path.read_bytes() == before
    other = write_book(tmp_path / "other.xlsx", Sales=[*SALES, ["West", 1, 2]])
    refused(path, "exists already", lambda _: write(path, output=other))
    refused(path, r"ends in \.xlsx", lambda _: write(path, output=tmp_path / "copy.csv"))
    refused(path, "no folder", lambda _: write(path, output=tmp_path / "gone" / "copy.xlsx"))


def test_a_csv_file_is_refused_with_the_offer_of_a_copy_which_is_then_made(tmp_path):
    (path := tmp_path / "sales.csv").write_text('Region,Q1,Note\nNorth,"1,200.50",=1+1\nSouth,30,\n')
    refused(path, r'\.csv.*--output "sales\.xlsx"')
    assert [write(path, output=tmp_path / "sales.xlsx").row for _ in range(2)] == [2, 3]
    sheet = cellcite.open(tmp_path / "sales.xlsx").workbook.sheet("sales")
    assert (sheet.value(2, 2), sheet.text(2, 2), sheet.value(2, 3)) == (1200.5, "1,200.50", "=1+1")
    assert answers_in(tmp_path / "sales.xlsx")[0][2] == "=sales!B2"


def test_a_converted_copy_has_the_values_looks_and_merges_of_the_original(tmp_path):
    rows = [
        [("Year", {"bold": True, "bg_color": "#112233"})],
        [("Tea", {"indent": 2}), date(2024, 3, 1), True],
    ]
    original = cellcite.open(write_book(tmp_path / "a.xlsx", ["A1:B1"], One=rows, Empty=[])).workbook
    (path := tmp_path / "b.xlsx").write_bytes(as_xlsx(original))
    copy = cellcite.open(path).workbook
    assert copy.sheet_names == ("One", "Empty")
    one, other = original.sheet("One"), copy.sheet("One")
    assert (list(other.filled()), other.merges) == (list(one.filled()), one.merges)
    assert (other.style(1, 1).bold, other.style(1, 1).fill, other.style(2, 1).indent) == (True, "112233", 2)
