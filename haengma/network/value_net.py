"""The value network: a small residual network that works on a board of any size.

    stream  = the sum of a learnt row for each of a point's inputs
    stream += layer(layer(stream)), a few times over
    outputs = a last layer, which does not look at the neighbours

A layer drops its input's negative numbers, and multiplies each point's taps by a matrix. One tap
sums up the point's whole block, which carries news of an eye or a liberty along any dragon at once.
The last number of that tap is set to 1, which gives the layer its bias. All the matrices have a
column for each channel, and lie one after another in one flat array of weights.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from haengma.kernels import Array, Record, aligned_zeros, field, formula, kernel
from haengma.kernels.vectors import LANES, add, load, store, where_positive, zeros_like
from haengma.network.encoding import DETAILS, KINDS, OFF_BOARD, PLACES, TACTICS
from haengma.network.layers import (
    CELLS,
    CHANNELS,
    PACKED,
    PADDED,
    POOLED,
    SQUARE,
    TAPS,
    Layout,
    Pooling,
    add_row,
    cell_count,
    clear,
    lay_out,
    multiply,
    pool_rows,
    prepare_pool,
)
from haengma.rules.grid import MAX_AREA

MAX_LAYERS = 24

# The rows of the first matrix.
FIRST_DETAIL = SQUARE * KINDS
FIRST_TACTIC = FIRST_DETAIL + DETAILS
FIRST_PLACE = FIRST_TACTIC + TACTICS
UNSAFE = FIRST_PLACE + PLACES + 1
INPUT_ROWS = UNSAFE + 2
INPUTS = SQUARE + 4  # how many of them each point adds up

LAST_TAPS = 2  # the point's own row and its pooled row


class Shape(NamedTuple):
    """A network's size. Its `layers` are those between the first matrix and the last."""

    channels: int
    layers: int


class Activations(Record, aligned=True):
    """The network's values for one position."""

    stream: Array = field(np.float32, PACKED)
    inner: Array = field(np.float32, PACKED)  # between the two layers of a pair
    outputs: Array = field(np.float32, PACKED)
    planes: Array = field(np.float32, MAX_LAYERS + 1, PADDED)  # of each layer, and of the last
    pooling: Pooling = field(Pooling)
    layout: Layout = field(Layout)
    kinds: Array = field(np.uint8, CELLS)
    input_rows: Array = field(np.uint16, MAX_AREA, INPUTS)  # by point: its rows of the first matrix
    keeps_planes: bool = field(np.bool_)  # a fit needs them; else one plane serves all layers


def row_counts(shape: Shape) -> list[int]:
    """How many rows each of a network's matrices has."""
    return [INPUT_ROWS, *[TAPS * shape.channels] * shape.layers, LAST_TAPS * shape.channels]


def matrices_of(weights: Array) -> list[Array]:
    """A view of each matrix."""
    shape = shape_of(len(weights))
    return np.split(weights.reshape(-1, shape.channels), np.cumsum(row_counts(shape))[:-1])


def weights_of(matrices: Sequence[Array]) -> Array:
    """The reverse of `matrices_of`, as a copy."""
    out = aligned_zeros(sum(each.size for each in matrices), np.float32)
    return np.concatenate([each.ravel() for each in matrices], out=out)


@formula
def shape_of(weight_count: int) -> Shape:
    """The one shape that has so many weights; or if none has, one of no channels."""
    for channels in CHANNELS:
        rest = weight_count - channels * (INPUT_ROWS + LAST_TAPS * channels)
        pairs, left_over = divmod(rest, 2 * TAPS * channels * channels)
        if left_over == 0 and 0 < 2 * pairs <= MAX_LAYERS:
            return Shape(channels, 2 * pairs)
    return Shape(0, 0)


@formula
def start_of(layer: int, channels: int) -> int:
    """Where a layer's matrix starts in the weights."""
    return (INPUT_ROWS + layer * TAPS * channels) * channels


@kernel
def fit_to_board(activations: Activations, width: int, height: int, channels: int) -> None:
    """Get ready for a board of this size."""
    layout = activations.layout
    if (layout.width, layout.height, layout.channels) != (width, height, channels):
        lay_out(layout, width, height, channels)
        for layer in range(MAX_LAYERS + 1 if activations.keeps_planes else 1):
            clear(activations.planes[layer], cell_count(width, height) * channels)
        for cell in range(cell_count(width, height)):
            activations.kinds[cell] = OFF_BOARD


@kernel
def forward(weights: Array, inputs: Array, symmetry: int, activations: Activations) -> None:
    """Fill in `activations.outputs`, as they are for the board turned by a symmetry."""
    embed(weights, inputs, symmetry, activations)
    run_layers(weights, inputs, symmetry, activations)


@kernel
def embed(weights: Array, inputs: Array, symmetry: int, activations: Activations) -> None:
    """Start the stream, from the first matrix."""
    channels = activations.layout.channels
    _list_input_rows(inputs, symmetry, activations)
    for index in range(len(inputs)):
        for lane in range(0, channels, LANES):
            total = zeros_like(weights)
            for row in activations.input_rows[index]:
                total = add(total, load(weights, row * channels + lane))
            store(activations.stream, index * channels + lane, total)


@kernel
def add_hints(hints: Array, inputs: Array, activations: Activations) -> None:
    """Add each point's row of a matrix of hints to the stream, if there is such a matrix."""
    channels = activations.layout.channels
    for index, point_input in enumerate(inputs[: len(inputs) if len(hints) else 0]):
        add_row(activations.stream, index * channels, hints, point_input.hint * channels, channels)


@kernel
def run_layers(weights: Array, inputs: Array, symmetry: int, activations: Activations) -> None:
    """The rest of `forward`, once the stream is started."""
    channels, layers = shape_of(len(weights))
    taps, length = activations.layout.taps[symmetry, : TAPS * channels], len(inputs) * channels
    stream, inner, outputs = activations.stream, activations.inner, activations.outputs
    prepare_pool(activations.pooling, inputs)
    for layer in range(0, layers, 2):
        clear(inner, length)
        _add_layer(inner, stream, weights, layer, inputs, taps, activations)
        _add_layer(stream, inner, weights, layer + 1, inputs, taps, activations)
    clear(outputs, length)
    last_taps = taps[(TAPS - LAST_TAPS) * channels :]
    _add_layer(outputs, stream, weights, layers, inputs, last_taps, activations)


@kernel
def _list_input_rows(inputs: Array, symmetry: int, activations: Activations) -> None:
    cells, kinds = activations.layout.cells, activations.kinds
    for index, point_input in enumerate(inputs):
        kinds[cells[index]] = point_input.kind
    for index, point_input in enumerate(inputs):
        rows = activations.input_rows[index]
        for tap, step in enumerate(activations.layout.neighbours[symmetry]):
            rows[tap] = tap * KINDS + kinds[cells[index] + step]
        rows[SQUARE] = FIRST_DETAIL + point_input.detail
        rows[SQUARE + 1] = FIRST_TACTIC + point_input.tactics
        rows[SQUARE + 2] = FIRST_PLACE + point_input.place
        rows[SQUARE + 3] = UNSAFE + point_input.safety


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
    rows, channels = activations.layout.rows[: len(inputs)], activations.layout.channels
    plane = activations.planes[layer if activations.keeps_planes else 0]
    for index, row in enumerate(rows):
        for lane in range(0, channels, LANES):
            values = load(source, index * channels + lane)
            store(plane, row + lane, where_positive(values, values))
    pool_rows(activations.pooling, inputs, rows, plane, plane[POOLED:], channels)
    for row in rows:
        plane[POOLED + row + channels - 1] = 1
    multiply(out, plane, rows, taps, weights[start_of(layer, channels) :], channels)
