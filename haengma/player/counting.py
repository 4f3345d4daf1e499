"""The result of a recorded game that was counted.

Professionals and the Fox server stop recording before the neutral points are filled, when a border
may still be open or a connection missing. Those last moves are played here, before the count.
"""

import functools
from collections.abc import Collection

from haengma import shipped
from haengma.player.neutral_points import can_take
from haengma.player.pass_and_resign import scored_by_area
from haengma.player.status import final_status
from haengma.records import Game
from haengma.records.headers.results import stated_lead
from haengma.rules import Board
from haengma.rules.board import SIGNS, all_points
from haengma.rules.grid import EMPTY, vertex_of
from haengma.rules.scoring import Count, count_area
from haengma.search import Searcher
from haengma.value import StateEvaluator
from haengma.value.value_choice import ValueChoice, shipped_value

_MOST_LAST_MOVES = 0.2  # for each point of the board
_LIKELY, _SURELY = 0.5, 0.8  # a point's ownership
_LEAST_THREAT = 1.5  # points, for which a player gives up one to defend
_SMALL_CHANGE, _LARGEST_SURPRISE = 2, 5  # points, from the count before and from the estimate


def was_counted(game: Game) -> bool:
    """Whether a game ends in two passes, or its record gives a margin."""
    return stated_lead(game.result or "") is not None or game.board().is_over()


def final_lead(board: Board, scoring: str) -> float:
    """Black's lead in the last recorded position of a game that was counted.

    If the record stops too early, or the last moves change the count in a way that the network did
    not expect, it is the network's estimate, rounded to a possible result.
    """
    status = final_status(board, scoring)
    if board.is_over() or status.is_settled:
        return status.score
    value = finishers(board.width, board.height)[0]
    estimate = value.estimate(board, symmetries=4)[0] - scored_by_area(board, scoring).komi
    if finished := _finished(board, scoring, status.dead):
        lead = final_status(finished, scoring).score
        if abs(lead - status.score) <= _SMALL_CHANGE or abs(lead - estimate) <= _LARGEST_SURPRISE:
            return lead
    return round(estimate + board.komi) - board.komi


def _finished(board: Board, scoring: str, dead: Collection[str]) -> Board | None:
    """The board after the last moves, or None if too many are left. Nobody tries an invasion."""
    value, searcher = finishers(board.width, board.height)
    board = board.copy()
    ownership = sum(value.estimate(each, symmetries=2)[2] for each in (board, _turned(board))) / 2
    for _ in range(round(_MOST_LAST_MOVES * board.width * board.height)):
        held = dict(zip(board.vertices(), ownership * SIGNS[board.to_move], strict=True))
        neutral, by_area = _neutral_points(board, dead), scored_by_area(board, scoring)
        priors = searcher.priors(by_area)
        moves = [
            move
            for move in sorted(priors, key=priors.__getitem__, reverse=True)
            if move != "pass" and held[move] > -(_SURELY if move in neutral else _LIKELY)
        ]
        if move := _last_move(board, moves, neutral, value):
            board.play(move)
        elif any(held[point] <= -_SURELY for point in neutral):  # the other side has a gap to close
            board.to_move = board.to_move.opponent
        else:
            return board
    return None


def _last_move(
    board: Board, moves: list[str], neutral: set[str], value: StateEvaluator
) -> str | None:
    """The first of the `moves` that is neutral, unless the very first is a defence that pays."""

    def lead_after(move: str | None) -> float:
        after = board.copy() if move else _turned(board)
        if move:
            after.play(move)
        return float(SIGNS[board.to_move] * value.estimate(after, symmetries=2)[0])

    filling = next((move for move in moves if move in neutral), None)
    if not moves or moves[0] == filling:
        return filling
    gain = lead_after(moves[0]) - lead_after(filling)
    return moves[0] if gain >= (0 if filling else _LEAST_THREAT) else filling


def _neutral_points(board: Board, dead: Collection[str]) -> set[str]:
    """Those that the mover can take, once the `dead` stones are off."""
    cleared, count = board.with_stones(dead, None), Count.blank()
    count_area(cleared.state, count)
    points = (point for point in all_points(board) if count.owner[point] == EMPTY)
    return {vertex_of(point) for point in points if can_take(cleared, point, board.to_move)}


def _turned(board: Board) -> Board:
    turned = board.copy()
    turned.to_move = board.to_move.opponent
    return turned


@functools.lru_cache(1)
def finishers(width: int, height: int) -> tuple[StateEvaluator, Searcher]:
    """What plays the last moves. A program that runs for long may clear this cache."""
    network = shipped_value("network", shipped.size_for_values(width, height))
    value, model = ValueChoice(network).for_size(width, height)
    return value, Searcher(model, value=value)
