import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_user_settings(tmp_path_factory, monkeypatch):
    """Tests neither see nor touch the settings, caches and corrections of whoever runs them."""
    for name in [name for name in os.environ if name.startswith("CELLCITE_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("CELLCITE_HOME", str(tmp_path_factory.mktemp("home")))
