"""Fixtures for the tests of pages."""

import shutil

import pytest

from tests.support import MARKUP


@pytest.fixture(scope="module")
def browser():
    path = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if not path:
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path) as browser,
    ):
        yield browser


@pytest.fixture
def visit(browser):
    """Opens a file on a narrow screen. It must fetch nothing, log nothing, and fit."""
    page, complaints = browser.new_page(viewport={"width": 360, "height": 740}), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, complaints.append)
    page.on(
        "request", lambda request: request.is_navigation_request() or complaints.append(request)
    )

    def visit(path):
        page.goto(path.as_uri())
        return page

    yield visit
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert (complaints, page.locator("img").count()) == ([], 0)
    page.close()


@pytest.fixture
def sly_games(archive, tmp_path):
    path = tmp_path / "sly.sgf"
    path.write_text(archive.read_text().replace("KM[", f"PB[{MARKUP}]DT[2020-05-01]C[{MARKUP}]KM["))
    return path
