"""Whose moves a player is shown: those of somebody a few stones stronger."""

import functools
from collections.abc import Callable
from typing import NamedTuple

from haengma import shipped
from haengma.policy import MoveEvaluator
from haengma.policy.model_choice import ModelChoice
from haengma.records import Game
from haengma.records.ranks import stated_ratings
from haengma.rules import Colour
from haengma.study.analysts import Analyst
from haengma.study.coach.lookahead import Lookahead
from haengma.value import StateEvaluator
from haengma.value.value_choice import ValueChoice

STONES_STRONGER = 3


class Coach(NamedTuple):
    """Who judges the moves, whose taste picks a better one for each side, and who sees the board.

    The `analyst` is the `lookahead` itself, or else the user's engine.
    """

    analyst: Analyst
    stronger: Callable[[Colour], MoveEvaluator]
    lookahead: Lookahead


@functools.cache
def human() -> MoveEvaluator:
    """The shipped model by rank."""
    return ModelChoice(shipped.HUMAN).for_size(shipped.USUAL_SIZE, shipped.USUAL_SIZE)


def suits_human(game: Game) -> bool:
    """Whether the board is nearer to the one that `human` knows than to 9x9."""
    return shipped.size_for_values(game.width, game.height) == 19


def stronger_rating(rating: float, model: MoveEvaluator) -> int:
    """A few stones up, but within what a model by rank was fitted on."""
    assert model.model.slopes
    lowest, highest = model.model.slopes.span
    return round(min(max(rating + STONES_STRONGER, lowest), highest))


def own_analyst(value: StateEvaluator, width: int, height: int) -> Lookahead:
    """The state evaluator, with the model of moves that it was fitted with."""
    return Lookahead(*ValueChoice(value).for_size(width, height))


def coach_for(
    game: Game,
    model: MoveEvaluator,
    value: StateEvaluator,
    rating: float | None = None,
    analyst: Analyst | None = None,
) -> Coach:
    """For players of this `rating`, or else of the ranks in the record.

    If neither is known, or no model by rank suits the board, the `model` itself has the say.
    """
    ratings = stated_ratings(game) if rating is None else dict.fromkeys(Colour, round(rating))

    @functools.cache
    def for_rating(rating: int | None) -> MoveEvaluator:
        if rating is None or not (model.ranks or suits_human(game)):
            return model
        by_rank = model if model.ranks else human()
        return by_rank.at_rank(stronger_rating(rating, by_rank))

    stronger = {colour: for_rating(each) for colour, each in ratings.items()}
    lookahead = own_analyst(value, game.width, game.height)
    return Coach(analyst or lookahead, stronger.__getitem__, lookahead)
