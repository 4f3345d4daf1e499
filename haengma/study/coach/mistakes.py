"""A game's lead after every move, and the moves that lost most of it.

A glance at every position shows where the lead seems to change. Only those moves get a real search.
"""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from haengma.parallel import Workers
from haengma.policy import MoveEvaluator
from haengma.records import Game
from haengma.rules import Colour, Move
from haengma.rules.grid import parse_colour
from haengma.study.analysts import GLANCE, Analysis, Analyst, Position, analyse_move, lead_in
from haengma.study.coach.consequences import consequence_of
from haengma.value import StateEvaluator

SEARCH = 80  # evaluations
SUSPECTS_PER_MISTAKE, LEAST_SUSPECTS = 3, 30
LEAST_LOSS = 0.5  # points

_NATURAL_MOVES = 3  # a stronger player's likeliest, which are tried as the better move
_CLOSE_ENOUGH = 0.2  # of the loss, which a more natural move may give back


@dataclass(frozen=True)
class Mistake:
    """The file's `move` lost `loss` points against the `better` one, with which `line` starts.

    `refutation` is the play that is expected after the move of the game, and starts with that.
    """

    move: int
    colour: str
    vertex: str
    name: str | None
    loss: float
    better: str
    better_name: str | None
    line: tuple[str, ...]
    refutation: tuple[str, ...]
    summary: str


class Coach(NamedTuple):
    """Who judges the moves, whose taste picks a better one for each side, and who owns what."""

    analyst: Analyst
    stronger: Callable[[Colour], MoveEvaluator]
    value: StateEvaluator


class Comparison(NamedTuple):
    """The move that has this `number`, beside another."""

    number: int
    played: Analysis
    better: Analysis
    loss: float


def find_mistakes(
    game: Game, coach: Coach, top: int, workers: Workers
) -> tuple[list[float], list[Mistake]]:
    """Black's lead after each move of the file, and the `top` mistakes, the worst first.

    Moves that only place a handicap all get the lead with which play begins.
    """
    stones = {number: move for number, move in game.choices.items() if move.vertex != "pass"}
    numbers = range(game.first_number, game.last_number + 2)
    glances = workers.map(_glance, numbers, game, stones, coach.analyst)
    seen = list(workers.track("Following the lead", glances, len(numbers)))
    leads, weights = zip(*seen[:1] * len(game.handicap_moves), *seen, strict=True)
    drops = {at: (leads[at - 1] - leads[at]) * weights[at - 1] for at in stones}
    count = max(SUSPECTS_PER_MISTAKE * top, LEAST_SUSPECTS) if top else 0
    suspects = sorted(sorted(drops, key=lambda number: -drops[number])[:count])
    searches = workers.map(_compare, suspects, game, coach)
    compared = workers.track("Searching the doubtful moves", searches, len(suspects))
    worst = sorted(compared, key=lambda each: -each.loss)[:top]
    mistakes = [mistake_of(game, each, coach) for each in worst if each.loss >= LEAST_LOSS]
    return [round(lead, 1 if lead % 0.25 else 2) for lead in leads[1:]], mistakes


def mistake_of(game: Game, comparison: Comparison, coach: Coach) -> Mistake:
    """A move beside a better one, in words."""
    number, played, better, loss = comparison
    board = game.position(number)
    model = coach.stronger(board.to_move)
    ours, theirs = (model.explain_move(board, each.line[0]) for each in (played, better))
    what = theirs.summary.removesuffix(".").partition(", and is ")[0]  # its place says little
    harm = consequence_of(board, played.line, better.line, coach.value)
    return Mistake(
        move=number,
        colour=board.to_move.letter,
        vertex=ours.vertex,
        name=ours.name,
        loss=round(loss, 1),
        better=theirs.vertex,
        better_name=theirs.name,
        line=better.line,
        refutation=played.line,
        summary=f"{what}; {harm}.",
    )


def title_of(mistake: Mistake) -> str:
    """Such as `Move 31, Black C4 (hane), loses 3.5 points`."""
    move = f"{parse_colour(mistake.colour)} {named(mistake.vertex, mistake.name)}"
    return f"Move {mistake.move}, {move}, loses {mistake.loss:.1f} points"


def advice_on(mistake: Mistake) -> list[str]:
    """The better move with its line, and why."""
    then = f", and then {' '.join(mistake.line[1:])}" if mistake.line[1:] else ""
    return [f"Better is {named(mistake.better, mistake.better_name)}{then}.", mistake.summary]


def mistake_in_words(mistake: Mistake) -> dict[str, Any]:
    """With its `title` and its `advice`, for a page."""
    return asdict(mistake) | {"title": title_of(mistake), "advice": advice_on(mistake)}


def named(vertex: str, name: str | None) -> str:
    """Such as `C4 (hane)`."""
    return vertex if name in (None, vertex) else f"{vertex} ({name})"


def _glance(
    number: int, game: Game, choices: dict[int, Move], analyst: Analyst
) -> tuple[float, float]:
    """Black's lead before a move, and what weighs its fall: the mover's sign, times the trust."""
    position, move = Position.of(game, number), choices.get(number)
    weight = position.sign * analyst.trust(position, move.vertex) if move else 0.0
    return lead_in(game, number, analyst), weight


def _compare(number: int, game: Game, coach: Coach) -> Comparison:
    """A search and a glance err in different ways, so the loss is a mean of what they see."""
    position, analyst = Position.of(game, number), coach.analyst
    vertex = game.moves[number - game.first_number].vertex
    played = analyse_move(analyst, position, vertex, SEARCH)
    searched = analyst.analyse(position, SEARCH).line[:1]
    likeliest = coach.stronger(position.board.to_move).rank_moves(
        position.by_area(), _NATURAL_MOVES
    )
    others = [] if searched == (vertex,) else [*(each.vertex for each in likeliest), *searched]
    better = _most_natural(position, played, others, analyst)
    if better is played:
        return Comparison(number, played, played, 0.0)
    before = analyst.analyse(position, GLANCE).lead
    ours, theirs = (
        analyse_move(analyst, position, each.line[0], GLANCE).lead for each in (played, better)
    )
    loss = statistics.mean([better.lead - played.lead, theirs - ours, before - ours])
    return Comparison(number, played, better, loss * analyst.trust(position, vertex))


def _most_natural(
    position: Position, played: Analysis, moves: Sequence[str], analyst: Analyst
) -> Analysis:
    """The first of the moves that saves nearly as much as any of them does."""
    others = [move for move in dict.fromkeys(moves) if move not in ("pass", played.line[0])]
    found = [analyse_move(analyst, position, move, SEARCH) for move in others]
    best = max(each.lead for each in [played, *found])
    enough = best - _CLOSE_ENOUGH * (best - played.lead)
    return next((each for each in found if each.lead >= enough > played.lead), played)
