import pytest

from haengma.rules import Board, Colour, unconditionally_alive
from tests.support import random_play

FLAGS = {
    "basic": "--simple-ko",
    "positional": "--positional-superko",
    "situational": "--situational-superko",
}


def in_step(oracle, board, seed):
    """Yields each position of a random game, once GNU Go has it too."""
    oracle(f"boardsize {board.width}")
    for _ in random_play(board, seed):
        if board.moves:
            oracle("play {} {}".format(*board.moves[-1]))
        yield board


@pytest.mark.parametrize(("size", "games"), [(3, 30), (5, 20), (9, 5), (19, 1)])
def test_legal_moves_equal_all_legal(gnugo, size, games):
    oracle = gnugo(FLAGS["basic"])
    for seed in range(games):
        for board in in_step(oracle, Board(size, ko="basic"), seed):
            mover = board.to_move
            assert set(board.legal_moves()) == set(oracle(f"all_legal {mover}").split()), str(board)


@pytest.mark.parametrize("rule", ["positional", "situational"])
def test_legal_moves_equal_all_legal_under_superko(gnugo, rule):
    oracle = gnugo(FLAGS[rule])
    for seed in range(40):
        for board in in_step(oracle, Board(3, ko=rule), seed):
            assert set(board.legal_moves()) == set(oracle(f"all_legal {board.to_move}").split())


def test_bensons_stones_are_alive_for_gnugo(gnugo):
    oracle, checked = gnugo(), 0
    for seed in range(6):
        for board in in_step(oracle, Board(7), seed):
            for colour in Colour:
                for stone in unconditionally_alive(board, colour):
                    assert oracle(f"unconditional_status {stone}") == "alive", str(board)
                    checked += 1
    assert checked > 200
