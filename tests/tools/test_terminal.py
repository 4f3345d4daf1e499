"""No control code from a record reaches a terminal."""

import io
import re
import sys

import pytest

CODES = "\x1b]0;title\x07\x1b[2J\x9b31m\x08\u202e"
TEXT = CODES.replace("]", "\\]")
HEADERS = "".join(f"{name}[a{TEXT}]" for name in ("RU", "KM", "PB", "PW", "BR", "DT", "RE", "C"))
GAME = f"(;SZ[9]{HEADERS};B[ee];W[cg]C[{TEXT}];B[aa])"
PROBLEM = f"(;SZ[9]{HEADERS}PL[B]AB[ag:eg][eh:ei]AW[ah:dh][di])"


@pytest.mark.parametrize(
    ("record", "words", "status"),
    [
        (PROBLEM, "solve @ --variations --nodes 20000", 0),
        (PROBLEM, "solve @ -o - --nodes 20000", 0),
        (GAME * 2, "review @ --jobs 1", 0),
        (GAME, "review @ -o - --jobs 1", 0),
        (GAME, "explain @ --move 2", 0),
        (GAME + f"(;SZ[{TEXT}])(;GM[{TEXT}])", "games @ --list", 0),
        (GAME, "find X @", 0),
        (GAME, "profile @ --jobs 1", 0),
        (GAME, "profile @ --player nobody", 1),
    ],
    ids=lambda each: each if "@" in str(each) else "",
)
def test_control_codes_are_spelt_out(cli, monkeypatch, tmp_path, record, words, status):
    (path := tmp_path / "game.sgf").write_text(record, encoding="utf-8")
    screen = io.TextIOWrapper(io.BytesIO(), "utf-8")
    monkeypatch.setattr(screen, "isatty", lambda: True)
    monkeypatch.setattr(sys, "stdout", screen)
    monkeypatch.setenv("TERM", "dumb")  # Haengma then sends no codes of its own
    cli(*(path if word == "@" else word for word in words.split()), status=status)
    screen.flush()
    shown = screen.buffer.getvalue().decode() + cli.errors
    assert "x1b" in shown
    assert not re.findall("[\0-\x08\x0b-\x1f\x7f-\x9f\u202e]", shown)
