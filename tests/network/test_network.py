"""The value network's kernels, against plain NumPy and against finite differences."""

import itertools

import numpy as np
import pytest

from haengma.learning import loss
from haengma.learning.backpropagation import transpose
from haengma.learning.dataset import Examples
from haengma.learning.descent import _new_workspace, first_weights
from haengma.learning.samples import Label, TrainingSample
from haengma.network import value_net
from haengma.network.encoding import (
    KINDS,
    NetworkInput,
    describe_detail,
    describe_kind,
    describe_tactics,
    encode,
)
from haengma.network.layers import WIDTH
from haengma.parallel import Workers
from haengma.policy.model_choice import ModelChoice
from haengma.rules import Board
from tests.support import random_board

STEPS = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1), (0, 0)]


def spots_of(board):
    view = NetworkInput.blank()
    encode(board.state, view)
    return view.inputs[: board.width * board.height]


def some_weights(layers):
    weights = first_weights(layers, np.random.default_rng(1)).astype(np.float32)
    weights[value_net.start_of(layers) :] *= 10
    return weights


def plain_forward(weights, inputs, width, height):
    def shifted(grid):
        padded = np.pad(grid.reshape(height, width, -1), ((1, 1), (1, 1), (0, 0)))
        parts = [padded[1 + y : 1 + y + height, 1 + x : 1 + x + width] for x, y in STEPS]
        return np.concatenate(parts, axis=2).reshape(width * height, -1)

    def taps(values):
        active, same = np.maximum(values, 0), inputs["chain"][:, None] == inputs["chain"]
        sizes = same.sum(axis=1, keepdims=True)
        pooled = same @ active * np.minimum(sizes**-0.5, 4 / sizes)
        pooled[:, 20:], pooled[:, -1] = active.mean(axis=0)[20:], 1
        return np.hstack([shifted(active), pooled])

    counts = value_net.row_counts(value_net.layer_count(weights))
    first, *layers, last = np.split(weights.reshape(-1, WIDTH), np.cumsum(counts)[:-1])
    stream = first[shifted(inputs["kind"].astype(int)) + KINDS * np.arange(9)].sum(axis=1)
    starts = (
        value_net._FIRST_DETAIL,
        value_net._FIRST_TACTIC,
        value_net._FIRST_PLACE,
        value_net._UNSAFE,
    )
    for start, name in zip(starts, ("detail", "tactics", "place", "safety"), strict=True):
        stream += first[start + inputs[name].astype(int)]
    for one, other in zip(layers[::2], layers[1::2], strict=True):
        stream += taps(taps(stream) @ one) @ other
    return taps(stream)[:, -2 * WIDTH :] @ last


def test_the_kernel_equals_plain_numpy_as_the_board_changes():
    weights, activations = some_weights(4), value_net.Activations.blank()
    for width, height in [(25, 25), (9, 9), (1, 1), (7, 2), (1, 13), (19, 19)]:
        inputs = spots_of(random_board(width, height, 1, min(width * height, 90)))
        value_net.fit_to_board(activations, width, height)
        value_net.forward(weights, inputs, 0, activations)
        expected = plain_forward(weights, inputs, width, height).ravel()
        assert activations.outputs[: len(expected)] == pytest.approx(expected, abs=1e-3)


def test_the_gradient_equals_finite_differences():
    random, samples = np.random.default_rng(2), []
    for size in [(5, 5), (11, 10), (4, 3)]:
        board, area = random_board(*size, 3, 24), size[0] * size[1]
        is_legal = [*map(board.is_legal, board.vertices()), True]
        policy = random.random(area + 1) * is_legal
        samples.append(
            TrainingSample.of(
                board, Label(0.3, 2, random.uniform(-1, 1, area), policy / policy.sum())
            )
        )
    examples = Examples.of(samples, ModelChoice("coulom"), Workers(1))
    parts = loss._WIN_WEIGHT, loss._LEAD_WEIGHT, loss._POINT_WEIGHT, loss._POLICY_WEIGHT

    def total_loss(weights, gradient):
        workspace, turns = _new_workspace(), np.array([0, 5, 3])
        loss.loss_and_gradient(
            weights, transpose(weights), examples, np.arange(3), turns, workspace, gradient
        )
        return workspace.losses @ parts

    weights = some_weights(4)
    gradient, nothing = np.zeros_like(weights), np.zeros(0, np.float32)
    total_loss(weights, gradient)
    ends = WIDTH * np.cumsum([0, *value_net.row_counts(4)])
    for start, end in itertools.pairwise(ends):
        for part in (gradient[start:end], abs(gradient[start:end])):
            nudge = np.zeros_like(weights)
            nudge[start:end] = 2e-4 * part / np.linalg.norm(part)
            change = total_loss(weights + nudge, nothing) - total_loss(weights - nudge, nothing)
            scale = 2e-4 * float(np.linalg.norm(part))
            assert change / 2 == pytest.approx(gradient @ nudge, abs=0.03 * scale)


def test_the_input_shows_ladders_liberties_and_eyes():
    board = Board.from_diagram("""
        . X . . . . .
        X X . . . . .
        . . . . . . .
        . . . . . . .
        . . X O . . .
        . . . X X . .
        . . . . . . .
    """)
    inputs = dict(zip(board.vertices(), spots_of(board), strict=True))
    assert describe_kind(inputs["D3"]["kind"]) == "enemy stone; liberties 2, in a ladder"
    assert describe_tactics(inputs["D4"]["tactics"]) == "starts an own ladder"
    assert describe_tactics(inputs["A7"]["tactics"]) == "own eye"
    assert describe_detail(inputs["B7"]["detail"]) == "own block; stones 3, liberties 5"
    assert describe_detail(inputs["A7"]["detail"]).endswith("here 4, of an enemy's illegal")
    assert inputs["B7"]["chain"] == inputs["A6"]["chain"] != inputs["D2"]["chain"]
