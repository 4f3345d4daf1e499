"""The value network's forward pass in 8-bit integers, which is what a search spends its time on.

It gives the same numbers on every processor. Sums of integers are exact in any order, and no float
is added in another order, or rounded at another moment, for the sake of the hardware.
"""

import numpy as np

from haengma.kernels import Array, Record, field, inline, kernel
from haengma.kernels.tiles import (
    TILE_ROWS,
    add_tile_product,
    clear_tile,
    configure_tiles,
    load_tile,
    release_tiles,
    store_tile,
)
from haengma.kernels.vectors import (
    LANES,
    add,
    load,
    shortened,
    store,
    store_bytes,
    times,
    where_positive,
)
from haengma.network.layers import (
    CELLS,
    MAX_CHANNELS,
    PACKED,
    SQUARE,
    Layout,
    clear,
    lay_out,
    multiply,
    pool_chains,
    prepare_pool,
)
from haengma.network.quantisation import WORD, QuantisedLayer, QuantisedValueNet
from haengma.network.value_net import Activations, add_hints, embed, fit_to_board
from haengma.network.winograd import OVERHANG, Patches, convolve, cover
from haengma.rules.grid import MAX_AREA

_BLOCK = 2 * TILE_ROWS  # tiles work on so many cells, and so many columns, at once
_NUMBERS = (CELLS + max(_BLOCK, OVERHANG)) * MAX_CHANNELS


class QuantisedActivations(Record, aligned=True):
    """What this pass needs besides the usual `Activations`."""

    plane: Array = field(np.uint8, _NUMBERS)  # a layer's input, padded
    sums: Array = field(np.int32, _NUMBERS)  # of its convolution
    by_chain: Array = field(np.float32, PACKED)  # what its pooled tap adds
    layout: Layout = field(Layout)  # of the plane, taken as words
    packed_rows: Array = field(np.int64, MAX_AREA)
    patches: Patches = field(Patches)


@kernel
def quantised_forward(
    network: QuantisedValueNet,
    inputs: Array,
    width: int,
    symmetry: int,
    activations: Activations,
    work: QuantisedActivations,
) -> None:
    """Like `forward`, for a board of this width."""
    channels, stream = network.channels, activations.stream
    _fit_to_board(activations, work, width, len(inputs) // width, channels)
    embed(network.first, inputs, symmetry, activations)
    add_hints(network.hints[: network.hint_weights], inputs, activations)
    prepare_pool(activations.pooling, inputs)
    if network.tile_words:
        configure_tiles(network.tile_configuration)

    clear(activations.pooling.chain_sums, activations.pooling.chains * channels)
    for index, point_input in enumerate(inputs):
        for lane in range(0, channels, LANES):
            values = load(stream, index * channels + lane)
            _feed(network.layers[0], values, index, point_input.chain, lane, activations, work)
    for number in range(network.layer_count + 1):
        _run_layer(network, number, inputs, symmetry, activations, work)
    if network.tile_words:
        release_tiles()


@kernel
def _fit_to_board(
    activations: Activations, work: QuantisedActivations, width: int, height: int, channels: int
) -> None:
    fit_to_board(activations, width, height, channels)
    layout = work.layout
    if (layout.width, layout.height, layout.channels) != (width, height, channels // WORD):
        lay_out(layout, width, height, channels // WORD)
        cover(work.patches, activations.layout)
        clear(work.plane.view(np.int32), _NUMBERS // WORD)
        for index in range(MAX_AREA):
            work.packed_rows[index] = index * channels


@kernel
def _run_layer(
    network: QuantisedValueNet,
    number: int,
    inputs: Array,
    symmetry: int,
    activations: Activations,
    work: QuantisedActivations,
) -> None:
    """From a layer's input to the next one's, or to the outputs."""
    layer, channels, is_last = (
        network.layers[number],
        network.channels,
        number == network.layer_count,
    )
    _multiply_pooled(layer, len(inputs), activations, work)
    words, weights = channels // WORD, network.weights[layer.start :]
    taps = work.layout.taps[symmetry, (SQUARE - 1) * words if is_last else 0 : SQUARE * words]
    if network.tile_words:
        _convolve_by_tiles(weights, taps, network.tile_words, work)
        starts = activations.layout.rows
    elif network.uses_winograd and not is_last:
        convolve(work.sums, work.plane, weights, activations.layout, symmetry, work.patches)
        starts = work.patches.rows
    else:
        clear(work.sums, len(inputs) * channels)
        rows = work.layout.rows[: len(inputs)]
        multiply(work.sums, work.plane.view(np.int32), rows, taps, weights, channels)
        starts = work.packed_rows

    following = network.layers[min(number + 1, network.layer_count)]
    for index, point_input in enumerate(inputs):
        start, chain = starts[index], point_input.chain
        for lane in range(0, channels, LANES):
            values = times(load(work.sums, start + lane), load(layer.units, lane))
            values, at = (
                add(values, load(work.by_chain, chain * channels + lane)),
                index * channels + lane,
            )
            if is_last:
                store(activations.outputs, at, values)
                break  # the first lanes hold all the outputs
            if number % 2:
                values = add(values, load(activations.stream, at))
                store(activations.stream, at, values)
            _feed(following, values, index, chain, lane, activations, work)


@inline
def _feed(
    layer: QuantisedLayer,
    values: Array,
    index: int,
    chain: int,
    lane: int,
    activations: Activations,
    work: QuantisedActivations,
) -> None:
    """Give a layer some of a point's numbers: as bytes in the plane, and in the chain's sum."""
    active, sums = where_positive(values, values), activations.pooling.chain_sums
    in_steps = times(active, load(layer.steps_in_one, lane))
    store_bytes(work.plane, activations.layout.rows[index] + lane, in_steps)
    at = chain * activations.layout.channels + lane
    store(sums, at, add(load(sums, at), active))


@kernel
def _multiply_pooled(
    layer: QuantisedLayer, area: int, activations: Activations, work: QuantisedActivations
) -> None:
    """Fill in `work.by_chain`, and clear the chains' sums for the next layer."""
    pooling, channels = activations.pooling, activations.layout.channels
    length, rows = pooling.chains * channels, work.packed_rows[: pooling.chains]
    pool_chains(pooling, area, channels)
    for at in range(0, length, LANES):
        store(pooling.pooled, at, shortened(load(pooling.pooled, at)))
    for row in rows:
        pooling.pooled[row + channels - 1] = 1
    clear(work.by_chain, length)
    own_tap = activations.layout.taps[0, (SQUARE - 1) * channels : SQUARE * channels]
    multiply(work.by_chain, pooling.pooled, rows, own_tap, layer.pooled_weights, channels)
    clear(pooling.chain_sums, length)


@kernel
def _convolve_by_tiles(
    weights: Array, taps: Array, tile_words: int, work: QuantisedActivations
) -> None:
    """Fill in the sums of every cell from the first point to the last, as a padded plane."""
    layout, plane = work.layout, work.plane.view(np.int32)
    words, channels = layout.channels, layout.channels * WORD
    for cell in range(layout.cells[0], layout.cells[layout.width * layout.height - 1] + 1, _BLOCK):
        for column in range(0, channels, _BLOCK):
            clear_tile(0)
            clear_tile(1)
            clear_tile(2)
            clear_tile(3)
            for term in range(0, len(taps), tile_words):
                left, right = cell * words + taps[term], term * channels + column
                load_tile(4, plane, left, words)
                load_tile(6, weights, right, channels)
                add_tile_product(0, 4, 6)
                load_tile(7, weights, right + TILE_ROWS, channels)
                add_tile_product(1, 4, 7)
                load_tile(5, plane, left + TILE_ROWS * words, words)
                add_tile_product(2, 5, 6)
                add_tile_product(3, 5, 7)
            upper, lower = cell * channels + column, (cell + TILE_ROWS) * channels + column
            store_tile(0, work.sums, upper, channels)
            store_tile(1, work.sums, upper + TILE_ROWS, channels)
            store_tile(2, work.sums, lower, channels)
            store_tile(3, work.sums, lower + TILE_ROWS, channels)
