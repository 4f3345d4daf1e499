"""The examples are drawn in the two text files beside this one, under their names.

Black plays on `*`. Each is put on a 19x19 board, far from any edge that `#` does not show.
"""

import random
import re
from pathlib import Path

import pytest

from haengma import HaengmaError
from haengma.patterns import (
    MoveName,
    PatternDatabase,
    describe_move,
    move_names,
    name_move,
    name_pattern,
)
from haengma.records import Game
from haengma.rules import Board, Colour, IllegalMoveError
from tests.support import after, mirror_image, random_play, turned, vertex_at

BLACK, WHITE = Colour


def examples_in(file):
    for band in Path(__file__).with_name(file).read_text("utf-8").strip().split("\n\n"):
        for name, *rows in zip(*(line.split("|") for line in band.splitlines()), strict=True):
            yield name.strip(), "/".join("".join(row.split()) for row in rows).strip("/")


EXAMPLES = dict(examples_in("names.txt"))
NEAR_MISSES = dict(examples_in("near_misses.txt"))


def position(diagram, symmetry=0, mover=BLACK):
    """The board and the move. Rows end at `/`."""
    rows = diagram.split("/")[::-1]
    cells = {(x, y): symbol for y, row in enumerate(rows) for x, symbol in enumerate(row)}
    (move,) = (cell for cell, symbol in cells.items() if symbol == "*")
    left = -1 if rows[-1][0] == "#" else 8 - move[0]
    bottom = -1 if rows[0][-1] == "#" else 8 - move[1]

    def vertices(wanted):
        found = (cell for cell, symbol in cells.items() if symbol == wanted)
        return [turned(vertex_at(left + x, bottom + y), 19, symmetry) for x, y in found]

    board = Board(19).with_stones(vertices("X"), mover).with_stones(vertices("O"), mover.opponent)
    board.to_move = mover
    return board, vertices("*")[0]


def names_of(board, move):
    return [each.name for each in describe_move(board, move)]


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_has_its_name_however_it_is_turned_and_coloured(name):
    for symmetry in range(8):
        for mover in Colour:
            assert name_move(*position(EXAMPLES[name], symmetry, mover)) == name


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_a_near_miss_has_not(name):
    assert name in move_names()
    assert name not in names_of(*position(NEAR_MISSES[name]))


def test_every_name_has_an_example_and_is_in_the_manual():
    assert {*EXAMPLES, "centre point", "tenuki", "pass"} == set(move_names())
    assert len(set(move_names())) == len(move_names()) >= 60
    page = (Path(__file__).parents[2] / "docs/studying.md").read_text("utf-8")
    assert [name for name in move_names() if name not in " ".join(page.split())] == []


@pytest.mark.parametrize(
    ("diagram", "text", "points"),
    [
        (".*/XO/XO", "hanes at the head of the white stones at J7 and J8", ("J7", "J8")),
        ("X*/../##", "extends along the second line from H2", ("H2",)),
        ("O..*..O/......./......./#######", "invades between the white stones at F3 and M3", None),
        ("XXX./OOO*/XXX.", "puts the 3 white stones at F9 in atari", None),
        (".XXX./.X.*./#####", "makes an eye at H1", ("H1",)),
    ],
)
def test_sentences(diagram, text, points):
    first = describe_move(*position(diagram))[0]
    assert first.text == text
    assert points in (None, first.points)


def test_the_most_telling_name_comes_first():
    assert names_of(*position(EXAMPLES["snapback"]))[:3] == ["snapback", "throw-in", "atari"]
    assert names_of(*position(EXAMPLES["crosscut"])) == ["crosscut", "cut"]
    assert names_of(*position(".O../OX*X/.O..")) == ["solid connection", "escape"]


def test_tenuki_comes_last_and_needs_a_move_to_ignore():
    approached = after(Board(19), "Q16 R14")
    assert names_of(approached, "D4") == ["4-4 point", "tenuki"]
    assert describe_move(approached, "D4")[-1].points == ("R14",)
    assert "tenuki" not in names_of(approached, "O17")
    assert names_of(after(Board(19), "Q16 D4"), "Q4") == ["4-4 point"]


def test_names_follow_the_size_of_the_board():
    assert name_move(Board(9), "E5") == name_move(Board(19), "K10") == "centre point"
    assert name_move(Board(8), "E5") == "4-4 point"
    assert name_move(Board(5), "D4") is None
    assert name_move(after(Board(13), "D4 pass"), "G3") == "large knight's enclosure"
    assert "large knight's enclosure" not in names_of(after(Board(9), "D4 pass"), "G3")


def test_moves_are_taken_as_the_board_takes_them():
    board = after(Board(9), "E5")
    assert describe_move(board, "PASS") == [MoveName("pass", "other", (), "passes")]
    assert name_move(board, "e6") == "attachment"
    assert name_move(board, "E6", BLACK) == "stretch"
    with pytest.raises(IllegalMoveError, match="White may not play E5: the point is occupied"):
        name_move(board, "E5")
    with pytest.raises(HaengmaError, match="off the 9x9 board"):
        describe_move(board, "Q16")
    board, move = position(EXAMPLES["ko capture"])
    with pytest.raises(IllegalMoveError, match="retakes the ko"):
        name_move(after(board, move), "H9")


@pytest.mark.parametrize("size", [(1, 1), (2, 1), (2, 2), (1, 7), (4, 3), (7, 7), (25, 3)])
def test_any_legal_move_is_described_and_the_board_is_left_as_it_was(size):
    for board in random_play(Board(*size), seed=1):
        before = str(board), board.moves, board.to_move, board.legal_moves(), board.state.hash
        for move in before[3]:
            names = describe_move(board, move)
            assert len({each.name for each in names}) == len(names)
            for each in names:
                assert each.name in move_names()
                assert set(re.findall(r"\b[A-Z]\d+", each.text)) <= set(each.points)
        assert (str(board), board.moves, board.to_move, board.legal_moves()) == before[:4]
        assert board.state.hash == before[4]


def test_symmetry_and_colour_change_no_name_in_real_games(games):
    chooser = random.Random(1)
    for game in games[:12]:
        for number, (_, move) in enumerate(game.moves, 1):
            board, symmetry = game.board(number), chooser.randrange(8)
            image = mirror_image(board, symmetry)
            image.to_move = board.to_move.opponent
            assert names_of(image, turned(move, board.width, symmetry)) == names_of(board, move)


def pattern_of(diagram, radius):
    board, move = position(diagram)
    game = Game.from_board(after(board.copy(), move))
    return PatternDatabase.harvest([game], radius=radius, min_count=1).match(board, move)


@pytest.mark.parametrize(
    ("name", "radius", "with_a_ring_less"),
    [
        ("one-space jump", 4, None),
        ("knight's move", 5, None),
        ("capture", 4, "block"),
        ("atari", 4, "hane"),
        ("3-3 invasion", 6, None),
        ("4-4 point", 9, None),
    ],
)
def test_a_pattern_has_a_name_once_it_shows_enough(name, radius, with_a_ring_less):
    assert name_pattern(pattern_of(EXAMPLES[name], radius)) == name
    assert name_pattern(pattern_of(EXAMPLES[name], radius - 1)) == with_a_ring_less


def test_a_whole_board_is_named_as_a_position_is():
    game = Game.from_board(after(Board(19), "Q16 R17"))
    patterns = PatternDatabase.harvest([game], radius=3, whole_boards=True, min_count=1)
    names = {name_pattern(each) for each in patterns if each.is_whole_board}
    assert names == {"4-4 point", "3-3 invasion"}


def test_a_patterns_name_is_true_wherever_it_matches(games):
    """But stones that it shows apart may join outside it, and it may hide a capture."""
    patterns, named = PatternDatabase.harvest(games, min_count=2), 0
    unsure = {None, "cut", "solid connection", "push through", "wedge", "peep"}
    for game in games[:12]:
        for number, (_, move) in enumerate(game.moves, 1):
            board = game.board(number)
            pattern = move != "pass" and patterns.match(board, move)
            if pattern and (name := name_pattern(pattern)) not in unsure:
                assert {name, "capture"} & set(names_of(board, move)), f"{name}\n{pattern}"
                named += 1
    assert named > 100
