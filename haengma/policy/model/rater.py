"""Rating the candidates of a position: by the gammas, and then by any networks."""

from typing import NamedTuple

import numpy as np

from haengma.features.context import MAX_CANDIDATES, FeatureContext
from haengma.features.extractor import Extractor, Plan, extract
from haengma.features.inputs import (
    MAX_INPUTS,
    MAX_SLOTS,
    InputLayout,
    Inputs,
    fill_slots,
    list_inputs,
)
from haengma.kernels import Array, aligned_zeros, inline, kernel
from haengma.network.interaction_net import (
    Activations,
    Network,
    output_from_hidden,
    parameter_count,
)
from haengma.network.quantised import (
    Accumulator,
    QuantisedNetwork,
    SlotChanges,
    fill_hidden,
    prefetch_accumulator,
    sum_inputs,
)
from haengma.policy.model.bradley_terry import total_of, weigh
from haengma.policy.model.correction import Correction, correct, correctors_of
from haengma.policy.model.slopes import Slopes
from haengma.rules.grid import BLACK, POINTS
from haengma.rules.state import BoardState

SHORTLIST = 0.003  # the network sees only moves to which the gammas give this probability
MAX_OUTPUT = 30.0  # either way
_ROOM = MAX_CANDIDATES + -MAX_CANDIDATES % 16  # in a row of levels: whole lines of the cache


class Interactions(NamedTuple):
    """A network, and what it is fed.

    In a model by rank it has one vector more than it has inputs. That is the slope of its sums.
    """

    inputs: Inputs
    parameters: Array

    def with_slope(self) -> "Interactions":
        """The same network for a model by rank, in which the rank does not matter yet."""
        vectors = Network.of(self.parameters).vectors
        zeros = np.zeros_like(vectors[0])
        return self._replace(parameters=np.insert(self.parameters, vectors.size, zeros))

    def at(self, slopes: Slopes, rating: float | None) -> "Interactions":
        """The network for one rank. The slope goes into the prior's inputs: a move has one."""
        offset, depth = slopes.place(rating)
        vectors, weights, output = Network.of(self.parameters.copy())
        vectors[self.inputs.layout.first_prior : -1] += np.float32(offset) * vectors[-1]
        parameters = np.concatenate([vectors[:-1], weights, output], axis=None)
        if slopes.extension and depth:
            parameters += np.float32(depth) * slopes.extension.parameters
        return self._replace(parameters=parameters)


class Rater(NamedTuple):
    """A model as kernels see it, with the memory that one thread works in."""

    plan: Plan
    gammas: Array
    input_layout: InputLayout
    network: QuantisedNetwork  # without vectors, if the model has no interactions
    context: FeatureContext
    levels: Array
    slots: Array
    inputs: Array
    accumulators: Array  # by point and colour
    changes: SlotChanges
    shortlist: Array
    activations: Array  # for each move on it
    correctors: Array  # one, or none


class Model(NamedTuple):
    """All that it takes to rate moves. Unlike a `Rater`, it can be sent to a cluster."""

    extractor: Extractor
    gammas: Array
    interactions: Interactions | None = None
    correction: Correction | None = None
    slopes: Slopes | None = None

    def at(self, rating: float | None) -> "Model":
        """The model for movers of one rating, which has no slopes."""
        if not self.slopes:
            return self
        return self._replace(
            gammas=self.slopes.gammas_at(self.gammas, rating),
            interactions=self.interactions and self.interactions.at(self.slopes, rating),
            slopes=None,
        )

    def new_rater(self) -> Rater:
        """Compile what is needed, if that has not been done."""
        extractor = self.extractor
        inputs, parameters = self.interactions or (
            Inputs(extractor, (), ()),
            np.zeros(parameter_count(0), np.float32),
        )
        return Rater(
            inputs.plan() if self.interactions else extractor.plan(),
            self.gammas,
            inputs.layout,
            QuantisedNetwork.of(parameters),
            extractor.new_context(),
            aligned_zeros(len(extractor.groups) * _ROOM, np.int32).reshape(-1, _ROOM),
            aligned_zeros(MAX_SLOTS, np.uint16),
            np.empty(MAX_INPUTS, np.uint16),
            aligned_zeros(2 * POINTS if self.interactions else 0, Accumulator.dtype),
            SlotChanges.blank(),
            np.empty(MAX_CANDIDATES, np.uint16),
            aligned_zeros(int(1 / SHORTLIST) + 1 if self.interactions else 0, Activations.dtype),
            correctors_of(self.correction, extractor),
        )


@kernel
def rate_candidates(board: BoardState, rater: Rater, strengths: Array) -> int:
    """Fill in the `strengths` of `rater.context.candidates`. Returns how many there are."""
    count = weigh_candidates(board, rater, strengths)
    if len(rater.network.words):
        _interact(board, rater, strengths[:count])
    for corrector in rater.correctors:
        correct(board, corrector, rater.context.candidates[:count], rater.levels, strengths[:count])
    return count


@kernel
def _interact(board: BoardState, rater: Rater, strengths: Array) -> None:
    total, listed = total_of(strengths), 0
    for candidate in range(len(strengths) - 1):
        rater.shortlist[listed] = candidate
        listed += strengths[candidate] >= SHORTLIST * total
    for index, candidate in enumerate(rater.shortlist[:listed]):
        kept = rater.accumulators[2 * rater.context.candidates[candidate] + board.to_move - BLACK]
        prefetch_accumulator(kept)
        slots = _slots_of(board, rater, candidate, strengths[candidate] / total)
        sum_inputs(kept, rater.network, slots, rater.changes, rater.activations[index])
    fill_hidden(rater.network, rater.activations[:listed])
    for index, candidate in enumerate(rater.shortlist[:listed]):
        output = output_from_hidden(rater.network.output, rater.activations[index])
        strengths[candidate] *= np.exp(min(max(output, -MAX_OUTPUT), MAX_OUTPUT))


@kernel
def weigh_candidates(board: BoardState, rater: Rater, strengths: Array) -> int:
    """Like `rate_candidates`, by the gammas alone."""
    count = extract(board, rater.context, rater.plan, rater.levels, 0)
    weigh(strengths[:count], rater.gammas, rater.plan.offsets, rater.levels, 0)
    return count


@kernel
def inputs_of(board: BoardState, rater: Rater, candidate: int, probability: float) -> int:
    """List a candidate's inputs in `rater.inputs`. Returns how many there are."""
    return list_inputs(_slots_of(board, rater, candidate, probability), rater.inputs)


@inline
def _slots_of(board: BoardState, rater: Rater, candidate: int, probability: float) -> Array:
    context, layout, slots = rater.context, rater.input_layout, rater.slots
    return slots[: fill_slots(board, context, layout, rater.levels, candidate, probability, slots)]
