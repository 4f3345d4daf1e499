"""`serve`: its guards over HTTP, and each view's main job in Chromium."""

import base64
import contextlib
import dataclasses
import http.client
import json
import re
import signal
import socket
import subprocess
import threading

import pytest

from haengma.records import read_game, to_sgf
from haengma.study.archive.indexing import index_games
from haengma.tools.server.answers import Answers
from haengma.tools.server.app import create_app
from haengma.tools.server.jobs import Jobs, StoppedError
from tests.support import HAENGMA, MARKUP

RECORD = f"(;SZ[9]KM[7]PB[{MARKUP}];B[ee]C[{MARKUP}];W[ed]"
RECORD += "(;B[de];W[dd];B[ff];W[fe];B[eg];W[ce];B[ii];W[df])(;B[fd]))"
PROBLEM = "(;SZ[9]PL[B]AB[ag:eg][eh:ei]AW[ah:dh][di])"
EMPTY = {"info": {"width": 9, "height": 9}, "nodes": [{}]}
PATIENCE = 600_000  # milliseconds, as the server may have to compile


@contextlib.contextmanager
def serving(*words):
    command = [*HAENGMA, "serve", "--port", "0", "--no-browser", *map(str, words)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            yield int(re.search(r"127\.0\.0\.1:(\d+)", process.stdout.readline())[1])
        finally:
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=60)[1]
    assert (process.returncode, "Traceback" in errors, "error" in errors) == (0, False, False), (
        errors
    )


@pytest.fixture(scope="module")
def port(games, tmp_path_factory):
    path = tmp_path_factory.mktemp("index") / "games.hgi"
    named = (
        dataclasses.replace(game, black=MARKUP if n % 2 else "Even", date=str(1990 + n % 30))
        for n, game in enumerate(games)
    )
    index_games(named, path)
    with serving("--games", path) as port:
        yield port


def send(port, path, body=None, **headers):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        data = body if isinstance(body, bytes | None) else json.dumps(body)
        connection.request(
            "GET" if body is None else "POST",
            path,
            data,
            {"Content-Type": "application/json"} | headers,
        )
        response = connection.getresponse()
        return response.status, response.read().decode()


def error_of(port, name, /, **values):
    return json.loads(send(port, f"/api/{name}", values)[1].splitlines()[-1])["error"]


def test_only_its_own_page_is_answered(port):
    assert send(port, "/")[0] == send(port, "/", Host=f"localhost:{port}")[0] == 200
    assert send(port, "/api/start", {}, Origin=f"http://127.0.0.1:{port}")[0] == 200
    for host in ("example.test", f"example.test:{port}", f"localhost.example.test:{port}"):
        assert send(port, "/", Host=host)[0] == 403
    for origin in ("http://example.test", "null", f"http://127.0.0.1:{port + 1}"):
        assert send(port, "/api/start", {}, Origin=origin)[0] == 403
    assert send(port, "/api/start", {}, **{"Content-Type": "text/plain"})[0] == 415


def test_a_tunnel_may_have_another_port(port):
    for host in (f"localhost:{port + 1}", "127.0.0.1", f"[::1]:{port}"):
        assert send(port, "/api/start", {}, Host=host, Origin=f"http://{host}")[0] == 200


def test_scripts_are_scripts_whatever_the_registry_says(monkeypatch):
    monkeypatch.setattr("mimetypes.guess_type", lambda *_: ("text/plain", None))
    client = create_app(Answers(None, None), 80).test_client()
    paths = "/", "/static/start.js", "/shared/board.js", "/static/app.css", "/static/none.js"
    types = [client.get(path, buffered=True).mimetype for path in paths]
    assert types == ["text/html", *["text/javascript"] * 2, "text/css", "application/json"]


def test_no_request_names_a_file(port, model_file):
    for path in ("/static/../app.py", "/shared/base.html", "/shared/../__init__.py"):
        assert send(port, path)[0] == 404
    assert send(port, "/api/__init__", {})[0] == 404
    assert "the model is one of" in error_of(port, "overview", line=EMPTY, model=str(model_file))
    assert "features" in error_of(port, "overview", line=EMPTY, model="best", features="hane.py")


def test_limits_and_bad_requests_get_a_message(port):
    assert "30" in error_of(port, "search", line=EMPTY, seconds=31)
    large = base64.b64encode(bytes(2 * 2**20 + 1)).decode()
    assert "over the limit of 2 MiB" in error_of(port, "open", name="big", data=large)
    assert send(port, "/api/open", b"", **{"Content-Length": str(9 * 2**20)})[0] == 413
    assert "boards go from" in error_of(
        port, "board", line=EMPTY | {"info": {"width": 99, "height": 9}}
    )
    assert "line.nodes.0.move" in error_of(
        port, "board", line=EMPTY | {"nodes": [{"move": ["X", "A1"]}]}
    )
    assert "no such game" in error_of(port, "game", number=-1)
    assert {send(port, "/api/board", body)[0] for body in (b"[", b"[]", b"[" * 100_000)} == {400}


def test_a_port_in_use_and_a_file_that_is_no_index_are_named(cli, archive):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "it is in use" in cli("serve", "--port", taken.getsockname()[1], status=1)
    assert "`haengma index` makes one" in cli("serve", "--games", archive, status=1)


def test_work_stops_when_nobody_listens():
    stopped = threading.Event()

    def work(job):
        with contextlib.suppress(StoppedError):
            while not stopped.wait(0.01):
                job.progress("Working")
        stopped.set()

    lines = Jobs().stream(work)
    assert any("Working" in line for line in lines)
    lines.close()
    assert stopped.wait(60)


class Tab:
    """A page of the board, on a narrow screen."""

    def __init__(self, context, port, complaints):
        self.page = context.new_page()
        self.page.set_default_timeout(PATIENCE)
        for event in ("console", "pageerror", "dialog"):
            self.page.on(event, complaints.append)
        self.page.on(
            "request", lambda it: f"//127.0.0.1:{port}/" in it.url or complaints.append(it)
        )
        self.page.goto(f"http://127.0.0.1:{port}/")
        self.wait("#status", "to play")

    def wait(self, selector, text):
        self.page.locator(selector, has_text=text).first.wait_for()
        return self.page.inner_text(selector)

    def open(self, text):
        self.page.set_input_files(
            "#file", {"name": "a.sgf", "mimeType": "text/plain", "buffer": text.encode()}
        )

    def press(self, *names):
        for name in names:
            self.page.get_by_role("button", name=name, exact=True).locator(
                "visible=true"
            ).first.click()

    def move_to(self, vertex):
        self.page.locator("#board").scroll_into_view_if_needed()
        script = """at => new DOMPoint(...goban.placeOf(at))
            .matrixTransform(byId("board").firstChild.getScreenCTM()).toJSON()"""
        point = self.page.evaluate(script, vertex)
        self.page.mouse.move(point["x"], point["y"])

    def click(self, vertex, until=None):
        self.move_to(vertex)
        self.page.mouse.down()
        self.move_to(until or vertex)
        self.page.mouse.up()

    def count(self, selector):
        return self.page.locator(selector).count()


@pytest.fixture
def new_tab(browser, port):
    """No tab may log anything, fetch from elsewhere, be too wide, or make an element of a name."""
    complaints = []
    with browser.new_context(viewport={"width": 375, "height": 740}) as context:
        yield lambda port=port: Tab(context, port, complaints)
        for page in context.pages:
            assert page.evaluate("document.documentElement.scrollWidth") <= 375
            assert page.locator("img").count() == 0
    assert complaints == []


def test_asking_about_a_record(new_tab, tmp_path):
    tab = new_tab()
    tab.open("no game")
    assert "not a game record" in tab.wait("#message", "a.sgf")
    tab.open(RECORD)
    tab.wait("#players", MARKUP)
    tab.page.keyboard.press("ArrowRight")
    tab.wait("#comment", MARKUP)
    tab.page.keyboard.press("ArrowRight")
    tab.wait("#variations", "F6")
    tab.page.locator("#board .heat").first.wait_for()
    tab.move_to("D6")
    assert "hane" in tab.wait("#point", " D6:")
    assert (
        tab.count("#board .lit") >= 2,
        tab.count("#pattern svg"),
        tab.count("#themes tr") > 1,
    ) == (True, 1, True)

    tab.page.check("#show-ownership")
    assert tab.count(".owned-B") > 0
    tab.page.select_option("#model", "human")
    tab.page.select_option("#rank", "3k")
    tab.wait("#rank-note", "Fox")
    tab.press("Search for 5 s")
    tab.wait("#lead", "The search expects")
    tab.press("Stop")
    assert tab.count("#board .planned") > 0

    tab.press("Review the game")
    tab.wait("#advice", "Rules: the record names none")
    tab.page.locator("#graph .mistake").first.click()
    assert "Move 9, Black J1" in tab.wait("#advice", "Better is")
    tab.click("E5")
    tab.wait("#message", "may not play E5")
    tab.page.focus("#board")
    for key in ("ArrowUp", "ArrowUp", "Enter"):
        tab.page.keyboard.press(key)
    tab.wait("#status", "Move 9: Black E7")

    other = new_tab()
    other.click("K10")
    other.wait("#status", "Move 1: Black K10")
    tab.page.reload()
    tab.wait("#status", "Move 9: Black E7")
    assert (tab.page.input_value("#rank"), tab.count("#graph .mistake") > 0) == ("3k", True)
    with tab.page.expect_download() as download:
        tab.press("Save")
    download.value.save_as(tmp_path / "saved.sgf")
    assert (
        read_game(tmp_path / "saved.sgf").black,
        read_game(tmp_path / "saved.sgf").move_count,
    ) == (MARKUP, 10)
    assert "(;B[ec])" in (tmp_path / "saved.sgf").read_text().replace("\n", "")


def test_playing_a_game(new_tab):
    tab = new_tab()
    tab.press("Play")
    tab.page.fill("#handicap", "2")
    tab.page.select_option("#opponent", "3k")
    tab.press("Start")
    tab.wait("#status", "Move 1: White")
    assert (tab.count("#board .black"), tab.count("#board .white")) == (2, 1)
    tab.click("A1")
    tab.wait("#status", "Move 3: White")
    tab.press("Undo")
    tab.wait("#status", "Move 1: White")
    tab.press("Hint")
    tab.wait("#play-note", "Haengma would play")
    tab.press("Resign")
    tab.wait("#players", "W+R")
    tab.press("Review the game")
    tab.page.locator("#graph svg").wait_for()


def test_no_move_and_no_record_is_lost(new_tab):
    tab = new_tab()
    tab.open(RECORD.replace("KM[7]", "RE[B+3]"))
    tab.wait("#players", MARKUP)
    tab.page.evaluate("['A9', 'B9', 'C9', 'D9'].forEach(press)")
    tab.wait("#status", "Move 4: White D9")
    tab.page.keyboard.press("Home")
    tab.page.keyboard.press("ArrowRight")
    tab.page.keyboard.press("ArrowRight")
    tab.wait("#status", "Move 2: White E6")
    tab.press("Play", "Play on from this position", "Undo")
    tab.wait("#message", "no move to take back")
    tab.press("Resign")
    tab.wait("#play-status", "You have resigned")
    tab.page.select_option("#colour", "W")
    for _ in range(2):
        tab.press("Start")
        tab.wait("#status", "Move 1: Black")
        tab.click("A1")
        tab.wait("#status", "Move 3: Black")
    tab.press("Earlier board", "Earlier board")
    assert "B+3" in tab.wait("#players", MARKUP)
    assert tab.page.evaluate("state.game.tree.nodes.length") == 1 + 11 + 4


def test_a_record_that_needs_repairs_is_shown_and_saved_whole(new_tab, tmp_path):
    record = "(;SZ[9]HA[2]DT[1996-10-18,19];B[cc];B[gg](;W[ee]C[:-\\];B[ce];W[ee]C[x])(;W[ec])"
    tab = new_tab()
    tab.open(record)
    tab.wait("#message", "repaired")
    tab.page.keyboard.press("End")
    tab.wait("#status", "Move 4: Black C5")
    tab.page.keyboard.press("ArrowLeft")
    assert tab.wait("#comment", ":-") == ":-\\"
    with tab.page.expect_download() as download:
        tab.press("Save")
    download.value.save_as(tmp_path / "saved.sgf")
    saved = (tmp_path / "saved.sgf").read_text().replace("\n", "")
    assert saved == record.replace("\\", "\\\\") + ")"


def test_the_count_is_corrected_by_clicking(new_tab):
    tab = new_tab()
    tab.open("(;SZ[9]KM[7.5]AB[ea:ei][ha]AW[fa:fi]PL[B])")
    tab.page.locator("#board .white").first.wait_for()
    tab.press("Play", "Play on from this position")
    tab.wait("#play-status", "your move")
    tab.page.evaluate("enter({ move: ['B', 'pass'] }).then(() => playAt('pass'))")
    tab.wait("#play-status", "You win by 1.5")
    assert tab.count("#board .dead") == 1
    tab.click("H9")
    tab.wait("#play-status", "You win by 29.5")
    assert tab.count("#board .dead") == 0
    assert "B+" not in tab.page.inner_text("#players")  # the record is not this game's own


def test_looking_up_a_region(new_tab, games):
    tab = new_tab()
    tab.page.select_option("#new", "9")
    tab.press("Look up")
    tab.wait("#found", "in 120 of 120 games")
    tab.click("A1", until="E5")
    assert tab.page.input_value("#region") == "A1:E5"
    tab.page.locator("#board .next-B").first.wait_for()
    vertex = tab.page.locator("#continuations button").first.inner_text().split()[1]
    tab.click(vertex)
    tab.wait("#status", f"Move 1: Black {vertex}")
    tab.page.fill("#player", MARKUP)
    tab.page.fill("#since", "2000")
    tab.page.keyboard.press("Enter")
    tab.wait("#found", "of 40 games")
    move = re.search(r"move (\d+)", tab.wait("#games button", MARKUP))[1]
    tab.page.locator("#games button").first.click()
    tab.wait("#players", MARKUP)
    tab.wait("#status", f"Move {move}:")
    tab.press("Earlier board")
    tab.wait("#status", f"Move 1: Black {vertex}")


def test_without_an_index_the_sample_is_used_and_a_given_game_is_open(new_tab, games, tmp_path):
    (tmp_path / "game.sgf").write_text(to_sgf(dataclasses.replace(games[0], white="Given")))
    with serving(tmp_path / "game.sgf") as port:
        tab = new_tab(port)
        tab.wait("#players", "Given")
        tab.press("Look up")
        tab.wait("#found", "of 599 games")
        tab.wait("#no-index", "haengma index")


def test_solving_a_problem(new_tab):
    tab = new_tab()
    tab.press("Solve", "Paste")
    tab.page.fill("#pasted", PROBLEM.replace("[di]", ""))
    tab.page.click("dialog .main")
    tab.page.locator("#board .white").first.wait_for()
    tab.page.check("[name=tool][value=W]")
    tab.click("D1")
    tab.page.locator("#board .white").nth(4).wait_for()
    tab.page.check("[name=tool][value=move]")
    tab.click("A1")
    assert "White answers at B1" in tab.wait("#verdict", "Wrong")
    tab.press("Try again")
    tab.page.locator("#again:disabled").wait_for()
    tab.click("B1")
    assert "The problem is solved" in tab.wait("#verdict", "Correct")
    tab.press("Show the solution")
    tab.wait("#verdict", "After B1, White dies")
    assert tab.count("#variations button") >= 2
