import io
import json
import platform
import shutil
import sys
from datetime import timedelta

import pytest
from computers import thumbprint_of

from cellcite.addin.setup import issuing
from cellcite.addin.setup.certificate import certificate_files
from cellcite.addin.setup.receipt import receipt_file, setup_folder
from cellcite.core.errors import CellciteError
from cellcite.core.folders import settings_folder


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def install_lasting(cellcite, monkeypatch):
    def install(days):
        with monkeypatch.context() as patch:
            patch.setattr(issuing, "_CLOCK_SLACK", issuing.LIFETIME - timedelta(days=days))
            assert cellcite("install", "--yes").code == 0

    return install


def test_install_trusts_and_sideloads_and_a_second_one_changes_nothing(computer, cellcite):
    assert cellcite("install", "--yes").code == 0
    assert thumbprint_of(certificate_files()[0]) in computer.trusted
    assert computer.sideloaded() == [cellcite("manifest").out]
    installed = computer.state()
    again = cellcite("install")
    assert again.code == 0 and "installed already" in again.out
    assert (computer.state(), computer.dialogs) == (installed, 1)


def test_uninstall_undoes_exactly_what_install_did(computer, cellcite):
    computer.add_other_addin()
    settings_folder().mkdir()
    (settings_folder() / "settings.toml").write_text("timeout = 5")
    before = computer.state()
    cellcite("install", "--yes")
    assert cellcite("uninstall").code == 0
    assert computer.state() == before and not setup_folder().exists()
    assert cellcite("uninstall").out == "Cellcite is not installed in Excel.\n"


@pytest.mark.parametrize("stdin", [io.StringIO("y\n"), Terminal("\n"), Terminal("no\n"), Terminal("")])
def test_without_consent_nothing_changes(computer, cellcite, monkeypatch, stdin):
    stdin.seek(0)
    monkeypatch.setattr(sys, "stdin", stdin)
    before = computer.state()
    assert cellcite("install").code == 2
    assert (computer.state(), computer.dialogs, settings_folder().exists()) == (before, 0, False)


def test_the_user_is_told_what_they_consent_to(computer, cellcite, monkeypatch):
    monkeypatch.setattr(sys, "stdin", Terminal("Y\n"))
    done = cellcite("install")
    assert done.code == 0 and "localhost alone" in done.err and len(computer.trusted) == 2


def test_a_no_in_the_systems_dialog_leaves_no_key_and_no_addin(computer, cellcite):
    computer.declines = True
    done = cellcite("install", "--yes")
    assert done.code == 2 and "did not trust the certificate: Canceled by the user." in done.err
    assert (list(setup_folder().iterdir()), computer.sideloaded()) == ([receipt_file()], [])
    assert cellcite("uninstall").code == 0 and not setup_folder().exists()


def test_a_certificate_near_its_end_is_renewed_and_the_old_one_distrusted(
    computer, cellcite, install_lasting
):
    install_lasting(days=10)
    old = thumbprint_of(certificate_files()[0])
    assert cellcite("install").code == 2, "a new certificate needs new consent"
    computer.declines = True
    assert cellcite("install", "--yes").code == 2
    assert thumbprint_of(certificate_files()[0]) == old
    computer.declines = False
    assert cellcite("install", "--yes").code == 0
    assert (
        computer.trusted == {"AB" * 20, thumbprint_of(certificate_files()[0])} and old not in computer.trusted
    )


def test_the_server_is_given_no_expired_certificate(computer, install_lasting):
    with pytest.raises(CellciteError, match="no certificate"):
        certificate_files()
    install_lasting(days=-1)
    with pytest.raises(CellciteError, match="expired on"):
        certificate_files()


@pytest.mark.parametrize("name", ["localhost.key", "localhost.crt", "installed.json", "cellcite.xml"])
def test_a_damaged_file_is_mended_by_install_and_does_not_stop_uninstall(computer, cellcite, name):
    before = computer.state()
    cellcite("install", "--yes")
    (setup_folder() / name).write_bytes(b"\xff damaged")
    assert cellcite("install", "--yes").code == 0
    assert issuing.examine(*certificate_files()).thumbprint in computer.trusted and len(computer.trusted) == 2
    assert computer.sideloaded() == [cellcite("manifest").out]
    (setup_folder() / name).write_bytes(b"\xff damaged")
    assert cellcite("uninstall").code == 0 and computer.state() == before


def test_trust_that_was_removed_is_asked_for_again(computer, cellcite):
    cellcite("install", "--yes")
    installed = computer.state()
    computer.trusted.remove(thumbprint_of(certificate_files()[0]))
    assert cellcite("install").code == 2
    assert cellcite("install", "--yes").code == 0 and computer.state() == installed


def test_an_uninstall_that_the_user_stops_has_deleted_the_key_and_can_be_finished(computer, cellcite):
    before = computer.state()
    cellcite("install", "--yes")
    computer.declines = True
    assert cellcite("uninstall").code == 2 and list(setup_folder().iterdir()) == [receipt_file()]
    computer.declines = False
    assert cellcite("uninstall").code == 0 and computer.state() == before


def test_another_port_is_kept_until_it_is_changed(computer, cellcite):
    cellcite("install", "--yes")
    assert "`cellcite serve --port 8443`" in cellcite("install", "--port", 8443).out
    assert "installed already" in cellcite("install").out
    assert computer.sideloaded() == [cellcite("manifest", "--port", 8443).out]
    assert cellcite("install", "--port", 70_000).code == 2


def test_the_key_is_for_the_user_alone(computer, cellcite):
    cellcite("install", "--yes")
    if computer.system == "Windows":
        assert computer.private_folders == [setup_folder()]
    else:
        assert [path.stat().st_mode & 0o777 for path in (setup_folder(), certificate_files()[1])] == [
            0o700,
            0o600,
        ]


def test_a_computer_where_it_cannot_work_is_refused_before_any_change(computer, cellcite, monkeypatch):
    monkeypatch.setattr(sys, "base_prefix", r"C:\Program Files\WindowsApps\Python.3.11")
    shutil.rmtree(computer.container)
    done = cellcite("install", "--yes")
    assert {"Windows": "Microsoft Store", "Darwin": "open it once"}[computer.system] in done.err
    assert (done.code, computer.dialogs, settings_folder().exists()) == (2, 0, False)


def test_a_later_releases_receipt_is_not_overwritten(computer, cellcite):
    cellcite("install", "--yes")
    receipt_file().write_text(json.dumps({"format": 2}))
    installed = computer.state()
    for command in ("install", "uninstall"):
        assert "later release" in cellcite(command).err and computer.state() == installed


@pytest.mark.parametrize("command", ["install", "uninstall"])
def test_linux_is_sent_to_the_browser_view(cellcite, monkeypatch, command):
    monkeypatch.setattr(platform, "system", lambda: "Linux")
    done = cellcite(command)
    assert (done.code, done.err.count("\n")) == (2, 1) and "cellcite serve FILE" in done.err
