"""Backpropagation: from a loss's slope by the network's outputs, to its slope by the weights."""

import numpy as np

from haengma.evaluation.state.network import (
    BIAS,
    INPUT_ROWS,
    INPUTS,
    LAST_ROWS,
    LAYER_ROWS,
    Activity,
    input_row,
    layer_count,
    start_of,
)
from haengma.evaluation.state.planes import (
    PACKED,
    POOLED,
    WIDTH,
    add_row,
    clear_rows,
    multiply,
    pool_rows,
)
from haengma.kernels import Array, Record, aligned_zeros, field, kernel
from haengma.kernels.vectors import LANES, add_product, load, store, where_positive
from haengma.rules.grid import MAX_AREA

_PACKED_ROWS = np.arange(MAX_AREA) * WIDTH
_POINTS_IN_CACHE = 91


class Slopes(Record):
    """The loss's slope by the `Activity` of the same name, and room to work."""

    stream: Array = field(np.float32, PACKED)
    inner: Array = field(np.float32, PACKED)
    outputs: Array = field(np.float32, PACKED)
    by_pooled: Array = field(np.float32, PACKED)
    by_input: Array = field(np.float32, PACKED)
    padded: Array = field(np.float32, POOLED)
    reversed_taps: Array = field(np.int64, LAYER_ROWS)


def transposed(weights: Array) -> Array:
    """The weights, with each tap's square of each layer transposed."""
    first, result = INPUT_ROWS * WIDTH, aligned_zeros(len(weights), np.float32)
    result[first:] = weights[first:].reshape(-1, WIDTH, WIDTH).transpose(0, 2, 1).ravel()
    return result


@kernel
def backward(
    turned: Array, spots: Array, symmetry: int, activity: Activity, slopes: Slopes, gradient: Array
) -> None:
    """After `forward`, with `slopes.outputs` filled in: add to the `gradient` of the weights.

    `turned` is the weights, `transposed`.
    """
    taps, layers = activity.layout.taps[symmetry], layer_count(turned)
    clear_rows(slopes.padded, (activity.layout.height + 2) * (activity.layout.width + 1) + 1)
    clear_rows(slopes.stream, len(spots))
    shared, last_taps = (turned, spots, activity, slopes, gradient), taps[LAYER_ROWS - LAST_ROWS :]
    _go_back(slopes.outputs, slopes.stream, layers, last_taps, *shared)
    for layer in range(layers - 2, -1, -2):
        clear_rows(slopes.inner, len(spots))
        _go_back(slopes.stream, slopes.inner, layer + 1, taps, *shared)
        _go_back(slopes.inner, slopes.stream, layer, taps, *shared)
    for index, spot in enumerate(spots):
        for number in range(INPUTS):
            row = input_row(activity, taps, spot, index, number)
            add_row(gradient, row * WIDTH, 1, slopes.stream, index * WIDTH)


@kernel
def _go_back(
    above: Array,
    below: Array,
    layer: int,
    taps: Array,
    turned: Array,
    spots: Array,
    activity: Activity,
    slopes: Slopes,
    gradient: Array,
) -> None:
    """Through one layer: add to its gradient, and to the slope `below` it."""
    area, start, inputs = len(spots), start_of(layer), activity.inputs[layer]
    rows, packed, near = activity.layout.rows[:area], _PACKED_ROWS[:area], len(taps) - WIDTH
    for first in range(0, area, _POINTS_IN_CACHE):
        some = rows[first : first + _POINTS_IN_CACHE]
        multiply(gradient[start:], inputs, taps, some, above[first * WIDTH :])

    # The pooled tap.
    clear_rows(slopes.by_pooled, area)
    channels, pooled_weights = taps[near - WIDTH : near], turned[start + near * WIDTH :]
    multiply(slopes.by_pooled, above, packed, channels, pooled_weights)
    for row in packed:
        slopes.by_pooled[row + BIAS] = 0
    pool_rows(activity.pool, spots, packed, slopes.by_pooled, slopes.by_input)

    # The others: what a point took from its left, it gives back from its right.
    for index, row in enumerate(rows):
        for lane in range(0, WIDTH, LANES):
            store(slopes.padded, row + lane, load(above, index * WIDTH + lane))
    for term in range(near):
        slopes.reversed_taps[term] = 2 * (term % WIDTH) - taps[term]
    multiply(slopes.by_input, slopes.padded, rows, slopes.reversed_taps[:near], turned[start:])

    for index, row in enumerate(rows):
        for lane in range(0, WIDTH, LANES):
            at = index * WIDTH + lane
            passed = where_positive(load(inputs, row + lane), load(slopes.by_input, at))
            store(below, at, add_product(load(below, at), 1, passed))
