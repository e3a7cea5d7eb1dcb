"""EmbSort and EmbRank of algorithms 2 and 3: a tree's paths, by how near they are to the question."""

from importlib.util import find_spec

import numpy as np

from ...core.errors import PluginError
from ...core.models.nested_tree import Node
from ...core.run import Run
from .scope import Scope

Trail = tuple[Node, ...]  # the nodes from the root, which is left out, down to one of them

SEMANTIC, LEXICAL = "sentence-transformers", "lexical"
_PATHS_EMBEDDED = 1_000  # about ten seconds of one core; past this, spelling makes the first cut
_PATHS_A_BATCH = 5_000
_TEXT_CHARACTERS = 300


def ranked_paths(root: Node, scope: Scope, run: Run) -> list[Trail]:
    """Paths to the leaves, the nearest first."""
    trails = list(root.leaves())
    if len(trails) > _PATHS_EMBEDDED:
        run.step(f"Keeping the {_PATHS_EMBEDDED:,} of {len(trails):,} paths that are nearest in spelling")
        trails = _ranked(trails, scope, run, LEXICAL)[:_PATHS_EMBEDDED]
    embedder = run.settings.embedder
    if embedder is None and find_spec("sentence_transformers") is None:
        run.step("Ranking paths by spelling: the extra `embeddings` is not installed")
    elif embedder != LEXICAL:
        try:
            run.step(f"Ranking paths with {embedder or SEMANTIC}")
            return _ranked(trails, scope, run, embedder or SEMANTIC)
        except PluginError as error:
            if embedder:
                raise
            run.step(f"Ranking paths by spelling instead. {error}")
    else:
        run.step("Ranking paths by spelling")
    return _ranked(trails, scope, run, LEXICAL)


def _ranked(trails: list[Trail], scope: Scope, run: Run, embedder: str) -> list[Trail]:
    """Spelling always counts as well, because to a sentence model one invoice number is like another."""
    texts = [_sentence(trail) for trail in trails]
    asked = run.embed([scope.question.text], LEXICAL)[0]
    scores = []
    for start in range(0, len(texts), _PATHS_A_BATCH):
        batch = tuple(texts[start : start + _PATHS_A_BATCH])
        scores.append(run.embed(batch, LEXICAL) @ asked)
    nearness = np.concatenate(scores)
    if embedder != LEXICAL:
        memo, key = scope.trees[0].memo, (ranked_paths, embedder)
        known, vectors = memo.get(key, (None, None))
        if known != texts:  # The next question about the same tree has the same paths.
            vectors = run.embed(texts, embedder)
            memo[key] = texts, vectors
        nearness += vectors @ run.embed([scope.question.text], embedder)[0]
    return [trails[i] for i in np.argsort(-nearness.round(4), kind="stable")]


def _sentence(trail: Trail) -> str:
    """A table's title is left out: it is long, and the same on all of its paths."""
    keys = ", ".join(node.key for node in trail if node.table is None)
    return f"{keys}: {trail[-1].text or 'empty'}"[:_TEXT_CHARACTERS]
