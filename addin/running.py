"""How another of the user's programs finds a running server: through a file that only the user can read."""

import hmac
import json
import secrets
import ssl
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from http.client import HTTPException
from pathlib import Path
from urllib.request import HTTPSHandler, ProxyHandler, build_opener

from ..core.folders import settings_folder
from ..core.store import write_json
from .failure import cause_of

DEFAULT_PORT = 23553
LAST_PORT = 65_535
FORMAT = 1
_PATIENCE_SECONDS = 2


@dataclass(frozen=True)
class Running:
    """A server on this machine. `certificate` is the file that vouches for its HTTPS."""

    url: str
    token: str = field(repr=False)
    certificate: str | None = None

    @property
    def tls(self) -> ssl.SSLContext | None:
        if not self.certificate:
            return None
        context = ssl.create_default_context(cafile=self.certificate)
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
        return context


def proof(token: str, challenge: str) -> str:
    """What only a holder of the token can say to a challenge. It gives the token away to nobody."""
    return hmac.new(token.encode(), challenge.encode(errors="replace"), "sha256").hexdigest()


def find_server() -> Running | None:
    """The user's running server. A file left by a dead one gives None, whoever has its port now."""
    try:
        stored = json.loads(_path().read_text(encoding="utf-8"))
        if stored["format"] != FORMAT:
            return None
        server = Running(stored["url"], stored["token"], stored["certificate"])
        challenge = secrets.token_hex(16)
        opener = build_opener(ProxyHandler({}), HTTPSHandler(context=server.tls))
        with opener.open(f"{server.url}/health?challenge={challenge}", timeout=_PATIENCE_SECONDS) as reply:
            return server if json.load(reply)["proof"] == proof(server.token, challenge) else None
    except (OSError, ValueError, KeyError, TypeError, HTTPException):
        return None


@contextmanager
def announced(server: Running) -> Iterator[None]:
    """Let `find_server` find this server while it runs, unless it finds another already."""
    if find_server():
        yield
        return
    path = _path()
    # Where the folder cannot be written the server still serves, and xlwings answers in its own process.
    try:
        write_json(path, FORMAT, asdict(server))
    except OSError as error:
        print(f"`ask --excel` and the macros will not find this server. {cause_of(error)}", file=sys.stderr)
    try:
        yield
    finally:
        with suppress(OSError):
            path.unlink()


def _path() -> Path:
    return settings_folder() / "server.json"
