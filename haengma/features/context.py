"""The feature context: what is worked out once for a position, for every feature group to use.

Most of it lies in *planes*, each of which holds a small number for every point. A loop over a
whole plane compiles to vector instructions, which do 32 points at once. *Own* means the mover's.
"""

import itertools
from typing import NamedTuple

import numpy as np

from haengma.features.influence import Influence
from haengma.kernels import Array, Record, byte, field, inline, kernel
from haengma.patterns.matcher import Matcher, catch_up, largest_match, match
from haengma.patterns.opening_book import known_position, match_board
from haengma.rules.benson import Safety
from haengma.rules.grid import EDGE, EMPTY, MAX_AREA, NEIGHBOURS, ORIGIN, PASS, POINTS, STRIDE
from haengma.rules.moves import list_playable
from haengma.rules.regions import Regions
from haengma.rules.state import BoardState, points_of

MAX_CANDIDATES = MAX_AREA + 1
_MAX_PLANES = 64

_unused_planes = iter(range(_MAX_PLANES))


def new_planes(count: int) -> list[int]:
    """The numbers of some planes that nothing else writes to."""
    return list(itertools.islice(_unused_planes, count))


# The planes that every context has. LIBERTIES and STONES are those of a stone's block.
SIDE, KIND, NEXT_TO, LIBERTIES, STONES, SCRATCH, MORE_SCRATCH = new_planes(7)
# A SIDE is EMPTY, EDGE or one of these.
OWN, ENEMY = 1, 2
# A KIND is EMPTY, or one of these. A stone's kind is that plus its liberties, up to 3.
OWN_KIND, ENEMY_KIND, EDGE_KIND = 0, 3, 7
# NEXT_TO has a bit for each kind of stone among a point's neighbours.
OWN_IN_ATARI, OWN_WITH_TWO, OWN_WITH_MORE = 1, 2, 4
ENEMY_IN_ATARI, ENEMY_WITH_TWO, ENEMY_WITH_MORE = 8, 16, 32

MOST = 14  # liberties and stones are counted up to this


class Lookup(NamedTuple):
    """A pattern database as kernels see it."""

    table: Array
    grades: Array  # by pattern number; see `pattern_features.grades_of`
    has_boards: bool


RAISED = -(2**63)


class Fault(Record):
    """The first time that a user's group gave an impossible `level`, or RAISED an error."""

    group: int = field(np.int64)  # from 1; 0 while all is well
    level: int = field(np.int64)
    point: int = field(np.int64)
    move: int = field(np.int64)


class FeatureContext(Record):
    """The candidates are the mover's legal points under basic ko, in board order, then the pass."""

    candidate_count: int = field(np.int64)
    candidates: Array = field(np.uint16, MAX_CANDIDATES)
    planes: Array = field(np.uint8, _MAX_PLANES, POINTS)
    rings_match: Array = field(np.int32, POINTS)  # the number of the largest pattern of rings, or 0
    pattern: Array = field(np.int32, POINTS)  # the same, unless a whole board matches
    is_known_position: bool = field(np.bool_)
    group: int = field(np.int64)  # from 1: the one whose kernel is running
    fault: Fault = field(Fault)

    width: int = field(np.int64)
    height: int = field(np.int64)
    influence: Influence = field(Influence)
    matcher: Matcher = field(Matcher)
    regions: Regions = field(Regions)
    safety: Safety = field(Safety)


@inline
def span(board: BoardState) -> range:
    """The board's part of a plane, with some margin: a length that suits vector instructions."""
    return range(ORIGIN, ORIGIN + (board.height // 4 + 1) * 4 * STRIDE)


@kernel
def fill(board: BoardState, plane: Array, value: int) -> None:
    """Give every point the same value."""
    for point in span(board):
        plane[point] = value


@kernel
def update_context(board: BoardState, context: FeatureContext, lookup: Lookup) -> None:
    """Bring the candidates, their patterns and the planes that every context has up to date."""
    if (context.width, context.height) != (board.width, board.height):
        _start_afresh(board, context)
    stones = list_playable(board, context.candidates)
    context.candidates[stones] = PASS
    context.candidate_count = stones + 1
    _match_patterns(board, context, lookup, context.candidates[:stones])
    _look_at_stones(board, context)


@kernel
def _start_afresh(board: BoardState, context: FeatureContext) -> None:
    """Beyond the span, a plane is always 0, or the edge."""
    context.width, context.height = board.width, board.height
    for plane in range(_MAX_PLANES):
        for point in range(POINTS):
            context.planes[plane, point] = 0
    for point in range(POINTS):
        context.planes[SIDE, point], context.planes[KIND, point] = EDGE, EDGE_KIND


@kernel
def _match_patterns(
    board: BoardState, context: FeatureContext, lookup: Lookup, points: Array
) -> None:
    mover, matcher, pattern = board.to_move, context.matcher, context.pattern
    catch_up(matcher, board)
    match(matcher, lookup.table, points, mover)
    for point in points:
        pattern[point] = context.rings_match[point] = largest_match(matcher, point, mover)
    known = known_position(board, lookup.table) if lookup.has_boards else 0
    context.is_known_position = known != 0
    if known:
        for point in points:
            pattern[point] = match_board(lookup.table, known, point) or pattern[point]


@kernel
def kind_of(colour: int, liberties: int, mover: int) -> int:
    """What a point of this colour is to the mover. Where there is no stone, `liberties` is 0."""
    base = OWN_KIND if (colour == mover) | (colour == EMPTY) else ENEMY_KIND
    return EDGE_KIND if colour == EDGE else base + min(liberties, 3)


@kernel
def _look_at_stones(board: BoardState, context: FeatureContext) -> None:
    planes, mover = context.planes, byte(board.to_move)
    for point in points_of(board):
        block = board.block[point]
        planes[LIBERTIES, point] = min(board.liberties[block], MOST)
        planes[STONES, point] = min(board.stones[block], MOST)
    for point in span(board):
        colour = board.colour[point]
        kind = byte(kind_of(colour, planes[LIBERTIES, point], mover))
        planes[KIND, point] = kind
        is_stone = (colour != EMPTY) & (colour != EDGE)
        planes[SIDE, point] = (OWN if colour == mover else ENEMY) if is_stone else colour
        planes[SCRATCH, point] = (byte(1) << (kind & 7)) >> 1
    for point in span(board):
        bits = byte(0)
        for step in NEIGHBOURS:
            bits |= planes[SCRATCH, point + step]
        planes[NEXT_TO, point] = bits & 63
