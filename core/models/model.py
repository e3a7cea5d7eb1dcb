"""What passes between Cellcite and a model back end."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..errors import CellciteError, ModelError

BYTES_PER_TOKEN = 3  # on the safe side: tables run at 3 to 4, and Chinese at about 3
_SHORTEST_KEY = 8
_KEY_VARIABLE = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS)(_|$)", re.IGNORECASE)


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Request:
    """One try at one call. The back end neither retries nor counts: `Run` does."""

    model: str
    messages: tuple[Message, ...]
    temperature: float = 0.0
    max_tokens: int | None = None
    timeout: float = 120.0  # the seconds that are left
    api_base: str | None = None
    api_key_env: str | None = None
    context_tokens: int | None = None

    @property
    def text(self) -> str:
        """The messages, as a person reads them."""
        return "\n\n".join(f"[{role}]\n{content}" for role, content in self.messages)


@dataclass(frozen=True)
class Reply:
    """A count that the back end leaves out is estimated. `cost` is in US dollars."""

    text: str
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    cost: float | None = None
    cut: bool = False  # the model ran out of room


Backend = Callable[[Request], Reply]


class ModelBusy(ModelError):
    """An outage or a rate limit: worth another try, after `retry_after` seconds if the server said so."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class ReplyError(ModelError):
    """The model is there, but its reply was empty, cut or malformed."""


class TooLong(ModelError):
    """A prompt that does not fit in the model's context."""


class DryRun(CellciteError):
    """Raised in place of the first call of a dry run. Its message is what would have been sent."""


def provider_of(model: str) -> str:
    """The prefix of a name such as "ollama_chat/llama3", or "" when it has none."""
    prefix, slash, _ = model.partition("/")
    return prefix if slash else ""


def count_tokens(text: str) -> int:
    """An estimate that needs no tokenizer, and so no download."""
    return -(-len(text.encode(errors="replace")) // BYTES_PER_TOKEN)


def without_keys(text: str, key_variable: str | None = None) -> str:
    """The text with every key that the environment holds blanked out, and any password in a URL."""
    names = [name for name in os.environ if name == key_variable or _KEY_VARIABLE.search(name)]
    for key in sorted((os.environ[name].strip() for name in names), key=len, reverse=True):
        if len(key) >= _SHORTEST_KEY:
            text = text.replace(key, "[key]")
    return re.sub(r"(?<=://)[^/\s:@]+:[^/\s@]+@", "[key]@", text)
