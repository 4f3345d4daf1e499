"""A weight for every 3x3 square, as the table of the University of Alberta's CMPUT 455 has them.

A square's address is the sum of `colour * 4**i` over its eight neighbours in reading order.
"""

from collections.abc import Iterable

import numpy as np

from haengma.errors import HaengmaError
from haengma.features.catalogue import PRESETS
from haengma.features.pattern_features import UNKNOWN_SHAPE
from haengma.kernels import Array
from haengma.parallel import Workers
from haengma.patterns.rings import CELLS, CELLS_IN, IMAGE, MIN_RADIUS, cells_of
from haengma.policy import MoveEvaluator, Recipe, train
from haengma.records import Game
from haengma.rules import Colour
from haengma.rules.grid import EDGE, EMPTY
from haengma.study.weights.weight_export import left_out_of_gammas
from haengma.text import plural

ADDRESSES = 4**8
FOR_GO = "these weights are for Go, and not for NoGo, in which a capture is illegal"
_READING_ORDER = [(x, y) for y in (1, 0, -1) for x in (-1, 0, 1) if x or y]
_PLACE_VALUES = np.array([4 ** _READING_ORDER.index(cell) for cell in CELLS[: CELLS_IN[1]]])


def fit_squares(games: Iterable[Game], workers: Workers) -> MoveEvaluator:
    """A model of nothing but 3x3 patterns, whose gammas are then fitted on every move."""
    others = [group.name for group in PRESETS["coulom"].groups if group.name != "pattern"]
    recipe = Recipe(without=others, radius=MIN_RADIUS, min_count=1, held_out=0, prior=1)
    return train(games, recipe, workers=workers)


def is_of_squares(evaluator: MoveEvaluator) -> bool:
    """Whether a model is of the kind that `fit_squares` gives."""
    is_small = evaluator.patterns.radius == MIN_RADIUS and not len(evaluator.patterns.shapes.boards)
    return evaluator.groups == ["pattern"] and is_small


def left_out_of_table(evaluator: MoveEvaluator) -> list[str]:
    """The parts of a model that a table of 3x3 squares has no room for, in words."""
    if evaluator.is_flat:
        return []
    others = [name for name in evaluator.groups if name != "pattern"]
    groups = f"the {plural('group', len(others))} {', '.join(others)}"
    has_larger = evaluator.patterns.radius > MIN_RADIUS or len(evaluator.patterns.shapes.boards)
    parts = {groups: others, "the patterns beyond 3x3": has_larger}
    return [words for words, is_there in parts.items() if is_there] + left_out_of_gammas(evaluator)


def as_table(evaluator: MoveEvaluator, mover: Colour) -> bytes:
    """The file, which has a line for each address with its weight."""
    weights = enumerate(table_of(evaluator, mover))
    return "".join(f"{address} {weight:.7g}\n" for address, weight in weights).encode()


def table_of(evaluator: MoveEvaluator, mover: Colour) -> Array:
    """By address. Squares that were never played weigh 1, and the others are scaled to match.

    In a model with other groups or larger patterns, a square's gamma is only what those leave
    over. The weights are then estimated from how often each square was played, wherever it stood.
    """
    if evaluator.is_flat:
        return np.ones(ADDRESSES)
    shapes = evaluator.patterns.shapes
    rows = np.flatnonzero(shapes.rings == 1)
    if not len(rows):
        raise HaengmaError("the model has no 3x3 pattern: fit some on games, with --games")
    if is_of_squares(evaluator):
        gammas = evaluator.model.gammas
        weights = gammas[UNKNOWN_SHAPE + 1 :] / gammas[UNKNOWN_SHAPE]
    else:
        played, available, _ = shapes.counts[rows].T
        rates = (played + 1) / (available + available.sum() / played.sum())  # with a mild prior
        weights = rates / rates.min()
    colours = np.array([EMPTY, mover, mover.opponent, EDGE])
    stones, table = colours[cells_of(shapes.stones[rows])[:, : CELLS_IN[1]]], np.ones(ADDRESSES)
    for image in IMAGE[: CELLS_IN[1]].T:
        table[stones @ _PLACE_VALUES[image]] = weights
    return table
