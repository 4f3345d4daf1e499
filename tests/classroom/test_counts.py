import itertools
from collections import Counter

import pytest

from haengma import HaengmaError
from haengma.classroom import Go, TicTacToe, count_go_positions, count_states, counting
from haengma.classroom.counting import estimates
from haengma.rules import Board


def test_tic_tac_toe():
    legal, loose = count_states(TicTacToe()), count_states(TicTacToe(early_wins=False))
    assert (sum(loose.dag), sum(legal.dag), legal.games) == (6046, 5478, 255_168)
    assert sum(count_states(TicTacToe(), symmetry=True).dag) == 765
    assert loose.tree == [estimates(9, depth)["falling"] for depth in range(10)]
    assert loose.dag == [estimates(9, depth)["binomial"] for depth in range(10)]


@pytest.mark.parametrize(
    ("width", "height", "total"),
    [
        *[(1, length, n) for length, n in enumerate([1, 5, 15, 41, 113], 1)],
        (2, 2, 57),
        (2, 3, 489),
        (4, 2, 4125),
        (3, 3, 12_675),
        (3, 4, 321_689),
        (4, 4, 24_318_165),
    ],
)
def test_legal_go_positions(width, height, total):
    assert sum(count_go_positions(width, height)) == total


@pytest.mark.parametrize(("width", "height"), [(1, 1), (4, 1), (2, 2), (2, 3)])
def test_counts_equal_trying_every_position_on_a_board(width, height):
    def images(rows):
        for turned in (rows, list(zip(*rows, strict=True))) if width == height else (rows,):
            for up, across in itertools.product((1, -1), repeat=2):
                yield "\n".join(" ".join(row[::across]) for row in turned[::up])

    def is_legal(diagram):
        try:
            return bool(Board.from_diagram(diagram))
        except HaengmaError:
            return False

    boards = list(itertools.product(itertools.product(".XO", repeat=width), repeat=height))
    legal_boards = [rows for rows in boards if is_legal(next(images(rows)))]
    for legal, symmetry in itertools.product([False, True], repeat=2):
        seen = {(min if symmetry else next)(images(each)) for each in (boards, legal_boards)[legal]}
        counts = count_go_positions(width, height, legal=legal, symmetry=symmetry)
        assert dict(enumerate(counts)) == Counter(width * height - each.count(".") for each in seen)


@pytest.mark.parametrize(("length", "games"), [(1, 1), (2, 9), (3, 907)])
def test_games_of_go(length, games):
    assert count_states(Go(Board(1, length))).games == games


def test_a_count_to_a_depth_merges_turned_positions():
    counts = count_states(Go(Board(3)), depth=1, symmetry=True)
    assert (counts.tree, counts.dag, counts.games) == ([1, 4], [1, 4], None)


def test_too_large_a_tree_is_refused(monkeypatch):
    monkeypatch.setattr(counting, "MAX_NODES", 100)
    state = TicTacToe()
    with pytest.raises(HaengmaError, match="smaller depth"):
        count_states(state)
    assert state.key() == "." * 9
