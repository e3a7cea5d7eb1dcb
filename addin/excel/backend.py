"""Asks the pane's Flask backend about a snapshot: the user's running server, or else one in this process."""

import json
from dataclasses import fields, replace
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener

from ...core.answers.answer import Answer, Json, Reading
from ...core.errors import CellciteError
from ...core.settings import Settings
from ..config import load_profiles, load_settings
from ..running import Running, find_server

_SECONDS_TO_SEND = 60  # on top of the time that a question is allowed


def ask_backend(snapshot: Json, question: str, settings: Settings) -> Answer:
    """Whichever backend answers, the sheet goes to no model but the one in `settings`."""
    asked = {
        "sheets": [snapshot],
        "question": question,
        "builder": settings.builder,
        "reasoner": settings.reasoner,
    }
    server = find_server()
    if server and (model := _model_on(server, settings)):
        reply = _call(server, "ask", asked | {"model": model}, settings)
    else:
        reply = _in_process(asked, settings)
    if reply["status"] == "error":
        raise CellciteError(reply["text"])
    return answer_from(reply)


def answer_from(reply: Json) -> Answer:
    """The inverse of `Answer.to_dict`. What the backend adds for the pane is left out."""

    def known(kind: type[Reading], given: Json) -> Json:
        return {each.name: given[each.name] for each in fields(kind) if each.name in given}

    candidates = [Reading(**known(Reading, each)) for each in reply["candidates"]]
    return replace(Answer(**known(Answer, reply)), candidates=candidates)


def _model_on(server: Running, settings: Settings) -> str | None:
    """The server's name for our model. None if it lacks that, or a setting is one no request can make."""
    stored = load_settings()
    if settings.model is None:
        same = all(
            getattr(settings, name) == getattr(stored, name) for name in ("timeout", "dry_run", "trace")
        )
        return "none" if same else None
    if replace(settings, builder=stored.builder, reasoner=stored.reasoner) != stored or settings.dry_run:
        return None
    ours = load_profiles(settings)[0]
    offered = _call(server, "session", None, settings).get("models", ())
    return ours.name if {"name": ours.name, "leaves_machine": ours.leaves_machine} in offered else None


def _call(server: Running, route: str, body: Json | None, settings: Settings) -> Json:
    headers = {"Authorization": f"Bearer {server.token}", "Content-Type": "application/json"}
    request = Request(f"{server.url}/api/{route}", json.dumps(body).encode() if body else None, headers)
    opener = build_opener(ProxyHandler({}), HTTPSHandler(context=server.tls))
    try:
        try:
            response = opener.open(request, timeout=settings.timeout + _SECONDS_TO_SEND)
        except HTTPError as refusal:
            response = refusal
        with response:
            reply: Json = json.load(response)
    except (OSError, ValueError, HTTPException) as error:
        raise CellciteError(
            f"The server at {server.url} stopped answering. Start it again, or stop it."
        ) from error
    return reply


def _in_process(asked: Json, settings: Settings) -> Json:
    from ..server.app import create_app
    from ..server.options import Options

    options = Options(settings=settings)
    client = create_app(options).test_client()
    response = client.post(
        "/api/ask", data=json.dumps(asked), headers={"Authorization": f"Bearer {options.token}"}
    )
    reply: Json = response.get_json()
    return reply
