"""Only its user gets in, bad requests get a message, and work stops when nobody waits."""

import base64
import os
import socket
import sys
import threading
import time
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest
from numba.core import event

from haengma.stopping import StoppedError, raise_if_stopped
from haengma.tools.server.app import create_app
from haengma.tools.server.jobs import Jobs, Lane
from tests.tools.browser.driving import Server

PATHS = "/", "/static/start.js", "/shared/board.js", "/static/layout.css"


def test_every_request_needs_the_token(server):
    for token in (None, "token wrong", "token ", f"token {server.token[:-1]}"):
        replies = [server.send(path, Authorization=token) for path in (*PATHS, "/?token=%C3%A9")]
        replies.append(server.send("/api/recent", {}, Authorization=token))
        assert {(status, "with its token" in text) for status, text in replies} == {(403, True)}
    assert server.send(f"/?token={server.token}", Authorization=None)[0] == 200


def test_the_cookie_opens_the_scripts_and_no_game(tab, server):
    (cookie,) = tab.page.context.cookies()
    sent = {"Authorization": None, "Cookie": f"{cookie['name']}={cookie['value']}"}
    assert server.token not in cookie["value"] + tab.page.url
    assert (server.send(PATHS[1], **sent)[0], server.send("/api/recent", {}, **sent)[0]) == (
        200,
        403,
    )


def test_only_its_own_page_is_answered(server):
    port = server.port
    for host in ("example.test", f"example.test:{port}", f"localhost.example.test:{port}"):
        assert server.send("/", Host=host)[0] == 403
    for origin in ("http://example.test", "null", f"http://127.0.0.1:{port + 1}"):
        assert server.send("/api/settings", {}, Origin=origin)[0] == 403
    assert server.send("/api/settings", {}, **{"Content-Type": "text/plain"})[0] == 415


def test_a_tunnel_may_have_another_port(server):
    for host in (f"localhost:{server.port + 1}", "127.0.0.1", f"[::1]:{server.port}"):
        assert server.send("/api/settings", {}, Host=host, Origin=f"http://{host}")[0] == 200


@pytest.mark.skipif(os.name != "posix", reason="it checks the modes of files")
def test_no_other_account_can_read_the_work_or_see_the_token_on_a_command_line(tmp_path, browser):
    told, script = tmp_path / "told", tmp_path / "browser.py"
    script.write_text(f"import sys; print(sys.argv[1], file=open({str(told)!r}, 'w'))")
    with Server(tmp_path / "data", BROWSER=f"{sys.executable} {script} %s") as server:
        while not (told.exists() and told.read_text().endswith("\n")):
            time.sleep(0.05)
        opener = Path(url2pathname(urlparse(address := told.read_text().strip()).path))
        assert server.token not in address
        for path in (tmp_path / "data", tmp_path / "data" / "work.sqlite", opener.parent):
            assert path.stat().st_mode & 0o077 == 0
        with browser.new_context() as context:
            (page := context.new_page()).goto(address)
            page.locator("#goban svg").wait_for(timeout=600_000)
    assert not opener.exists()


def test_scripts_are_scripts_whatever_the_registry_says(monkeypatch):
    monkeypatch.setattr("mimetypes.guess_type", lambda *_: ("text/plain", None))
    client = create_app({"none": None}, 80, "t").test_client()
    types = [client.get(f"{path}?token=t", buffered=True).mimetype for path in PATHS]
    assert types == ["text/html", *["text/javascript"] * 2, "text/css"]


def test_bad_requests_get_a_message_and_none_names_a_file(server, model_file):
    for path in ("/static/../app.py", "/shared/base.html", "/shared/../__init__.py"):
        assert server.send(path)[0] == 404
    assert server.send("/api/by_name", {})[0] == 404
    assert server.send("/api/open", b"", **{"Content-Length": str(9 * 2**20)})[0] == 413
    assert {server.send("/api/play", body)[0] for body in (b"[", b"[]", b"[" * 100_000)} == {400}
    at = [server.ask("new", size=9)["result"]["work"]["id"], 0]
    large = base64.b64encode(bytes(2 * 2**20 + 1)).decode()
    for name, values, message in [
        ("overview", {"at": at, "model": str(model_file)}, "the model is one of"),
        ("overview", {"at": at, "model": "best", "features": "hane.py"}, "features"),
        ("search", {"at": at, "seconds": 31}, "30"),
        ("open", {"uploads": [["big", large]]}, "over the limit of 2 MiB"),
        ("open", {"uploads": []}, "the number of games"),
        ("new", {"size": 99}, "boards go from"),
        ("play", {"at": at, "vertex": "Z9"}, "off the 9x9 board"),
        ("play", {"at": [at[0], 5], "vertex": "A1"}, "no longer in the game"),
        ("play", {"at": [10**9, 0], "vertex": "A1"}, "no longer kept"),
        (
            "set_up",
            {"at": at, "stones": {"A1": "B", "A2": "W", "B1": "W"}, "turn": "B"},
            "liberties",
        ),
        ("begin", {"at": at, "person": "B", "name": "", "opponent": 9}, "opponent"),
        ("answer", {"at": at}, "start a game first"),
        ("open_found", {"number": -1, "move": 0}, "no such game"),
    ]:
        assert message in server.ask(name, **values).get("error", ""), values


def test_a_port_in_use_and_a_file_that_is_no_index_are_named(cli, archive):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "it is in use" in cli("serve", "--port", taken.getsockname()[1], status=1)
    assert "`haengma index` makes one" in cli("serve", "--games", archive, status=1)


def test_a_wait_says_why_and_work_stops_when_nobody_listens():
    jobs, stopped, started = Jobs(), threading.Event(), []

    def work(job):
        with event.trigger_event("numba:compile"), pytest.raises(StoppedError):
            while not stopped.wait(0.01):
                raise_if_stopped()
        stopped.set()

    first, second = jobs.stream(Lane.SEARCH, work), jobs.stream(Lane.SEARCH, started.append)
    assert any('"is_compiling": true' in line for line in first)
    assert '"has_begun": false' in next(second)
    assert list(jobs.stream(Lane.TREE, lambda job: 1))[-1] == '{"result": 1}\n'
    second.close()
    first.close()
    assert stopped.wait(60)
    assert (list(jobs.stream(Lane.SEARCH, lambda job: 2))[-1], started) == ('{"result": 2}\n', [])
