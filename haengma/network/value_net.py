"""The value network: a small residual network that works on a board of any size.

    stream  = the sum of a learnt row for each of a point's inputs
    stream += layer(layer(stream)), a few times over
    outputs = a last layer, which does not look at the neighbours

A layer drops its input's negative numbers, and multiplies each point's taps by a matrix. One tap
sums up the point's whole block, which carries news of an eye or a liberty along any dragon at once.
All the matrices have WIDTH columns, and lie one after another in one flat array of weights.
"""

import numpy as np

from haengma.kernels import Array, Record, field, formula, kernel
from haengma.kernels.vectors import LANES, load, store, where_positive
from haengma.network.encoding import DETAILS, KINDS, OFF_BOARD, PLACES, TACTICS, PointInput
from haengma.network.layers import (
    CELLS,
    PACKED,
    PADDED,
    POOLED,
    SQUARE,
    TAPS,
    WIDTH,
    Layout,
    Pooling,
    add_row,
    clear_rows,
    lay_out,
    multiply,
    pool_rows,
    prepare_pool,
)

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


class Activations(Record):
    """The network's values for one position."""

    stream: Array = field(np.float32, PACKED)
    inner: Array = field(np.float32, PACKED)  # between the two layers of a pair
    outputs: Array = field(np.float32, PACKED)
    planes: Array = field(np.float32, MAX_LAYERS + 1, PADDED)  # of each layer, and of the last
    pooling: Pooling = field(Pooling)
    layout: Layout = field(Layout)
    kinds: Array = field(np.uint8, CELLS)
    keeps_planes: bool = field(np.bool_)  # a fit needs them; else one plane serves all layers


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
def fit_to_board(activations: Activations, width: int, height: int) -> None:
    """Get ready for a board of this size."""
    if (activations.layout.width, activations.layout.height) != (width, height):
        lay_out(activations.layout, width, height)
        cells = (height + 2) * (width + 1) + 1
        for layer in range(MAX_LAYERS + 1 if activations.keeps_planes else 1):
            clear_rows(activations.planes[layer], cells)
        for cell in range(cells):
            activations.kinds[cell] = OFF_BOARD


@kernel
def forward(weights: Array, inputs: Array, symmetry: int, activations: Activations) -> None:
    """Fill in `activations.outputs`, as they are for the board turned by a symmetry."""
    taps, layers = activations.layout.taps[symmetry], layer_count(weights)
    prepare_pool(activations.pooling, inputs)
    _embed(weights, inputs, taps, activations)
    stream, inner, outputs = activations.stream, activations.inner, activations.outputs
    for layer in range(0, layers, 2):
        clear_rows(inner, len(inputs))
        _add_layer(inner, stream, weights, layer, inputs, taps, activations)
        _add_layer(stream, inner, weights, layer + 1, inputs, taps, activations)
    clear_rows(outputs, len(inputs))
    last_taps = taps[LAYER_ROWS - LAST_ROWS :]
    _add_layer(outputs, stream, weights, layers, inputs, last_taps, activations)


@kernel
def _embed(weights: Array, inputs: Array, taps: Array, activations: Activations) -> None:
    for index, point_input in enumerate(inputs):
        activations.kinds[activations.layout.rows[index] // WIDTH] = point_input.kind
    clear_rows(activations.stream, len(inputs))
    for index, point_input in enumerate(inputs):
        for number in range(INPUTS):
            row = input_row(activations, taps, point_input, index, number)
            add_row(activations.stream, index * WIDTH, 1, weights, row * WIDTH)


@kernel
def input_row(
    activations: Activations, taps: Array, point_input: PointInput, index: int, number: int
) -> int:
    """The row of the first matrix for one of a point's INPUTS."""
    if number < SQUARE:
        cell = (activations.layout.rows[index] + taps[number * WIDTH]) // WIDTH
        return number * KINDS + activations.kinds[cell]
    return (
        _FIRST_DETAIL + point_input.detail,
        _FIRST_TACTIC + point_input.tactics,
        _FIRST_PLACE + point_input.place,
        _UNSAFE + point_input.safety,
    )[number - SQUARE]


@kernel
def _add_layer(
    out: Array,
    source: Array,
    weights: Array,
    layer: int,
    inputs: Array,
    taps: Array,
    activations: Activations,
) -> None:
    rows = activations.layout.rows[: len(inputs)]
    plane = activations.planes[layer if activations.keeps_planes else 0]
    for index, row in enumerate(rows):
        for lane in range(0, WIDTH, LANES):
            values = load(source, index * WIDTH + lane)
            store(plane, row + lane, where_positive(values, values))
    pool_rows(activations.pooling, inputs, rows, plane, plane[POOLED:])
    for row in rows:
        plane[POOLED + row + BIAS] = 1
    multiply(out, plane, rows, taps, weights[start_of(layer) :])
