"""The matrices that a fit starts from: random ones, or those of a smaller network, grown."""

import numpy as np

from haengma.kernels import Array
from haengma.network.layers import TAPS, chain_channels
from haengma.network.value_net import INPUTS, Shape, row_counts


def random_matrices(shape: Shape, random: np.random.Generator) -> list[Array]:
    """Matrices with which each pair of layers starts by changing little."""
    inner = (TAPS * shape.channels) ** -0.5
    sizes = [INPUTS**-0.5, *[inner, 0.2 * inner] * (shape.layers // 2), 0.01]
    rows = zip(sizes, row_counts(shape), strict=True)
    return [random.normal(0, size, (count, shape.channels)).astype("f") for size, count in rows]


def grown(small: list[Array], shape: Shape, random: np.random.Generator) -> list[Array]:
    """A network of a shape no smaller that gives the same outputs (Net2Net: Chen and others, 2016).

    A new channel copies an old one, and takes over a random share of its weights in the next layer.
    Random new channels, which at first only add noise, would mostly be switched off for good.
    """
    old, new = small[0].shape[1], shape.channels
    if shape == (old, len(small) - 2):
        return [matrix.copy() for matrix in small]
    places = np.arange(old)  # of the old channels, each of which must stay pooled as it was
    places[chain_channels(old) :] += chain_channels(new) - chain_channels(old)
    places[-1] = new - 1
    sources = np.zeros(new, int)
    copies = np.setdiff1d(np.arange(new), places)
    sources[places], sources[copies] = np.arange(old), np.arange(len(copies)) % old

    def widened(matrix: Array) -> Array:
        taps = matrix.reshape(-1, old, old)[:, :, sources]
        shares = random.uniform(size=(len(taps), new, new))
        shares[-1, copies] = 0  # of the pooled tap
        totals = np.zeros_like(taps)
        np.add.at(totals.swapaxes(0, 1), sources, shares.swapaxes(0, 1))
        return (shares * (taps / totals)[:, sources]).reshape(-1, new).astype("f")

    added = random_matrices(shape, random)[len(small) - 1 : -1]
    for outer in added[1::2]:
        outer[:] = 0
    *layers, last = map(widened, small[1:])
    return [small[0][:, sources].copy(), *layers, *added, last]
