"""Going through a game: its mistakes, and the moves that surprise the model."""

import functools
import math
from collections.abc import Callable, Collection
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from haengma.errors import HaengmaError, require_range
from haengma.explaining.explainer import Explainer
from haengma.kernels import Array
from haengma.parallel import Workers
from haengma.policy import MoveEvaluator, RatedMove
from haengma.records import Game
from haengma.records.trees.annotate import Line
from haengma.rules import Board, Colour
from haengma.study.analysts import Position
from haengma.study.coach.coaching import Coach, coach_for
from haengma.study.coach.lookahead import Lookahead
from haengma.study.coach.mistakes import find_mistakes
from haengma.study.coach.wording import Mistake, advice_on, moves_in_words, title_of
from haengma.text import counted
from haengma.value import StateEvaluator

CAVEAT = (
    "Surprising is not the same as bad. The model knows what is usually played, and a brilliant"
    " move surprises it as much as a blunder."
)
MAX_MOVES = 1000
_REASONS = 2


@dataclass(frozen=True)
class Turn:
    """One move of a game, and the `probabilities` by the `model` of all the moves in its `board`.

    `change` is what the move did to its player's lead, by the state evaluator without a search.
    """

    number: int
    board: Board
    vertex: str
    model: MoveEvaluator
    probabilities: Array
    change: float

    @property
    def probability(self) -> float:
        """That of the move of the game."""
        return self.probabilities.item(self.board.index_of(self.vertex))

    @functools.cached_property
    def order(self) -> list[int]:
        """The places of the legal moves, the likeliest first."""
        order = np.argsort(-self.probabilities, kind="stable")
        return order[: np.count_nonzero(self.probabilities)].tolist()

    @functools.cached_property
    def rank(self) -> int:
        """That of the move of the game, from 1."""
        return self.order.index(self.board.index_of(self.vertex)) + 1

    @property
    def surprise(self) -> float:
        """In bits: each one more means half the probability."""
        return -math.log2(self.probability)

    @functools.cached_property
    def ranked(self) -> list[RatedMove]:
        """Every legal move with its features, the likeliest first."""
        return self.model.rank_moves(self.board)

    @property
    def played(self) -> RatedMove:
        """The move of the game."""
        return next(each for each in self.ranked if each.vertex == self.vertex)


def turn_at(number: int, game: Game, model: MoveEvaluator, lookahead: Lookahead) -> Turn:
    """That of one of the game's `choices`."""
    position, vertex = Position.of(game, number), game.moves[number - game.first_number].vertex
    before, after = (lookahead.look(each.board) for each in (position, position.after(vertex)))
    probabilities = model.probabilities(position.board)
    return Turn(number, position.board, vertex, model, probabilities, -after.lead - before.lead)


def require_reviewable(game: Game) -> None:
    """Refuse a game that has no moves, or too many."""
    if not game.move_count:
        raise HaengmaError(f"{game.source or 'the game'} has no moves to review")
    require_range("the number of moves in a game to review", game.move_count, 1, MAX_MOVES)


def review_game(
    game: Game,
    model: MoveEvaluator,
    value: StateEvaluator,
    top: int = 10,
    on_turn: Callable[[Turn], object] = lambda turn: None,
    coach: Coach | None = None,
    workers: Workers | None = None,
    sides: Collection[Colour] = tuple(Colour),
) -> dict[str, Any]:
    """The `top` mistakes and surprises of some `sides`, as `haengma review` has them.

    `on_turn` sees every move.
    """
    require_reviewable(game)
    model = model.for_size(game.width, game.height)
    coach, workers = coach or coach_for(game, model, value), workers or Workers()
    sides = [side for side in Colour if side in sides]
    leads, mistakes = find_mistakes(game, coach, top, workers, sides)
    ranks, surprise = list[int](), dict[int, float]()
    for number in workers.track("Rating the moves", game.choices, len(game.choices)):
        on_turn(turn := turn_at(number, game, model, coach.lookahead))
        if turn.board.to_move in sides:
            ranks.append(turn.rank)
            # A record's passes are too few for the model to know when one is due.
            if turn.vertex != "pass" and turn.rank > 1:
                surprise[number] = turn.surprise
    surprises = sorted(surprise, key=lambda number: -surprise[number])[:top]
    return {
        "source": game.source,
        "moves": game.last_number,
        "scoring": game.rule_set.scoring,
        "komi": game.settled_komi,
        "handicap_points": game.handicap_points,
        "assumptions": list(game.assumptions),
        "judge": coach.analyst.name,
        "colours": [side.letter for side in sides],
        "leads": leads,
        "mistakes": list(map(asdict, mistakes)),
        "top1": ranks.count(1) / max(len(ranks), 1),
        "surprises": [_surprise(turn_at(at, game, model, coach.lookahead)) for at in surprises],
        "note": CAVEAT,
    }


def comments_on(review: dict[str, Any]) -> dict[int, str]:
    """A review's comments for an SGF file, by move. The one for move 0 lists the mistakes."""
    lines = {number: [lead_in_words(lead)] for number, lead in enumerate(review["leads"], 1)}
    for each in mistakes_in(review):
        better, *why = advice_on(each)
        lines[each.move][:0] = [f"{title_of(each)}.", better, " ".join(why)]
    for each in review["surprises"]:
        lines[each["move"]] += ["The move is a surprise.", *sentences_on(each)]
    lessons = [
        f"{side}'s lessons are at {moves_in_words([each.move for each in own])}."
        if own
        else no_mistakes(side)
        for side, own in mistakes_by_side(review).items()
    ]
    judged = f"The moves are judged by {review['judge']}. {' '.join(lessons)}"
    lines[0] = [judged, count_in_words(review), *assumptions_in_words(review), CAVEAT]
    return {number: "\n".join(each) for number, each in lines.items()}


def variations_in(review: dict[str, Any]) -> dict[int, Line]:
    """The better line for each mistake, by its move."""
    return {
        each.move: (each.line, f"This is {each.loss:.1f} points better. {each.summary}")
        for each in mistakes_in(review)
    }


def mistakes_in(review: dict[str, Any]) -> list[Mistake]:
    """As objects again."""
    return list(map(Mistake.from_data, review["mistakes"]))


def mistakes_by_side(review: dict[str, Any]) -> dict[Colour, list[Mistake]]:
    """A list for each side that was reviewed."""
    mistakes = mistakes_in(review)
    return {
        Colour(letter): [each for each in mistakes if each.colour == letter]
        for letter in review["colours"]
    }


def no_mistakes(side: Colour) -> str:
    """What stands in the place of an empty list."""
    return f"No move of {side}'s is listed as a mistake."


def lead_in_words(lead: float) -> str:
    """Black's lead, as a sentence."""
    if lead == 0:
        return "Neither side leads."
    return f"{Colour.BLACK if lead > 0 else Colour.WHITE} leads by about {float(abs(lead))}."


def count_in_words(review: dict[str, Any]) -> str:
    """Such as `Leads are by area, with a komi of 0.5, and White gets 3 points for the handicap.`"""
    komi = f"a komi of {review['komi']:g}" if review["komi"] else "no komi"
    points = review["handicap_points"]
    bonus = f", and White gets {counted(points, 'point')} for the handicap" if points else ""
    return f"Leads are by {review['scoring']}, with {komi}{bonus}."


def assumptions_in_words(review: dict[str, Any]) -> list[str]:
    """A sentence for each."""
    return [f"{each[0].upper()}{each[1:]}." for each in review["assumptions"]]


def sentences_on(move: dict[str, Any]) -> list[str]:
    """One of a review's surprises, in words."""
    chance = f"{move['probability']:.1%}" if move["probability"] >= 0.001 else "under 0.1%"
    return [
        f"{move['summary']} It had {chance}, as choice {move['rank']}.",
        f"The model expected {move['expected']}, with {move['expected_probability']:.0%}."
        f" {move['expected_summary']}",
        *move["comparison"],
    ]


def _surprise(turn: Turn) -> dict[str, Any]:
    explainer, likeliest = Explainer(turn.model.model, turn.board, turn.ranked), turn.ranked[0]
    played, expected = explainer.explain(turn.vertex), explainer.explain(likeliest.vertex)
    return {
        "move": turn.number,
        "colour": turn.board.to_move.letter,
        "vertex": turn.vertex,
        "probability": turn.probability,
        "rank": turn.rank,
        "surprise": turn.surprise,
        "change": turn.change,
        "expected": likeliest.vertex,
        "expected_probability": likeliest.probability,
        "reasons": _reasons(likeliest, turn.played),
        "name": played.name,
        "summary": played.summary,
        "expected_name": expected.name,
        "expected_summary": expected.summary,
        "comparison": [expected.why_ahead_of(played), expected.contrast_with(played)],
    }


def _reasons(expected: RatedMove, played: RatedMove) -> list[dict[str, Any]]:
    """The groups that do most to put the expected move ahead, with each move's feature in them."""
    ours, theirs = ({each.group: each for each in move.features} for move in (expected, played))
    reasons: list[dict[str, Any]] = [
        {
            "group": group,
            "factor": (ours[group].gamma if group in ours else 1)
            / (theirs[group].gamma if group in theirs else 1),
            "expected": ours[group].description if group in ours else None,
            "played": theirs[group].description if group in theirs else None,
        }
        for group in ours | theirs
    ]
    reasons.sort(key=lambda each: -each["factor"])
    return [each for each in reasons if each["factor"] > 1][:_REASONS]
