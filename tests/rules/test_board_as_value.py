"""Equality, hashes, position keys, pickles and arrays."""

import copy
import pickle
import random
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from haengma import HaengmaError
from haengma.rules import Board, Colour, moves
from haengma.rules.board import point_of, scratch_state
from haengma.rules.state import MAX_MOVES
from tests.support import after, random_board, unruly_play

BLACK, WHITE = Colour
KO = """
    . X O .
    X O . O
    . X O .
"""
sides, seeds = st.integers(1, 4), st.integers(0, 10**6)
ko_rules = st.sampled_from(list(moves.KO_RULES))


class Logged(Board):
    """As a user might write it."""

    __slots__ = ("_size",)

    def __init__(self, size, log):
        super().__init__(size)
        self._size, self.log = size, log

    def play(self, vertex, colour=None):
        super().play(vertex, colour)
        self.log.append(vertex)


def all_about(board):
    legal = [board.legal_moves(colour) for colour in Colour]
    captures = [board.captures(colour) for colour in Colour]
    return str(board), board.to_move, board.moves, board.komi, board.ko, legal, captures


def test_a_board_equals_its_copy_until_one_of_them_changes():
    board = after(Board(9), "E5 C3")
    twin = board.copy()
    assert (twin, hash(twin)) == (board, hash(board))
    twin.play("D4")
    assert twin != board
    twin.undo()
    assert {board: "found"}[twin] == "found"


def test_every_part_of_a_game_counts_toward_equality():
    whites_turn = after(Board(5), "A1 B2 C3 D4")
    whites_turn.to_move = WHITE
    boards = [
        whites_turn,
        after(Board(5), "A1 B2 C3 D4"),
        after(Board(5), "C3 B2 A1 D4"),
        after(Board(5), "A1 B2 C3 D4").with_stones([], None),
        after(Board(5).with_stones(["E5"], BLACK), "A1 B2 C3 D4"),
        after(Board(5, 6), "A1 B2 C3 D4"),
        after(Board(5, komi=0), "A1 B2 C3 D4"),
        after(Board(5, ko="basic"), "A1 B2 C3 D4"),
    ]
    assert [boards.count(board) for board in boards] == [1] * len(boards)
    assert boards[0] != str(boards[0])


def test_a_position_key_leaves_out_the_past_and_the_komi():
    one, other = after(Board(5), "A1 B2 C3"), after(Board(5, komi=0), "C3 B2 A1")
    assert one.position_key() == other.position_key()
    assert one.position_key() == Board.from_diagram(str(one), WHITE).position_key()


def test_a_position_key_holds_the_size_the_mover_and_the_ko():
    taken = after(Board.from_diagram(KO), "C2")
    boards = [Board(5), Board(5, 4), Board(4, 5), after(Board(5), "pass"), taken]
    boards.append(Board.from_diagram(str(taken), WHITE))
    assert len({board.position_key() for board in boards}) == len(boards)
    taken.to_move = BLACK  # who may fill the ko
    assert taken.position_key() == Board.from_diagram(str(taken)).position_key()


def test_a_position_key_is_the_same_in_another_process():
    code = "from haengma.rules import Board; b = Board(9); b.play('E5'); print(b.position_key())"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert int(printed) == after(Board(9), "E5").position_key()


@given(width=sides, height=sides, seed=seeds, ko=ko_rules)
def test_a_pickle_brings_back_the_whole_game(width, height, seed, ko):
    start = random_board(width, height, seed, 3, komi=-2, ko=ko).with_stones([], None)
    *_, board = unruly_play(start, seed, 30)
    twin = pickle.loads(pickle.dumps(board))
    assert twin == board
    while board.moves:
        assert all_about(twin) == all_about(board)
        twin.undo()
        board.undo()
    assert all_about(twin) == all_about(board)


def test_an_unpickled_board_heeds_a_change_of_the_mover():
    board = pickle.loads(pickle.dumps(Board(9)))
    board.to_move = WHITE
    board.play("E5")
    assert board["E5"] == WHITE


def test_the_longest_game_pickles_in_under_20_kb():
    board, chooser = Board(25, ko="basic"), random.Random(0)
    for _ in range(MAX_MOVES):
        board.to_move, colour = chooser.choices(list(Colour), k=2)
        board.play(chooser.choice(board.legal_moves(colour) or ["pass"]), colour)
    pickled = pickle.dumps(board)
    assert len(pickled) < 20_000
    assert pickle.loads(pickled) == board


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda board: pickle.loads(pickle.dumps(board))])
def test_a_subclass_and_its_attributes_come_back(clone):
    board = after(Logged(5, []), "C3")
    twin = after(clone(board), "D4")
    assert (type(twin), twin._size, twin.width) == (Logged, 5, 5)
    assert (twin.log, board.log) == (["C3", "D4"], ["C3"])


def test_moves_on_a_copy_do_not_reach_a_subclass():
    board = Logged(5, [])
    assert after(board.copy(), "C3") != board == board.copy()
    assert board.log == []


def test_arrays_go_row_by_row_from_a1():
    board = after(Board.from_diagram(KO), "C2")
    assert board.stone_array().reshape(3, 4).tolist() == [
        [0, 1, -1, 0],
        [1, 0, 1, -1],
        [0, 1, -1, 0],
    ]
    legal = [board.vertex_at(index) for index in board.legal_mask().nonzero()[0]]
    assert legal == ["D1", "D3", "pass"]
    assert [board.index_of(vertex) for vertex in ("a1", "B1", "A2", "pass")] == [0, 1, 4, 12]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda board: board.vertex_at(-1), "must be 0 to 9"),
        (lambda board: board.vertex_at(10), "must be 0 to 9"),
        (lambda board: board.index_of("D4"), "D4"),
        (lambda board: board.play(10), "must be 0 to 9"),
        (lambda board: board.play(-1), "must be 0 to 9"),
        (lambda board: board.play(4.0), "not a point"),
    ],
)
def test_a_bad_index_is_refused(call, cause):
    with pytest.raises(HaengmaError, match=cause):
        call(Board(3))


def is_legal_by_trial(board, vertex, colour):
    state, point = scratch_state(board), point_of(board, vertex)
    if not moves.is_playable(state, point, int(colour)):
        return False
    moves.play(state, point, int(colour))
    return not moves.is_repetition(state, moves.KO_RULES[board.ko])


@given(width=sides, height=sides, seed=seeds, ko=ko_rules)
def test_superko_is_judged_as_if_each_move_were_tried(width, height, seed, ko):
    start = random_board(width, height, seed, 2, ko=ko).with_stones([], None)
    for board in unruly_play(start, seed, 40):
        for colour in Colour:
            expected = [is_legal_by_trial(board, each, colour) for each in board.vertices()]
            assert board.legal_mask(colour).tolist() == [*expected, True]
            assert [board.is_legal(each, colour) for each in board.vertices()] == expected


def test_a_move_may_be_given_by_its_index():
    board = Board(4, 3)
    for index in (5, board.legal_mask().argmax(), 12):
        assert board.is_legal(index)
        board.play(index)
    assert board == after(Board(4, 3), "B2 A1 pass")
    assert not board.is_legal(5)
