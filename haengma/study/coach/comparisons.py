"""A move of a game beside a better one, each with the line of play that follows it."""

from typing import NamedTuple

from haengma.kernels import Array
from haengma.study.analysts import GLANCE, LONGEST_LINE, Analysis, Position, analyse_move
from haengma.study.coach.coaching import Coach

THOROUGH = 5  # moves of looking ahead. With the position itself, each side is to move as often.

_NATURAL_MOVES = 3  # a stronger player's likeliest, which are tried as the better move
_LEAST_ODDS = 0.05  # against the likeliest, of the network's own moves that are tried
_CLOSE_ENOUGH = 0.2  # of the loss, which a more natural move may give back
_BELIEF = 0.4  # the share of a loss that counts, if only a hint shows it


class Hints(NamedTuple):
    """What the analyst must try, however unlikely it finds them: `moves`, and a `reply` to any."""

    moves: tuple[str, ...] = ()
    reply: str | None = None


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
    number: int, position: Position, move: str, coach: Coach, effort: int, hints: Hints
) -> Comparison:
    """With the analyst's own line, or with that of a hint.

    What only a hint shows is as often the analyst's error as its oversight, so it counts less.
    """
    played = analyse_move(coach.analyst, position, move, effort)
    plain = _beside_best_of(number, played, [coach.analyst.analyse(position, effort)])
    if not any(hints):
        return plain
    moves = move, *plain.better.line[:1], *hints.moves
    played, *others = (_outcome(position, each, coach, effort, hints) for each in moves)
    hinted = _beside_best_of(number, played, others)
    doubt = (1 - _BELIEF) * max(hinted.loss - plain.loss, 0)
    return hinted._replace(loss=hinted.loss - doubt)


def beside_natural_move(
    found: Comparison, position: Position, coach: Coach, hints: Hints
) -> Comparison:
    """With the likeliest move of a stronger player that saves nearly as much as any move does.

    The two comparisons err in different ways, so a smaller gain takes the loss down.
    """
    board, played = position.board, found.played
    natural = coach.stronger(board.to_move).rank_moves(board, _NATURAL_MOVES)
    moves = [*(each.vertex for each in natural), *coach.lookahead.likeliest(board, _LEAST_ODDS)]

    def at_a_glance(move: str) -> float:
        return _outcome(position, move, coach, GLANCE, hints).lead

    least = at_a_glance(played.line[0])
    promising = (move for move in moves if move != "pass" and at_a_glance(move) > least)
    others = [
        _outcome(position, move, coach, THOROUGH, hints)
        for move in dict.fromkeys([*promising, found.better.line[0]])
    ]
    best = max(each.lead for each in others)
    enough = best - _CLOSE_ENOUGH * abs(best - played.lead)
    good = {each.line[0]: each for each in others if each.lead >= enough}
    better = next(iter(good.values()))
    # If it only forces an answer before another good move is played, that one is the lesson.
    better = next((good[move] for move in better.line[2:3] if move in good), better)
    gain = better.lead - played.lead
    return found._replace(better=better, loss=min(found.loss, (found.loss + gain) / 2, 2 * gain))


def _beside_best_of(number: int, played: Analysis, others: list[Analysis]) -> Comparison:
    best = max(others, key=lambda each: each.lead, default=played)
    is_best = best.line[:1] in ((), played.line[:1], ("pass",))
    return Comparison(number, played, best, 0.0 if is_best else best.lead - played.lead)


def _outcome(position: Position, move: str, coach: Coach, effort: int, hints: Hints) -> Analysis:
    """What comes of a move, if the opponent may also choose the hinted reply."""
    found = analyse_move(coach.analyst, position, move, effort)
    if hints.reply and (after := position.after(move)).board.is_legal(hints.reply):
        lead, line = analyse_move(coach.analyst, after, hints.reply, effort)
        if -lead < found.lead:
            return Analysis(-lead, (move, *line)[:LONGEST_LINE])
    return found
