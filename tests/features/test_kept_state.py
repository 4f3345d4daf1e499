"""What is kept from one position to the next must never show in a result."""

import itertools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from haengma.features.context import MAX_CANDIDATES
from haengma.features.ladder_memory import LadderMemory, recall_ladder, show_position
from haengma.features.runs import Runs, add_up_parts
from haengma.policy import MoveEvaluator
from haengma.policy.model.board_rater import levels_of
from haengma.policy.model.rater import rate_candidates
from haengma.records import read_games
from haengma.rules import Board, Colour
from haengma.rules.board import point_of
from haengma.rules.grid import EDGE, NO_POINT
from haengma.rules.knowledge import is_in_ladder
from haengma.tools import SAMPLE
from tests.support import random_board

SHAPES = st.tuples(st.integers(1, 25), st.integers(1, 25), st.integers(0, 999), st.integers(0, 200))


def rated(board, rater):
    strengths = np.empty(MAX_CANDIDATES)
    count = rate_candidates(board.state, rater, strengths)
    return strengths[:count].tolist(), levels_of(rater).tolist()


def test_a_used_rater_agrees_with_a_new_one(everything):
    models = [everything.model, MoveEvaluator.load("best", 9).model]
    used = [model.new_rater() for model in models]

    @given(SHAPES)
    def check(shape):
        board = random_board(*shape)
        for _ in range(min(3, len(board.moves))):
            for model, rater in zip(models, used, strict=True):
                assert rated(board, rater) == rated(board, model.new_rater())
            board.undo()

    check()


def test_it_also_does_through_whole_games(everything):
    """Ladders are remembered from move to move, and real games have long ones."""
    used = everything.model.new_rater()
    for game in itertools.islice(read_games(SAMPLE), 2):
        board = game.board(1)
        for number, (colour, vertex) in enumerate(game.moves):
            levels = rated(board, used)
            assert number % 3 or levels == rated(board, everything.model.new_rater())
            board.play(vertex, colour)


def test_a_far_stone_breaks_a_remembered_ladder():
    board, memory = Board(19), LadderMemory.blank()
    board = board.with_stones(["B3", "C2", "B4"], Colour.BLACK).with_stones(["C3"], Colour.WHITE)
    answers = []
    for vertex in ("A19", "Q16", "T1", None):
        show_position(board.state, memory)
        block = int(board.state.block[point_of(board, "C3")])
        answers.append(recall_ladder(board.state, memory, block, NO_POINT))
        assert answers[-1] == is_in_ladder(board, "C3")
        board.play(vertex or "pass", Colour.WHITE)
    assert answers == [True, True, False, False]


@given(SHAPES)
def test_runs_add_up_to_the_sizes_of_the_blocks(shape):
    board, runs = random_board(*shape).state, Runs.blank()
    runs.owners[:] = board.colour % EDGE
    runs.values[:] = runs.owners > 0
    count = add_up_parts(board, runs)
    sizes = board.stones[board.block[runs.starts[:count]]]
    assert runs.totals[runs.firsts[:count]].tolist() == sizes.tolist()


@given(SHAPES)
def test_a_crossed_level_counts_the_grades_of_its_scales(everything, shape):
    rater = everything.model.new_rater()
    _, levels = rated(random_board(*shape), rater)
    points = rater.context.candidates[: rater.context.candidate_count - 1]
    for group, row in zip(everything.model.extractor.groups, levels, strict=True):
        if group.scales:
            grades = [
                each.grades[rater.context.planes[each.plane, points]] for each in group.scales
            ]
            places = np.ravel_multi_index(grades, [len(each.names) for each in group.scales])
            assert row == [*(places + 1).tolist(), 0]
