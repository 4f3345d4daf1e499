import pytest

from haengma.rules import Board, Colour
from haengma.search import Limits, Player
from tests.support import after

SETTLED = """
    . X O . O
    X X O O O
    . X O . O
"""


def player(name, seed=0):
    return Player(name, limits=Limits(nodes=200), seed=seed)


def play_out(board, black, white):
    """`Board.play` refuses an illegal move, so these games test legality too."""
    while not board.is_over():
        assert len(board.moves) < 40 * board.width * board.height
        board.play((black if board.to_move == Colour.BLACK else white).choose_move(board))
    return board


@pytest.mark.parametrize("name", ["search", "greedy", "sample", "go1"])
@pytest.mark.parametrize("size", [(1, 1), (2, 1), (2, 2), (3, 3), (7, 2), (7, 7)])
def test_games_end(name, size):
    assert play_out(Board(*size), player(name), player(name, 1)).is_over()


@pytest.mark.parametrize("name", ["search", "greedy", "sample", "go1"])
def test_a_settled_position_is_passed_in(name):
    assert player(name).choose_move(Board.from_diagram(SETTLED)) == "pass"


def test_go0_fills_its_own_eyes():
    assert player("go0").choose_move(Board.from_diagram(SETTLED)) in ("A1", "A3")


@pytest.mark.parametrize("name", ["search", "greedy", "sample"])
def test_a_pass_is_answered_with_a_pass_only_by_the_winner(name):
    assert player(name).choose_move(after(Board(9), "E5 pass")) == "pass"
    assert player(name).choose_move(after(Board(9), "E5 C3 G7 pass")) != "pass"


@pytest.mark.parametrize("name", ["search", "greedy"])
def test_dead_stones_are_captured_if_the_count_needs_it(name):
    board = Board.from_diagram(
        """
        . X . X O . O
        X X X X O O O
        O . . X O . O
        """,
        komi=0.5,
    )
    assert board.score() < 1
    assert play_out(board, player(name), player(name)).score() == 12 - 9 - 0.5


def test_a_seed_repeats_a_game():
    first, again, other = (
        play_out(Board(5), player("sample", seed), player("go1", seed)).moves for seed in (1, 1, 2)
    )
    assert first == again != other
