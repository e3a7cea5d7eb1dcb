"""Where Cellcite keeps its own files. CELLCITE_HOME moves all of them."""

import os
from pathlib import Path


def settings_folder() -> Path:
    """For what the user chose: settings, remembered readings, the certificate. It may not exist yet."""
    if home := os.environ.get("CELLCITE_HOME"):
        return Path(home)
    from platformdirs import user_config_path

    return user_config_path("cellcite", appauthor=False)


def cache_folder() -> Path:
    """For what can be made again, such as trees that a model built. It may not exist yet."""
    if home := os.environ.get("CELLCITE_HOME"):
        return Path(home, "cache")
    from platformdirs import user_cache_path

    return user_cache_path("cellcite", appauthor=False)
