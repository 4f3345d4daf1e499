"""An interaction network that is done with learning, made quick in the manner of NNUE.

Fetching the inputs' vectors from memory takes most of the time. So they are rounded to 16-bit
integers, which moves a probability by about a ten-thousandth of itself. And each point keeps an
*accumulator* for each colour: the last sum of vectors, to which only the changes are applied. Whole
numbers add up exactly, so a result does not depend on what was rated before it.
"""

from typing import NamedTuple

import numpy as np

from haengma.features.inputs import MAX_INPUTS, MAX_SLOTS
from haengma.kernels import Array, Record, aligned_zeros, field, kernel, prefetch
from haengma.kernels.masks import list_nonzero
from haengma.network.interaction_net import WIDTH, Activations, Network, add_rows, output_from_sums


class QuantisedNetwork(NamedTuple):
    """Its vectors are whole numbers of `steps`, with a step for each column."""

    vectors: Array
    steps: Array
    weights: Array
    output: Array

    @classmethod
    def of(cls, parameters: Array) -> "QuantisedNetwork":
        """The nearest to the network with these parameters."""
        vectors, weights, output = Network.of(parameters)
        steps = abs(vectors).max(axis=0, initial=1e-9) / np.iinfo(np.int16).max
        whole = _aligned(np.rint(vectors / steps), np.int16)
        return cls(whole, steps, _aligned(weights, np.float32), output)

    def part(self, inputs: Array) -> Network:
        """An ordinary network that has only these inputs, numbered from 0."""
        return Network(self.vectors[inputs] * self.steps, self.weights, self.output)


def _aligned(matrix: Array, kind: type) -> Array:
    copy = aligned_zeros(matrix.size, kind).reshape(matrix.shape)
    copy[:] = matrix
    return copy


class Accumulator(Record):
    """The sum of the vectors of the inputs in `slots`. A blank one is ready for use."""

    sums: Array = field(np.int32, WIDTH)
    slots: Array = field(np.uint16, MAX_SLOTS)


class SlotChanges(Record):
    """Room to list how some slots differ from an accumulator's."""

    is_changed: Array = field(np.uint8, MAX_SLOTS)
    places: Array = field(np.uint16, MAX_SLOTS)
    added: Array = field(np.uint16, MAX_INPUTS + 1)
    removed: Array = field(np.uint16, MAX_INPUTS + 1)


@kernel
def prefetch_accumulator(accumulator: Accumulator) -> None:
    """Start to fetch it from memory, while the slots are being filled."""
    for place in range(0, MAX_SLOTS, 32):
        prefetch(accumulator.slots, place)
    for column in range(0, WIDTH, 16):
        prefetch(accumulator.sums, column)


@kernel
def forward_from(
    accumulator: Accumulator,
    network: QuantisedNetwork,
    slots: Array,
    changes: SlotChanges,
    activations: Activations,
) -> float:
    """The output for a move with these slots, which the accumulator then has."""
    old, sums = accumulator.slots, accumulator.sums
    if _is_far(old, slots):
        for column in range(WIDTH):
            sums[column] = 0
        for place in range(len(slots)):
            old[place] = 0
    for place in range(len(slots)):
        changes.is_changed[place] = old[place] != slots[place]
    added = removed = 0
    for place in changes.places[: list_nonzero(changes.is_changed, 0, len(slots), changes.places)]:
        changes.added[added], changes.removed[removed] = slots[place] - 1, old[place] - 1
        added, removed = added + (slots[place] != 0), removed + (old[place] != 0)
        old[place] = slots[place]
    add_rows(sums, network.vectors, changes.added[:added], False)
    add_rows(sums, network.vectors, changes.removed[:removed], True)
    for column in range(WIDTH):
        activations.sums[column] = np.float32(sums[column]) * network.steps[column]
    return output_from_sums(network.weights, network.output, activations)


@kernel
def _is_far(old: Array, new: Array) -> bool:
    """Whether more of the old inputs would have to go than could stay."""
    balance = np.int16(0)
    for place in range(len(new)):
        vote = np.int16(-1 if old[place] == new[place] else 1)
        balance = np.int16(balance + (vote if old[place] else np.int16(0)))
    return bool(balance > 0)
