"""The README's examples, run as they stand."""

import doctest
import lzma
import re
import shlex
from pathlib import Path

import pytest

from haengma.tools import SAMPLE

ROOT = Path(__file__).parents[1]


@pytest.fixture(autouse=True)
def folder_with_games(tmp_path, monkeypatch):
    (tmp_path / "games").mkdir()
    (tmp_path / "games" / "sample.sgf").write_bytes(lzma.decompress(SAMPLE.read_bytes()))
    monkeypatch.chdir(tmp_path)


def test_commands(cli):
    commands = re.findall(
        r"^(?:.* && \.venv/bin/)?haengma ([^#\n]*)", (ROOT / "README.md").read_text("utf-8"), re.M
    )
    assert len(commands) > 8
    for command in commands:
        assert cli(*shlex.split(command), typed="quit\n")


@pytest.mark.parametrize("page", ["README.md", "docs/library.md", "docs/classroom.md"])
def test_python(page):
    text = (ROOT / page).read_text("utf-8").replace("```", "")
    results = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    )
    assert results.attempted > 3
    assert results.failed == 0
