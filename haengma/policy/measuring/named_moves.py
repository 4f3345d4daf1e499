"""How often a model plays each named move, and which of them grow and fade with strength."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from haengma.kernels import Array
from haengma.naming import describe_move
from haengma.parallel import Workers
from haengma.policy.model.board_rater import BoardRater
from haengma.policy.model.rater import Model
from haengma.records import Game
from haengma.records.corpus import Corpus, evenly
from haengma.rules import Board

_BREADTH = 20  # a move is drawn with this many times its probability
_MOST_POSITIONS, _LARGEST_SHARE = 20_000, 0.05  # of the games' positions, as naming is slow
_MOST_SHARDS = 200
_LEAST_POSITIONS = 40  # a name that fewer positions offer is left out


def names_of(board: Board, vertex: str) -> frozenset[str]:
    """Every name that is true of a legal move."""
    return frozenset(each.name for each in describe_move(board, vertex))


def draw_moves(
    probabilities: Array, breadth: float, random: np.random.Generator
) -> tuple[Array, Array]:
    """The places of all the likely moves and of a few others, and how many each stands for."""
    chances = np.minimum(breadth * probabilities, 1)
    drawn = np.flatnonzero(random.random(len(chances)) < chances)
    return drawn, 1 / chances[drawn]


def shares_by_rank(model: Model, corpus: Corpus, workers: Workers) -> dict[str, list[float]]:
    """By name: its share of the moves of the lowest rank and of the highest, in the same positions.

    The name that grows most comes first.
    """
    assert model.slopes
    raters = [BoardRater(model.at(rating)) for rating in model.slopes.span]
    random, wanted = np.random.default_rng(0), min(_MOST_POSITIONS, _LARGEST_SHARE * corpus.stones)
    chances, count = defaultdict[str, list[Array]](list), 0
    for count, board in enumerate(_positions(corpus, wanted, random, workers), 1):  # noqa: B007
        for name, both in _chances_by_name(board, raters, random).items():
            chances[name].append(both)
    shares = {
        name: (np.sum(rows, axis=0) / count).tolist()
        for name, rows in chances.items()
        if len(rows) >= _LEAST_POSITIONS and name != "pass"
    }
    return dict(sorted(shares.items(), key=lambda item: item[1][0] / item[1][1]))


def _chances_by_name(
    board: Board, raters: Sequence[BoardRater], random: np.random.Generator
) -> dict[str, Array]:
    probabilities = np.array([rater.rate(board, as_probabilities=True) for rater in raters])
    found = defaultdict[str, Array](lambda: np.zeros(len(raters)))
    for index, weight in zip(*draw_moves(probabilities.max(axis=0), _BREADTH, random), strict=True):
        for name in names_of(board, board.vertex_at(index)):
            found[name] += weight * probabilities[:, index]
    return found


def _positions(
    corpus: Corpus, wanted: float, random: np.random.Generator, workers: Workers
) -> Iterator[Board]:
    """About so many, from all over the corpus."""
    numbers = evenly(range(len(corpus)), _MOST_SHARDS)
    share = wanted * len(corpus) / len(numbers) / corpus.stones
    for number in workers.track("Naming moves", numbers, len(numbers)):
        for width, height, steps, is_choice in corpus[number].games():
            game, choices = Game("", width, height, steps), is_choice[steps["is_move"]]
            drawn = np.flatnonzero(choices & (random.random(len(choices)) < share))
            yield from map(game.board, (drawn + 1).tolist())
