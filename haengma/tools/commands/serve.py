"""`haengma serve`: a board in the browser."""

import contextlib
import errno
import logging
import os
import socket
import sys
import webbrowser
from typing import TYPE_CHECKING, Annotated

from haengma.errors import HaengmaError, require_range
from haengma.tools.lifetime import importing
from haengma.tools.options.common import GameNumber, argument, flag, option
from haengma.tools.server import HOST

if TYPE_CHECKING:
    from haengma.records.tree_data import OpenedRecord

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
    Only this machine can reach the board, and it needs no network. Ctrl-C stops the server.
    """
    with importing():
        from waitress.server import create_server

        from haengma.records.index import GameIndex
        from haengma.tools.server.answers import Answers
        from haengma.tools.server.app import MAX_REQUEST_BYTES, create_app
        from haengma.tools.server.jobs import MOST_JOBS

    require_range("the port", port, 0, 65535)
    index = None if games is None else GameIndex.open(games)
    with _listening(port) as listener:
        answers = Answers(None if file is None else _record(file, game), index)
        port = listener.getsockname()[1]
        logging.getLogger("waitress").setLevel(logging.ERROR)  # a page may well stop its requests
        server = create_server(
            create_app(answers, port),
            sockets=[listener],
            threads=MOST_JOBS + 4,
            max_request_body_size=MAX_REQUEST_BYTES,
        )
        print(f"The board is at http://{HOST}:{port}/ until you press Ctrl-C.", flush=True)
        if not no_browser:
            webbrowser.open(f"http://{HOST}:{port}/")
        with contextlib.suppress(KeyboardInterrupt):
            server.run()
    sys.stdout.flush()
    os._exit(0)  # or a kernel that is running or compiling would be waited for


def _record(file: str, number: int) -> "OpenedRecord":
    from haengma.records.reader import tree_of
    from haengma.records.tree_data import MAX_NODES, OpenedRecord, TreeData
    from haengma.tools.options.game_reader import read_one

    game = read_one(file, number)
    return OpenedRecord(TreeData.of(game, tree_of(file, game, MAX_NODES)), 1, list(game.notes))


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            why = "it is in use, perhaps by another `haengma serve`"
        else:
            why = str(error.strerror).partition(" (")[0].lower()
        raise HaengmaError(f"cannot listen on port {port}: {why}; --port takes another") from None
