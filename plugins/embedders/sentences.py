"""Vectors from a sentence-transformers model, which runs on this machine and loads on first use."""

from collections.abc import Sequence
from functools import lru_cache
from importlib import import_module
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.errors import PluginError
from ...core.run import Run

# A quarter of the size of ASTRA's intfloat/multilingual-e5-large, and quick enough without a GPU.
DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_one_at_a_time = Lock()  # a model's tokenizer cannot be shared between threads


def embed(texts: Sequence[str], run: Run) -> NDArray[np.float32]:
    """[plugins.embedders] may set `model`, a hub name or a folder, and `prefix`, "query: " for E5."""
    chosen = run.settings.plugins.get("embedders", {})
    prefixed = [f"{chosen.get('prefix', '')}{text}" for text in texts]
    with _one_at_a_time:
        model = _load(str(chosen.get("model", DEFAULT_MODEL)))
        return np.asarray(
            model.encode(prefixed, normalize_embeddings=True, show_progress_bar=False), np.float32
        )


@lru_cache(maxsize=1)
def _load(name: str) -> Any:
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise PluginError("This embedder needs an extra: pip install 'cellcite[embeddings]'.") from error
    import_module("transformers.utils.logging").disable_progress_bar()
    try:
        try:  # Once the model is on this machine, the hub is not asked about it again.
            return SentenceTransformer(name, local_files_only=True)
        except (OSError, ValueError):
            return SentenceTransformer(name)
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise PluginError(f"The embedding model {name} could not be loaded: {cause}") from error
