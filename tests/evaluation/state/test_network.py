"""The value network's kernels, against plain NumPy and against finite differences."""

import itertools

import numpy as np
import pytest

from haengma.evaluation.choice import ModelChoice
from haengma.evaluation.state import loss, network
from haengma.evaluation.state.backward import transposed
from haengma.evaluation.state.descent import _new_pupil, first_weights
from haengma.evaluation.state.examples import Examples
from haengma.evaluation.state.lessons import Label, Lesson
from haengma.evaluation.state.planes import WIDTH
from haengma.evaluation.state.view import (
    KINDS,
    View,
    describe_detail,
    describe_kind,
    describe_tactics,
    look_at,
)
from haengma.parallel import Workers
from haengma.rules import Board
from tests.support import random_board

STEPS = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1), (0, 0)]


def spots_of(board):
    view = View.blank()
    look_at(board.state, view)
    return view.spots[: board.width * board.height]


def some_weights(layers):
    weights = first_weights(layers, np.random.default_rng(1)).astype(np.float32)
    weights[network.start_of(layers) :] *= 10
    return weights


def plain_forward(weights, spots, width, height):
    def shifted(grid):
        padded = np.pad(grid.reshape(height, width, -1), ((1, 1), (1, 1), (0, 0)))
        parts = [padded[1 + y : 1 + y + height, 1 + x : 1 + x + width] for x, y in STEPS]
        return np.concatenate(parts, axis=2).reshape(width * height, -1)

    def taps(values):
        active, same = np.maximum(values, 0), spots["chain"][:, None] == spots["chain"]
        sizes = same.sum(axis=1, keepdims=True)
        pooled = same @ active * np.minimum(sizes**-0.5, 4 / sizes)
        pooled[:, 20:], pooled[:, -1] = active.mean(axis=0)[20:], 1
        return np.hstack([shifted(active), pooled])

    counts = network.row_counts(network.layer_count(weights))
    first, *layers, last = np.split(weights.reshape(-1, WIDTH), np.cumsum(counts)[:-1])
    stream = first[shifted(spots["kind"].astype(int)) + KINDS * np.arange(9)].sum(axis=1)
    starts = network._FIRST_DETAIL, network._FIRST_TACTIC, network._FIRST_PLACE, network._UNSAFE
    for start, name in zip(starts, ("detail", "tactics", "place", "safety"), strict=True):
        stream += first[start + spots[name].astype(int)]
    for one, other in zip(layers[::2], layers[1::2], strict=True):
        stream += taps(taps(stream) @ one) @ other
    return taps(stream)[:, -2 * WIDTH :] @ last


def test_the_kernel_equals_plain_numpy_as_the_board_changes():
    weights, activity = some_weights(4), network.Activity.blank()
    for width, height in [(25, 25), (9, 9), (1, 1), (7, 2), (1, 13), (19, 19)]:
        spots = spots_of(random_board(width, height, 1, min(width * height, 90)))
        network.fit_to_board(activity, width, height)
        network.forward(weights, spots, 0, activity)
        expected = plain_forward(weights, spots, width, height).ravel()
        assert activity.outputs[: len(expected)] == pytest.approx(expected, abs=1e-3)


def test_the_gradient_equals_finite_differences():
    random, lessons = np.random.default_rng(2), []
    for size in [(5, 5), (11, 10), (4, 3)]:
        board, area = random_board(*size, 3, 24), size[0] * size[1]
        is_legal = [*map(board.is_legal, board._vertices()), True]
        policy = random.random(area + 1) * is_legal
        lessons.append(
            Lesson.of(board, Label(0.3, 2, random.uniform(-1, 1, area), policy / policy.sum()))
        )
    examples = Examples.of(lessons, ModelChoice("coulom"), Workers(1))
    parts = loss._WIN_WEIGHT, loss._LEAD_WEIGHT, loss._POINT_WEIGHT, loss._POLICY_WEIGHT

    def total_loss(weights, gradient):
        pupil, turns = _new_pupil(), np.array([0, 5, 3])
        loss.study(weights, transposed(weights), examples, np.arange(3), turns, pupil, gradient)
        return pupil.losses @ parts

    weights = some_weights(4)
    gradient, nothing = np.zeros_like(weights), np.zeros(0, np.float32)
    total_loss(weights, gradient)
    ends = WIDTH * np.cumsum([0, *network.row_counts(4)])
    for start, end in itertools.pairwise(ends):
        for part in (gradient[start:end], abs(gradient[start:end])):
            nudge = np.zeros_like(weights)
            nudge[start:end] = 2e-4 * part / np.linalg.norm(part)
            change = total_loss(weights + nudge, nothing) - total_loss(weights - nudge, nothing)
            scale = 2e-4 * float(np.linalg.norm(part))
            assert change / 2 == pytest.approx(gradient @ nudge, abs=0.03 * scale)


def test_the_view_sees_ladders_liberties_and_eyes():
    board = Board.from_diagram("""
        . X . . . . .
        X X . . . . .
        . . . . . . .
        . . . . . . .
        . . X O . . .
        . . . X X . .
        . . . . . . .
    """)
    spots = dict(zip(board._vertices(), spots_of(board), strict=True))
    assert describe_kind(spots["D3"]["kind"]) == "enemy stone; liberties 2, in a ladder"
    assert describe_tactics(spots["D4"]["tactics"]) == "starts an own ladder"
    assert describe_tactics(spots["A7"]["tactics"]) == "own eye"
    assert describe_detail(spots["B7"]["detail"]) == "own block; stones 3, liberties 5"
    assert describe_detail(spots["A7"]["detail"]).endswith("here 4, of an enemy's illegal")
    assert spots["B7"]["chain"] == spots["A6"]["chain"] != spots["D2"]["chain"]
