import json
import os
import sys

import pytest

from cellcite.core.store import write_json


def test_a_stored_file_has_its_format_and_is_its_owners_alone(tmp_path):
    write_json(path := tmp_path / "new" / "a.json", 2, {"name": "café"})
    assert json.loads(path.read_bytes()) == {"format": 2, "name": "café"}
    assert sys.platform == "win32" or path.stat().st_mode & 0o077 == 0


def test_a_write_that_fails_keeps_the_old_file_and_leaves_no_other(tmp_path, monkeypatch):
    def full(_):
        raise OSError("No space left on device")

    write_json(path := tmp_path / "a.json", 1, {"n": 1})
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        write_json(path, 1, {"n": 2})
    assert (list(tmp_path.iterdir()), json.loads(path.read_bytes())["n"]) == ([path], 1)
