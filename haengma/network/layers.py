"""How the value network's numbers lie in memory, and the two operations that fill its time.

Every point has a *row* of numbers, one for each channel. A *plane* is a flat array of rows. A
*packed* plane has the board's points in board order. A *padded* one has a row of zeros beside each
edge too, so that a neighbour is a fixed step away; and behind that, at POOLED, a second such plane.
"""

import numpy as np

from haengma.kernels import Array, Record, field, formula, kernel
from haengma.kernels.vectors import (
    LANES,
    add,
    add_product,
    load,
    store,
    times,
    where_positive,
    zeros_like,
)
from haengma.rules.grid import MAX_AREA, MAX_SIZE, SYMMETRIES, transform

CHANNELS = (32, 64, 96, 128)  # that a network may have
MAX_CHANNELS = CHANNELS[-1]
PACKED = MAX_AREA * MAX_CHANNELS
CELLS = (MAX_SIZE + 2) * (MAX_SIZE + 1) + 2
POOLED = CELLS * MAX_CHANNELS
PADDED = 2 * POOLED

# A layer reads ten rows for a point, its *taps*: the eight neighbours, itself, and its pooled row.
SQUARE = 9
TAPS = SQUARE + 1
STEPS = np.array([(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1), (0, 0)])

# A slice of each of these is a mask for the two parts of a pooled row.
_ONES_THEN_ZEROS = np.float32(np.arange(2 * MAX_CHANNELS) < MAX_CHANNELS)
_ZEROS_THEN_ONES = 1 - _ONES_THEN_ZEROS
_TILE = 5


class Layout(Record):
    """Where things are in a padded plane, for a board of one size and so many channels."""

    width: int = field(np.int64)
    height: int = field(np.int64)
    channels: int = field(np.int64)
    cells: Array = field(np.int64, MAX_AREA)  # the number of each point's row
    neighbours: Array = field(np.int64, SYMMETRIES, SQUARE)  # the steps from there, in rows
    rows: Array = field(np.int64, MAX_AREA)  # where each point's row starts
    # By symmetry, the steps from there to every number in its taps. Turning these turns the board.
    taps: Array = field(np.int64, SYMMETRIES, TAPS * MAX_CHANNELS)


class Pooling(Record, aligned=True):
    """Room to add up rows, with one for each chain."""

    chain_sums: Array = field(np.float32, PACKED)
    pooled: Array = field(np.float32, PACKED)
    scales: Array = field(np.float32, MAX_AREA)  # by chain
    chains: int = field(np.int64)


@formula
def chain_channels(channels: int) -> int:
    """Of a pooled row, so many numbers sum up the point's chain, and the rest the whole board."""
    return channels * 5 // 8


@formula
def cell_count(width: int, height: int) -> int:
    """How many rows a padded plane has."""
    return (height + 2) * (width + 1) + 1


@kernel
def lay_out(layout: Layout, width: int, height: int, channels: int) -> None:
    """Make `layout` that of a board of this size."""
    layout.width, layout.height, layout.channels = width, height, channels
    for row in range(height):
        for column in range(width):
            index, cell = row * width + column, (row + 1) * (width + 1) + column + 1
            layout.cells[index], layout.rows[index] = cell, cell * channels
    for symmetry in range(SYMMETRIES):
        for tap in range(TAPS):
            step = POOLED
            if tap < SQUARE:
                across, up = transform(STEPS[tap, 0], STEPS[tap, 1], symmetry)
                layout.neighbours[symmetry, tap] = up * (width + 1) + across
                step = layout.neighbours[symmetry, tap] * channels
            for channel in range(channels):
                layout.taps[symmetry, tap * channels + channel] = step + channel


@kernel
def multiply(
    out: Array, left: Array, starts: Array, steps: Array, right: Array, channels: int
) -> None:
    """`out += M @ right`, where `M[i, k]` is `left[starts[i] + steps[k]]`. All three are flat.

    With points as `starts` and taps as `steps` this is a convolution; the other way round, it is
    that convolution's gradient. Five rows of `out` stay in registers and share `right`'s loads.
    The arrays are of floats, or else of words that `add_product` takes as bytes or as halves.
    """
    last = len(starts) - 1
    for i in range(0, len(starts), _TILE):
        j, k = min(i + 1, last), min(i + 2, last)
        m, n = min(i + 3, last), min(i + 4, last)  # past the end, the last row is done again
        at = starts[i], starts[j], starts[k], starts[m], starts[n]
        for lane in range(0, channels, LANES):
            a, b = load(out, i * channels + lane), load(out, j * channels + lane)
            c, d = load(out, k * channels + lane), load(out, m * channels + lane)
            e = load(out, n * channels + lane)
            for term in range(len(steps)):
                step, row = steps[term], load(right, term * channels + lane)
                a = add_product(a, left[at[0] + step], row)
                b = add_product(b, left[at[1] + step], row)
                c = add_product(c, left[at[2] + step], row)
                d = add_product(d, left[at[3] + step], row)
                e = add_product(e, left[at[4] + step], row)
            for index, total in ((i, a), (j, b), (k, c), (m, d), (n, e)):
                store(out, index * channels + lane, total)


@kernel
def add_row(out: Array, start: int, source: Array, source_start: int, channels: int) -> None:
    """Add a row of `source` to a row of `out`."""
    for lane in range(0, channels, LANES):
        store(out, start + lane, add(load(out, start + lane), load(source, source_start + lane)))


@kernel
def clear(plane: Array, length: int) -> None:
    """Fill the first rows of a plane with zeros. `length` is how many numbers they have."""
    for start in range(0, length, LANES):
        store(plane, start, zeros_like(plane))


@kernel
def prepare_pool(pooling: Pooling, inputs: Array) -> None:
    """Work out each chain's scale: between a sum and a mean, so that both can be told."""
    for index in range(len(inputs)):
        pooling.scales[index] = 0
    pooling.chains = 0
    for point_input in inputs:
        pooling.scales[point_input.chain] += 1
        pooling.chains = max(pooling.chains, point_input.chain + 1)
    for chain in range(pooling.chains):
        size = pooling.scales[chain]
        pooling.scales[chain] = min(1 / np.sqrt(size), 4 / size)


@kernel
def pool_rows(
    pooling: Pooling, inputs: Array, rows: Array, source: Array, out: Array, channels: int
) -> None:
    """Make each row of `out` the pooled row of `source`. In both, the points are at `rows`.

    As a matrix this is symmetric, so it serves for its own gradient.
    """
    clear(pooling.chain_sums, pooling.chains * channels)
    for index, point_input in enumerate(inputs):
        add_row(pooling.chain_sums, point_input.chain * channels, source, rows[index], channels)
    pool_chains(pooling, len(inputs), channels)
    for index, point_input in enumerate(inputs):
        for lane in range(0, channels, LANES):
            store(
                out, rows[index] + lane, load(pooling.pooled, point_input.chain * channels + lane)
            )


@kernel
def pool_chains(pooling: Pooling, area: int, channels: int) -> None:
    """From each chain's sum, work out its `pooled` row."""
    sums, length = pooling.chain_sums, pooling.chains * channels
    for lane in range(0, channels, LANES):
        total, mask = zeros_like(sums), MAX_CHANNELS - chain_channels(channels) + lane
        for at in range(lane, length, channels):
            total = add(total, load(sums, at))
        by_board = where_positive(load(_ZEROS_THEN_ONES, mask), times(total, 1 / area))
        for chain in range(pooling.chains):
            scaled = times(load(sums, chain * channels + lane), pooling.scales[chain])
            by_chain = where_positive(load(_ONES_THEN_ZEROS, mask), scaled)
            store(pooling.pooled, chain * channels + lane, add(by_board, by_chain))
