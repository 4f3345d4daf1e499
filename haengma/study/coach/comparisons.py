"""A move of a game beside a better one, each with the line of play that follows it."""

from collections.abc import Sequence
from typing import NamedTuple

from haengma.kernels import Array
from haengma.study.analysts import GLANCE, Analysis, Position, analyse_move
from haengma.study.coach.coaching import Coach

THOROUGH = 5  # moves of looking ahead. With the position itself, each side is to move as often.

_NATURAL_MOVES = 3  # a stronger player's likeliest, which are tried as the better move
_LEAST_ODDS = 0.05  # against the likeliest, of the network's own moves that are tried
_CLOSE_ENOUGH = 0.2  # of the loss, which a more natural move may give back


class Comparison(NamedTuple):
    """The move that has this `number`, beside another."""

    number: int
    played: Analysis
    better: Analysis
    loss: float

    def lost(self, position: Position, coach: Coach) -> Array:
        """By point: how much more of it the mover owns in the better line. It is an estimate."""
        held, could_hold = (
            coach.lookahead.ownership_along(position, each.line)
            for each in (self.played, self.better)
        )
        return could_hold - held


def beside_best_play(
    number: int, position: Position, move: str, coach: Coach, effort: int
) -> Comparison:
    """With the analyst's own line."""
    best = coach.analyst.analyse(position, effort)
    played = analyse_move(coach.analyst, position, move, effort)
    is_best = best.line[:1] in ((), (move,), ("pass",))
    return Comparison(number, played, best, 0.0 if is_best else best.lead - played.lead)


def beside_natural_move(
    found: Comparison, position: Position, coach: Coach, also: Sequence[str] = ()
) -> Comparison:
    """With the likeliest move of a stronger player that saves nearly as much as any move does.

    The two comparisons err in different ways, so the loss is their mean.
    """
    board, played = position.board, found.played
    natural = coach.stronger(board.to_move).rank_moves(board, _NATURAL_MOVES)
    moves = [*also, *(each.vertex for each in natural)]
    moves += coach.lookahead.likeliest(board, _LEAST_ODDS)

    def lead_after(move: str, effort: int) -> float:
        return analyse_move(coach.analyst, position, move, effort).lead

    least = lead_after(played.line[0], GLANCE)
    promising = (move for move in moves if move != "pass" and lead_after(move, GLANCE) > least)
    others = [
        analyse_move(coach.analyst, position, move, THOROUGH)
        for move in dict.fromkeys([*promising, found.better.line[0]])
    ]
    best = max(each.lead for each in others)
    enough = best - _CLOSE_ENOUGH * abs(best - played.lead)
    better = next(each for each in others if each.lead >= enough)
    gain = better.lead - played.lead
    return found._replace(better=better, loss=min((found.loss + gain) / 2, 2 * gain))
