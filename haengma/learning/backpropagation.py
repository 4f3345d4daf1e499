"""Backpropagation: from the loss's gradient by the network's outputs, to that by its weights."""

import numpy as np

from haengma.kernels import Array, Record, aligned_zeros, field, kernel
from haengma.kernels.vectors import LANES, add_product, load, store, where_positive
from haengma.network import value_net
from haengma.network.layers import PACKED, POOLED, WIDTH, add_row, clear_rows, multiply, pool_rows
from haengma.network.value_net import BIAS, INPUT_ROWS, INPUTS, LAST_ROWS, LAYER_ROWS, Activations
from haengma.rules.grid import MAX_AREA

_PACKED_ROWS = np.arange(MAX_AREA) * WIDTH
_POINTS_IN_CACHE = 91


class Gradients(Record):
    """The loss's gradient by the `Activations` of the same name, and room to work."""

    stream: Array = field(np.float32, PACKED)
    inner: Array = field(np.float32, PACKED)
    outputs: Array = field(np.float32, PACKED)
    by_pooled: Array = field(np.float32, PACKED)
    by_input: Array = field(np.float32, PACKED)
    padded: Array = field(np.float32, POOLED)
    reversed_taps: Array = field(np.int64, LAYER_ROWS)


def transpose(weights: Array) -> Array:
    """The weights, with each tap's square of each layer transposed."""
    first, result = INPUT_ROWS * WIDTH, aligned_zeros(len(weights), np.float32)
    result[first:] = weights[first:].reshape(-1, WIDTH, WIDTH).transpose(0, 2, 1).ravel()
    return result


@kernel
def backward(
    transposed: Array,
    inputs: Array,
    symmetry: int,
    activations: Activations,
    deltas: Gradients,
    gradient: Array,
) -> None:
    """After `forward`, with `deltas.outputs` filled in: add to the `gradient` of the weights.

    `transposed` is the weights, `transpose`.
    """
    taps, layers = activations.layout.taps[symmetry], value_net.layer_count(transposed)
    clear_rows(deltas.padded, (activations.layout.height + 2) * (activations.layout.width + 1) + 1)
    clear_rows(deltas.stream, len(inputs))
    shared = transposed, inputs, activations, deltas, gradient
    _layer_backward(deltas.outputs, deltas.stream, layers, taps[LAYER_ROWS - LAST_ROWS :], *shared)
    for layer in range(layers - 2, -1, -2):
        clear_rows(deltas.inner, len(inputs))
        _layer_backward(deltas.stream, deltas.inner, layer + 1, taps, *shared)
        _layer_backward(deltas.inner, deltas.stream, layer, taps, *shared)
    for index, point_input in enumerate(inputs):
        for number in range(INPUTS):
            row = value_net.input_row(activations, taps, point_input, index, number)
            add_row(gradient, row * WIDTH, 1, deltas.stream, index * WIDTH)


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
    area, start, plane = len(inputs), value_net.start_of(layer), activations.planes[layer]
    rows, packed, near = activations.layout.rows[:area], _PACKED_ROWS[:area], len(taps) - WIDTH
    for first in range(0, area, _POINTS_IN_CACHE):
        some = rows[first : first + _POINTS_IN_CACHE]
        multiply(gradient[start:], plane, taps, some, above[first * WIDTH :])

    # The pooled tap.
    clear_rows(deltas.by_pooled, area)
    channels, pooled_weights = taps[near - WIDTH : near], transposed[start + near * WIDTH :]
    multiply(deltas.by_pooled, above, packed, channels, pooled_weights)
    for row in packed:
        deltas.by_pooled[row + BIAS] = 0
    pool_rows(activations.pooling, inputs, packed, deltas.by_pooled, deltas.by_input)

    # The others: what a point took from its left, it gives back from its right.
    for index, row in enumerate(rows):
        for lane in range(0, WIDTH, LANES):
            store(deltas.padded, row + lane, load(above, index * WIDTH + lane))
    for term in range(near):
        deltas.reversed_taps[term] = 2 * (term % WIDTH) - taps[term]
    multiply(deltas.by_input, deltas.padded, rows, deltas.reversed_taps[:near], transposed[start:])

    for index, row in enumerate(rows):
        for lane in range(0, WIDTH, LANES):
            at = index * WIDTH + lane
            passed = where_positive(load(plane, row + lane), load(deltas.by_input, at))
            store(below, at, add_product(load(below, at), 1, passed))
