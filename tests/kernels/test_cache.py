"""The compile cache: what gives a package a new folder, and which folders are removed."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numba
import pytest

import haengma
from haengma.kernels.cache import folders_for

DAY = 24 * 3600


@pytest.fixture
def source(tmp_path):
    """A copy of the package, to edit."""
    ignored = shutil.ignore_patterns("__pycache__", "models")
    return Path(
        shutil.copytree(Path(haengma.__file__).parent, tmp_path / "haengma", ignore=ignored)
    )


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")


def compilations(source, cache, first=""):
    """The kernels that a new process has to compile to set up a board."""
    program = f"""
from numba.core import event
class Watch(event.Listener):
    on_start, on_end = lambda *_: print("compiled"), lambda *_: None
event.register("numba:compile", Watch())
from haengma.rules import Board
{first}
Board(5).is_over()
"""
    environment = os.environ | {"HAENGMA_CACHE": str(cache), "PYTHONPATH": str(source.parent)}
    command = [sys.executable, "-c", program]
    done = subprocess.run(command, cwd=source.parent, env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.count(b"compiled")


def test_comments_docstrings_and_layout_cost_no_compiling(source, tmp_path):
    assert compilations(source, tmp_path / "cache") > 0
    edit(source / "rules/state.py", "import numpy", "# A comment.\n\n\nimport numpy")
    edit(source / "rules/state.py", "an empty one of this size", "empty")
    edit(
        source / "rules/moves.py",
        "PASS and past_move(board, 2) == PASS",
        "PASS and (\n past_move(board, 2)\n == PASS)",
    )
    assert compilations(source, tmp_path / "cache") == 0
    edit(source / "rules/grid.py", "NO_POINT = 1", "NO_POINT = 2")
    assert compilations(source, tmp_path / "cache") > 0


def test_a_change_renews_its_own_package_and_those_that_can_call_it(source, tmp_path):
    before = folders_for(source, tmp_path / "cache")
    edit(source / "search/scores.py", "POINT = 100", "POINT = 10")
    after = folders_for(source, tmp_path / "cache")
    changed = {package for package in before if before[package] != after[package]}
    assert {"search", "solver"} <= changed
    assert not changed & {"rules", "features", "policy", "value"}


def test_a_relative_cache_stays_where_it_was_when_the_program_moves(source, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    assert compilations(source, "cache", "import os; os.chdir('elsewhere')") > 0
    assert not list((tmp_path / "elsewhere").iterdir())
    assert compilations(source, tmp_path / "cache") == 0


@pytest.mark.parametrize(("setting", "value"), [("CPU_NAME", "other"), ("CPU_FEATURES", "+other")])
def test_each_kind_of_processor_has_its_own_folders(source, tmp_path, monkeypatch, setting, value):
    ours = folders_for(source, tmp_path / "cache").values()
    monkeypatch.setattr(numba.config, setting, value)
    assert not set(ours) & set(folders_for(source, tmp_path / "cache").values())


def test_only_our_own_folders_are_removed_and_only_after_a_month_unused(source, tmp_path):
    root = tmp_path / "cache"
    ours = folders_for(source, root).values()
    ages = {"rules-" + "0" * 16: 32, "rules-" + "1" * 16: 28, "photos-" + "0" * 16: 400}
    for folder, days in [
        *((root / name, days) for name, days in ages.items()),
        *((each, 99) for each in ours),
    ]:
        folder.mkdir(exist_ok=True)
        os.utime(folder, (time.time() - days * DAY,) * 2)
    folders_for(source, root)
    assert {path.name for path in root.iterdir()} == {
        *list(ages)[1:],
        *(each.name for each in ours),
    }
    assert all(time.time() - each.stat().st_mtime < DAY for each in ours)


def test_kernels_run_where_no_cache_can_be_made(source, tmp_path):
    (tmp_path / "file").touch()
    assert compilations(source, tmp_path / "file" / "cache") > 0


@pytest.mark.parametrize("damage", ["empty", "cut short", "zeros inside"])
def test_a_damaged_cache_heals_itself(source, tmp_path, damage):
    compilations(source, tmp_path / "cache")
    for path in (tmp_path / "cache").glob("*/*.code"):
        data = path.read_bytes()
        third = len(data) // 3
        holed = data[:third] + bytes(third) + data[2 * third :]
        path.write_bytes({"empty": b"", "cut short": data[:third], "zeros inside": holed}[damage])
    assert compilations(source, tmp_path / "cache") > 0
    assert compilations(source, tmp_path / "cache") == 0
