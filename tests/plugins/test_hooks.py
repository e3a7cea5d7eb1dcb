"""Each hook's example in the reference, installed and used."""

import json

import numpy as np
import pytest
from pages import hook_example

import cellcite
from cellcite.testing import ScriptedModel, ask, check_builder, check_reasoner, sheet_from

SHEET = sheet_from("Item | 2023 | 2024\nRent | 1200 | 1350\nTravel | 300 | 280")


def test_register_reasoners_adds_one_that_calls_the_model(install):
    install("doc", hook_example("register_reasoners"))
    model = ScriptedModel("It is 1630.", "sum('C2:C3')")
    answer = ask("All of 2024?", SHEET, reasoner="one-shot", model=model)
    assert (answer.values, answer.cells) == ([1630], ["Sheet1!C2", "Sheet1!C3"])
    assert (answer.model_calls, answer.reasoner) == (2, "one-shot")
    assert 'A2="Rent"' in model.prompts[0]
    check_reasoner("one-shot")


def test_register_builders_adds_a_construction_mode(install, costs):
    install("doc", hook_example("register_builders"))
    book = cellcite.open(costs, builder="plain")
    assert book.tree("Costs").builder == "plain"
    assert sorted(book.run('"C2"').context) == ["Costs!A2", "Costs!C1"]
    check_builder("plain")


def test_register_readers_adds_a_kind_of_file(install, tmp_path):
    install("doc", hook_example("register_readers"))
    path = tmp_path / "rows.json"
    path.write_text(json.dumps([["Fruit", "Crates"], ["Pears", 12], ["Plums", 30]]))
    assert cellcite.open(path).ask("sum of B2:B3").values == [42]
    path.write_text("{")
    with pytest.raises(cellcite.InputError, match=r"^rows\.json cannot be read"):
        cellcite.open(path)


def test_register_selectors_adds_a_judge_between_rivals(install):
    install("doc", hook_example("register_selectors"))
    program = "answer = plan.sum([leaf for leaf in leaves(tree) if leaf.cell in ('B2', 'C2')])"
    lookup = {"answer": 1350, "plan": "'C2'"}
    model = ScriptedModel(lambda prompt: program if "Python program" in prompt else lookup)
    answer = ask("Rent in 2024?", SHEET, reasoner="astra", model=model, selector="simplest")
    assert (answer.values, answer.candidates[0].values, answer.model_calls) == ([1350], [2550], 2)


def test_register_models_adds_a_back_end(install, costs):
    install("doc", hook_example("register_models"))
    answer = cellcite.open(costs, reasoner="planner", model='parrot/PLAN: "C2"').ask("Rent in 2024?")
    assert (answer.cells, answer.model_calls, answer.cost) == (["Costs!C2"], 1, 0)


def test_register_embedders_adds_vectors(install, costs):
    install("doc", hook_example("register_embedders"))
    vectors = cellcite.open(costs, embedder="letters").start().embed(["Rent", "tern", "abc"])
    assert np.allclose(vectors @ vectors[0], [1, 1, 0])
