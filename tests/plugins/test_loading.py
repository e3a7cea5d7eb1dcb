"""Which plugins are imported, and when; and what becomes of one that cannot be."""

import json
import sys

import pytest
from outsiders import HANG, PRELUDE, RENT, offering

import cellcite
from cellcite.core.plugging import installed

GOOD = offering("reasoners", "good", RENT)


def test_the_listing_has_package_version_and_description(install, cli):
    install("good", GOOD)
    lines = [line.split() for line in cli("plugins").out.splitlines()]
    assert ["good", "acme-good", "1.2", "Does", "good"] in lines
    names = json.loads(cli("plugins", "--json").out)
    assert list(names) == ["readers", "builders", "reasoners", "selectors", "models", "embedders"]
    assert {"good", "local"} <= set(names["reasoners"])


def test_a_question_with_built_in_names_neither_scans_nor_imports(install, costs, monkeypatch):
    install("good", GOOD)
    monkeypatch.setattr(installed, "entry_points", None)
    assert cellcite.open(costs).ask("what is in C2").values == [1350]
    assert "acme_good" not in sys.modules


@pytest.mark.parametrize("spelling", ["good", "acme-good", "Acme_Good"])
def test_a_disabled_plugin_is_never_imported(install, cli, costs, monkeypatch, spelling):
    install("good", GOOD)
    monkeypatch.setenv("CELLCITE_DISABLED", spelling)
    listing = cli("plugins")
    assert (listing.out.split()[-4:], listing.err) == (["disabled", "good", "acme-good", "1.2"], "")
    assert "Disabled in the settings: good" in cli("ask", costs, "q", "--reasoner", "good").err
    assert "acme_good" not in sys.modules


def test_a_built_in_plugin_can_be_disabled_and_a_misspelt_one_is_reported(cli, monkeypatch):
    monkeypatch.setenv("CELLCITE_DISABLED", "ohd,ohdd")
    listing = cli("plugins", "--json")
    assert "ohd" not in listing.out
    assert listing.err.count("\n") == 1 and "'ohdd'" in listing.err


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import not_there", "ModuleNotFoundError: No module named 'not_there' (acme_bad.py, line 1)"),
        ("def (", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit: 3"),
        (HANG, "took over 1 s"),
        ("def register_reasoners(register): pass", "@cellcite.hookimpl"),
        (f"{PRELUDE}@hookimpl\ndef register_reasoner(register): pass", "register_reasoner"),
        (f"{PRELUDE}@hookimpl\ndef register_reasoners(add): pass", "add"),
        (
            f"{PRELUDE}@hookimpl\ndef register_reasoners(register): register('bad', len); 1 / 0",
            "ZeroDivision",
        ),
        (f"{PRELUDE}@hookimpl\ndef register_reasoners(register): register('bad', 3)", "must be a function"),
        (offering("reasoners", "two words", RENT), "is no name"),
    ],
)
def test_one_that_fails_to_load_is_named_and_the_rest_work(install, cli, costs, monkeypatch, source, cause):
    monkeypatch.setattr(installed, "IMPORT_SECONDS", 1 if source == HANG else 20)
    install("bad", source)
    install("good", GOOD)
    book = cellcite.open(costs, reasoner="good")
    assert book.ask("anything").values == [1350]
    (problem,) = book.registry.problems()
    assert problem.startswith("The plugin 'bad' (acme-bad 1.2) failed to load") and cause in problem
    with pytest.raises(cellcite.PluginError, match=r"no reasoner named 'bad'.*acme-bad 1\.2"):
        book.registry.get("reasoners", "bad")


def test_a_lazy_target_that_is_missing_shows_in_the_listing(install, cli, costs):
    install("lazy", f"{PRELUDE}@hookimpl\ndef register_reasoners(register): register('lazy', 'gone:reason')")
    assert "reasoner 'lazy' (acme-lazy 1.2) failed to load: ModuleNotFoundError" in cli("plugins").err
    assert (
        "reasoner 'lazy' (acme-lazy 1.2) failed: Module" in cli("ask", costs, "q", "--reasoner", "lazy").err
    )


def test_a_built_in_name_stays_with_the_built_in(install, cli, costs):
    install("thief", offering("reasoners", "local", RENT))
    assert "'local' is built in, so what 'thief' (acme-thief 1.2)" in cli("plugins").err
    book = cellcite.open(costs, reasoner="local")
    assert book.registry.names("reasoners").count("local") == 1
    assert book.ask("what is in B2").values == [1200]


def test_a_name_claimed_twice_goes_to_neither_until_one_is_disabled(install, costs):
    install("one", GOOD)
    install("two", GOOD.replace("C2", "B2"))
    with pytest.raises(cellcite.PluginError, match=r"'one' \(acme-one 1.2\) and 'two' \(acme-two 1.2\)"):
        cellcite.open(costs, reasoner="good").ask("q")
    assert cellcite.open(costs, reasoner="good", disabled=["one"]).ask("q").values == [1200]
    assert cellcite.open(costs, reasoner="good", disabled=["two"]).ask("q").values == [1350]
