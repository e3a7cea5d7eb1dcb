"""Who may talk to the server: Host, Origin, token, body size and rate."""

import hmac
import time
from threading import Lock
from urllib.parse import urlsplit

from flask import Request
from werkzeug.exceptions import (
    Forbidden,
    LengthRequired,
    RequestEntityTooLarge,
    TooManyRequests,
    Unauthorized,
)

from .options import Options

_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP")
_BURST_SECONDS = 2


class Guard:
    """Refuses a request before its body is read."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._public = urlsplit((options.public_url or "").lower())
        # Apart, so that requests without the token cannot use up the allowance of those with it.
        self._allowances = {known: _Allowance(options.requests_a_second) for known in (True, False)}

    def check(self, request: Request) -> None:
        self._check_source(request)
        if not request.path.startswith("/api/"):
            return
        given = request.headers.get("Authorization", "").encode(errors="replace")
        known = hmac.compare_digest(given, f"Bearer {self._options.token}".encode())
        if not self._allowances[known].take():
            raise TooManyRequests("Too many requests at once. Try again in a second.", retry_after=1)
        if not known:
            raise Unauthorized("The token is missing or wrong.")
        if request.method == "POST":
            self._check_size(request.content_length)

    def _check_source(self, request: Request) -> None:
        """The Host check stops a site whose name was pointed at this machine; the Origin check, any other."""
        host = request.headers.get("Host", "").lower()
        name, _, port = host.rpartition(":")
        if (name if port.isdecimal() else host) not in _LOOPBACK_NAMES and (
            not host or host != self._public.netloc
        ):
            raise Forbidden("Cellcite does not answer under this host name.")
        own = [f"{request.scheme}://{host}"]
        if self._public.netloc:
            own.append(f"{self._public.scheme}://{self._public.netloc}")
        if request.headers.get("Origin", own[0]).lower() not in own:
            raise Forbidden("Cellcite answers only its own pages.")
        if not self._options.team and any(header in request.headers for header in _PROXY_HEADERS):
            raise Forbidden("Behind a proxy Cellcite needs a team token. Set CELLCITE_TOKEN.")

    def _check_size(self, length: int | None) -> None:
        if length is None:
            raise LengthRequired("The request needs a Content-Length.")
        if length > self._options.body_bytes:
            raise RequestEntityTooLarge(
                f"The request has {length:,} bytes, and the limit is {self._options.body_bytes:,}."
            )


class _Allowance:
    """A token bucket."""

    def __init__(self, a_second: int) -> None:
        self._a_second = a_second
        self._left = self._most = float(a_second * _BURST_SECONDS)
        self._counted = time.monotonic()
        self._lock = Lock()

    def take(self) -> bool:
        with self._lock:
            now = time.monotonic()
            self._left = min(self._most, self._left + (now - self._counted) * self._a_second)
            self._counted = now
            if self._left < 1:
                return False
            self._left -= 1
            return True
