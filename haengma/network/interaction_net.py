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

from haengma.kernels import Array, Record, field, inline, kernel, loose_kernel
from haengma.kernels.masks import WORD, list_nonzero, nonzero_bits, trailing_zeros
from haengma.kernels.vectors import LANES, add_product, load, store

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


class Activations(Record, aligned=True):
    """The network's values for one move. Only the products whose gate is open go further."""

    sums: Array = field(np.float32, WIDTH)
    hidden: Array = field(np.float32, HIDDEN)
    products: Array = field(np.float32, PAIRS)
    is_open: Array = field(np.uint8, PAIRS)
    places: Array = field(np.uint16, PAIRS)  # room for `open_places`


@loose_kernel
def forward(network: Network, inputs: Array, activations: Activations) -> float:
    """The output for a move with these inputs."""
    for column in range(WIDTH):
        activations.sums[column] = 0
    add_rows(activations.sums, network.vectors, inputs, False)
    return output_from_sums(network.weights, network.output, activations)


@kernel
def output_from_sums(weights: Array, output_weights: Array, activations: Activations) -> float:
    """The rest of `forward`, in three steps."""
    for place in range(PAIRS):
        set_pair(activations, place, activations.sums[place], activations.sums[PAIRS + place])
    for first in range(0, PAIRS, WORD):
        add_to_hidden(weights, activations, first)
    return output_from_hidden(output_weights, activations)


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


@kernel
def set_pair(activations: Activations, place: int, gate: np.float32, value: np.float32) -> None:
    """The first step, for one pair."""
    activations.products[place], activations.is_open[place] = gate * value, gate > 0


@kernel
def add_to_hidden(weights: Array, activations: Activations, first: int) -> None:
    """The next step, for the WORD pairs from `first` on. The hidden units start afresh at 0."""
    hidden, bits = activations.hidden, nonzero_bits(activations.is_open, first, PAIRS)
    for unit in range(0 if first else HIDDEN):
        hidden[unit] = 0
    starts = 0, LANES, 2 * LANES % HIDDEN, 3 * LANES % HIDDEN  # two of the widest vectors will do
    a, b = load(hidden, starts[0]), load(hidden, starts[1])
    c, d = load(hidden, starts[2]), load(hidden, starts[3])
    while bits:
        place, bits = first + trailing_zeros(bits), bits & bits - 1
        product, row = activations.products[place], weights[place]
        a, b = add_product(a, product, load(row, 0)), add_product(b, product, load(row, LANES))
        c = add_product(c, product, load(row, starts[2]))
        d = add_product(d, product, load(row, starts[3]))
    for index, units in enumerate((a, b, c, d)):
        store(hidden, starts[index], units)


@loose_kernel
def output_from_hidden(output_weights: Array, activations: Activations) -> float:
    """The last step."""
    output = np.float32(0)
    for unit in range(HIDDEN):
        output += max(activations.hidden[unit], np.float32(0)) * output_weights[unit]
    return float(output)


@inline
def open_places(activations: Activations) -> Array:
    """After `forward`: the pairs whose gate is open."""
    return activations.places[: list_nonzero(activations.is_open, 0, PAIRS, activations.places)]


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
    for place in open_places(activations):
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
