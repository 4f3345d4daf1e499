"""How the value network's numbers lie in memory, and the two operations that fill its time.

Every point has a *row* of WIDTH numbers. A *plane* is a flat array of rows. A *packed* plane has
the board's points in board order. A *padded* one has a row of zeros beside each edge too, so that a
neighbour is a fixed step away; and behind that, at POOLED, a second such plane.
"""

import numpy as np

from haengma.kernels import Array, Record, field, kernel
from haengma.kernels.vectors import LANES, add_product, load, store, where_positive, zeros
from haengma.rules.grid import MAX_AREA, MAX_SIZE, SYMMETRIES, transform

WIDTH = 32
PACKED = MAX_AREA * WIDTH
CELLS = (MAX_SIZE + 2) * (MAX_SIZE + 1) + 2
POOLED = CELLS * WIDTH
PADDED = 2 * POOLED

# A layer reads ten rows for a point, its *taps*: the eight neighbours, itself, and its pooled row.
SQUARE = 9
TAPS = SQUARE + 1
_STEPS = np.array([(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1), (0, 0)])

# Of a pooled row, the first numbers sum up the point's chain, and the rest the whole board.
_IS_BY_CHAIN = np.float32(np.arange(WIDTH) < 20)
_IS_BY_BOARD = 1 - _IS_BY_CHAIN
_TILE = 6


class Layout(Record):
    """Where things are in a padded plane, for a board of one size."""

    width: int = field(np.int64)
    height: int = field(np.int64)
    rows: Array = field(np.int64, MAX_AREA)  # where each point's row starts
    # By symmetry, the steps from there to every number in its taps. Turning these turns the board.
    taps: Array = field(np.int64, SYMMETRIES, TAPS * WIDTH)


class Pooling(Record):
    """Room to add up rows: one for each chain, and one for the board."""

    chain_sums: Array = field(np.float32, PACKED)
    board_sum: Array = field(np.float32, WIDTH)
    scales: Array = field(np.float32, MAX_AREA)  # by chain
    chains: int = field(np.int64)


@kernel
def lay_out(layout: Layout, width: int, height: int) -> None:
    """Make `layout` that of a board of this size."""
    layout.width, layout.height = width, height
    for row in range(height):
        for column in range(width):
            layout.rows[row * width + column] = ((row + 1) * (width + 1) + column + 1) * WIDTH
    for symmetry in range(SYMMETRIES):
        for tap in range(TAPS):
            step = POOLED
            if tap < SQUARE:
                across, up = transform(_STEPS[tap, 0], _STEPS[tap, 1], symmetry)
                step = (up * (width + 1) + across) * WIDTH
            for channel in range(WIDTH):
                layout.taps[symmetry, tap * WIDTH + channel] = step + channel


@kernel
def multiply(out: Array, left: Array, starts: Array, steps: Array, right: Array) -> None:
    """`out += M @ right`, where `M[i, k]` is `left[starts[i] + steps[k]]`. All three are flat.

    With points as `starts` and taps as `steps` this is a convolution; the other way round, it is
    that convolution's gradient. Six rows of `out` stay in registers and share each load of `right`.
    """
    last = len(starts) - 1
    for i in range(0, len(starts), _TILE):
        j, k, m = min(i + 1, last), min(i + 2, last), min(i + 3, last)
        n, p = min(i + 4, last), min(i + 5, last)  # past the end, the last row is done again
        at = starts[i], starts[j], starts[k], starts[m], starts[n], starts[p]
        for lane in range(0, WIDTH, LANES):
            a, b = load(out, i * WIDTH + lane), load(out, j * WIDTH + lane)
            c, d = load(out, k * WIDTH + lane), load(out, m * WIDTH + lane)
            e, f = load(out, n * WIDTH + lane), load(out, p * WIDTH + lane)
            for term in range(len(steps)):
                step, row = steps[term], load(right, term * WIDTH + lane)
                a = add_product(a, left[at[0] + step], row)
                b = add_product(b, left[at[1] + step], row)
                c = add_product(c, left[at[2] + step], row)
                d = add_product(d, left[at[3] + step], row)
                e = add_product(e, left[at[4] + step], row)
                f = add_product(f, left[at[5] + step], row)
            for index, total in ((i, a), (j, b), (k, c), (m, d), (n, e), (p, f)):
                store(out, index * WIDTH + lane, total)


@kernel
def add_row(out: Array, start: int, factor: float, source: Array, source_start: int) -> None:
    """Add a row of `source`, times `factor`, to a row of `out`."""
    for lane in range(0, WIDTH, LANES):
        row = load(source, source_start + lane)
        store(out, start + lane, add_product(load(out, start + lane), factor, row))


@kernel
def clear_rows(plane: Array, rows: int) -> None:
    """Fill the first rows of a plane with zeros."""
    for start in range(0, rows * WIDTH, LANES):
        store(plane, start, zeros())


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
def pool_rows(pooling: Pooling, inputs: Array, rows: Array, source: Array, out: Array) -> None:
    """Make each row of `out` the pooled row of `source`. In both, the points are at `rows`.

    As a matrix this is symmetric, so it serves for its own gradient.
    """
    clear_rows(pooling.chain_sums, pooling.chains)
    clear_rows(pooling.board_sum, 1)
    for index, point_input in enumerate(inputs):
        add_row(pooling.chain_sums, point_input.chain * WIDTH, 1, source, rows[index])
    for chain in range(pooling.chains):
        add_row(pooling.board_sum, 0, 1 / len(inputs), pooling.chain_sums, chain * WIDTH)
    for lane in range(0, WIDTH, LANES):
        wide = where_positive(load(_IS_BY_BOARD, lane), load(pooling.board_sum, lane))
        mask = load(_IS_BY_CHAIN, lane)
        for index, point_input in enumerate(inputs):
            chain = point_input.chain
            near = where_positive(mask, load(pooling.chain_sums, chain * WIDTH + lane))
            store(out, rows[index] + lane, add_product(wide, pooling.scales[chain], near))
