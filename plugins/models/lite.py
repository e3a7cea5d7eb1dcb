"""The one home of LiteLLM, which is imported on the first call and told to stay offline."""

import logging
import os
import re
import time
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any

from ...core.errors import ModelError
from ...core.models.model import ModelBusy, Reply, ReplyError, Request, TooLong, provider_of, without_keys

OLLAMA_CONTEXT_TOKENS = 8_192  # Ollama's own default is smaller, and it cuts a longer prompt in silence
OLLAMA_REPLY_TOKENS = 2_048
_DETAIL_CHARACTERS = 240
_OFFLINE = {
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_OFFLINE_MODE": "true",
    "LITELLM_MODE": "PRODUCTION",
}
_OVERLONG = re.compile(
    r"context (length|window|size)|context_length|prompt is too long|too many tokens", re.I
)
_KEY_LIKE = re.compile(r"\b(sk-|AIza|Bearer )\S+|(?<=key=)[^&\s]+")


@cache
def _litellm() -> Any:
    os.environ.update(_OFFLINE)
    import litellm

    litellm.disable_hf_tokenizer_download = True
    litellm.suppress_debug_info = True
    for name in ("LiteLLM", "LiteLLM Router", "LiteLLM Proxy"):
        logging.getLogger(name).disabled = True  # its messages repeat what a server says, keys included
    return litellm


class LiteLLM:
    """One try at a chat completion."""

    def __call__(self, request: Request) -> Reply:
        options = _options(request)
        litellm = _litellm()
        try:
            response = litellm.completion(**options)
        except Exception as error:  # noqa: BLE001 - LiteLLM passes on the errors of many libraries
            raise _explained(error, request) from None
        if not response.choices:
            raise ReplyError("The model's reply was empty.")
        choice, usage = response.choices[0], getattr(response, "usage", None)
        return Reply(
            text=choice.message.content or "",
            prompt_tokens=usage and usage.prompt_tokens,
            completion_tokens=usage and usage.completion_tokens,
            cost=response._hidden_params.get("response_cost") or None,
            cut=choice.finish_reason == "length",
        )

    def context_size(self, request: Request) -> int | None:
        """From the list that LiteLLM ships. Its own look-up would ask some servers."""
        if _is_ollama(request):
            return OLLAMA_CONTEXT_TOKENS
        known, name = _litellm().model_cost, _name(request)
        size: int | None = (known.get(name) or known.get(name.partition("/")[2], {})).get("max_input_tokens")
        return size


backend = LiteLLM()


def _name(request: Request) -> str:
    return request.model.removeprefix("litellm/")


def _is_ollama(request: Request) -> bool:
    return provider_of(_name(request)) in ("ollama", "ollama_chat")


def _options(request: Request) -> dict[str, Any]:
    options: dict[str, Any] = {
        "model": _name(request),
        "messages": [message._asdict() for message in request.messages],
        "temperature": request.temperature,
        "max_tokens": request.max_tokens,
        "timeout": request.timeout,
        "api_base": request.api_base,
        "api_key": _key(request),
        "max_retries": 0,
        "drop_params": True,  # some models take no temperature
    }
    if _is_ollama(request):
        options["num_ctx"] = (request.context_tokens or OLLAMA_CONTEXT_TOKENS) + OLLAMA_REPLY_TOKENS
    return {name: value for name, value in options.items() if value is not None}


def _key(request: Request) -> str | None:
    """None leaves it to LiteLLM, which reads the provider's usual variable."""
    if request.api_key_env:
        if key := os.environ.get(request.api_key_env, "").strip():
            return key
        raise ModelError(f"The variable that api_key_env names for {request.model} is not set.")
    if request.api_base and provider_of(_name(request)) == "openai" and not os.environ.get("OPENAI_API_KEY"):
        return "none"  # a local server wants no key, but the client insists on one
    return None


def _explained(error: Exception, request: Request) -> ModelError:
    """LiteLLM's error as one line for the user, of a class that says whether to try again."""
    model, status, said = request.model, getattr(error, "status_code", None), str(error)
    kind = type(error).__name__
    if status == 429:
        return ModelBusy(f"{model} is over its rate limit or quota.", _retry_after(error))
    if status in (401, 403) or re.search(r"api[_ ]key|credentials", said, re.I):
        return ModelError(f"The API key for {model} is missing or was refused. Check the key's variable.")
    if "Provider NOT provided" in said:
        return ModelError(
            f"{model!r} names no provider. Write it as openai/NAME, ollama_chat/NAME or the like."
        )
    if kind == "ContextWindowExceededError" or status == 413 or _OVERLONG.search(said):
        return TooLong(f"The prompt is too long for {model}. Set context_tokens to what the model takes.")
    if kind == "Timeout":
        return ModelBusy(f"The call to {model} timed out.")
    if re.search(r"connection (error|refused|reset)|connecterror|name or service", said, re.I):
        return ModelBusy(f"The server of {model} cannot be reached. Check api_base and that it is running.")
    detail = _detail(said, request)
    if isinstance(status, int) and status >= 500:
        return ModelBusy(f"The server of {model} failed ({detail}).", _retry_after(error))
    if status == 404:
        return ModelError(f"The server has no model {model} ({detail}). Check the name and api_base.")
    return ModelError(f"The call to {model} failed ({detail}).")


def _detail(said: str, request: Request) -> str:
    """Keys go before the text is cut, so that no half of one is left."""
    text = _KEY_LIKE.sub("[key]", without_keys(said, request.api_key_env)).partition("Traceback")[0]
    text = re.sub(r"^((litellm\.)?\w+(Error|Exception)\s*[:-]\s*)+", "", " ".join(text.split()))
    return text[:_DETAIL_CHARACTERS].rstrip(". ")


def _retry_after(error: Exception) -> float | None:
    """The wait that the server asked for, given in seconds or as a date."""
    headers = getattr(error, "litellm_response_headers", None)
    headers = headers or getattr(getattr(error, "response", None), "headers", None) or {}
    text = headers.get("retry-after", "")
    if re.fullmatch(r"\d+(\.\d+)?", text):
        return float(text)
    try:
        return max(0.0, parsedate_to_datetime(text).timestamp() - time.time())
    except ValueError:
        return None
