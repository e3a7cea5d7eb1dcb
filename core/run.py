"""The work on one question: its settings, its deadline, what it spent and what it did.

Every model call goes through `Run.chat`, so the limits and the accounts hold for any back end.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from threading import Event, Lock
from typing import TYPE_CHECKING, Any, TypeVar

from .errors import CellciteError, ModelError, PlanError, PluginError
from .models.model import (
    Backend,
    DryRun,
    Message,
    Reply,
    ReplyError,
    Request,
    TooLong,
    count_tokens,
    provider_of,
    without_keys,
)
from .plugging.registry import Registry
from .settings import Settings

if TYPE_CHECKING:
    from numpy.typing import NDArray

T = TypeVar("T")

DEFAULT_BACKEND = "litellm"
DEFAULT_CONTEXT_TOKENS = 32_000  # for a model that its back end does not know
REPLY_CHARACTERS = 1_000_000
ECHO_CHARACTERS = 2_400  # of a faulty reply: room for a program, but a rambling one cannot swell the repair


@dataclass
class Usage:
    """What the model calls of one question cost. `cost` is in US dollars, None where it is not known."""

    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost: float | None = None


@dataclass(eq=False)
class Run:
    """What every builder, reasoner and selector is handed. Threads may share it."""

    settings: Settings
    registry: Registry
    on_step: Callable[[str], None] | None = None  # a host's progress display
    cancelled: Event = field(default_factory=Event)
    started: float = field(default_factory=time.perf_counter)
    usage: Usage = field(default_factory=Usage)
    trace: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)  # of the reasoners that `auto` went on without
    _calls_begun: int = field(default=0, init=False, repr=False)
    _accounts: Lock = field(default_factory=Lock, init=False, repr=False)

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self.started

    @property
    def seconds_left(self) -> float:
        return self.settings.timeout - self.seconds

    def without_question(self) -> "Run":
        """This run with no reasoner, for a tree that is wanted for its own sake."""
        return replace(self, settings=replace(self.settings, reasoner=""))

    def step(self, what: str) -> None:
        """Record a step or a fallback in the trace, and stop here if the user cancelled."""
        self.tell(what)
        self.trace.append(what)

    def tell(self, what: str) -> None:
        """Say how far a step has come. Unlike `step`, this stays out of the trace."""
        self.stop_if_cancelled()
        if self.on_step:
            self.on_step(what)

    def complete(
        self,
        prompt: str,
        *,
        system: str = "",
        temperature: float = 0.0,
        model: str | None = None,
        max_tokens: int | None = None,
    ) -> str:
        """The model's reply to one prompt. Raises `ModelError`."""
        return self.chat(
            _opening(prompt, system), temperature=temperature, model=model, max_tokens=max_tokens
        )

    def ask(
        self,
        prompt: str,
        parse: Callable[[str], T],
        *,
        system: str = "",
        temperature: float = 0.0,
        model: str | None = None,
        repairs: int = 1,
        echo: int = ECHO_CHARACTERS,
    ) -> T:
        """The parsed reply. When `parse` raises `ReplyError` or `PlanError`, the model is shown why.

        `echo` is how many characters from the end of its faulty reply it sees again.
        """
        messages = _opening(prompt, system)
        while True:
            reply = ""
            try:
                reply = self.chat(messages, temperature=temperature, model=model)
                return parse(reply)
            except (ReplyError, PlanError) as error:
                if repairs <= 0:
                    raise ReplyError(f"The model's reply could not be used. {error}") from error
                repairs -= 1
                self.step(f"Asking the model to mend its reply: {error}")
                complaint = (
                    f"That reply cannot be used. {error}\nReply again, in the form that was asked for."
                )
                messages += [
                    Message("assistant", reply[-echo:] or "(nothing usable)"),
                    Message("user", complaint),
                ]

    def chat(
        self,
        messages: Sequence[Message],
        *,
        temperature: float = 0.0,
        model: str | None = None,
        max_tokens: int | None = None,
    ) -> str:
        """One call, within the deadline and the call budget, tried again after an outage or a rate limit."""
        from .models.sending import send

        request = replace(
            self._request(model), messages=tuple(messages), temperature=temperature, max_tokens=max_tokens
        )
        tokens = count_tokens(request.text)
        if self.settings.dry_run:
            head = (
                f"Dry run: nothing was sent. {request.model} would first get this (about {tokens:,} tokens):"
            )
            raise DryRun(f"{head}\n\n{request.text}")
        if request.context_tokens:
            self.require_fit(request.text, "The prompt", model)
        with self._accounts:
            if self._calls_begun >= self.settings.max_calls:
                raise ModelError(
                    f"The question used up its {self.settings.max_calls} model calls (max_calls)."
                )
            self._calls_begun += 1
        self.step(f"Asking {request.model} (about {tokens:,} tokens)")
        reply = send(request, self._backend(request.model), self)
        self._account(reply, tokens)
        text = without_keys(reply.text[:REPLY_CHARACTERS], request.api_key_env).strip()
        if self.settings.trace:
            self.trace.append(f"Sent:\n{request.text}\n\nReceived:\n{text}")
        if reply.cut or len(reply.text) > REPLY_CHARACTERS:
            raise ReplyError("The model's reply was cut off before its end.")
        if not text:
            raise ReplyError("The model's reply was empty.")
        return text

    def context_size(self, model: str | None = None) -> int:
        """The longest prompt in tokens: the setting, else the back end's `context_size(request)`."""
        request = self._request(model)
        if request.context_tokens or self.settings.dry_run:
            return request.context_tokens or DEFAULT_CONTEXT_TOKENS
        look_up = getattr(self._backend(request.model), "context_size", None)
        return (look_up and look_up(request)) or DEFAULT_CONTEXT_TOKENS

    def require_fit(self, text: str | int, what: str = "The whole table", model: str | None = None) -> None:
        """Raise `TooLong` unless the text, or so many tokens, fits in the model's context."""
        tokens, room = text if isinstance(text, int) else count_tokens(text), self.context_size(model)
        if tokens > room:
            raise TooLong(
                f"{what} does not fit in the model's context: it needs {tokens:,} tokens or more, of "
                f"{room:,}. The reasoner `planner` and the builders `layout` and `pss` need no whole "
                "table. If the model takes more, set context_tokens."
            )

    def embed(self, texts: Sequence[str], embedder: str | None = None) -> "NDArray[Any]":
        """One unit vector a text, from the embedder named here or in the settings."""
        name = embedder or self.settings.embedder
        if name is None:
            raise PluginError("No embedder is named. Name one in the setting `embedder`.")
        self.stop_if_cancelled()
        vectors: NDArray[Any] = self.registry.get("embedders", name)(texts, self)
        return vectors

    def _request(self, model: str | None) -> Request:
        """The server and key of the settings' model serve another model only if it has the same provider."""
        settings = self.settings
        name = model or settings.model
        if not name:
            raise ModelError(
                "This needs a model, and none is named. Name one with --model or in the settings."
            )
        request = Request(
            name, (), context_tokens=settings.context_tokens if name == settings.model else None
        )
        if settings.model and provider_of(name) != provider_of(settings.model):
            return request
        return replace(request, api_base=settings.api_base, api_key_env=settings.api_key_env)

    def _backend(self, model: str) -> Backend:
        prefix = model.partition("/")[0]
        name = prefix if self.registry.has("models", prefix) else DEFAULT_BACKEND
        backend: Backend = self.registry.get("models", name)
        return backend

    def stop_if_cancelled(self) -> None:
        if self.cancelled.is_set():
            raise CellciteError("Cancelled.")

    def _account(self, reply: Reply, estimate: int) -> None:
        with self._accounts:
            usage = self.usage
            so_far = usage.cost if usage.calls else 0.0
            usage.cost = None if so_far is None or reply.cost is None else so_far + reply.cost
            usage.calls += 1
            usage.prompt_tokens += reply.prompt_tokens or estimate
            usage.completion_tokens += reply.completion_tokens or count_tokens(reply.text)


def _opening(prompt: str, system: str) -> list[Message]:
    return [*([Message("system", system)] if system else []), Message("user", prompt)]
