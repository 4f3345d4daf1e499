"""The feature context: what is worked out once for a position, for every feature group to use.

Most of it lies in planes, each of which holds a small number for every point. *Own* means the
mover's.
"""

import itertools
from typing import NamedTuple

import numpy as np

from haengma.features.influence import Influence
from haengma.features.ladder_memory import LadderMemory
from haengma.features.runs import Runs
from haengma.kernels import Array, Record, byte, field, inline, kernel
from haengma.patterns.hashtable import Table
from haengma.patterns.matcher import Matcher, catch_up, match
from haengma.patterns.opening_book import known_position, match_board
from haengma.rules.benson import Safety
from haengma.rules.grid import EDGE, EMPTY, MAX_AREA, NEIGHBOURS, PASS, POINTS
from haengma.rules.planes import list_marked, mark_playable, span
from haengma.rules.regions import Regions
from haengma.rules.state import BoardState

MAX_CANDIDATES = MAX_AREA + 1
_MAX_PLANES = 64

_unused_planes = iter(range(_MAX_PLANES))


def new_planes(count: int) -> list[int]:
    """The numbers of some planes that nothing else writes to."""
    return list(itertools.islice(_unused_planes, count))


# The planes that every context has. LIBERTIES and STONES are those of a stone's block.
IS_CANDIDATE, SIDE, KIND, NEXT_TO, LIBERTIES, STONES, SCRATCH, MORE_SCRATCH = new_planes(8)
# A SIDE is EMPTY, EDGE or one of these.
OWN, ENEMY = 1, 2
# A KIND is EMPTY, or one of these. A stone's kind is that plus its liberties, up to 3.
OWN_KIND, ENEMY_KIND, EDGE_KIND = 0, 3, 7
# NEXT_TO has a bit for each kind of stone among a point's neighbours.
OWN_IN_ATARI, OWN_WITH_TWO, OWN_WITH_MORE = 1, 2, 4
ENEMY_IN_ATARI, ENEMY_WITH_TWO, ENEMY_WITH_MORE = 8, 16, 32

GRADES = 3  # of a pattern
MOST = 14  # liberties and stones are counted up to this


class PatternLookup(NamedTuple):
    """A pattern database as kernels see it."""

    table: Table
    grades: Array  # by pattern number; see `pattern_features.grades_of`
    has_boards: bool


RAISED = -(2**63)


class Fault(Record):
    """The first time that a user's group gave an impossible `level`, or RAISED an error."""

    group: int = field(np.int64)  # from 1; 0 while all is well
    level: int = field(np.int64)
    point: int = field(np.int64)
    move: int = field(np.int64)


class FeatureContext(Record, aligned=True):
    """The candidates are the mover's legal points under basic ko, in board order, then the pass."""

    matcher: Matcher = field(Matcher)
    planes: Array = field(np.uint8, _MAX_PLANES, POINTS)
    packed: Array = field(np.uint8, _MAX_PLANES, POINTS)  # these three are for `crossing`
    packed_grades: Array = field(np.uint8, 3, POINTS)
    picks: Array = field(np.uint8, POINTS)
    grades: Array = field(np.uint8, 3, GRADES, POINTS)  # by mover: those of the largest pattern
    whole_board: Array = field(np.int32, POINTS)  # in a known position: that pattern, or 0
    window: Array = field(np.uint8, POINTS)  # see `surroundings`
    codes: Array = field(np.uint16, POINTS)  # like SCRATCH, for what needs more than a byte
    index: Array = field(np.uint16, POINTS)  # which of the candidates a legal move is
    influence: Influence = field(Influence)
    ladders: LadderMemory = field(LadderMemory)
    runs: Runs = field(Runs)
    regions: Regions = field(Regions)
    safety: Safety = field(Safety)

    candidate_count: int = field(np.int64)
    candidates: Array = field(np.uint16, MAX_CANDIDATES)
    listed: Array = field(np.uint16, MAX_AREA)  # room for `marked`
    is_known_position: bool = field(np.bool_)
    group: int = field(np.int64)  # from 1: the one whose kernel is running
    fault: Fault = field(Fault)
    width: int = field(np.int64)
    height: int = field(np.int64)


@inline
def marked(board: BoardState, context: FeatureContext) -> Array:
    """The points that are marked in the plane SCRATCH. The next call overwrites them."""
    return context.listed[: list_marked(board.height, context.planes[SCRATCH], context.listed)]


@inline
def candidates_next_to(board: BoardState, context: FeatureContext, kinds: int) -> Array:
    """The candidates that have one of these bits in NEXT_TO. The next call overwrites them."""
    planes = context.planes
    for point in span(board):
        planes[SCRATCH, point] = (planes[NEXT_TO, point] & kinds) * planes[IS_CANDIDATE, point]
    return marked(board, context)


@kernel
def update_context(board: BoardState, context: FeatureContext, lookup: PatternLookup) -> None:
    """Bring the candidates, their patterns and the planes that every context has up to date."""
    look_at_stones(board, context)
    planes, candidates = context.planes, context.candidates
    mark_playable(board, planes[IS_CANDIDATE], planes[SCRATCH], context.listed)
    stones = list_marked(board.height, planes[IS_CANDIDATE], candidates)
    candidates[stones], context.candidate_count = PASS, stones + 1
    for index in range(stones + 1):
        context.index[candidates[index]] = index
    _match_patterns(board, context, lookup)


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
def _match_patterns(board: BoardState, context: FeatureContext, lookup: PatternLookup) -> None:
    mover, matcher = board.to_move, context.matcher
    catch_up(matcher, lookup.table, board)
    renewed = match(matcher, lookup.table, context.planes[IS_CANDIDATE], mover)
    for point in matcher.renewed[:renewed]:
        grades = lookup.grades[matcher.largest[mover, point]]
        for column in range(GRADES):
            context.grades[mover, column, point] = grades >> 8 * column
    known = known_position(board, lookup.table) if lookup.has_boards else 0
    context.is_known_position = known != 0
    if known:
        for point in context.candidates[: context.candidate_count - 1]:
            context.whole_board[point] = match_board(lookup.table, known, point)


@kernel
def kind_of(colour: int, liberties: int, mover: int) -> int:
    """What a point of this colour is to the mover. Where there is no stone, `liberties` is 0."""
    base = byte(OWN_KIND if (colour == mover) | (colour == EMPTY) else ENEMY_KIND)
    return byte(EDGE_KIND) if colour == EDGE else byte(base + byte(min(liberties, 3)))


@kernel
def look_at_stones(board: BoardState, context: FeatureContext) -> None:
    """The part of `update_context` that is about the stones, and not about moves."""
    if (context.width, context.height) != (board.width, board.height):
        _start_afresh(board, context)
    planes, mover = context.planes, byte(board.to_move)
    for point in span(board):
        planes[SCRATCH, point] = board.block[point] != 0
        planes[LIBERTIES, point] = planes[STONES, point] = 0
    for point in marked(board, context):
        block = board.block[point]
        planes[LIBERTIES, point] = min(board.liberties[block], MOST)
        planes[STONES, point] = min(board.stones[block], MOST)
    for point in span(board):
        colour = board.colour[point]
        kind = byte(kind_of(colour, planes[LIBERTIES, point], mover))
        planes[KIND, point] = kind
        is_stone = (colour != EMPTY) & (colour != EDGE)
        planes[SIDE, point] = (OWN if colour == mover else ENEMY) if is_stone else colour
        bit = byte(min(planes[LIBERTIES, point], byte(3)) + (planes[LIBERTIES, point] > 2))
        planes[SCRATCH, point] = bit if colour == mover else byte(bit * ENEMY_IN_ATARI)
    for point in span(board):
        bits = byte(0)
        for step in NEIGHBOURS:
            bits |= planes[SCRATCH, point + step]
        planes[NEXT_TO, point] = bits
