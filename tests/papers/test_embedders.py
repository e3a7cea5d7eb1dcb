import numpy as np
import pytest
from books import needs
from cases import REGISTRY, book_of, sheet_of
from loopback import Loopback

from cellcite.core.errors import PluginError
from cellcite.core.run import Run
from cellcite.core.settings import Settings

SMALL_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
COSTS = sheet_of(
    [["Item", "Amount"], ["Rent", 900], ["Aviation fuel", 70], ["Salaries", 400], ["Postage", 5]]
)


def first_hint(question, embedder, **embedders):
    plugins = {"astra": {"whole_leaves": 1, "k2": 1}, "embedders": embedders}
    with Loopback({"open": []}) as server:
        answer = book_of(server, COSTS, reasoner="navigate", embedder=embedder, plugins=plugins).ask(question)
    return server.prompts[0].split("hint only:\n")[1].splitlines()[0], "\n".join(answer.trace)


def test_lexical_vectors_are_near_for_texts_that_are_spelled_alike():
    vectors = Run(Settings(), REGISTRY).embed(
        ["salary costs", "Salaries", "Postage", "工资", "员工工资", ""], "lexical"
    )
    assert np.linalg.norm(vectors[:5], axis=1) == pytest.approx(1)
    assert vectors[0] @ vectors[1] > 0.5 > vectors[0] @ vectors[2]
    assert vectors[3] @ vectors[4] > 0.5


def test_without_the_extra_the_ranking_is_lexical_and_the_trace_says_so(monkeypatch):
    monkeypatch.setattr("cellcite.plugins.astra.ranking.find_spec", lambda name: None)
    hint, trace = first_hint("What is the postage?", None)
    assert "Postage" in hint and "`embeddings` is not installed" in trace


def test_a_real_model_guides_the_walk_by_meaning():
    needs(module="sentence_transformers")
    try:
        hint, trace = first_hint("What wages do employees earn?", "sentence-transformers", model=SMALL_MODEL)
    except PluginError:  # The model is not on this machine, and there is no network.
        needs(program=SMALL_MODEL)
    assert "Salaries" in hint and "with sentence-transformers" in trace
    assert "Salaries" not in first_hint("What wages do employees earn?", "lexical")[0]


def test_a_model_that_cannot_be_loaded_is_an_error_only_if_its_embedder_was_named(tmp_path):
    needs(module="sentence_transformers")
    with pytest.raises(PluginError, match="could not be loaded"):
        first_hint("Postage?", "sentence-transformers", model=str(tmp_path))
    assert "by spelling instead" in first_hint("Postage?", None, model=str(tmp_path))[1]
