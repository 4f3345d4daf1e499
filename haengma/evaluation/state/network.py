"""The value network: a small residual network that works on a board of any size.

    stream  = the sum of a learnt row for each thing in a point's view
    stream += layer(layer(stream)), a few times over
    outputs = a last layer, which does not look at the neighbours

A layer drops its input's negative numbers, and multiplies each point's taps by a matrix. One tap
sums up the point's whole block, which carries news of an eye or a liberty along any dragon at once.
All the matrices have WIDTH columns, and lie one after another in one flat array of weights.
"""

import numpy as np

from haengma.evaluation.state.planes import (
    CELLS,
    PACKED,
    PADDED,
    POOLED,
    SQUARE,
    TAPS,
    WIDTH,
    Layout,
    Pool,
    add_row,
    clear_rows,
    lay_out,
    multiply,
    pool_rows,
    prepare_pool,
)
from haengma.evaluation.state.view import DETAILS, KINDS, OFF_BOARD, PLACES, TACTICS, Spot
from haengma.kernels import Array, Record, field, formula, kernel
from haengma.kernels.vectors import LANES, load, store, where_positive

MAX_LAYERS = 24

# The rows of the first matrix.
_FIRST_DETAIL = SQUARE * KINDS
_FIRST_TACTIC = _FIRST_DETAIL + DETAILS
_FIRST_PLACE = _FIRST_TACTIC + TACTICS
_UNSAFE = _FIRST_PLACE + PLACES + 1
INPUT_ROWS = _UNSAFE + 2
INPUTS = SQUARE + 4  # how many of them each point adds up

LAYER_ROWS = TAPS * WIDTH
LAST_ROWS = 2 * WIDTH  # the last two taps
# This number of every pooled row is set to 1, which gives each layer its bias.
BIAS = WIDTH - 1


class Activity(Record):
    """The network's values for one position."""

    stream: Array = field(np.float32, PACKED)
    inner: Array = field(np.float32, PACKED)  # between the two layers of a pair
    outputs: Array = field(np.float32, PACKED)
    inputs: Array = field(np.float32, MAX_LAYERS + 1, PADDED)  # of each layer, and of the last
    pool: Pool = field(Pool)
    layout: Layout = field(Layout)
    kinds: Array = field(np.uint8, CELLS)
    keeps_inputs: bool = field(np.bool_)  # a fit needs them; else one plane serves all layers


def row_counts(layers: int) -> list[int]:
    """How many rows each of a network's matrices has."""
    return [INPUT_ROWS, *[LAYER_ROWS] * layers, LAST_ROWS]


@formula
def layer_count(weights: Array) -> int:
    """How many layers lie between the first matrix and the last."""
    return (len(weights) // WIDTH - INPUT_ROWS - LAST_ROWS) // LAYER_ROWS


@formula
def start_of(layer: int) -> int:
    """Where a layer's matrix starts in the weights."""
    return (INPUT_ROWS + layer * LAYER_ROWS) * WIDTH


@kernel
def fit_to_board(activity: Activity, width: int, height: int) -> None:
    """Get ready for a board of this size."""
    if (activity.layout.width, activity.layout.height) != (width, height):
        lay_out(activity.layout, width, height)
        cells = (height + 2) * (width + 1) + 1
        for layer in range(MAX_LAYERS + 1 if activity.keeps_inputs else 1):
            clear_rows(activity.inputs[layer], cells)
        for cell in range(cells):
            activity.kinds[cell] = OFF_BOARD


@kernel
def forward(weights: Array, spots: Array, symmetry: int, activity: Activity) -> None:
    """Fill in `activity.outputs`, as they are for the board turned by a symmetry."""
    taps, layers = activity.layout.taps[symmetry], layer_count(weights)
    prepare_pool(activity.pool, spots)
    _embed(weights, spots, taps, activity)
    for layer in range(0, layers, 2):
        clear_rows(activity.inner, len(spots))
        _add_layer(activity.inner, activity.stream, weights, layer, spots, taps, activity)
        _add_layer(activity.stream, activity.inner, weights, layer + 1, spots, taps, activity)
    clear_rows(activity.outputs, len(spots))
    last_taps = taps[LAYER_ROWS - LAST_ROWS :]
    _add_layer(activity.outputs, activity.stream, weights, layers, spots, last_taps, activity)


@kernel
def _embed(weights: Array, spots: Array, taps: Array, activity: Activity) -> None:
    for index, spot in enumerate(spots):
        activity.kinds[activity.layout.rows[index] // WIDTH] = spot.kind
    clear_rows(activity.stream, len(spots))
    for index, spot in enumerate(spots):
        for number in range(INPUTS):
            row = input_row(activity, taps, spot, index, number)
            add_row(activity.stream, index * WIDTH, 1, weights, row * WIDTH)


@kernel
def input_row(activity: Activity, taps: Array, spot: Spot, index: int, number: int) -> int:
    """The row of the first matrix for one of a point's INPUTS."""
    if number < SQUARE:
        cell = (activity.layout.rows[index] + taps[number * WIDTH]) // WIDTH
        return number * KINDS + activity.kinds[cell]
    return (
        _FIRST_DETAIL + spot.detail,
        _FIRST_TACTIC + spot.tactics,
        _FIRST_PLACE + spot.place,
        _UNSAFE + spot.safety,
    )[number - SQUARE]


@kernel
def _add_layer(
    out: Array,
    source: Array,
    weights: Array,
    layer: int,
    spots: Array,
    taps: Array,
    activity: Activity,
) -> None:
    rows = activity.layout.rows[: len(spots)]
    inputs = activity.inputs[layer if activity.keeps_inputs else 0]
    for index, row in enumerate(rows):
        for lane in range(0, WIDTH, LANES):
            values = load(source, index * WIDTH + lane)
            store(inputs, row + lane, where_positive(values, values))
    pool_rows(activity.pool, spots, rows, inputs, inputs[POOLED:])
    for row in rows:
        inputs[POOLED + row + BIAS] = 1
    multiply(out, inputs, rows, taps, weights[start_of(layer) :])
