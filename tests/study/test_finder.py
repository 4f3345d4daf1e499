import dataclasses
import json

import numpy as np
import pytest

from haengma import HaengmaError, Workers
from haengma.patterns.wildcards import MEANINGS, Shape
from haengma.records import Game
from haengma.rules import Board, Colour
from haengma.rules.diagram import rows_of
from haengma.study.archive.finder import find_shape
from tests.support import after, mirror_image, random_board, read


def find(text, games, jobs=1):
    return find_shape(Shape.parse(text), games, 1000, Workers(jobs))


def slow_count(text, game):
    """Every image, at every place, after every move."""
    images = set()
    for rows in (text.split("/"), text.translate(str.maketrans("XOxo", "OXox")).split("/")):
        for _ in range(4):
            rows = ["".join(column) for column in zip(*rows[::-1], strict=True)]
            images |= {tuple(rows), tuple(rows[::-1])}
    places = set()
    for move in range(1, game.move_count + 2):
        rows = rows_of(game.board(move).state)
        cells = {(y, x): symbol for y, row in enumerate(rows) for x, symbol in enumerate(row)}
        places |= {
            (image, top, left)
            for image in images
            for top in range(-3, game.height)
            for left in range(-3, game.width)
            if all(
                cells.get((top + y, left + x), "#") in MEANINGS[symbol]
                for y, row in enumerate(image)
                for x, symbol in enumerate(row)
            )
        }
    return len(places)


@pytest.mark.parametrize(
    "text",
    ["XO/OX", "X.O", "###/X.o/?O.", "#../#../###", "?X?/X.X/?O?", "Xx/..", "#../#..", "xx/oo"],
)
def test_it_finds_what_a_slow_search_finds(text, tmp_path):
    games = [Game.from_board(random_board(5, 4, seed, 40)) for seed in range(2)]
    games.append(Game.from_board(random_board(4, 4, 3, 400, ko="basic")))
    games += read(tmp_path, "(;SZ[4]AB[aa][bb]AW[ab][ba];B[dd];AE[aa]AW[bd];W[cc])")[0]
    counts, found = [slow_count(text, game) for game in games], find(text, games)
    assert (found.occurrences, found.games) == (sum(counts), np.count_nonzero(counts))
    assert found.occurrences > 0


def test_continuations_are_counted_in_the_diagrams_frame_with_their_wins():
    board = after(Board(9), "C3 D3 G7 C4")
    games = [Game.from_board(mirror_image(board, symmetry)) for symmetry in range(8)]
    games = [dataclasses.replace(game, winner=Colour.BLACK) for game in games]  # who played C4
    games.append(Game.from_board(after(Board(9), "C3 D3 D4")))
    found = find(".../.../XO./...", games)
    assert (found.games, found.examples[0].move) == (9, 2)
    seen = {
        (each.player, each.cell): (each.times, each.at_once, each.won)
        for each in found.continuations
    }
    # Either stone can be the diagram's X, so each game shows the shape twice.
    assert seen[("O", 3)] == seen[("X", 4)] == (9, 1, 8)


def test_mirror_image_continuations_count_as_one():
    games = [Game.from_board(after(Board(9), f"E5 {reply}")) for reply in ("E4", "D5", "F5", "D4")]
    found = find(".../.X./...", games)
    assert {(each.player, each.cell): each.times for each in found.continuations} == {
        ("O", 1): 3,
        ("O", 0): 1,
    }


def test_the_command_reads_a_file_as_people_save_it(cli, archive, tmp_path):
    (tmp_path / "cut.txt").write_text("\r\n  . . .\r\n  X O .\r\n  O X .\r\n", "utf-16")
    inline, saved = (
        cli("find", shape, archive, "--json") for shape in (".../XO./OX.", tmp_path / "cut.txt")
    )
    assert inline == saved
    data = json.loads(inline)
    assert (
        sum(each["times"] for each in data["continuations"]) + data["unanswered"]
        == data["occurrences"]
        > 0
    )
    assert " at a " in cli("find", ".../XO./OX.", archive)


@pytest.mark.parametrize("text", ["", "XO/X", "XB", "??/##", "X" * 28])
def test_a_bad_shape_is_refused(text):
    with pytest.raises(HaengmaError, match="a shape"):
        Shape.parse(text)


def test_moves_have_the_numbers_of_the_file(cli, tmp_path):
    (record := tmp_path / "game.sgf").write_text("(;SZ[9]HA[2];B[cc];B[gg];W[ee];B[ce];W[aa])")
    found = json.loads(cli("find", record, record, "--move", 4, "--json"))
    assert "".join(found["shape"]).count("X") == 2
    assert [each["move"] for each in found["examples"]] == [3]
