"""Backpropagation by kernels, with which a network can be fitted where there is no PyTorch.

`pytorch_network.py` works out the same gradient. This one stays, because PyTorch is an optional
extra of several hundred MB, or of gigabytes with CUDA, and `train-value` and `improve` must work
without it. Nor is PyTorch faster on a processor. On one core, with 10 layers of 64 channels, these
kernels take 412 samples a second on 9x9 and 95 on 19x19, and PyTorch takes 398 and 89.
"""

from collections.abc import Sequence

import numpy as np

from haengma.kernels import Array, Record, aligned_zeros, field, kernel
from haengma.kernels.vectors import LANES, add, load, store, where_positive
from haengma.learning.network.dataset import Examples
from haengma.learning.network.loss import Loss, add_loss
from haengma.network.layers import (
    MAX_CHANNELS,
    PACKED,
    POOLED,
    TAPS,
    add_row,
    cell_count,
    clear,
    multiply,
    pool_rows,
)
from haengma.network.value_net import (
    LAST_TAPS,
    Activations,
    fit_to_board,
    forward,
    matrices_of,
    shape_of,
    start_of,
    weights_of,
)
from haengma.parallel import map_in_threads
from haengma.rules.grid import MAX_AREA

_POINTS_IN_CACHE = 91
_SHARES = 4  # of a batch, for threads. It is fixed so that the sums are.


class Gradients(Record):
    """The loss's gradient by the `Activations` of the same name, and room to work."""

    stream: Array = field(np.float32, PACKED)
    inner: Array = field(np.float32, PACKED)
    outputs: Array = field(np.float32, PACKED)
    by_pooled: Array = field(np.float32, PACKED)
    by_input: Array = field(np.float32, PACKED)
    padded: Array = field(np.float32, POOLED)
    reversed_taps: Array = field(np.int64, TAPS * MAX_CHANNELS)
    packed_rows: Array = field(np.int64, MAX_AREA)  # where each point's row starts


class TrainingWorkspace(Record, aligned=True):
    """One thread's memory."""

    activations: Activations = field(Activations)
    deltas: Gradients = field(Gradients)
    loss: Loss = field(Loss)


class Backpropagation:
    """A `Gradient`. So many `jobs` share the work."""

    def __init__(self, jobs: int) -> None:
        self._jobs, self._workspaces = jobs, [TrainingWorkspace.blank() for _ in range(_SHARES)]
        for workspace in self._workspaces:
            workspace.activations.keeps_planes = True

    def __call__(self, matrices: Sequence[Array], batch: list[Examples], loss: Loss) -> list[Array]:
        """The gradient of the batch's total loss by each matrix."""
        first, *layers = matrices
        channels = first.shape[1]
        squares = [each.reshape(-1, channels, channels).transpose(0, 2, 1) for each in layers]
        weights, transposed = weights_of(matrices), weights_of([first, *squares])

        def gradient_of(share: int) -> Array:
            workspace, gradient = self._workspaces[share], aligned_zeros(len(weights), np.float32)
            workspace.loss.totals[:] = 0
            for part in batch:
                for number in range(share, len(part.positions), _SHARES):
                    _add_gradient(weights, transposed, part, number, workspace, gradient)
            return gradient

        total = np.sum(list(map_in_threads(self._jobs, gradient_of, range(_SHARES))), 0)
        loss.totals[:] += sum(workspace.loss.totals for workspace in self._workspaces)
        return matrices_of(total)


@kernel
def _add_gradient(
    weights: Array,
    transposed: Array,
    examples: Examples,
    number: int,
    workspace: TrainingWorkspace,
    gradient: Array,
) -> None:
    """`transposed` is the weights, with each tap's square of each layer transposed."""
    position, activations, deltas = (
        examples.positions[number],
        workspace.activations,
        workspace.deltas,
    )
    inputs = examples.inputs[position.start : position.start + position.width * position.height]
    channels, layers = shape_of(len(weights))
    length = len(inputs) * channels
    fit_to_board(activations, position.width, position.height, channels)
    forward(weights, inputs, 0, activations)
    clear(deltas.outputs, length)
    add_loss(
        examples, number, activations.outputs[:length], workspace.loss, deltas.outputs[:length]
    )

    for index in range(len(inputs)):
        deltas.packed_rows[index] = index * channels
    clear(deltas.padded, cell_count(position.width, position.height) * channels)
    clear(deltas.stream, length)
    taps = activations.layout.taps[0, : TAPS * channels]
    shared = transposed, inputs, activations, deltas, gradient
    last_taps = taps[(TAPS - LAST_TAPS) * channels :]
    _layer_backward(deltas.outputs, deltas.stream, layers, last_taps, *shared)
    for layer in range(layers - 2, -1, -2):
        clear(deltas.inner, length)
        _layer_backward(deltas.stream, deltas.inner, layer + 1, taps, *shared)
        _layer_backward(deltas.inner, deltas.stream, layer, taps, *shared)
    for index in range(len(inputs)):
        for row in activations.input_rows[index]:
            add_row(gradient, row * channels, deltas.stream, index * channels, channels)


@kernel
def _layer_backward(
    above: Array,
    below: Array,
    layer: int,
    taps: Array,
    transposed: Array,
    inputs: Array,
    activations: Activations,
    deltas: Gradients,
    gradient: Array,
) -> None:
    """Through one layer: add to its weights' gradient, and to the deltas `below` it."""
    area, channels, plane = len(inputs), activations.layout.channels, activations.planes[layer]
    rows, packed = activations.layout.rows[:area], deltas.packed_rows[:area]
    start, near = start_of(layer, channels), len(taps) - channels
    for first in range(0, area, _POINTS_IN_CACHE):
        some = rows[first : first + _POINTS_IN_CACHE]
        multiply(gradient[start:], plane, taps, some, above[first * channels :], channels)

    # The pooled tap, whose last number is the bias.
    clear(deltas.by_pooled, area * channels)
    own_tap, pooled_weights = taps[near - channels : near], transposed[start + near * channels :]
    multiply(deltas.by_pooled, above, packed, own_tap, pooled_weights, channels)
    for row in packed:
        deltas.by_pooled[row + channels - 1] = 0
    pool_rows(activations.pooling, inputs, packed, deltas.by_pooled, deltas.by_input, channels)

    # The others: what a point took from its left, it gives back from its right.
    for index, row in enumerate(rows):
        for lane in range(0, channels, LANES):
            store(deltas.padded, row + lane, load(above, packed[index] + lane))
    for tap in range(0, near, channels):
        for channel in range(channels):
            deltas.reversed_taps[tap + channel] = channel - taps[tap]
    reversed_taps = deltas.reversed_taps[:near]
    multiply(deltas.by_input, deltas.padded, rows, reversed_taps, transposed[start:], channels)

    for index, row in enumerate(rows):
        for lane in range(0, channels, LANES):
            at = packed[index] + lane
            passed = where_positive(load(plane, row + lane), load(deltas.by_input, at))
            store(below, at, add(load(below, at), passed))
