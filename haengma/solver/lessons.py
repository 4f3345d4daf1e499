"""Lessons that teach a value network to win small boards in ways that are short to prove.

Most of a proof is spent where one side takes the whole board, and nearly any move would do. So a
whole-board win is valued at the area, less a little for each factor of e in the size of its proof.
The winner's proof is that of its best move, and the loser's is the sum over all its moves.
"""

import numpy as np

from haengma.evaluation.state.appraiser import Appraiser, appraise
from haengma.evaluation.state.lessons import Label, Lesson
from haengma.evaluation.state.outlook import logistic
from haengma.kernels import Array, kernel
from haengma.rules.grid import BLACK, PASS
from haengma.rules.moves import undo
from haengma.rules.state import BoardState
from haengma.solver.case import Case
from haengma.solver.knowledge import final_value, is_finished, settle
from haengma.solver.memory import LOST, WON, Proof
from haengma.solver.moves import is_move
from haengma.solver.past import advance
from haengma.solver.prover import WHOLE

_POINTS_PER_LOG = 0.4  # what a proof that is e times as large costs its winner
_MOVES_PER_POINT = 2.5
_LAMBDA = 0.75  # how much of a later label's news is passed back
# Temperatures, in points: for the side that wins the whole board, the other, and a random move.
_WINNERS, _LOSERS, _RANDOM = 0.15, 0.6, 20.0


def lessons_from_game(case: Case, random: np.random.Generator, noise: float) -> list[Lesson]:
    """Play on from an open case, with a share of `noise`. The last position's lesson is first.

    Each is labelled by a look at every move. What the game then shows of one move corrects that.
    """
    board, area, sign = case.board, case.best, 1 if case.is_heros_turn else -1
    moves = np.array([*board._points(), PASS])
    values, owners = np.full(area + 1, -np.inf), np.zeros((area + 1, area))
    _judge_moves(board.state, case.proof, case.run.tools.appraiser, moves, values, owners)
    temperature = _LOSERS if values.max() < -WHOLE * area else _WINNERS
    chances = _softmax(values, _RANDOM if random.random() < noise else temperature)
    played, lessons = random.choice(len(moves), p=chances), []
    with case.after(int(moves[played])):
        is_open = abs(values[played]) < area and not case.is_finished()
        if is_open and board.state.move_count < _MOVES_PER_POINT * area:
            lessons = lessons_from_game(case, random, noise)
            _correct(values, played, sign * lessons[-1].label.lead, area)

    policy = _softmax(values, _WINNERS if values.max() > WHOLE * area else _LOSERS)
    lead, miss = sign * _backed_up(values, area), random.normal(0, 0.7)
    board.komi = lead + miss  # a komi so near asks for a precise lead
    label = Label(logistic(-miss / 0.3), lead, sign * policy @ owners, policy)
    return [*lessons, Lesson.of(board, label)]


def _correct(values: Array, played: int, found: float, area: int) -> None:
    """If one proof is larger than it seemed, so are those of the like moves."""
    news, side = _LAMBDA * (found - values[played]), 1 if found > 0 else -1
    are_alike = (side * values > WHOLE * area) & (abs(values) < area)
    if are_alike[played] and abs(found) > WHOLE * area:
        most = area - _POINTS_PER_LOG
        values[are_alike] = np.clip(values[are_alike] + news, -most, most)
    else:
        values[played] += news


def _backed_up(values: Array, area: int) -> float:
    """A position's value, from those of its moves."""
    if values.max() > -WHOLE * area:
        return float(values.max())
    log_size = np.logaddexp.reduce((values + area) / _POINTS_PER_LOG, initial=0)
    return float(min(_POINTS_PER_LOG * log_size - area, -WHOLE * area - _POINTS_PER_LOG))


def _softmax(values: Array, temperature: float) -> Array:
    strengths = np.exp((values - values.max()) / temperature)
    return strengths / strengths.sum()


@kernel
def _judge_moves(
    board: BoardState, proof: Proof, judge: Appraiser, moves: Array, values: Array, owners: Array
) -> None:
    """Fill in the mover's value and ownership after each legal move."""
    area, outlook = board.width * board.height, judge.desk.outlook
    sign, most = 1 if board.to_move == BLACK else -1, area - _POINTS_PER_LOG
    for index, move in enumerate(moves):
        if is_move(board, proof, move):
            advance(board, proof, move)
            winner = _has_all(board, proof, sign, LOST) - _has_all(board, proof, -sign, WON)
            if not winner:
                appraise(board, judge)
            values[index] = winner * area if winner else min(max(-outlook.lead, -most), most)
            if is_finished(board, proof):
                values[index] = sign * final_value(board, proof)
            for point in range(area):
                owners[index, point] = winner if winner else -outlook.ownership[point]
            undo(board)


@kernel
def _has_all(board: BoardState, proof: Proof, sign: int, verdict: int) -> int:
    """1 if Black (for a `sign` of 1) or White is sure of the whole board, which is that verdict."""
    area = board.width * board.height
    proof.threshold = area if sign > 0 else 1 - area
    return int(settle(board, proof) == verdict)
