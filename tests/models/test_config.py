import pytest

from cellcite.addin.config import leaves_machine, load_profiles, load_settings, settings_file
from cellcite.core.errors import InputError
from cellcite.core.settings import Settings

FILE = """version = 1
model = "desk"
timeout = 30
cascade = ["mine"]

[models.desk]
model = "openai/qwen"
api_base = "http://127.0.0.1:8080/v1"

[models.hosted]
model = "anthropic/claude"
api_key_env = "WORK_KEY"

[plugins.astra]
k = 3
"""


def test_a_key_in_the_environment_turns_nothing_on(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-lying-around")
    assert load_settings() == Settings()
    assert load_profiles(Settings()) == []


def test_flags_beat_the_environment_which_beats_the_file(monkeypatch):
    settings_file().write_text(FILE, encoding="utf-8-sig")
    stored = load_settings(timeout=None)
    assert (stored.model, stored.timeout, stored.cascade) == ("openai/qwen", 30, ("mine",))
    assert stored.plugins == {"astra": {"k": 3}}
    monkeypatch.setenv("CELLCITE_TIMEOUT", "20")
    monkeypatch.setenv("CELLCITE_TRACE", "yes")
    assert (load_settings().timeout, load_settings().trace) == (20, True)
    assert (load_settings(timeout=10).timeout, load_settings(trace=False).trace) == (10, False)


def test_another_model_does_not_inherit_the_files_server():
    settings_file().write_text(FILE)
    assert load_settings(model="gemini/flash").api_base is None
    assert load_settings(model="hosted").api_key_env == "WORK_KEY"
    assert load_settings(model="none").model is None


def test_profiles_say_whether_data_leaves_the_machine():
    settings_file().write_text(FILE)
    settings = load_settings()
    desk, hosted = load_profiles(settings)
    assert [(each.name, each.leaves_machine) for each in (desk, hosted)] == [
        ("desk", False),
        ("hosted", True),
    ]
    assert (hosted.apply(settings).model, hosted.apply(settings).api_base) == ("anthropic/claude", None)


@pytest.mark.parametrize(
    ("model", "api_base", "leaves"),
    [
        ("ollama_chat/llama3", None, False),
        ("ollama_chat/gpt-oss:120b-cloud", None, True),
        ("openai/x", "http://[::1]:80/v1", False),
        ("openai/x", "http://localhost.example.com/v1", True),
        ("openai/x", None, True),
    ],
)
def test_only_a_server_on_this_machine_keeps_the_data(model, api_base, leaves, monkeypatch):
    monkeypatch.delenv("OLLAMA_API_BASE", raising=False)
    assert leaves_machine(model, api_base) is leaves


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('modle = "x"', "Did you mean model"),
        ('timeout = "soon"', "timeout .* a number above 0"),
        ("max_calls = true", "whole number"),
        ("version = 2", "not of version 1"),
        ("model = ", "cannot be read as TOML"),
        ('api_key = "sk-secret"', "api_key_env"),
        ('api_key_env = "sk-secret"', "not the key itself"),
        ('api_base = "localhost:80"', "starts with http"),
        ('[models.desk]\napi_base = "http://x"', "with a `model`"),
    ],
)
def test_a_bad_file_gets_one_clear_line(text, message):
    settings_file().write_text(text)
    with pytest.raises(InputError, match=message) as caught:
        load_settings()
    assert "sk-secret" not in str(caught.value)


def test_a_bad_variable_is_named(monkeypatch):
    monkeypatch.setenv("CELLCITE_TIMEOUT", "nan")
    with pytest.raises(InputError, match="CELLCITE_TIMEOUT"):
        load_settings()
