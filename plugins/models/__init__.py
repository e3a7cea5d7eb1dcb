"""The default model back end."""

from ...core.plugging.hookspecs import Register, hookimpl


@hookimpl
def register_models(register: Register) -> None:
    register("litellm", ".lite:backend", "Any model that LiteLLM can reach, hosted or local")
