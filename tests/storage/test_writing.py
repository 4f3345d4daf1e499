"""The function that writes every file: its last check, its locks, signals, and other systems."""

import errno
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from haengma import HaengmaError, storage
from haengma.storage import writing


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=["with links", "without links"])
def file_system(request, monkeypatch):
    if request.param == "without links":
        monkeypatch.setattr(os, "link", failing(errno.EPERM))


def failing(number):
    def fail(*_, **__):
        raise OSError(number, os.strerror(number))

    return fail


def contents():
    return {path.name: path.read_text() for path in Path().iterdir()}


def meanwhile(action):
    yield b"ou"
    action()
    yield b"rs"


@pytest.mark.parametrize("before", [None, "old"])
def test_what_comes_during_the_write_is_kept_and_so_is_the_result(file_system, before):
    if before:
        Path("out.sgf").write_text(before)
    Path("out-2.sgf").write_text("taken")
    with storage.claimed("out.sgf"), pytest.raises(HaengmaError, match=r"result is in out-3\.sgf"):
        storage.write_atomically("./out.sgf", meanwhile(lambda: Path("out.sgf").write_text("mine")))
    assert contents() == {"out.sgf": "mine", "out-2.sgf": "taken", "out-3.sgf": "ours"}


def test_a_link_that_comes_meanwhile_is_not_followed():
    Path("game.sgf").write_text("mine")
    with storage.claimed("out"):
        Path("out").symlink_to("game.sgf")
        with pytest.raises(HaengmaError, match="did not replace out"):
            storage.write_atomically("out", b"ours")
    assert Path("game.sgf").read_text() == "mine"


def test_a_claim_replaces_and_removes_only_its_own_writing(file_system):
    claim = storage.Claim("out")
    for text in (b"one", b"two"):
        storage.write_atomically(claim, text)
    assert contents() == {"out": "two"}
    claim.remove()
    assert contents() == {}
    Path("out").write_text("mine")
    with pytest.raises(HaengmaError, match="meanwhile"):
        storage.write_atomically(claim, b"three")
    claim.remove()
    assert contents() == {"out": "mine"}


def test_a_private_file_is_never_open_to_others():
    Path("out").touch(0o600)
    modes = set()
    look = meanwhile(lambda: modes.update(each.stat().st_mode for each in Path().iterdir()))
    storage.write_atomically("out", look)
    assert modes == {Path("out").stat().st_mode} == {0o100600}


def test_a_read_only_file_is_kept(monkeypatch):
    Path("out").touch(0o444)
    monkeypatch.setattr(os, "access", lambda path, _: os.stat(path).st_mode & 0o200)  # noqa: PTH116
    with pytest.raises(HaengmaError, match="read-only"):
        storage.write_atomically("out", b"ours")


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_in_mid_write_leaves_nothing_and_still_ends_the_program(name):
    Path("out").write_text("old")
    program = f"""
import signal
from haengma import storage
def pieces():
    yield b"half"
    signal.raise_signal(signal.{name})
signal.signal(signal.{name}, signal.SIG_DFL)
with storage.locked("out"):
    storage.write_atomically("out", pieces())
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True)
    assert (done.returncode, done.stderr) == (-getattr(signal, name), b"")
    assert contents() == {"out": "old"}


def test_a_signal_that_comes_in_a_callback_is_not_lost():
    program = """
import ctypes, signal, time
from haengma.stopping import stopping_tidily
with stopping_tidily():
    ctypes.CFUNCTYPE(None)(lambda: signal.raise_signal(signal.SIGTERM))()
    for _ in range(2000):
        time.sleep(0.01)
    print("it went on")
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (-signal.SIGTERM, b"", b"")


def test_a_temporary_file_that_a_power_cut_left_is_removed_after_a_day():
    hours = {".haengma-0123abcd.tmp": 25, ".haengma-4567abcd.tmp": 1, ".haengma-notes.tmp": 25}
    for name, age in hours.items():
        Path(name).touch()
        os.utime(name, (time.time() - 3600 * age,) * 2)
    storage.Claim("out")
    assert set(contents()) == set(list(hours)[1:])


def test_a_lock_is_for_the_file_by_any_name_and_leaves_nothing():
    Path("link").symlink_to("out")
    with storage.locked("out"), storage.locked("other"):
        with pytest.raises(HaengmaError, match="link is in use"), storage.locked("link"):
            pass
        assert len(list(Path().glob("*.lock"))) == 2
    assert [each.name for each in Path().iterdir()] == ["link"]


def test_a_file_that_a_virus_scanner_holds_is_tried_again(monkeypatch):
    Path("out").write_text("old")
    tries = [os.replace, failing(errno.EACCES), failing(errno.EACCES)]
    monkeypatch.setattr(os, "replace", lambda *paths: tries.pop()(*paths))
    storage.write_atomically("out", b"ours")
    assert contents() == {"out": "ours"}


def test_a_file_that_another_program_keeps_open_costs_no_work(monkeypatch):
    Path("out").write_text("old")
    monkeypatch.setattr(os, "replace", failing(errno.EACCES))
    monkeypatch.setattr(writing, "_PAUSES", [0])
    with storage.claimed("out"), pytest.raises(HaengmaError, match="another program has it open"):
        storage.write_atomically("out", b"ours")
    assert contents() == {"out": "old", "out-2": "ours"}
