"""The one judgement of a game's end: which stones are dead, who has won, and whether to go on."""

import math
import time
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from haengma import shipped
from haengma.errors import HaengmaError, require_range
from haengma.kernels import Array
from haengma.player.dead_stones import Effort, Verdicts, beside, judge_groups
from haengma.player.neutral_points import can_take, points_to_fill, shared_liberties
from haengma.rules import Board, Colour
from haengma.rules.board import SIGNS, all_points
from haengma.rules.grid import EMPTY, NEIGHBOURS, vertex_of
from haengma.rules.scoring import Count, count_area
from haengma.solver.life.fight import KO_THREATS
from haengma.text import listed
from haengma.value.state_evaluator import StateEvaluator
from haengma.value.value_choice import shipped_value

SCORINGS = ("area", "territory")
NODES = 2000

_DEAD_EARLY, _DEAD = -0.4, -0.2  # a block's mean ownership, from its own side
_WORTH_SOLVING, _NEARLY_OVER = 0.6, 0.8  # how surely the points are owned, on average
_SURE = 0.6


@dataclass(frozen=True)
class FinalStatus:
    """How a game stands if it ends here. Stones that are neither `dead` nor in `seki` are alive.

    Once the dead stones are taken off, `score` is Black's lead after komi, and `owners` has 1 for
    each point of Black's area, -1 for White's and 0 for neither. The game `is_settled` if
    no neutral point can be taken, and every other point is surely its owner's, whoever moves.
    `vital_points` are where the mover is proven to kill or to save a group that is not settled.
    `territory` has the points without a living stone that count for their owners.
    """

    dead: frozenset[str]
    seki: frozenset[str]
    score: float
    is_settled: bool
    owners: dict[str, int]
    vital_points: tuple[str, ...] = ()
    territory: frozenset[str] = frozenset()


def require_scoring(name: str) -> None:
    """Refuse a name that is not in SCORINGS."""
    if name not in SCORINGS:
        raise HaengmaError(f"scoring is by {listed(SCORINGS, 'or')}, not {name!r}")


def final_status(
    board: Board,
    scoring: str = "area",
    *,
    nodes: int = NODES,
    seconds: float | None = None,
    dead: Collection[str] | None = None,
) -> FinalStatus:
    """Judge a position. The solver gets so many `nodes` for each of its questions; it may be 0.
    It is asked none after so many `seconds`.

    Under `territory` scoring, a seki has no points, nor does a point that must still be filled, and
    nobody has a ko threat, so that bent four in the corner is dead. Under `area`, a ko is there to
    be fought, and the solver calls no group dead that could win one.

    If the players have agreed on the `dead` stones, their blocks are the ones that are taken off.
    """
    require_scoring(scoring)
    require_range("the number of nodes", nodes, 0)
    if seconds is not None:
        require_range("the number of seconds", seconds, 0)
    end = math.inf if seconds is None else time.monotonic() + seconds
    size = shipped.size_for_values(board.width, board.height)
    network, playouts = shipped_value("network", size), shipped_value("playouts", size)
    ownerships = _ownerships(board, network)
    ownership, least = ownerships.mean(axis=0), _DEAD_EARLY
    sureness = np.abs(ownership).mean()
    if sureness >= _NEARLY_OVER:
        # The network can overlook that a large group has one eye, and playouts misjudge a seki.
        ownership, least = (ownership + _ownerships(board, playouts).mean(axis=0)) / 2, _DEAD
    effort = Effort(nodes if sureness >= _WORTH_SOLVING else 0, end)
    ko_threats = KO_THREATS if scoring == "area" else 0
    verdicts = judge_groups(board, ownership, least, effort, ko_threats)
    if dead is not None:
        agreed = {stone for vertex in dead for stone in board.block(vertex)}
        is_dead = np.isin(board.vertices(), list(agreed)).reshape(verdicts.dead.shape)
        safe = (verdicts.safe | verdicts.dead) & ~is_dead
        verdicts = verdicts._replace(dead=is_dead, safe=safe, vital=[])
    return _count(board, verdicts, scoring, ownerships, is_late=sureness >= _WORTH_SOLVING)


def _count(
    board: Board, verdicts: Verdicts, scoring: str, ownerships: Array, is_late: bool
) -> FinalStatus:
    points = np.array(all_points(board))
    dead = points[verdicts.dead.ravel()].tolist()
    cleared, count = board.with_stones(map(vertex_of, dead), None), Count.blank()
    lead = count_area(cleared.state, count)
    owners = SIGNS[count.owner[points]]
    neutral, safe = points[owners == 0].tolist(), points[verdicts.safe.ravel()].tolist()
    shared = shared_liberties(cleared, neutral, set(safe), set(dead)) if is_late else []
    seki = _blocks_beside(cleared, shared)
    eyes = [point for point in _regions_beside(count, seki) if count.owner[point] != EMPTY]
    seki = sorted({*seki, *_blocks_beside(cleared, eyes)} - set(safe))
    eyes = sorted(set(eyes) - set(_regions_beside(count, safe)))

    is_known = np.isin(points, neutral + seki + eyes) | beside(verdicts.proven, 2).ravel()
    is_sure = np.all(ownerships * owners >= _SURE, axis=0) | is_known
    is_open = any(can_take(cleared, each, board.to_move) for each in set(neutral) - set(shared))
    is_territory = (cleared.state.colour[points] == EMPTY) & (owners != 0)
    if scoring == "territory":
        prisoners = board.captures(Colour.BLACK) - board.captures(Colour.WHITE)
        worthless = [*eyes, *(points_to_fill(cleared, set(neutral)) if is_late else ())]
        is_territory &= ~np.isin(points, worthless)
        lead = owners[is_territory].sum() + prisoners - SIGNS[board.state.colour[dead]].sum()
    vital = tuple(each for each in map(vertex_of, verdicts.vital) if board.is_legal(each))
    return FinalStatus(
        frozenset(map(vertex_of, dead)),
        frozenset(map(vertex_of, seki)),
        float(lead) - board.komi,
        bool(is_sure.all()) and not is_open and not vital,
        dict(zip(board.vertices(), owners.tolist(), strict=True)),
        vital,
        frozenset(map(vertex_of, points[is_territory].tolist())),
    )


def _ownerships(board: Board, judge: StateEvaluator) -> Array:
    """With Black to move, and with White."""
    board, rows = board.copy(), []
    for board.to_move in Colour:
        rows.append(judge.estimate(board, symmetries=2)[2])
    return np.array(rows)


def _blocks_beside(board: Board, points: list[int]) -> list[int]:
    """The stones of every block that touches one of the points."""
    blocks = {board.state.block[point + step] for point in points for step in NEIGHBOURS} - {0}
    return [point for point in all_points(board) if board.state.block[point] in blocks]


def _regions_beside(count: Count, stones: list[int]) -> list[int]:
    """After `count_area`: the points of every empty region that touches one of the stones."""
    regions, near = count.regions, {stone + step for stone in stones for step in NEIGHBOURS}
    every = np.split(regions.points, regions.start[1 : regions.count + 1])[:-1] if stones else []
    return [point for region in every if near & set(region.tolist()) for point in region.tolist()]
