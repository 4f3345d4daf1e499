"""The value network's kernels, against plain NumPy and against finite differences."""

import numpy as np
import pytest

from haengma.learning.network import loss
from haengma.learning.network.backpropagation import Backpropagation
from haengma.learning.network.initial_weights import grown
from haengma.network import value_net
from haengma.network.encoding import KINDS, describe_detail, describe_kind, describe_tactics
from haengma.network.layers import CHANNELS
from haengma.network.value_net import MAX_LAYERS, Shape, row_counts, shape_of, weights_of
from haengma.rules import Board
from tests.networks import float_outputs, inputs_of, some_batch, some_matrices
from tests.support import random_board

STEPS = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1), (0, 0)]


def plain_forward(matrices, inputs, width, height):
    first, *layers, last = matrices
    channels = first.shape[1]

    def shifted(grid):
        padded = np.pad(grid.reshape(height, width, -1), ((1, 1), (1, 1), (0, 0)))
        parts = [padded[1 + y : 1 + y + height, 1 + x : 1 + x + width] for x, y in STEPS]
        return np.concatenate(parts, axis=2).reshape(width * height, -1)

    def taps(values):
        active, same = np.maximum(values, 0), inputs["chain"][:, None] == inputs["chain"]
        sizes = same.sum(axis=1, keepdims=True)
        pooled = same @ active * np.minimum(sizes**-0.5, 4 / sizes)
        split = channels * 5 // 8
        pooled[:, split:], pooled[:, -1] = active.mean(axis=0)[split:], 1
        return np.hstack([shifted(active), pooled])

    stream = first[shifted(inputs["kind"].astype(int)) + KINDS * np.arange(9)].sum(axis=1)
    starts = (
        value_net.FIRST_DETAIL,
        value_net.FIRST_TACTIC,
        value_net.FIRST_PLACE,
        value_net.UNSAFE,
    )
    for start, name in zip(starts, ("detail", "tactics", "place", "safety"), strict=True):
        stream += first[start + inputs[name].astype(int)]
    for one, other in zip(layers[::2], layers[1::2], strict=True):
        stream += taps(taps(stream) @ one) @ other
    return taps(stream)[:, -2 * channels :] @ last


@pytest.mark.parametrize("channels", CHANNELS)
def test_the_kernel_equals_plain_numpy_as_the_board_changes(channels):
    matrices, activations = some_matrices(channels, 4), value_net.Activations.blank()
    for width, height in [(25, 25), (9, 9), (1, 1), (7, 2), (1, 13), (19, 19)]:
        inputs = inputs_of(random_board(width, height, 1, min(width * height, 90)))
        expected = plain_forward(matrices, inputs.ravel(), width, height)
        assert float_outputs(matrices, inputs, activations) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("channels", [32, 64])
def test_the_gradient_equals_finite_differences(channels):
    batch, matrices, gradient_of = some_batch(), some_matrices(channels, 4), Backpropagation(1)
    parts = loss.WIN_WEIGHT, loss.LEAD_WEIGHT, loss.POINT_WEIGHT, loss.POLICY_WEIGHT

    def total_loss(number, nudge):
        nudged, found = list(matrices), loss.Loss.blank()
        nudged[number] = nudged[number] + nudge
        gradient_of(nudged, batch, found)
        return found.totals @ parts

    for number, gradient in enumerate(gradient_of(matrices, batch, loss.Loss.blank())):
        for part in (gradient, abs(gradient)):
            nudge = 2e-4 * part / np.linalg.norm(part)
            change = total_loss(number, nudge) - total_loss(number, -nudge)
            scale = 2e-4 * float(np.linalg.norm(part))
            assert change / 2 == pytest.approx((gradient * nudge).sum(), abs=0.03 * scale)


def test_the_number_of_weights_tells_the_shape():
    for shape in (Shape(c, layers) for c in CHANNELS for layers in range(2, MAX_LAYERS + 1, 2)):
        count = shape.channels * sum(row_counts(shape))
        assert (shape_of(count), shape_of(count + 1).channels) == (shape, 0)


@pytest.mark.parametrize("shape", [Shape(32, 4), Shape(32, 8), Shape(64, 4), Shape(96, 6)])
def test_a_grown_network_gives_the_same_outputs_and_uses_every_channel(shape):
    small, inputs = some_matrices(32, 4), inputs_of(random_board(9, 8, 1, 40))
    large = grown(small, shape, np.random.default_rng(0))
    assert shape_of(len(weights_of(large))) == shape
    before, after = (float_outputs(each, inputs)[:, :6] for each in (small, large))
    assert after == pytest.approx(before, abs=1e-3)
    assert abs(Backpropagation(1)(large, some_batch(), loss.Loss.blank())[0]).sum(axis=0).all()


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
    inputs = dict(zip(board.vertices(), inputs_of(board).ravel(), strict=True))
    assert describe_kind(inputs["D3"]["kind"]) == "enemy stone; liberties 2, in a ladder"
    assert describe_tactics(inputs["D4"]["tactics"]) == "starts an own ladder"
    assert describe_tactics(inputs["A7"]["tactics"]) == "own eye"
    assert describe_detail(inputs["B7"]["detail"]) == "own block; stones 3, liberties 5"
    assert describe_detail(inputs["A7"]["detail"]).endswith("here 4, of an enemy's illegal")
    assert inputs["B7"]["chain"] == inputs["A6"]["chain"] != inputs["D2"]["chain"]
