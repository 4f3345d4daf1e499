"""Samples that teach a value network to win small boards in ways that are short to prove.

Most of a proof is spent where one side takes the whole board, and nearly any move would do. So a
whole-board win is valued at the area, less a little for each factor of e in the size of its proof.
The winner's proof is that of its best move, and the loser's is the sum over all its moves.
"""

import numpy as np

from haengma.kernels import Array, guest
from haengma.learning.training_samples import Label, TrainingSample
from haengma.rules.board import all_points
from haengma.rules.grid import PASS, colour_sign
from haengma.rules.moves import undo
from haengma.rules.state import BoardState
from haengma.solver.score.graph_history import advance
from haengma.solver.score.move_list import is_move
from haengma.solver.score.proof_search import ProofSearch
from haengma.solver.score.proof_state import LOST, WON, Proof
from haengma.solver.score.prover import WHOLE_WIN_SHARE
from haengma.solver.score.static_analysis import final_value, is_finished, static_result
from haengma.value.leaf import LeafEvaluator, evaluate_leaf
from haengma.value.output import logistic

_POINTS_PER_LOG = 0.4  # what a proof that is e times as large costs its winner
_MOVES_PER_POINT = 2.5
_LAMBDA = 0.75  # how much of a later label's news is passed back
# Temperatures, in points: for the side that wins the whole board, the other, and a random move.
_WINNERS, _LOSERS, _RANDOM = 0.15, 0.6, 20.0


def samples_from_game(
    prover: ProofSearch, random: np.random.Generator, noise: float
) -> list[TrainingSample]:
    """Play on from the prover's position, with some `noise`. The last position's sample is first.

    Each is labelled by a look at every move. What the game then shows of one move corrects that.
    """
    board, area, sign = prover.board, prover.best, 1 if prover.is_max_to_move else -1
    moves = np.array([*all_points(board), PASS])
    values, owners = np.full(area + 1, -np.inf), np.zeros((area + 1, area))
    _judge_moves(board.state, prover.proof, prover.thread.memory.leaf, moves, values, owners)
    temperature = _LOSERS if values.max() < -WHOLE_WIN_SHARE * area else _WINNERS
    chances = _softmax(values, _RANDOM if random.random() < noise else temperature)
    played, samples = random.choice(len(moves), p=chances), []
    with prover.after(int(moves[played])):
        is_open = abs(values[played]) < area and not prover.is_finished()
        if is_open and board.state.move_count < _MOVES_PER_POINT * area:
            samples = samples_from_game(prover, random, noise)
            _correct(values, played, sign * samples[-1].label.lead, area)

    policy = _softmax(values, _WINNERS if values.max() > WHOLE_WIN_SHARE * area else _LOSERS)
    lead, miss = sign * _backed_up(values, area), random.normal(0, 0.7)
    board.komi = lead + miss  # a komi so near asks for a precise lead
    label = Label(logistic(-miss / 0.3), lead, sign * policy @ owners, policy)
    return [*samples, TrainingSample.of(board, label)]


def _correct(values: Array, played: int, found: float, area: int) -> None:
    """If one proof is larger than it seemed, so are those of the like moves."""
    news, side = _LAMBDA * (found - values[played]), 1 if found > 0 else -1
    are_alike = (side * values > WHOLE_WIN_SHARE * area) & (abs(values) < area)
    if are_alike[played] and abs(found) > WHOLE_WIN_SHARE * area:
        most = area - _POINTS_PER_LOG
        values[are_alike] = np.clip(values[are_alike] + news, -most, most)
    else:
        values[played] += news


def _backed_up(values: Array, area: int) -> float:
    """A position's value, from those of its moves."""
    if values.max() > -WHOLE_WIN_SHARE * area:
        return float(values.max())
    log_size = np.logaddexp.reduce((values + area) / _POINTS_PER_LOG, initial=0)
    return float(min(_POINTS_PER_LOG * log_size - area, -WHOLE_WIN_SHARE * area - _POINTS_PER_LOG))


def _softmax(values: Array, temperature: float) -> Array:
    strengths = np.exp((values - values.max()) / temperature)
    return strengths / strengths.sum()


@guest
def _judge_moves(
    board: BoardState,
    proof: Proof,
    judge: LeafEvaluator,
    moves: Array,
    values: Array,
    owners: Array,
) -> None:
    """Fill in the mover's value and ownership after each legal move."""
    area, output = board.width * board.height, judge.workspace.output
    sign, most = colour_sign(board.to_move), area - _POINTS_PER_LOG
    for index, move in enumerate(moves):
        if is_move(board, proof, move):
            advance(board, proof, move)
            winner = _has_all(board, proof, sign, LOST) - _has_all(board, proof, -sign, WON)
            if not winner:
                evaluate_leaf(board, judge)
            values[index] = winner * area if winner else min(max(-output.lead, -most), most)
            if is_finished(board, proof):
                values[index] = sign * final_value(board, proof)
            for point in range(area):
                owners[index, point] = winner if winner else -output.ownership[point]
            undo(board)


@guest
def _has_all(board: BoardState, proof: Proof, sign: int, result: int) -> int:
    """1 if Black (for a `sign` of 1) or White is sure of the whole board, by this `result`."""
    area = board.width * board.height
    proof.threshold = area if sign > 0 else 1 - area
    return int(static_result(board, proof) == result)
