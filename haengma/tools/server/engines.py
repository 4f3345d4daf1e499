"""The models and searches that are kept between requests, as they are slow to load.

Only the last of each kind is kept. The searches make way for a review or for the solver, and
neither of those is kept.
"""

import functools
import gc

from haengma import shipped
from haengma.errors import HaengmaError
from haengma.player import Player
from haengma.player.counting import finishers
from haengma.policy import MoveEvaluator
from haengma.policy.model_choice import ModelChoice
from haengma.records import Game
from haengma.search import Searcher, Techniques
from haengma.solver import Solver
from haengma.study.coach.coaching import human
from haengma.tools.options.players import LEVELS
from haengma.value import StateEvaluator
from haengma.value.value_choice import ValueChoice, shipped_value


def size_of(game: Game) -> int:
    """Which size of the shipped files serves a game."""
    return shipped.size_for_values(game.width, game.height)


def value(size: int) -> StateEvaluator:
    """The value network."""
    return shipped_value(shipped.DEFAULT_VALUE, size)


@functools.lru_cache(1)
def model(size: int, name: str, rank: str | None) -> MoveEvaluator:
    """A shipped model. No request may name a file."""
    if name not in shipped.NAMES:
        raise HaengmaError(f"the model is one of {', '.join(shipped.NAMES)}")
    found = ModelChoice(name).for_size(size, size)
    return found if rank is None else found.at_rank(rank)


@functools.lru_cache(1)
def searcher(size: int) -> Searcher:
    """The player's search, which here plays for points and not for the win."""
    network, moves = ValueChoice(value(size)).for_size(size, size)
    return Searcher(moves, Techniques.player(risk_aversion=0, win_share=0), value=network)


@functools.lru_cache(1)
def player(size: int, level: int | None, rank: str | None, scoring: str) -> Player:
    """The opponent of a game, as `haengma play` has it."""
    name, limits = ("human", None) if level is None else LEVELS[level - 1]
    moves = ModelChoice(shipped.HUMAN).for_size(size, size) if level is None else None
    return Player(
        name,
        model=moves,
        value=value(size),
        limits=limits,
        scoring=scoring,
        resigns=True,
        rank=rank,
    )


@functools.cache
def solver() -> Solver:
    """For one request, at whose end this cache is cleared."""
    make_way()
    model(shipped.USUAL_SIZE, shipped.DEFAULT, None)  # keeps its model for the next problem
    return Solver()


def make_way() -> None:
    """Let go of all that has large tables."""
    for each in (searcher, player, finishers, human):
        each.cache_clear()
    gc.collect()
