"""The moves among which a player chose, with all that the fits need to know of each."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from haengma.features.catalogue import READING
from haengma.features.context import MAX_CANDIDATES
from haengma.kernels import Array
from haengma.network import outputs
from haengma.network.value_net import Activations
from haengma.policy.model.head import SUMMARY_ROWS
from haengma.policy.model.rater import Model, Rater, rate_candidates
from haengma.records.corpus import Corpus
from haengma.rules.grid import NO_POINT, PASS
from haengma.rules.state import BoardState, clear, index_of, past_move, points_of
from haengma.rules.steps import is_turn, take_step

PLAIN_GROUPS = (
    *("distances", "earlier-distances", "quiet", "last-move", "opening", "urgency", "place"),
    *("capture", "extension", "self-atari", "own-block", "enemy-block"),
)
HEAD_GROUPS = (*PLAIN_GROUPS, *(group.name for group in READING))
LIKELIEST, OTHERS = 20, 12  # of a position's moves. The others are drawn, and stand for the rest


class Choices(NamedTuple):
    """Some moves of each position. All but `played` and `summary` are by position and move."""

    played: Tensor
    log_shares: Tensor  # how many moves each stands for
    levels: Tensor  # in the HEAD_GROUPS
    log_priors: Tensor
    plain_log_priors: Tensor  # by `best` itself
    outputs: Tensor  # these three are the network's
    rows: Tensor
    summary: Tensor


def turns(games: Corpus) -> Iterator[tuple[BoardState, int]]:
    """Each position in which a stone was played, and its point."""
    board = BoardState.blank()
    for width, height, steps, is_choice in (game for shard in games for game in shard.games()):
        clear(board, width, height)
        for index, point in enumerate(steps["point"].tolist()):
            if is_turn(board, steps, is_choice, index) and point != PASS:
                yield board, point
            take_step(board, steps, index)


def rated(board: BoardState, rater: Rater) -> Array:
    """The probability of each candidate but the pass."""
    strengths = np.empty(MAX_CANDIDATES)
    strengths = strengths[: rate_candidates(board, rater, strengths)]
    return strengths[:-1] / strengths.sum()


def sampled(chances: Array, played: int, random: np.random.Generator) -> tuple[Array, Array]:
    """The likeliest moves, the one played and some others, with the logarithms of their shares."""
    order = np.argsort(-chances, kind="stable")
    kept = (
        order[:LIKELIEST] if played in order[:LIKELIEST] else np.append(order[:LIKELIEST], played)
    )
    rest, count = order[LIKELIEST:][order[LIKELIEST:] != played], LIKELIEST + OTHERS - len(kept)
    drawn, shares = np.full(count, order[-1]), np.full(count, -np.inf)
    if len(rest):
        weights = chances[rest] ** 0.6 / (chances[rest] ** 0.6).sum()
        places = random.choice(len(rest), count, p=weights)
        drawn, shares = rest[places], -np.log(count * weights[places])
    return np.append(kept, drawn), np.append(np.zeros(len(kept)), shares)


def choices_in(games: Corpus, model: Model, best: Model) -> Choices:
    """Without a correction, the network's parts are empty."""
    rater, plain, random = model.new_rater(), best.new_rater(), np.random.default_rng(0)
    groups = [model.extractor.names.index(name) for name in HEAD_GROUPS]
    found = []
    for board, point in turns(games):
        chances, played = rated(board, rater), int(rater.context.index[point])
        moves, shares = sampled(chances, played, random)
        log_priors = np.log(chances[moves])
        rest = log_priors, log_priors, *np.zeros((3, 0))
        if model.correction:
            corrector = rater.correctors.view(np.recarray)[0]
            plain_priors = list(map(outputs.log_prior, rated(board, plain)[moves]))
            of_network = network_on(board, corrector.activations, rater.context.candidates[moves])
            rest = corrector.log_priors[moves], np.array(plain_priors), *of_network
        numbers = (each.astype(np.float16) for each in rest)
        levels = rater.levels[groups][:, moves].T.astype(np.int16)
        found.append((moves.tolist().index(played), shares.astype(np.float32), levels, *numbers))
    return Choices(*(torch.from_numpy(np.array(each)) for each in zip(*found, strict=True)))


def network_on(board: BoardState, activations: Activations, points: Array) -> tuple[Array, ...]:
    """What a head reads and adds to: see `head.adjust`."""
    shape = board.width * board.height, activations.layout.channels
    rows = np.maximum(activations.stream[: np.prod(shape)].reshape(shape), 0)
    latest = (past_move(board, moves_ago) for moves_ago in range(1, SUMMARY_ROWS))
    summary = [rows[index_of(board, each)] if each > NO_POINT else 0 * rows[0] for each in latest]
    places = points_of(board).searchsorted(points)
    last = activations.outputs[: np.prod(shape)].reshape(shape)[places]
    return (
        last[:, [outputs.POLICY, outputs.PRIOR_WEIGHT]],
        rows[places],
        np.array([rows.mean(0), *summary]),
    )
