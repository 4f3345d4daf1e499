"""Rating the candidates of a position: the gammas for all, and then any network for the likely."""

from typing import NamedTuple

import numpy as np

from haengma.features.context import MAX_CANDIDATES, FeatureContext
from haengma.features.extractor import Extractor, Plan, extract
from haengma.features.inputs import MAX_INPUTS, InputLayout, Inputs, list_inputs
from haengma.kernels import Array, kernel
from haengma.network.interaction_net import (
    Activations,
    QuantisedNetwork,
    forward_quantised,
    parameter_count,
)
from haengma.policy.bradley_terry import total_of, weigh
from haengma.rules.state import BoardState

SHORTLIST = 0.003  # the network sees only moves to which the gammas give this probability
MAX_OUTPUT = 30.0  # either way


class Interactions(NamedTuple):
    """A network, and what it is fed."""

    inputs: Inputs
    parameters: Array


class Rater(NamedTuple):
    """A model as kernels see it, with the memory that one thread works in."""

    plan: Plan
    gammas: Array
    input_layout: InputLayout
    network: QuantisedNetwork  # without vectors, if the model has no interactions
    context: FeatureContext
    levels: Array
    inputs: Array
    activations: Activations


class Model(NamedTuple):
    """All that it takes to rate moves. Unlike a `Rater`, it can be sent to a cluster."""

    extractor: Extractor
    gammas: Array
    interactions: Interactions | None = None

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
            np.empty((len(extractor.groups), MAX_CANDIDATES), np.int32),
            np.empty(MAX_INPUTS, np.uint16),
            Activations.blank(),
        )


@kernel
def rate_candidates(board: BoardState, rater: Rater, strengths: Array) -> int:
    """Fill in the `strengths` of `rater.context.candidates`. Returns how many there are."""
    count = weigh_candidates(board, rater, strengths)
    if len(rater.network.vectors):
        total = total_of(strengths[:count])
        for candidate in range(count - 1):
            if strengths[candidate] >= SHORTLIST * total:
                inputs = inputs_of(board, rater, candidate, strengths[candidate] / total)
                output = forward_quantised(rater.network, rater.inputs[:inputs], rater.activations)
                strengths[candidate] *= np.exp(min(max(output, -MAX_OUTPUT), MAX_OUTPUT))
    return count


@kernel
def weigh_candidates(board: BoardState, rater: Rater, strengths: Array) -> int:
    """Like `rate_candidates`, by the gammas alone."""
    count = extract(board, rater.context, rater.plan, rater.levels, 0)
    weigh(strengths[:count], rater.gammas, rater.plan.offsets, rater.levels, 0)
    return count


@kernel
def inputs_of(board: BoardState, rater: Rater, candidate: int, probability: float) -> int:
    """List a candidate's inputs in `rater.inputs`. Returns how many there are."""
    context, layout = rater.context, rater.input_layout
    return list_inputs(board, context, layout, rater.levels, candidate, probability, rater.inputs)
