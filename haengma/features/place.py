"""The groups that say where a move is: its line, its distances, its shape and whose area it is."""

import itertools

import numpy as np

from haengma.features.group import NONE, feature_group
from haengma.features.influence import spread_influence
from haengma.features.scene import Scene
from haengma.kernels import Array, kernel
from haengma.rules.grid import NO_POINT, column_of, distance, opponent, row_of
from haengma.rules.state import BoardState, past_move

LINES = 4
NEAREST, FURTHEST = 2, 17
UNKNOWN_SHAPE = 1


@kernel
def line_of(board: BoardState, point: int) -> int:
    """How far a point is from the nearest edge; the edge itself is line 1."""
    column, row = column_of(point), row_of(point)
    return min(min(column + 1, board.width - column), min(row + 1, board.height - row))


@feature_group("line", {f"{line}": f"is on line {line}" for line in range(1, LINES + 1)})
def line(board: BoardState, scene: Scene, points: Array, levels: Array) -> None:
    """The distance from the edge."""
    for index, point in enumerate(points):
        number = line_of(board, point)
        levels[index] = number if number <= LINES else NONE


def _distance_levels(whence: str) -> dict[str, str]:
    levels = {f"{far}": f"is at distance {far} from {whence}" for far in range(NEAREST, FURTHEST)}
    return levels | {f"{FURTHEST}+": f"is at distance {FURTHEST} or more from {whence}"}


@kernel
def _mark_distances(origin: int, points: Array, levels: Array) -> None:
    """A pass is at no distance from anything. A move on a captured origin counts as nearest."""
    if origin > NO_POINT:
        for index, point in enumerate(points):
            far = distance(column_of(point) - column_of(origin), row_of(point) - row_of(origin))
            levels[index] = min(max(far, NEAREST), FURTHEST) - NEAREST + 1


@feature_group("distance", _distance_levels("the previous move"))
def last_distance(board: BoardState, scene: Scene, points: Array, levels: Array) -> None:
    """The distance to the previous move."""
    _mark_distances(past_move(board, 1), points, levels)


@feature_group("distance-before", _distance_levels("the move before the previous one"))
def distance_before(board: BoardState, scene: Scene, points: Array, levels: Array) -> None:
    """The distance to the move before that."""
    _mark_distances(past_move(board, 2), points, levels)


@feature_group("pattern", {"unknown": "makes a shape that is not in the database"})
def pattern(board: BoardState, scene: Scene, points: Array, levels: Array) -> None:
    """The largest known shape around the move. Each pattern of the database is one more level."""
    for index, point in enumerate(points):
        levels[index] = UNKNOWN_SHAPE + scene.pattern[point]


_GRADES = ("no", "faint", "slight", "some", "much", "great")
_GRADE_FLOORS = (0.002, 0.03, 0.1, 0.25, 0.5)  # the reach at which each further grade begins
_GRADE_COUNT = len(_GRADES)


@kernel
def _grade(reach: float) -> int:
    grade = 0
    for floor in _GRADE_FLOORS:
        grade += int(reach >= np.float32(floor))
    return grade


@feature_group(
    "influence",
    {
        f"{own}/{other}": f"is where the mover has {own} influence and the opponent {other}"
        for own, other in itertools.product(_GRADES, _GRADES)
    },
)
def influence(board: BoardState, scene: Scene, points: Array, levels: Array) -> None:
    """How strongly each player's stones reach the point."""
    spread_influence(board, scene.influence)
    own, other = (
        scene.influence.reach[board.to_move],
        scene.influence.reach[opponent(board.to_move)],
    )
    for index, point in enumerate(points):
        levels[index] = 1 + _GRADE_COUNT * _grade(own[point]) + _grade(other[point])
