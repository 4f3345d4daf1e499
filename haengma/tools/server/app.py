"""The web application: its few routes, and the guards that make it safe to leave running."""

import functools
import inspect
import re
from importlib.resources import files
from pathlib import PurePosixPath
from typing import Any

import flask
import pydantic
from werkzeug.exceptions import HTTPException

from haengma.errors import HaengmaError
from haengma.tools.server import HOST
from haengma.tools.server.answers import Answers
from haengma.tools.server.jobs import Job, Jobs

MAX_REQUEST_BYTES = 8 * 2**20

_SHARED = ("style.css", "board.js", "goban.js", "graph.js")  # with the pages that commands write
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
# Flask would ask the system, and Windows's registry may say that a script is plain text.
_TYPES = {"": "text/html", ".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_THIS_MACHINE = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]+)?", re.IGNORECASE)


def create_app(answers: Answers, port: int) -> flask.Flask:
    """It answers only its own page. Through a tunnel, that may see another port than this."""
    app, jobs = flask.Flask(__name__), Jobs()
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    checked = pydantic.validate_call(
        config={"arbitrary_types_allowed": True, "allow_inf_nan": False}
    )
    methods = inspect.getmembers(answers, inspect.ismethod)
    questions = {name: checked(method) for name, method in methods if not name.startswith("_")}

    @app.before_request
    def refuse_strangers() -> None:
        """A foreign Host is a sign of DNS rebinding, and a foreign Origin of another site."""
        host = flask.request.headers.get("Host", "")
        if not _THIS_MACHINE.fullmatch(host):
            flask.abort(403, f"this server answers only at http://{HOST}:{port}")
        if flask.request.headers.get("Origin") not in (None, f"http://{host}"):
            flask.abort(403, "this server answers only its own page")

    @app.after_request
    def add_headers(response: flask.Response) -> flask.Response:
        response.headers.update(_HEADERS)
        if flask.request.method != "POST" and response.status_code < 300:
            suffix = PurePosixPath(flask.request.path).suffix
            response.mimetype = _TYPES.get(suffix, response.mimetype or "")
        return response

    @app.errorhandler(HTTPException)
    def as_json(error: HTTPException) -> tuple[dict[str, Any], int]:
        return {"error": error.description}, error.code or 500

    @app.get("/")
    def page() -> flask.Response:
        return app.send_static_file("index.html")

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
        lines = jobs.stream(functools.partial(_answer, questions[name], values))
        return flask.Response(lines, mimetype="application/x-ndjson")

    return app


def _answer(question: Any, values: dict[str, Any], job: Job) -> object:
    try:
        return question(job, **values)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        cause = first.get("ctx", {}).get("error")
        where = ".".join(map(str, first["loc"]))
        raise HaengmaError(cause or f"{where}: {first['msg'].lower()}") from None
