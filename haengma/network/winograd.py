"""A 3x3 convolution in 25 products for nine points, where the plain way takes 81 (Winograd, 1980).

The board is covered by *patches* of 3x3 points, each of which reads 5x5. Along one line, three
outputs are a product of polynomials, which is found from its values at 0, 1, -1, 2 and infinity.
Doing that across and then up gives 25 *components*, and each is multiplied by a matrix of its own.

Every step is in integers and loses nothing, so the sums are just those of the plain way. The
inputs and the weights grow from 8 bits to 16, which AVX2 multiplies no slower.
"""

import numpy as np

from haengma.kernels import Array, Record, field, kernel
from haengma.kernels.vectors import LANES, add, divided, load, store, subtract
from haengma.network.layers import MAX_CHANNELS, STEPS, Layout, clear, multiply
from haengma.rules.grid import MAX_AREA, MAX_SIZE, transform

_SIDE, _READ = 3, 5  # the points along a patch, and those that they read
COMPONENTS = _READ * _READ
OVERHANG = _SIDE * (MAX_SIZE + 2)  # at most so many cells are read past a padded plane's end

# A line of weights at the five places, with factors that make every result six times too large.
_AT_PLACES = np.array([(3, 0, 0), (-3, -3, -3), (-1, 1, -1), (1, 2, 4), (0, 0, 6)])
_EXCESS = 6 * 6
_BATCH = 25  # so many patches stay in the processor's cache


class Patches(Record, aligned=True):
    """Room for a batch of patches, by component, patch and channel."""

    inputs: Array = field(np.int16, COMPONENTS * _BATCH * MAX_CHANNELS)
    products: Array = field(np.int32, COMPONENTS * _BATCH * MAX_CHANNELS)
    half_spread: Array = field(np.int16, COMPONENTS * LANES)  # across, and not yet up
    half_gathered: Array = field(np.int32, COMPONENTS * LANES)
    starts: Array = field(np.int64, _BATCH)  # of each patch's words, within a component
    words: Array = field(np.int64, MAX_CHANNELS // 2)  # 0, 1, 2 and so on
    rows: Array = field(np.int64, MAX_AREA)  # by point: where `convolve` leaves its sums


def components_of(weights: Array) -> Array:
    """From integers by tap, channel and column, to words that each hold two channels."""
    factors = _AT_PLACES[:, None, STEPS[:, 0] + 1] * _AT_PLACES[None, :, STEPS[:, 1] + 1]
    components = np.tensordot(factors, weights, 1).astype(np.int16)
    return components.reshape(-1, 2, weights.shape[-1]).transpose(0, 2, 1).ravel().view(np.int32)


@kernel
def cover(patches: Patches, layout: Layout) -> None:
    """Get ready for a board of this size. The last patches may reach over its edge."""
    stride = _patches_along(layout.width) * _SIDE
    for index in range(layout.width * layout.height):
        row, column = divmod(index, layout.width)
        patches.rows[index] = (row * stride + column) * layout.channels
    for patch in range(_BATCH):
        patches.starts[patch] = patch * layout.channels // 2
    for word in range(layout.channels // 2):
        patches.words[word] = word


@kernel
def convolve(
    sums: Array, plane: Array, weights: Array, layout: Layout, symmetry: int, patches: Patches
) -> None:
    """Fill in the `sums` for a padded plane of bytes, with the `weights` from `components_of`."""
    channels, columns = layout.channels, _patches_along(layout.width)
    total, words = columns * _patches_along(layout.height), patches.words[: channels // 2]
    for first in range(0, total, _BATCH):
        count = min(total - first, _BATCH)
        length = count * channels  # of a component
        for patch in range(count):
            middle, across, up = _place(first + patch, columns, layout.width + 1, symmetry)
            corner = layout.cells[0] + middle - 2 * (across + up)
            steps = across * channels, up * channels
            _spread(plane, corner * channels, steps, patch * channels, length, channels, patches)
        clear(patches.products, COMPONENTS * length)
        for component in range(COMPONENTS):
            inputs = patches.inputs.view(np.uint32)[component * length // 2 :]
            matrix = weights.view(np.uint32)[component * len(words) * channels :]
            products = patches.products[component * length :]
            multiply(products, inputs, patches.starts[:count], words, matrix, channels)
        for patch in range(count):
            middle, across, up = _place(first + patch, columns, columns * _SIDE, symmetry)
            corner, steps = middle - across - up, (across * channels, up * channels)
            _gather(sums, corner * channels, steps, patch * channels, length, channels, patches)


@kernel
def _patches_along(points: int) -> int:
    return (points + _SIDE - 1) // _SIDE


@kernel
def _place(patch: int, columns: int, stride: int, symmetry: int) -> tuple[int, int, int]:
    """A patch's middle cell, and the steps across and up once the board is turned."""
    row, column = divmod(patch, columns)
    across, up = transform(1, 0, symmetry), transform(0, 1, symmetry)
    middle = (row * _SIDE + 1) * stride + column * _SIDE + 1
    return middle, across[1] * stride + across[0], up[1] * stride + up[0]


@kernel
def _spread(
    plane: Array,
    corner: int,
    steps: tuple[int, int],
    start: int,
    length: int,
    channels: int,
    patches: Patches,
) -> None:
    """From 5x5 points to their components."""
    (across, up), half = steps, patches.half_spread
    for lane in range(0, channels, LANES):
        for line in range(_READ):
            at = corner + line * up + lane
            _spread_line(plane, at, across, half, line * LANES, _READ * LANES)
        for line in range(_READ):
            at = start + line * _READ * length + lane
            _spread_line(half, line * _READ * LANES, LANES, patches.inputs, at, length)


@kernel
def _spread_line(source: Array, at: int, step: int, out: Array, to: int, stride: int) -> None:
    a, b, c = load(source, at), load(source, at + step), load(source, at + 2 * step)
    d, e = load(source, at + 3 * step), load(source, at + 4 * step)
    ac, bc, db, dc = subtract(a, c), subtract(b, c), subtract(d, b), subtract(d, c)
    store(out, to, add(add(ac, ac), db))  # 2a - b - 2c + d
    store(out, to + stride, subtract(dc, add(b, b)))  # -2b - c + d
    store(out, to + 2 * stride, add(dc, add(bc, bc)))  # 2b - 3c + d
    store(out, to + 3 * stride, db)  # -b + d
    store(out, to + 4 * stride, subtract(subtract(e, c), add(db, db)))  # 2b - c - 2d + e


@kernel
def _gather(
    sums: Array,
    corner: int,
    steps: tuple[int, int],
    start: int,
    length: int,
    channels: int,
    patches: Patches,
) -> None:
    """From the components' products to the sums of 3x3 points."""
    (across, up), half = steps, patches.half_gathered
    for lane in range(0, channels, LANES):
        for line in range(_READ):
            at = start + line * _READ * length + lane
            for place, total in enumerate(_gather_line(patches.products, at, length)):
                store(half, (place * _READ + line) * LANES, total)
        for line in range(_SIDE):
            at = corner + line * up + lane
            for place, total in enumerate(_gather_line(half, line * _READ * LANES, LANES)):
                store(sums, at + place * across, divided(total, _EXCESS))


@kernel
def _gather_line(source: Array, at: int, step: int) -> tuple[Array, Array, Array]:
    """`a + b + c + d`, `b - c + 2d` and `b + c + 4d + e`."""
    a, b, c = load(source, at), load(source, at + step), load(source, at + 2 * step)
    d, e = load(source, at + 3 * step), load(source, at + 4 * step)
    both, twice = add(b, c), add(d, d)
    return add(add(a, d), both), add(subtract(b, c), twice), add(add(both, e), add(twice, twice))
