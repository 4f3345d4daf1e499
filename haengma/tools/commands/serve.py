"""`haengma serve`: a board in the browser."""

import contextlib
import errno
import logging
import os
import secrets
import socket
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from haengma.errors import HaengmaError, require_range
from haengma.stopping import stopping_tidily
from haengma.tools.lifetime import importing
from haengma.tools.options.common import GameNumber, argument, flag, option
from haengma.tools.server import HOST
from haengma.tools.server.memory import take_pages_only_when_used

if TYPE_CHECKING:
    from haengma.study.board.shelf import Shelf

_PORT = 8019


def run(
    file: Annotated[str | None, argument("Give a game record to open, if any.", "GAME")] = None,
    games: Annotated[
        str | None, option("Look shapes up in this index, which `haengma index` makes.", "INDEX")
    ] = None,
    game: GameNumber = 1,
    port: Annotated[
        int, option("Listen on this port, or with 0 on any that is free.", "N")
    ] = _PORT,
    no_browser: Annotated[bool, flag("Only print the address.", "--no-browser")] = False,
) -> None:
    """Ask about a position, play a game, look up what was played in a shape, or solve a problem.
    Only this machine can reach the board, by the address that is printed, and it needs no network.
    Your work is kept, in the folder HAENGMA_DATA if that is set. Ctrl-C stops the server.
    """
    take_pages_only_when_used()
    with importing():
        from waitress.server import create_server

        from haengma.records.index import GameIndex
        from haengma.study.board.shelf import Shelf, data_folder
        from haengma.tools.server.app import MAX_REQUEST_BYTES, create_app
        from haengma.tools.server.jobs import MOST_JOBS
        from haengma.tools.server.questions import all_questions

    require_range("the port", port, 0, 65535)
    index = None if games is None else GameIndex.open(games)
    with _listening(port) as listener:
        shelf, port = Shelf(data_folder()), listener.getsockname()[1]
        if file is not None:
            _put_on_top(shelf, file, game)
        token = secrets.token_hex(24)
        logging.getLogger("waitress").setLevel(logging.ERROR)  # a page may well stop its requests
        server = create_server(
            create_app(all_questions(shelf, index), port, token),
            sockets=[listener],
            threads=MOST_JOBS + 4,
            max_request_body_size=MAX_REQUEST_BYTES,
        )
        address = f"http://{HOST}:{port}/?token={token}"
        opening = contextlib.nullcontext() if no_browser else _browser_at(address, data_folder())
        with contextlib.suppress(KeyboardInterrupt), stopping_tidily():
            print(f"The board is at {address} until you press Ctrl-C.", flush=True)
            with opening:
                server.run()
    sys.stdout.flush()
    os._exit(0)  # or a kernel that is running or compiling would be waited for


def _put_on_top(shelf: "Shelf", file: str, number: int) -> None:
    """Make a record the last that was looked at, so that the page opens it."""
    from haengma.records.record_files import files_around
    from haengma.study.board.files import open_files
    from haengma.tools.options.game_reader import read_one

    work, node = open_files(shelf, *files_around(file, read_one(file, number)))
    shelf.visit(work.id, node, None)


@contextlib.contextmanager
def _browser_at(address: str, folder: Path) -> Iterator[None]:
    """Any account can read a command line, so the browser is given a private file that leads on."""
    with tempfile.TemporaryDirectory(dir=folder) as private:
        page = Path(private, "open.html")
        page.write_text(f'<!doctype html><meta http-equiv="refresh" content="0; url={address}">')
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        yield


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            why = "it is in use, perhaps by another `haengma serve`"
        else:
            why = str(error.strerror).partition(" (")[0].lower()
        raise HaengmaError(f"cannot listen on port {port}: {why}; --port takes another") from None
