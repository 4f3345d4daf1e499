"""What a move does. Black is to move in each diagram."""

import json

import pytest

from haengma import HaengmaError
from haengma.policy import MoveEvaluator
from haengma.reading.purposes import MoveReader, purposes_of
from haengma.rules import Board, Colour
from tests.support import after, turned

NET = """
    . . . . . . . . .
    . . . . . . . O .
    . . . . . . O . .
    . . . . . . . . .
    . . X . . . . . .
    . . X O . . . . .
    . . . X X . . . .
    . . . . . . . . .
    . . . . . . . . .
"""
ATARI = """
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . X . .
    . . X . . . . . .
    . . . . . . . . .
    . . . O X O . . .
    . . . . O . . . .
    . . . . . . . . .
    . . . . . . . . .
"""
CUT = """
    . . . O X . . . .
    . . . O X . . . .
    . . . O X . . . .
    . . . O X . . . .
    . . . O . X X X X
    X X X X O O O O O
    . . . X O . . . .
    . . . X O . . . .
    . . . X O . . . .
"""
PEEP = """
    . . . . . . . . .
    . . . . O . . . .
    . . X . O . . . .
    . . X . O . . . .
    . . X . . . X . .
    . . X . O . X . .
    . . . . O . . . .
    . . . . O . . . .
    . . . . . . . . .
"""
THREE_IN_A_ROW = """
    . . . . . . . . .
    . . . . . . O . .
    . . . . . . . . .
    . . . . . . O . .
    O O O O O O . . .
    . . . . . O . . .
    X X X X . O . . .
    X X X X . O . . .
    . . . X . O . . .
"""
LADDERED = """
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
    . . . O . . . . .
    . . O X . . . . .
    . . . O O . . . .
    . . . . . . . . .
    . . . . . . . . .
"""


def swapped(diagram):
    return diagram.translate(str.maketrans("XO", "OX"))


CASES = [
    (NET, "E5", "catches the white stone at D4, which White's"),
    (swapped(ATARI), "E5", "captures the white stone at E4, which White's move there would save"),
    (ATARI, "E5", "saves the black stone at E4, which White's move there would capture"),
    (CUT, "E5", "cuts the 8 white stones at E1 off from the 5 white stones at D5"),
    (swapped(CUT), "E5", "connects the 8 black stones at E1 to the 5 black stones at D5"),
    (PEEP, "F5", "threatens to cut at E5, between"),
    (THREE_IN_A_ROW, "B1", "makes Black's group at D1 live, which White's move there would kill"),
    (swapped(THREE_IN_A_ROW), "B1", "kills White's group at D1, which White's move there would"),
    (swapped(ATARI).replace("X O X", "X O ."), "F4", "threatens to capture the white stone at E4"),
]


@pytest.mark.parametrize(("diagram", "vertex", "text"), CASES)
def test_the_first_purpose(diagram, vertex, text):
    assert purposes_of(Board.from_diagram(diagram), vertex)[0].text.startswith(text)


@pytest.mark.parametrize(("diagram", "vertex", "_"), CASES)
def test_symmetry_and_a_swap_of_colours_change_nothing(diagram, vertex, _):
    board = Board.from_diagram(diagram)
    first = purposes_of(board, vertex)[0]
    for symmetry in (3, 6):
        image = Board(9)
        for colour in Colour:
            stones = [turned(each, 9, symmetry) for each in board.stones(colour)]
            image = image.with_stones(stones, colour.opponent)
        image.to_move = Colour.WHITE
        found = purposes_of(image, turned(vertex, 9, symmetry))[0]
        assert (found.kind, found.is_threat) == (first.kind, first.is_threat)
        assert set(found.stones) == {turned(each, 9, symmetry) for each in first.stones}


def test_a_move_that_changes_nothing_has_none():
    assert purposes_of(Board(9), "E5") == purposes_of(Board.from_diagram(NET), "pass") == ()
    assert purposes_of(Board.from_diagram(NET), "A9") == ()
    assert purposes_of(Board(1, 2), "A1") == ()


def test_a_ladder_breaker_saves_a_stone_far_away():
    board = Board.from_diagram(LADDERED.replace(". . . O . . . . .", ". . . . . . . . ."))
    assert ("rescue", ("D4",)) in [(each.kind, each.stones) for each in purposes_of(board, "F6")]


def test_an_illegal_move_is_refused():
    with pytest.raises(HaengmaError, match="occupied"):
        purposes_of(Board.from_diagram(NET), "D4")


def test_in_games_each_line_can_be_played_and_is_about_the_right_stones(games):
    kinds = set()
    for game in games[:2]:
        for number, (mover, vertex) in list(game.choices.items())[12:40:2]:
            board = game.position(number)
            for purpose in purposes_of(board, vertex):
                kinds.add(purpose.kind)
                is_own = purpose.kind in ("rescue", "connection", "life")
                assert {board[each] for each in purpose.stones} == {
                    mover if is_own else mover.opponent
                }
                assert purpose.line[0] == vertex
                assert purpose.line[1:2] == ("pass",) or not purpose.is_threat
                end = after(board.copy(), " ".join(purpose.line))
                assert not is_own or any(end[each] == mover for each in purpose.stones)
                after(board.copy(), " ".join(["pass", *purpose.prevented]))
    assert kinds >= {"capture", "rescue", "connection"}


def test_an_answer_does_not_depend_on_what_was_asked_before(games):
    board = games[0].board(24)
    reader, moves = MoveReader(board), MoveEvaluator.load("coulom", 9).rank_moves(board, 5)
    found = [reader.purposes(move.vertex) for move in moves]
    assert any(found) and found == [purposes_of(board, move.vertex) for move in moves]


def test_running_in_a_ladder_is_no_escape(nine):
    move = nine.explain_move(Board.from_diagram(LADDERED), "E4")
    assert move.name != "escape" and not move.purposes
    assert move.summary.endswith(", but White can capture those 2 stones with F4.")


def test_explain_opens_with_the_purpose(cli, tmp_path):
    (path := tmp_path / "atari.sgf").write_text("(;SZ[9]AB[ef][gc][cd]AW[df][ff][eg];B[ee])")
    played = json.loads(cli("explain", path, "--move", 1, "--top", 1, "--json"))["played"]
    purpose = played["purposes"][0]
    assert (purpose["kind"], purpose["is_threat"], purpose["stones"]) == ("rescue", False, ["E4"])
    assert played["summary"].startswith(f"E5 {purpose['text']}")
    text = cli("explain", path, "--move", 1, "--top", 1)
    assert text.index("E5 saves the black stone at E4") < text.rindex("Shape:")
