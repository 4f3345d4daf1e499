"""A running `haengma serve`, and a tab of Chromium that is worked as a user would."""

import contextlib
import http.client
import json
import os
import re
import signal
import subprocess
from pathlib import Path

from tests.support import HAENGMA

PATIENCE = 600_000  # milliseconds, as the server may have to compile


class Server:
    def __init__(self, folder, *words, port=0, **variables):
        command = [*HAENGMA, "serve", "--port", str(port), *map(str, words)]
        self.process = subprocess.Popen(
            command if "BROWSER" in variables else [*command, "--no-browser"],
            env=os.environ | {"HAENGMA_DATA": str(folder)} | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            # A process that is started in the background would ignore Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        printed = re.search(r"http://\S+:(\d+)/\?token=(\w+)", self.process.stdout.readline())
        self.address, self.port, self.token = printed[0], int(printed[1]), printed[2]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.send_signal(signal.SIGINT)
        errors = self.process.communicate(timeout=60)[1]
        assert (self.process.returncode, "Traceback" in errors, "error" in errors) == (0, 0, 0), (
            errors
        )

    def send(self, path, body=None, **headers):
        """The status and the text of a reply. A header that is None is left out."""
        usual = {"Content-Type": "application/json", "Authorization": f"token {self.token}"}
        headers = {name: value for name, value in (usual | headers).items() if value is not None}
        data = body if isinstance(body, bytes | None) else json.dumps(body)
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("GET" if body is None else "POST", path, data, headers)
            response = connection.getresponse()
            return response.status, response.read().decode()

    def ask(self, name, /, **values):
        """The last line of the answer to a question."""
        return json.loads(self.send(f"/api/{name}", values)[1].splitlines()[-1])


class Tab:
    def __init__(self, context, address, complaints, patience=PATIENCE):
        self.page = context.new_page()
        self.page.set_default_timeout(patience)
        for event in ("console", "pageerror", "dialog"):
            self.page.on(event, complaints.append)
        self.page.on("request", lambda it: "//127.0.0.1:" in it.url or complaints.append(it))
        self.visit(address)

    def visit(self, address):
        self.page.goto(address)
        self.page.locator("#goban svg").wait_for()
        self.settle()

    def reload(self):
        self.visit(self.page.url)

    def settle(self):
        """Wait until every click and key has had its effect."""
        self.page.evaluate("import('/static/game.js').then((game) => game.inTurn(() => {}))")

    def wait(self, selector, text=""):
        self.page.locator(selector, has_text=text).first.wait_for()
        return self.text(selector)

    def text(self, selector):
        return self.page.locator(selector).first.inner_text()

    def count(self, selector):
        return self.page.locator(selector).count()

    def open(self, *records):
        """Each is a path, or the text of a file."""
        files = [
            {"name": f"{number}.sgf", "mimeType": "text/plain", "buffer": each.encode()}
            if isinstance(each, str)
            else each
            for number, each in enumerate(records, 1)
        ]
        self.page.set_input_files("#file", files)
        self.settle()

    def button(self, name):
        scope = self.page.locator("dialog[open]") if self.count("dialog[open]") else self.page
        return scope.get_by_role("button", name=name, exact=True).locator("visible=true").first

    def press(self, *names):
        for name in names:
            self.button(name).click()
            self.settle()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def place_of(self, vertex):
        script = """async (vertex) =>
            new DOMPoint(...(await import("/static/table.js")).goban.placeOf(vertex))
            .matrixTransform(byId("goban").firstChild.getScreenCTM()).toJSON()"""
        point = self.page.evaluate(script, vertex)
        return point["x"], point["y"]

    def click(self, *vertices, button="left"):
        """One after another, without waiting between them."""
        for place in list(map(self.place_of, vertices)):
            self.page.mouse.click(*place, button=button)
        self.settle()

    def drag(self, start, end):
        self.page.mouse.move(*self.place_of(start))
        self.page.mouse.down()
        self.page.mouse.move(*self.place_of(end))
        self.page.mouse.up()

    def download(self):
        """The name and the text of the file that Save gives."""
        with self.page.expect_download() as download:
            self.press("Save")
        return download.value.suggested_filename, Path(download.value.path()).read_text()

    def saved(self):
        return self.download()[1].replace("\n", "")
