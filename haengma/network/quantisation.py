"""Rounding the value network's convolutions to 8 bits.

A layer's input is stored in steps, from 0 to MAX_BYTE, with a step for each channel. Its weights
are stored in units, with a unit for each column. The first matrix and the pooled taps stay floats.
Many points share a pooled row, so its rounding error would add up in the lead, and not cancel.
"""

from collections.abc import Iterable

import numpy as np

from haengma.kernels import Array, Record, field, tiles
from haengma.kernels.dot_product import has_dot_product
from haengma.kernels.vectors import MAX_BYTE
from haengma.network.encoding import HINTS
from haengma.network.layers import MAX_CHANNELS, SQUARE, cell_count
from haengma.network.value_net import (
    INPUT_ROWS,
    MAX_LAYERS,
    Activations,
    add_hints,
    embed,
    fit_to_board,
    matrices_of,
    run_layers,
    shape_of,
)
from haengma.network.winograd import COMPONENTS, components_of

CALIBRATION_BOARDS = 2000  # on fewer, too many inputs would later be higher than any that was met
WORD = 4  # bytes
NO_HINTS = np.zeros(0, np.float32)
_SQUARE_MATRIX = MAX_CHANNELS * MAX_CHANNELS
_TINY = 1e-6


class QuantisedLayer(Record):
    """One of the layers after the first matrix."""

    start: int = field(np.int64)  # of its words in the network's `weights`
    pooled_weights: Array = field(np.float32, _SQUARE_MATRIX)  # with the precision of float16
    steps_in_one: Array = field(np.float32, MAX_CHANNELS)  # of the input, by channel
    units: Array = field(np.float32, MAX_CHANNELS)


class QuantisedValueNet(Record, aligned=True):
    """A network as `quantised_forward` takes it. A blank one, with no channels, stands for none.

    A word of `weights` holds one column's weights for four channels in a row. If the network
    `uses_winograd`, all the layers but the last have their `components_of` in place of those.
    """

    layers: Array = field(QuantisedLayer, MAX_LAYERS + 1)
    first: Array = field(np.float32, INPUT_ROWS * MAX_CHANNELS)
    hints: Array = field(np.float32, HINTS * MAX_CHANNELS)
    tile_configuration: Array = field(np.uint8, tiles.TILE_BYTES)
    tile_words: int = field(np.int64)  # how many of a row a tile takes, or 0 not to use tiles
    uses_winograd: bool = field(np.bool_)
    channels: int = field(np.int64)
    layer_count: int = field(np.int64)
    hint_weights: int = field(np.int64)
    weights: Array = field(np.int32, (MAX_LAYERS * COMPONENTS // 2 + 1) * _SQUARE_MATRIX)


def calibrate(weights: Array, boards: Iterable[Array], hints: Array = NO_HINTS) -> Array:
    """The highest and the mean input of each layer and channel, on some boards' encodings.

    Each of the `boards` is an array of inputs by row and column.
    """
    (channels, layers), activations = shape_of(len(weights)), Activations.blank()
    activations.keeps_planes = True
    highest, total, points = *np.zeros((2, layers + 1, channels)), 0
    for board in boards:
        (height, width), inputs = board.shape, board.ravel()
        fit_to_board(activations, width, height, channels)
        embed(weights, inputs, 0, activations)
        add_hints(hints, inputs, activations)
        run_layers(weights, inputs, 0, activations)
        planes = activations.planes[: layers + 1, : cell_count(width, height) * channels]
        planes = planes.reshape(layers + 1, -1, channels)
        highest, total = np.maximum(highest, planes.max(1)), total + planes.sum(1)
        points += len(inputs)
    return np.array([highest, total / points], np.float32)


def quantise(
    network: QuantisedValueNet, weights: Array, calibration: Array, hints: Array = NO_HINTS
) -> None:
    """Fill in `network`."""
    first, *matrices = matrices_of(weights)
    channels = network.channels = first.shape[1]
    network.layer_count, network.hint_weights = len(matrices) - 1, len(hints)
    network.first[: first.size], network.hints[: len(hints)] = first.ravel(), hints
    network.uses_winograd, start = not (has_dot_product() or tiles.may_use_tiles()), 0
    for layer, *parts in zip(network.layers, matrices, *calibration, strict=False):
        rounded = _quantise_layer(layer, *(each.astype(np.float64) for each in parts))
        is_spread = network.uses_winograd and len(rounded) == SQUARE
        words = components_of(rounded) if is_spread else _words_of(rounded)
        layer["start"], network.weights[start : start + len(words)] = start, words
        start += len(words)
    if tiles.may_use_tiles():
        length = np.gcd(channels, tiles.TILE_BYTES)
        sums, left, right = (
            (tiles.TILE_ROWS, tiles.TILE_BYTES),
            (tiles.TILE_ROWS, length),
            (length // WORD, tiles.TILE_BYTES),
        )
        network.tile_configuration[:] = tiles.configuration([*[sums] * 4, left, left, right, right])
        network.tile_words = length // WORD


def _quantise_layer(layer: Array, matrix: Array, highest: Array, mean: Array) -> Array:
    """Fill in the layer, and give its rounded weights by tap, channel and column."""
    channels, steps = len(mean), np.maximum(highest, _TINY) / MAX_BYTE
    near, pooled = matrix[:-channels].reshape(-1, channels, channels), matrix[-channels:]
    by_step = near * steps[:, None]
    units = np.maximum(abs(by_step).max(axis=(0, 1)), _TINY) / MAX_BYTE
    rounded = np.rint(by_step / units)
    # The bias makes up for what the rounding takes away on average.
    pooled[-1] += ((by_step - rounded * units) * (mean / steps)[:, None]).sum(axis=(0, 1))
    most = np.finfo(np.float16).max
    layer["pooled_weights"][: pooled.size] = pooled.clip(-most, most).astype(np.float16).ravel()
    layer["steps_in_one"][:channels], layer["units"][:channels] = 1 / steps, units
    return rounded


def _words_of(rounded: Array) -> Array:
    by_word = rounded.astype(np.int8).reshape(-1, WORD, rounded.shape[-1])
    return by_word.transpose(0, 2, 1).ravel().view(np.int32)
