"""The Flask application: the pages, the API and what guards them."""

import mimetypes
from html import escape
from importlib.metadata import version
from pathlib import Path

from flask import Flask, Response, jsonify, request, send_from_directory

from ...core.answers.answer import Json
from ..running import proof
from .asking import asking_routes
from .desk import Desk, failure
from .guard import Guard
from .inspecting import inspecting_routes
from .options import Options
from .viewing import viewing_routes

PANE = Path(__file__).parent.parent / "pane"
MANIFESTS = Path(__file__).parents[2] / "manifests"

_VIEW_POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
# Office.js must come from Microsoft, sets inline styles, and on the web runs in a frame.
_OFFICE_POLICY = (
    "default-src 'self'; base-uri 'none'; form-action 'none'; style-src 'self' 'unsafe-inline'; "
    "script-src 'self' https://appsforoffice.microsoft.com https://ajax.aspnetcdn.com; "
    "connect-src 'self' https://appsforoffice.microsoft.com; "
    "frame-ancestors https://*.officeapps.live.com https://*.office.com https://*.sharepoint.com "
    "https://onedrive.live.com https://*.cloud.microsoft"
)


def create_app(options: Options) -> Flask:
    """One worker. Workers share nothing, so any number may stand behind one address."""
    # Windows takes this from the registry, which often says text/plain, and browsers then refuse modules.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask("cellcite", static_folder=PANE, static_url_path="/static")
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.json.compact = True  # type: ignore[attr-defined]
    desk, guard = Desk(options), Guard(options)
    app.before_request(lambda: guard.check(request))
    app.after_request(_with_safe_headers)
    app.register_error_handler(Exception, _error_reply)
    for routes in (asking_routes, inspecting_routes, viewing_routes):
        app.register_blueprint(routes(desk), url_prefix="/api")
    _add_pages(app, options)
    return app


def _add_pages(app: Flask, options: Options) -> None:
    def page(name: str, policy: str = _VIEW_POLICY) -> Response:
        token = "" if options.team else escape(options.token)
        text = (PANE / name).read_text(encoding="utf-8").replace("{{ token }}", token)
        return Response(text, headers={"Content-Security-Policy": policy, "Cache-Control": "no-store"})

    @app.get("/")
    def browser_view() -> Response:
        return page("view.html")

    @app.get("/pane.html")
    def task_pane() -> Response:
        return page("pane.html", _OFFICE_POLICY)

    @app.get("/functions.json")
    def function_metadata() -> Response:
        reply = send_from_directory(MANIFESTS, "functions.json")
        # Excel on the web fetches this public file from its own origin.
        reply.headers["Access-Control-Allow-Origin"] = "*"
        return reply

    @app.get("/health")
    def health() -> Json:
        reply = {"name": "cellcite", "version": version("cellcite")}
        # A team's token may be short enough to guess from a proof.
        if (challenge := request.args.get("challenge")) and not options.team:
            reply["proof"] = proof(options.token, challenge)
        return reply


def _with_safe_headers(reply: Response) -> Response:
    reply.headers.setdefault("Content-Security-Policy", _VIEW_POLICY)
    reply.headers["X-Content-Type-Options"] = "nosniff"
    reply.headers["Referrer-Policy"] = "same-origin"
    if request.path.startswith("/api/"):
        reply.headers["Cache-Control"] = "no-store"
    elif request.path.startswith("/static/icons/"):
        reply.headers["Cache-Control"] = "max-age=86400"  # Excel drops a ribbon icon that it may not keep.
    return reply


def _error_reply(error: Exception) -> Response:
    text, status = failure(error)
    reply = jsonify(text)
    reply.status_code = status
    if status == 429:
        reply.headers["Retry-After"] = "1"
    return reply
