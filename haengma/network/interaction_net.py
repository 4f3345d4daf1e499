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

from haengma.features.inputs import MAX_INPUTS
from haengma.kernels import Array, Record, field, loose_kernel

PAIRS = 128
WIDTH = 2 * PAIRS
HIDDEN = 64

_ONES = np.ones(MAX_INPUTS, np.float32)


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
    active_values: Array = field(np.float32, PAIRS)
    active_places: Array = field(np.uint16, PAIRS)
    active_count: int = field(np.int64)


@loose_kernel
def forward(network: Network, inputs: Array, activations: Activations) -> float:
    """The output for a move with these inputs."""
    _sum_rows(activations.sums, network.vectors, inputs, _ONES)
    count = 0
    for place in range(PAIRS):
        gate, value = activations.sums[place], activations.sums[PAIRS + place]
        activations.active_places[count], activations.active_values[count] = place, gate * value
        count += gate > 0
    activations.active_count = count
    places = activations.active_places[:count]
    _sum_rows(activations.hidden, network.weights, places, activations.active_values)
    output = np.float32(0)
    for unit in range(HIDDEN):
        output += max(activations.hidden[unit], np.float32(0)) * network.output[unit]
    return float(output)


@loose_kernel
def _sum_rows(total: Array, matrix: Array, rows: Array, factors: Array) -> None:
    """Add up some rows, each times its factor. Four at a time spares loads and stores."""
    for column in range(len(total)):
        total[column] = 0
    whole = len(rows) & ~3
    for at in range(0, whole, 4):
        a, b = matrix[rows[at]], matrix[rows[at + 1]]
        c, d = matrix[rows[at + 2]], matrix[rows[at + 3]]
        p, q, r, s = factors[at], factors[at + 1], factors[at + 2], factors[at + 3]
        for column in range(len(total)):
            total[column] += p * a[column] + q * b[column] + r * c[column] + s * d[column]
    for at in range(whole, len(rows)):
        add_scaled(total, matrix[rows[at]], factors[at])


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


def shares_of(network: Network, inputs: Array) -> Array:
    """Each input's part of the output."""
    activations, deltas = Activations.blank(), Activations.blank()
    forward(network, inputs, activations)
    backward(network, activations, deltas)
    return network.vectors[inputs].astype(np.float64) @ deltas.sums / 2
