"""An interaction network that is done with learning, made quick in the manner of NNUE.

Fetching the inputs' vectors from memory takes most of the time. So they are rounded to 16-bit
integers, which moves a probability by about a ten-thousandth of itself. And each point keeps an
*accumulator* for each colour: the last sum of vectors, to which only the changes are applied. Whole
numbers add up exactly, so a result does not depend on what was rated before it.

A gate and its value share a *word* of 32 bits. The value is its upper half, and the lower is the
gate plus _BIAS. Adding up whole words and their upper halves gives both sums, and is quicker than
taking each word apart.
"""

from typing import NamedTuple

import numpy as np

from haengma.features.inputs import MAX_INPUTS, MAX_SLOTS
from haengma.kernels import Array, Record, aligned_zeros, field, kernel, prefetch
from haengma.kernels.masks import WORD, nonzero_bits, trailing_zeros
from haengma.kernels.vectors import LANES, add, load, store, subtract, upper_halves
from haengma.network.interaction_net import PAIRS, Activations, Network, add_to_hidden, set_pair

_HALF = 16
_BIAS = 1 << _HALF - 1


class QuantisedNetwork(NamedTuple):
    """Its vectors are whole numbers of `steps`, with a step for each column."""

    words: Array  # by input and pair
    steps: Array
    weights: Array
    output: Array

    @classmethod
    def of(cls, parameters: Array) -> "QuantisedNetwork":
        """The nearest to the network with these parameters."""
        vectors, weights, output = Network.of(parameters)
        steps = abs(vectors).max(axis=0, initial=1e-9) / np.iinfo(np.int16).max
        gates, values = np.hsplit(np.rint(vectors / steps).astype(np.int32), 2)
        words = _aligned((values << _HALF) + gates + _BIAS, np.int32)
        return cls(words, steps, _aligned(weights, np.float32), output)

    def part(self, inputs: Array) -> Network:
        """An ordinary network that has only these inputs, numbered from 0."""
        values, gates = np.divmod(self.words[inputs], 1 << _HALF)
        vectors = np.hstack([gates - _BIAS, values]).astype(np.int16)
        return Network(vectors * self.steps, self.weights, self.output)


def _aligned(matrix: Array, kind: type) -> Array:
    copy = aligned_zeros(matrix.size, kind).reshape(matrix.shape)
    copy[:] = matrix
    return copy


class Accumulator(Record, aligned=True):
    """The sum of the vectors of the inputs in `slots`. A blank one is ready for use."""

    words: Array = field(np.int32, PAIRS)  # less the biases; it may wrap round
    values: Array = field(np.int32, PAIRS)
    slots: Array = field(np.uint16, MAX_SLOTS)


class SlotChanges(Record, aligned=True):
    """Room to list how some slots differ from an accumulator's."""

    is_changed: Array = field(np.uint8, MAX_SLOTS)
    added: Array = field(np.uint16, MAX_INPUTS + 1)
    removed: Array = field(np.uint16, MAX_INPUTS + 1)


@kernel
def prefetch_accumulator(accumulator: Accumulator) -> None:
    """Start to fetch it from memory, while the slots are being filled."""
    for place in range(0, MAX_SLOTS, 32):
        prefetch(accumulator.slots, place)
    for pair in range(0, PAIRS, 16):
        prefetch(accumulator.words, pair)
        prefetch(accumulator.values, pair)


@kernel
def sum_inputs(
    accumulator: Accumulator,
    network: QuantisedNetwork,
    slots: Array,
    changes: SlotChanges,
    activations: Activations,
) -> None:
    """Start on the `activations` of a move with these slots, which the accumulator then has."""
    old, words, values = accumulator.slots, accumulator.words, accumulator.values
    if _is_far(old, slots):
        for pair in range(PAIRS):
            words[pair] = values[pair] = 0
        for place in range(len(slots)):
            old[place] = 0
    for place in range(len(slots)):
        changes.is_changed[place] = old[place] != slots[place]
    added = removed = 0
    for first in range(0, len(slots), WORD):
        bits = nonzero_bits(changes.is_changed, first, MAX_SLOTS)
        while bits:
            place, bits = first + trailing_zeros(bits), bits & bits - 1
            came, went = slots[place], old[place]
            changes.added[added], changes.removed[removed], old[place] = came - 1, went - 1, came
            prefetch(network.words, (came - 1) * PAIRS)
            prefetch(network.words, (went - 1) * PAIRS)
            added, removed = added + (came != 0), removed + (went != 0)
    _apply(accumulator, network.words, changes.added[:added], changes.removed[:removed])
    for pair in range(PAIRS):
        words[pair] -= (added - removed) * _BIAS
        gate = np.float32(np.int32(words[pair] - (values[pair] << _HALF)))
        value = np.float32(values[pair])
        set_pair(activations, pair, gate * network.steps[pair], value * network.steps[PAIRS + pair])


@kernel
def fill_hidden(network: QuantisedNetwork, moves: Array) -> None:
    """Go on with the activations of some moves. Half of the weights fit the fastest cache."""
    for first in range(0, PAIRS, WORD):
        for activations in moves:
            add_to_hidden(network.weights, activations, first)


@kernel
def _apply(accumulator: Accumulator, words: Array, added: Array, removed: Array) -> None:
    """A part of the sums at a time, which stays in the processor's registers."""
    for pair in range(0, PAIRS, 2 * LANES):
        a, b = load(accumulator.words, pair), load(accumulator.words, pair + LANES)
        c, d = load(accumulator.values, pair), load(accumulator.values, pair + LANES)
        for row in added:
            x, y = load(words[row], pair), load(words[row], pair + LANES)
            a, b, c, d = add(a, x), add(b, y), add(c, upper_halves(x)), add(d, upper_halves(y))
        for row in removed:
            x, y = load(words[row], pair), load(words[row], pair + LANES)
            a, b = subtract(a, x), subtract(b, y)
            c, d = subtract(c, upper_halves(x)), subtract(d, upper_halves(y))
        store(accumulator.words, pair, a)
        store(accumulator.words, pair + LANES, b)
        store(accumulator.values, pair, c)
        store(accumulator.values, pair + LANES, d)


@kernel
def _is_far(old: Array, new: Array) -> bool:
    """Whether more of the old inputs would have to go than could stay."""
    balance = np.int16(0)
    for place in range(len(new)):
        vote = np.int16(-1 if old[place] == new[place] else 1)
        balance = np.int16(balance + (vote if old[place] else np.int16(0)))
    return bool(balance > 0)
