"""The web application: its few routes, and the guards that make it safe to leave running."""

import functools
import hashlib
import re
import secrets
from collections.abc import Mapping
from importlib.resources import files
from pathlib import PurePosixPath
from typing import Any

import flask
import pydantic
from werkzeug.exceptions import HTTPException

from haengma.errors import HaengmaError
from haengma.tools.server import HOST
from haengma.tools.server.jobs import Job, Jobs
from haengma.tools.server.questions.common import Question

MAX_REQUEST_BYTES = 8 * 2**20

_SHARED = ("style.css", "board.js", "goban.js", "graph.js")  # with the pages that commands write
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
# Flask would ask the system, and Windows's registry may say that a script is plain text.
_TYPES = {"": "text/html", ".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_THIS_MACHINE = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]+)?", re.IGNORECASE)
_NO_TOKEN = "open the whole address that `haengma serve` printed, with its token"


def create_app(questions: Mapping[str, Question], port: int, token: str) -> flask.Flask:
    """It answers only its own page, and only with the `token`. A tunnel may have another port.

    A browser fetches the page's scripts by itself, so a cookie opens those. It also sends a cookie
    to any other port of this machine, so the cookie is not the token, and answers no question.
    """
    app, jobs = flask.Flask(__name__), Jobs()
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    cookie_name, cookie = f"haengma-{port}", hashlib.sha256(token.encode()).hexdigest()

    @app.before_request
    def refuse_strangers() -> None:
        """A foreign Host is a sign of DNS rebinding, and a foreign Origin of another site."""
        request, host = flask.request, flask.request.headers.get("Host", "")
        if not _THIS_MACHINE.fullmatch(host):
            flask.abort(403, f"this server answers only at http://{HOST}:{port}")
        if request.headers.get("Origin") not in (None, f"http://{host}"):
            flask.abort(403, "this server answers only its own page")
        given = request.args.get("token") or request.headers.get("Authorization", "")
        has_cookie = request.method == "GET" and _is(request.cookies.get(cookie_name, ""), cookie)
        if not (_is(given.removeprefix("token "), token) or (has_cookie and not given)):
            flask.abort(403, _NO_TOKEN)

    @app.after_request
    def add_headers(response: flask.Response) -> flask.Response:
        response.headers.update(_HEADERS)
        if flask.request.method != "POST" and response.status_code < 300:
            suffix = PurePosixPath(flask.request.path).suffix
            response.mimetype = _TYPES.get(suffix, response.mimetype or "")
        return response

    @app.errorhandler(HTTPException)
    def as_text(error: HTTPException) -> flask.Response:
        cause = error.description or ""
        sentence = f"{cause[:1].upper()}{cause[1:].removesuffix('.')}.\n"
        return flask.Response(sentence, error.code, mimetype="text/plain")

    @app.get("/")
    def page() -> flask.Response:
        response = app.send_static_file("index.html")
        response.set_cookie(cookie_name, cookie, httponly=True, samesite="Lax")
        return response

    @app.get(f"/shared/<any({', '.join(map(repr, _SHARED))}):name>")
    def shared(name: str) -> flask.Response:
        return flask.send_from_directory(str(files("haengma.tools.pages") / "templates"), name)

    @app.post(f"/api/<any({', '.join(questions)}):name>")
    def ask(name: str) -> flask.Response:
        try:
            values = flask.request.get_json()
        except RecursionError:
            values = None
        if not isinstance(values, dict):
            flask.abort(400, "a request must be a JSON object")
        question = questions[name]
        lines = jobs.stream(question.lane, functools.partial(_answer, question, values))
        return flask.Response(lines, mimetype="application/x-ndjson")

    return app


def _is(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def _answer(question: Question, values: dict[str, Any], job: Job) -> object:
    try:
        return question.answer(job, **values)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        cause = first.get("ctx", {}).get("error")
        where = ".".join(map(str, first["loc"]))
        raise HaengmaError(cause or f"{where}: {first['msg'].lower()}") from None
