"""The positions that the network learns from, each cut down to a few moves of its shortlist.

Moves are drawn as in `examples.py`. All those that the network never sees count as one candidate,
the first, which has no inputs.
"""

from typing import NamedTuple

import numpy as np

from haengma.features.context import MAX_CANDIDATES
from haengma.features.inputs import MAX_INPUTS
from haengma.kernels import Array, kernel
from haengma.parallel import Workers
from haengma.policy.model.bradley_terry import normalise
from haengma.policy.model.rater import SHORTLIST, Model, Rater, inputs_of, weigh_candidates
from haengma.records.corpus import Shard
from haengma.rules.state import BoardState, clear
from haengma.rules.steps import is_turn, take_step

BREADTH = 12
MAX_KEPT = 64
_RANDOMS = 4099


class Shortlists(NamedTuple):
    """Position i has the candidates from `starts[i]`, and candidate j the inputs from
    `input_starts[j]`. `winners` count from a position's start.
    """

    inputs: Array
    input_starts: Array
    biases: Array  # by candidate: its log-strength without the network
    starts: Array
    winners: Array
    ranks: Array  # by position: the offset of the mover's, or 0 if the model has no slopes


def draw_shortlists(shards: list[tuple[Shard, int]], model: Model, workers: Workers) -> Shortlists:
    """Shortlists from seeded shards. The model's network only says what the inputs are."""
    return _joined([part for each in workers.map(_draw_shard, shards, model) for part in each])


def _draw_shard(seeded: tuple[Shard, int], model: Model) -> list[Shortlists]:
    (shard, seed), parts = seeded, []
    random, board = np.random.default_rng(seed), BoardState.blank()
    rater = model.at(shard.rating).new_rater()
    most = max(len(steps) for _, _, steps, _ in shard.games())
    room = Shortlists(
        np.empty(most * MAX_KEPT * MAX_INPUTS, np.uint16),
        np.zeros(most * MAX_KEPT + 1, np.int64),
        np.empty(most * MAX_KEPT, np.float32),
        np.zeros(most + 1, np.int64),
        np.empty(most, np.int64),
        np.full(most, model.slopes.ranks.offset(shard.rating) if model.slopes else 0, np.float32),
    )
    for width, height, steps, is_choice in shard.games():
        clear(board, width, height)
        randoms, chances = random.random(_RANDOMS), np.empty(MAX_CANDIDATES)
        positions = _draw_game(board, rater, steps, is_choice, randoms, chances, room)
        kept = room.starts[positions]
        lengths = (room.input_starts[kept], kept + 1, kept, positions + 1, positions, positions)
        parts.append(Shortlists(*(each[:n].copy() for each, n in zip(room, lengths, strict=True))))
    model.extractor.require_sound(rater.context)
    return parts


def _joined(parts: list[Shortlists]) -> Shortlists:
    def chained(starts: tuple[Array, ...]) -> Array:
        return np.cumsum(np.concatenate([[0], *map(np.diff, starts)]))

    inputs, input_starts, biases, starts, winners, ranks = zip(*parts, strict=True)
    join = np.concatenate
    return Shortlists(
        join(inputs),
        chained(input_starts),
        join(biases),
        chained(starts),
        join(winners),
        join(ranks),
    )


@kernel
def _draw_game(
    board: BoardState,
    rater: Rater,
    steps: Array,
    is_choice: Array,
    randoms: Array,
    chances: Array,
    lists: Shortlists,
) -> int:
    """Returns the number of positions."""
    position = 0
    for index, step in enumerate(steps):
        if is_turn(board, steps, is_choice, index):
            here = chances[: weigh_candidates(board, rater, chances)]
            normalise(here)
            uniforms = randoms[position * MAX_CANDIDATES % (_RANDOMS - MAX_CANDIDATES) :]
            _draw_position(board, rater, step.point, here, uniforms, lists, position)
            position += 1
        take_step(board, steps, index)
    return position


@kernel
def _draw_position(
    board: BoardState,
    rater: Rater,
    move: int,
    chances: Array,
    uniforms: Array,
    lists: Shortlists,
    position: int,
) -> None:
    first = lists.starts[position]
    lists.input_starts[first + 1], lists.winners[position] = lists.input_starts[first], 0
    end, unseen = first + 1, 1e-30
    for candidate, chance in enumerate(chances):
        is_winner = rater.context.candidates[candidate] == move
        if chance < SHORTLIST or candidate == len(chances) - 1:
            unseen += chance
        elif is_winner or (uniforms[candidate] < BREADTH * chance and end - first < MAX_KEPT - 1):
            count, inputs = inputs_of(board, rater, candidate, chance), lists.input_starts[end]
            for index in range(count):
                lists.inputs[inputs + index] = rater.inputs[index]
            lists.input_starts[end + 1] = inputs + count
            lists.biases[end] = np.log(max(chance, 1 / BREADTH))
            if is_winner:
                lists.winners[position] = end - first
            end += 1
    lists.biases[first], lists.starts[position + 1] = np.log(unseen), end
