"""What is kept from one position to the next must never show in a result."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from haengma.features.context import MAX_CANDIDATES
from haengma.policy import MoveEvaluator
from haengma.policy.model.board_rater import levels_of
from haengma.policy.model.rater import rate_candidates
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
