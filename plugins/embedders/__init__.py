"""Embedders: a sentence-transformers model where that extra is installed, and spelling alone where not."""

from ...core.plugging.hookspecs import Register, hookimpl


@hookimpl
def register_embedders(register: Register) -> None:
    register("sentence-transformers", ".sentences:embed", "A local multilingual model (extra: embeddings)")
    register("lexical", ".lexical:embed", "Shared words and letter runs; needs no model")
