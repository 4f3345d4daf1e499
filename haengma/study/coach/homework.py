"""Which of a player's mistakes make fair problems, and all the right answers to each.

A problem is fair if few moves reach its goal, and strong play would hardly choose any other.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from haengma.features.history import distance_between
from haengma.kernels import Array
from haengma.reading import Outcome
from haengma.records import Game
from haengma.rules import Board
from haengma.rules.board import point_of
from haengma.rules.grid import NO_POINT
from haengma.study.analysts import Position, analyse_move
from haengma.study.coach.coaching import Coach
from haengma.study.coach.comparisons import THOROUGH, Hints, beside_best_play
from haengma.study.coach.stakes import Stakes, line_of
from haengma.study.coach.wording import Mistake, mistake_of

_MOST_ANSWERS = 5
_SURE = 0.55  # their prior. The network's priors are timid: a stronger one then mostly agrees.
_LEAST_PRIOR = 0.02  # of a move that is tried wherever it is
_MOST_TRIES = 3  # among the other moves of an episode
_BESIDE = 5  # in Coulom's distance from the stones: a knight's move
_HOPEFUL = 0.3  # of what the better move does for the stones, for a move to be read for life
_ENOUGH = 0.4  # of the loss, which an answer must save if the goal is estimated
_LEAST_LOSS = 3.0  # points, if it is
_EFFORT = 3  # moves of looking ahead from each answer


class Problem(NamedTuple):
    """The position of a mistake. `answers` has each right move, with any line that was read."""

    game: Game
    mistake: Mistake
    answers: dict[str, tuple[str, ...]]


def problem_from(game: Game, mistake: Mistake, coach: Coach) -> Problem | None:
    """Its own position if that is fair, or else the clearest of its episode that is."""
    others = {at: clarity_of(game.position(at), coach) for at in mistake.episode}
    del others[mistake.move]
    tries = sorted((at for at in others if others[at] >= _SURE), key=lambda at: -others[at])
    later = (_mistake_at(number, game, coach) for number in tries[:_MOST_TRIES])
    mistakes = filter(None, itertools.chain([mistake], later))
    return next(filter(None, (_problem(game, each, coach) for each in mistakes)), None)


def clarity_of(board: Board, coach: Coach) -> float:
    """The prior of the few likeliest stones together."""
    return float(np.sort(_priors(board, coach))[-_MOST_ANSWERS:].sum())


def _priors(board: Board, coach: Coach) -> Array:
    """A mean with and without the earlier moves, which a diagram does not show."""
    in_game, in_diagram = map(coach.lookahead.priors, (board, board.with_stones([], None)))
    return ((in_game + in_diagram) / 2 * (in_game > 0))[:-1]


def _mistake_at(number: int, game: Game, coach: Coach) -> Mistake | None:
    position, move = Position.of(game, number), game.choices[number].vertex
    found = beside_best_play(number, position, move, coach, THOROUGH, Hints())
    return mistake_of(game, found, coach) if found.loss >= _LEAST_LOSS else None


def _problem(game: Game, mistake: Mistake, coach: Coach) -> Problem | None:
    """None if the position has no clear answer, or a ko, of which a diagram cannot tell."""
    position = Position.of(game, mistake.move)
    if (board := position.board).state.ko_point != NO_POINT or clarity_of(board, coach) < _SURE:
        return None
    priors = _priors(board, coach)
    places = np.flatnonzero(priors >= _LEAST_PRIOR).tolist()
    likely = [mistake.better, *map(board.vertex_at, places)]
    if mistake.stakes:
        answers = _read_answers(position, mistake, mistake.stakes, likely, coach)
    else:
        answers = _estimated_answers(position, mistake, likely, coach)
    is_clear = priors[list(map(board.index_of, answers))].sum() >= _SURE
    is_fair = is_clear and len(answers) <= _MOST_ANSWERS and mistake.better in answers
    return Problem(game, mistake, answers) if is_fair else None


def _read_answers(
    position: Position, mistake: Mistake, stakes: Stakes, likely: list[str], coach: Coach
) -> dict[str, tuple[str, ...]]:
    """None at all if some move seems to reach the goal, and the reading of it does not finish."""
    board, question, answers = position.board, stakes.question, {}
    if question.is_tactical:
        others = [move for move in board.legal_moves() if move != "pass"]
    else:
        others = list(_hopeful_moves(position, mistake, stakes, coach))
    for move in dict.fromkeys([*likely, *others]):
        if (reading := question.after(board, move)).succeeds:
            answers[move] = line_of(reading)
        elif reading.guess == Outcome.SUCCESS or len(answers) > _MOST_ANSWERS:
            return {}
    return answers


def _hopeful_moves(
    position: Position, mistake: Mistake, stakes: Stakes, coach: Coach
) -> Iterator[str]:
    """Those beside the stones after which the network gives the mover some chance."""
    board = position.board
    places = list(map(board.index_of, stakes.stones))

    def owned(move: str) -> float:
        return float(coach.lookahead.ownership_along(position, [move])[places].mean())

    least = np.interp(_HOPEFUL, (0, 1), (owned(mistake.vertex), owned(mistake.better)))
    return (move for move in _moves_beside(board, stakes.stones) if owned(move) >= least)


def _moves_beside(board: Board, stones: tuple[str, ...]) -> Iterator[str]:
    points = [point_of(board, stone) for stone in stones]
    for move in filter("pass".__ne__, board.legal_moves()):
        if any(distance_between(point_of(board, move), each) <= _BESIDE for each in points):
            yield move


def _estimated_answers(
    position: Position, mistake: Mistake, likely: list[str], coach: Coach
) -> dict[str, tuple[str, ...]]:
    """Those of the likely moves that save much of what the best does, if that is much."""
    leads = {
        move: analyse_move(coach.analyst, position, move, _EFFORT).lead
        for move in [*likely, mistake.vertex]
    }
    played = leads.pop(mistake.vertex)
    if (gain := max(leads.values()) - played) < _LEAST_LOSS:
        return {}
    return {move: (move,) for move, lead in leads.items() if lead - played >= _ENOUGH * gain}
