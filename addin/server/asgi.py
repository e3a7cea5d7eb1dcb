"""The application under uvicorn, in one process or in several."""

import asyncio
import json
import os
import socket
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from threading import Event
from typing import Any

import uvicorn
from a2wsgi import WSGIMiddleware
from uvicorn.supervisors import Multiprocess

from ...core.settings import Settings
from ..config import Profile
from .app import create_app
from .options import Options
from .progress import GONE

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Message, Receive, Send], Awaitable[None]]

_SPARE_THREADS = 32  # beyond those that may be waiting for a model
_SECONDS_TO_FINISH = 2
_HANDOVER = "CELLCITE_WORKER_OPTIONS"


def application(options: Options) -> Application:
    """Flask as an ASGI application that is told when a client hangs up, which is how a client cancels."""
    threads = options.questions_at_once + _SPARE_THREADS
    flask: Any = WSGIMiddleware(create_app(options), workers=threads)  # type: ignore[arg-type]

    async def serve(scope: Message, receive: Receive, send: Send) -> None:
        gone = scope[GONE] = Event()
        watchers: list[asyncio.Future[Message]] = []

        async def receive_then_watch() -> Message:
            message = await receive()
            if not message.get("more_body"):
                # After the body, the only message that can come is the end of the connection.
                watchers.append(asyncio.ensure_future(receive()))
                watchers[-1].add_done_callback(lambda _: gone.set())
            return message

        try:
            await flask(scope, receive_then_watch, send)
        finally:
            for watcher in watchers:
                watcher.cancel()

    return serve


def worker() -> Application:
    """What each of several workers runs. They start afresh, so their options come in the environment."""
    given = json.loads(os.environ.pop(_HANDOVER))
    settings: dict[str, Any] = {
        name: tuple(value) if type(value) is list else value for name, value in given["settings"].items()
    }
    rebuilt = {
        "settings": Settings(**settings),
        "profiles": [Profile(**profile) for profile in given["profiles"]],
        "file": given["file"] and Path(given["file"]),
    }
    return application(Options(**given | rebuilt))


def _as_json(value: object) -> object:
    """For the plugins' tables, and for paths."""
    return dict(value) if isinstance(value, Mapping) else str(value)


def configured(options: Options, tls: tuple[Path, Path] | None = None, workers: int = 1) -> uvicorn.Config:
    """No access log is kept, and no header of a proxy is believed."""
    return uvicorn.Config(
        application(options) if workers == 1 else f"{__name__}:worker",
        factory=workers > 1,
        workers=workers,
        interface="asgi3",
        ws="none",
        lifespan="off",
        access_log=False,
        log_level="warning",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        ssl_certfile=tls and str(tls[0]),
        ssl_keyfile=tls and str(tls[1]),
    )


def serve(options: Options, listener: socket.socket, tls: tuple[Path, Path] | None, workers: int) -> None:
    """Answer on `listener` until the process is told to stop."""
    config = configured(options, tls, workers)
    with suppress(KeyboardInterrupt):
        if workers == 1:
            uvicorn.Server(config).run([listener])
        else:
            os.environ[_HANDOVER] = json.dumps(asdict(options), default=_as_json)
            Multiprocess(config, [listener]).run()
