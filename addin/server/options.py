"""What whoever starts the server decides. No request can change any of it."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...core.settings import Settings
from ..config import Profile


def new_token() -> str:
    return secrets.token_urlsafe(32)


@dataclass(frozen=True)
class Options:
    """With `team`, users type the token themselves: no page carries it, and nothing is kept for them."""

    token: str = field(default_factory=new_token, repr=False)
    settings: Settings = field(default_factory=Settings)
    profiles: Sequence[Profile] = ()  # the models that a request may name
    file: Path | None = None  # what the browser view opens with
    team: bool = False
    public_url: str | None = None  # where a team's proxy answers

    # Limits, each for one worker.
    body_bytes: int = 300_000_000  # a snapshot of 1,048,576 rows and 20 columns takes about 220 MB
    cache_bytes: int = 1_000_000_000
    requests_a_second: int = 1_000
    questions_at_once: int = 48
