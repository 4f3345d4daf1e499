"""The one judgement of a game's end: which stones are dead, who has won, and whether to go on."""

import functools
from dataclasses import dataclass

import numpy as np

from haengma import shipped
from haengma.errors import HaengmaError
from haengma.kernels import Array
from haengma.rules import Board, Colour, is_self_atari
from haengma.rules.board import SIGNS, all_points
from haengma.rules.grid import EMPTY, NEIGHBOURS, vertex_of
from haengma.rules.scoring import Count, count_area
from haengma.value.state_evaluator import StateEvaluator

SCORINGS = ("area", "territory")

_DEAD_EARLY, _DEAD = -0.4, -0.2  # a block's mean ownership, from its own side
_NEARLY_OVER = 0.8  # how surely the points are owned, on average
_SURE = 0.6


@dataclass(frozen=True)
class FinalStatus:
    """How a game stands if it ends here. Stones that are neither `dead` nor in `seki` are alive.

    Once the dead stones are taken off, `score` is Black's lead after komi, and `owners` has 1 for
    each point of Black's area, -1 for White's and 0 for neither. The game `is_settled` if
    no neutral point can be taken, and every other point is surely its owner's, whoever moves.
    """

    dead: frozenset[str]
    seki: frozenset[str]
    score: float
    is_settled: bool
    owners: dict[str, int]


def require_scoring(name: str) -> None:
    """Refuse a name that is not in SCORINGS."""
    if name not in SCORINGS:
        raise HaengmaError(f"scoring is by {' or '.join(SCORINGS)}, not {name!r}")


def final_status(board: Board, scoring: str = "area") -> FinalStatus:
    """Judge a position by the shipped evaluators. Under `territory`, a seki has no points."""
    require_scoring(scoring)
    network, playouts = _judges(shipped.size_for_values(board.width, board.height))
    ownerships = _ownerships(board, network)
    ownership, least = ownerships.mean(axis=0), _DEAD_EARLY
    if np.abs(ownership).mean() >= _NEARLY_OVER:
        # The network can overlook that a large group has one eye, and playouts misjudge a seki.
        ownership, least = (ownership + _ownerships(board, playouts).mean(axis=0)) / 2, _DEAD
    dead = _dead_points(board, ownership, least)
    cleared, count = board.with_stones(map(vertex_of, dead), None), Count.blank()
    lead = count_area(cleared.state, count)

    points = np.array(all_points(board))
    owners = SIGNS[count.owner[points]]
    neutral = points[owners == 0].tolist()
    seki = _blocks_beside(cleared, [each for each in neutral if not _can_be_filled(cleared, each)])
    eyes = _regions_beside(count, seki)
    is_sure = np.all(ownerships * owners >= _SURE, axis=0) | np.isin(points, neutral + seki + eyes)
    is_open = any(_can_take(cleared, each, board.to_move) for each in neutral)
    is_settled = bool(is_sure.all()) and not is_open
    if scoring == "territory":
        prisoners = board.captures(Colour.BLACK) - board.captures(Colour.WHITE)
        is_territory = (cleared.state.colour[points] == EMPTY) & ~np.isin(points, eyes)
        lead = owners[is_territory].sum() + prisoners - SIGNS[board.state.colour[dead]].sum()
    dead_stones, seki_stones = (frozenset(map(vertex_of, each)) for each in (dead, seki))
    by_vertex = dict(zip(board.vertices(), owners.tolist(), strict=True))
    return FinalStatus(dead_stones, seki_stones, float(lead) - board.komi, is_settled, by_vertex)


@functools.cache
def _judges(size: int) -> tuple[StateEvaluator, StateEvaluator]:
    return StateEvaluator.load("network", size), StateEvaluator.load("playouts", size)


def _ownerships(board: Board, judge: StateEvaluator) -> Array:
    """With Black to move, and with White."""
    board, rows = board.copy(), []
    for board.to_move in Colour:
        rows.append(judge.estimate(board, symmetries=2)[2])
    return np.array(rows)


def _dead_points(board: Board, ownership: Array, least: float) -> list[int]:
    points = np.array(all_points(board))
    blocks, held = board.state.block[points], ownership * SIGNS[board.state.colour[points]]
    return points[np.bincount(blocks, held - least)[blocks] < 0].tolist()


def _can_take(board: Board, point: int, colour: Colour) -> bool:
    vertex = vertex_of(point)
    return board.is_legal(vertex, colour) and not is_self_atari(board, vertex, colour)


def _can_be_filled(board: Board, point: int) -> bool:
    return any(_can_take(board, point, colour) for colour in Colour)


def _blocks_beside(board: Board, points: list[int]) -> list[int]:
    """The stones of every block that touches one of the points."""
    blocks = {board.state.block[point + step] for point in points for step in NEIGHBOURS} - {0}
    return [point for point in all_points(board) if board.state.block[point] in blocks]


def _regions_beside(count: Count, stones: list[int]) -> list[int]:
    """After `count_area`: the points of every empty region that touches one of the stones."""
    regions, near = count.regions, {stone + step for stone in stones for step in NEIGHBOURS}
    every = np.split(regions.points, regions.start[1 : regions.count + 1])[:-1] if stones else []
    return [point for region in every if near & set(region.tolist()) for point in region.tolist()]
