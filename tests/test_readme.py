"""The README's and the manual's examples, run as they stand, and their links."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text("utf-8")
PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md"))]
EXAMPLES = {
    page: re.findall(
        r"^\$ haengma (.*)\n((?:(?!\$ |```).*\n)*)", (ROOT / page).read_text("utf-8"), re.M
    )
    for page in PAGES
}


@pytest.fixture(autouse=True)
def folder_with_games(tmp_path, monkeypatch):
    """As the README tells its reader to make it."""
    (sample,) = re.findall(r"`mkdir games && cp (\S+) games`", README)
    (tmp_path / "games").mkdir()
    shutil.copy(ROOT / sample, tmp_path / "games")
    monkeypatch.chdir(tmp_path)


def test_the_first_command(cli):
    (command,) = re.findall(r" && \.venv/bin/haengma (.*)", README)
    assert cli(*shlex.split(command))


@pytest.mark.parametrize(
    "page",
    ["README.md", "docs/classroom.md", "docs/search.md", "docs/solving.md", "docs/studying.md"],
)
def test_commands_print_what_is_shown(cli, page):
    examples = [each for each in EXAMPLES[page] if ".zip" not in each[0]]
    assert examples
    check_examples(cli, examples)


def test_the_professional_position_is_explained_as_shown(cli, real_games, monkeypatch):
    monkeypatch.chdir(real_games)
    (example,) = (each for each in EXAMPLES["docs/studying.md"] if ".zip" in each[0])
    check_examples(cli, [example])


def check_examples(cli, examples):
    """A "…" stands for any text, and spacing does not count.

    Nor do counts of nodes, as a network's rounding depends on the processor.
    """
    for command, shown in examples:
        printed = " ".join(cli(*shlex.split(command), typed="quit\n").split())
        pieces = re.split(r"…|[\d,]+(?= nodes)", shown or "…")
        parts = [re.escape(" ".join(piece.split())) for piece in pieces]
        assert printed
        assert re.fullmatch(".*".join(parts), printed), command


@pytest.mark.parametrize(
    "page", ["README.md", "docs/library.md", "docs/classroom.md", "docs/reading.md"]
)
def test_python(page):
    text = (ROOT / page).read_text("utf-8").replace("```", "")
    results = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    )
    assert results.attempted > 3
    assert results.failed == 0


@pytest.mark.parametrize("page", [*PAGES, "CHANGELOG.md"])
def test_links(page):
    text = (ROOT / page).read_text("utf-8")
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    assert [page for page in PAGES[1:] if f"]({page}) |" not in README] == []
