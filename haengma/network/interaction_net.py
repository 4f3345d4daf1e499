"""The network in which a move's features interact. Its output is added to the move's log-strength.

    gates, values = the two halves of the sum of a learnt vector for each of the move's inputs
    products      = max(gates, 0) * values
    hidden        = products @ weights
    output        = max(hidden, 0) @ output weights

A product holds a term for every pair of inputs, as in a factorization machine. No constant is
added anywhere, so doubling every input would make the output four times as large. By Euler's
theorem, it is then exactly half the sum of each input's vector times the gradient at the sums. That
input's term is its *share*, which an explanation shows.
"""

from typing import NamedTuple

import numpy as np

from haengma.kernels import Array, Record, field, loose_kernel
from haengma.kernels.masks import list_nonzero
from haengma.kernels.vectors import LANES, add_product, load, store, zeros_like

PAIRS = 128
WIDTH = 2 * PAIRS
HIDDEN = 64


class Network(NamedTuple):
    """Three views of one array of parameters."""

    vectors: Array  # by input
    weights: Array  # by pair
    output: Array

    @classmethod
    def of(cls, parameters: Array) -> "Network":
        """The network with these parameters."""
        vectors, weights, output = np.split(parameters, [-(PAIRS + 1) * HIDDEN, -HIDDEN])
        return cls(vectors.reshape(-1, WIDTH), weights.reshape(PAIRS, HIDDEN), output)


def parameter_count(inputs: int) -> int:
    """How many parameters a network with this many inputs has."""
    return inputs * WIDTH + (PAIRS + 1) * HIDDEN


class Activations(Record):
    """The network's values for one move. Only the products whose gate is open go further."""

    sums: Array = field(np.float32, WIDTH)
    hidden: Array = field(np.float32, HIDDEN)
    products: Array = field(np.float32, PAIRS)
    is_open: Array = field(np.uint8, PAIRS)
    active_places: Array = field(np.uint16, PAIRS)
    active_count: int = field(np.int64)


@loose_kernel
def forward(network: Network, inputs: Array, activations: Activations) -> float:
    """The output for a move with these inputs."""
    for column in range(WIDTH):
        activations.sums[column] = 0
    add_rows(activations.sums, network.vectors, inputs, False)
    return output_from_sums(network.weights, network.output, activations)


@loose_kernel
def add_rows(total: Array, matrix: Array, rows: Array, is_negated: bool) -> None:
    """Add some rows of WIDTH to a total, or subtract them. Four at a time spares stores."""
    whole = len(rows) & ~3
    for at in range(0, whole, 4):
        a, b = matrix[rows[at]], matrix[rows[at + 1]]
        c, d = matrix[rows[at + 2]], matrix[rows[at + 3]]
        for column in range(WIDTH):
            four = a[column] + b[column] + c[column] + d[column]
            total[column] += -four if is_negated else four
    for row in rows[whole:]:
        for column in range(WIDTH):
            total[column] += -matrix[row, column] if is_negated else matrix[row, column]


@loose_kernel
def output_from_sums(weights: Array, output_weights: Array, activations: Activations) -> float:
    """The rest of `forward`."""
    sums, places = activations.sums, activations.active_places
    for place in range(PAIRS):
        activations.products[place] = sums[place] * sums[PAIRS + place]
        activations.is_open[place] = sums[place] > 0
    activations.active_count = count = list_nonzero(activations.is_open, 0, PAIRS, places)
    for unit in range(0, HIDDEN, 2 * LANES):
        low = high = zeros_like(sums)
        for place in places[:count]:
            product, row = activations.products[place], weights[place]
            low = add_product(low, product, load(row, unit))
            high = add_product(high, product, load(row, unit + LANES))
        store(activations.hidden, unit, low)
        store(activations.hidden, unit + LANES, high)
    output = np.float32(0)
    for unit in range(HIDDEN):
        output += max(activations.hidden[unit], np.float32(0)) * output_weights[unit]
    return float(output)


@loose_kernel
def add_scaled(total: Array, row: Array, factor: np.float32) -> None:
    """`total += factor * row`."""
    for column in range(len(total)):
        total[column] += factor * row[column]


@loose_kernel
def backward(network: Network, activations: Activations, deltas: Activations) -> None:
    """After `forward`: the derivative of the output by each of `sums` and `hidden`."""
    for unit in range(HIDDEN):
        is_active = activations.hidden[unit] > 0
        deltas.hidden[unit] = network.output[unit] if is_active else np.float32(0)
    for place in range(WIDTH):
        deltas.sums[place] = 0
    for place in activations.active_places[: activations.active_count]:
        derivative, weights = np.float32(0), network.weights[place]
        for unit in range(HIDDEN):
            derivative += weights[unit] * deltas.hidden[unit]
        deltas.sums[place] = derivative * activations.sums[PAIRS + place]
        deltas.sums[PAIRS + place] = derivative * activations.sums[place]


def shares_of(network: Network) -> Array:
    """Each input's part of the output, for a move that has all the network's inputs."""
    activations, deltas = Activations.blank(), Activations.blank()
    forward(network, np.arange(len(network.vectors), dtype=np.uint16), activations)
    backward(network, activations, deltas)
    return network.vectors.astype(np.float64) @ deltas.sums / 2
