"""One server for all the tests of the board, and tabs that may not complain."""

import dataclasses

import pytest

from haengma.study.archive.indexing import index_games
from tests.support import MARKUP
from tests.tools.browser.driving import Server, Tab


@pytest.fixture(scope="session")
def server(games, tmp_path_factory):
    folder = tmp_path_factory.mktemp("board")
    named = (
        dataclasses.replace(game, black=MARKUP if n % 2 else "Even", date=str(1990 + n % 30))
        for n, game in enumerate(games)
    )
    index_games(named, folder / "games.hgi")
    with Server(folder / "data", "--games", folder / "games.hgi") as server:
        yield server


@pytest.fixture
def new_tab(browser, server):
    """No tab may log anything, fetch from elsewhere, be too wide, or make an element of a name."""
    complaints = []
    with browser.new_context(viewport={"width": 1100, "height": 700}) as context:
        yield lambda server=server: Tab(context, server.address, complaints)
        for page in context.pages:
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
            assert page.locator("img").count() == 0
    assert list(map(str, complaints)) == []


@pytest.fixture
def tab(new_tab, server):
    """It starts in Play, where nothing is worked out, on an empty 9x9 board."""
    server.ask("visit", work=server.ask("new", size=9)["result"]["work"]["id"], node=0, view="play")
    return new_tab()
