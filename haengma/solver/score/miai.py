"""Safety under alternating play: what one side is sure to get, by answering each move at once.

The side has a *chain* of blocks, whose liberties are paired as `solver/pairing.py` tells. Besides
connecting a block and covering a point, a pair can divide a region in two:

    X X X X X X
    X . a b . X

A *region* is a connected set of points outside the chain. Suppose that each of its points touches
the chain or is covered, and that one is neither ours nor in a pair. To take the chain's last
liberty there, the opponent must fill it with stones that have no liberty of their own. That can be
done only by the move that captures, so two such *eyes* cannot both be filled: the chain lives.

A living chain gets each region with at most one point left uncovered, as the opponent would need
two for eyes. Two that touch are no better, unless the board is one line: we fill the rest and
throw in a stone, whose capture starts no ko. Of its liberties elsewhere the chain gets half.
"""

import numpy as np

from haengma.kernels import Array, Record, field, kernel, signed
from haengma.rules.benson import Safety
from haengma.rules.blocks import touches
from haengma.rules.grid import EMPTY, NEIGHBOURS, NO_POINT, POINTS, STRIDE
from haengma.rules.regions import Regions, region_points, split_into_regions
from haengma.rules.state import BoardState, points_of
from haengma.solver.pairing import pair_neighbours


class SafeArea(Record):
    """`is_owned` marks the points that the side gets, besides some `unnamed_points`."""

    is_owned: Array = field(np.uint8, POINTS)
    unnamed_points: int = field(np.int64)
    in_chain: Array = field(np.uint8, POINTS)
    is_beside: Array = field(np.uint8, POINTS)  # the chain
    partner: Array = field(np.uint16, POINTS)  # or NO_POINT
    regions: Regions = field(Regions)
    parts: Regions = field(Regions)


@kernel
def find_miai_safety(board: BoardState, safety: Safety, seed: int, safe: SafeArea) -> bool:
    """Fill in `safe` for the colour of the stone `seed`. Returns whether its chain lives.

    The chain starts with the stones that are alive by Benson's `safety`, or else with that block.
    """
    colour, is_alive = board.colour[seed], _grow_chain(board, safety, seed, safe)
    for point in points_of(board):
        safe.is_owned[point] = safe.in_chain[point]
        safe.regions.is_unvisited[point] = not safe.in_chain[point]
    split_into_regions(board, safe.regions)
    eyes = 2 if is_alive else 0
    spare = 1 if board.to_move == colour else 0  # of an odd number, the mover gets the larger half
    for region in range(safe.regions.count):
        points = region_points(safe.regions, region)
        if is_alive and _may_be_bensons_eye(board, safe, points):  # which is best left alone
            is_ours = safety.owner[points[0]] == colour
        else:
            uncovered = _cover(board, safe, points, colour)
            is_ours = uncovered <= 1
            if uncovered == 0 and eyes < 2 and _has_lasting_point(board, safe, points, colour):
                eyes += 2 if eyes == 0 and _divide(board, safe, points, colour) else 1
            if not is_ours:
                spare += _spare_liberties(board, safe, points)
        for point in points:
            safe.is_owned[point] = is_ours
    safe.unnamed_points = spare // 2
    return eyes >= 2


@kernel
def _grow_chain(board: BoardState, safety: Safety, seed: int, safe: SafeArea) -> bool:
    """Start the chain and connect blocks to it. Returns whether it started from living stones."""
    colour, is_alive = board.colour[seed], False
    for point in points_of(board):
        safe.in_chain[point] = board.colour[point] == colour and safety.owner[point] == colour
        safe.is_beside[point], safe.partner[point] = False, NO_POINT
        is_alive |= safe.in_chain[point] != 0
    for point in points_of(board):
        if safe.in_chain[point]:
            _join(safe, point)
    if not is_alive:
        _join_block(board, safe, board.block[seed])
    while _connect_a_block(board, safe, colour):
        pass
    return is_alive


@kernel
def _join(safe: SafeArea, stone: int) -> None:
    safe.in_chain[stone] = True
    for step in NEIGHBOURS:
        safe.is_beside[stone + step] = True


@kernel
def _join_block(board: BoardState, safe: SafeArea, block: int) -> None:
    for point in points_of(board):
        if board.block[point] == block:
            _join(safe, point)


@kernel
def _is_free(board: BoardState, safe: SafeArea, point: int) -> bool:
    """Whether a point is a liberty of the chain, and in no pair yet."""
    is_liberty = board.colour[point] == EMPTY and safe.is_beside[point] != 0
    return is_liberty and safe.partner[point] == NO_POINT


@kernel
def _pair(safe: SafeArea, one: int, other: int) -> None:
    safe.partner[one], safe.partner[other] = other, one


@kernel
def _completes_pair(safe: SafeArea, first: int, point: int) -> bool:
    """Make a pair, if a `first` point has been found."""
    if first != NO_POINT:
        _pair(safe, first, point)
    return first != NO_POINT


@kernel
def _connect_a_block(board: BoardState, safe: SafeArea, colour: int) -> bool:
    """Add a block that shares two free liberties with the chain. Returns whether there was one."""
    for block in points_of(board):
        is_anchor = board.block[block] == block and board.colour[block] == colour
        if is_anchor and not safe.in_chain[block] and _pair_liberties(board, safe, block):
            _join_block(board, safe, block)
            return True
    return False


@kernel
def _pair_liberties(board: BoardState, safe: SafeArea, block: int) -> bool:
    """Pair two free liberties of a block. Returns whether it has such."""
    first = NO_POINT
    for point in points_of(board):
        if _is_free(board, safe, point) and touches(board, point, block):
            if _completes_pair(safe, first, point):
                return True
            first = point
    return False


@kernel
def _may_be_bensons_eye(board: BoardState, safe: SafeArea, points: Array) -> bool:
    for point in points:
        is_inner = board.colour[point] == EMPTY and not safe.is_beside[point]
        if is_inner or safe.partner[point] != NO_POINT:
            return False
    for point in points:
        if not safe.is_beside[point]:
            return True
    return False


@kernel
def _cover(board: BoardState, safe: SafeArea, points: Array, colour: int) -> int:
    """Returns how many eyes the uncovered points allow. Our stone counts twice, for a ko."""
    uncovered, last = 0, NO_POINT
    for point in points:
        if safe.is_beside[point] or _cover_point(board, safe, point):
            continue
        is_second = uncovered == 1 and last != NO_POINT and min(board.width, board.height) > 1
        touches_first = is_second and _are_neighbours(point, last)
        if board.colour[point] == colour:
            uncovered += 2
        elif not touches_first:
            uncovered += 1
        last = NO_POINT if touches_first else signed(point)
    return uncovered


@kernel
def _cover_point(board: BoardState, safe: SafeArea, point: int) -> bool:
    """Returns whether two of its neighbours are a pair, or could be made one."""
    for step in NEIGHBOURS:
        is_empty = board.colour[point + step] == EMPTY
        if is_empty and _are_neighbours(safe.partner[point + step], point):
            return True
    return pair_neighbours(board, safe, point, _is_free, _pair)


@kernel
def _are_neighbours(one: int, other: int) -> bool:
    distance = abs(one - other)
    return distance == 1 or distance == STRIDE


@kernel
def _has_lasting_point(board: BoardState, safe: SafeArea, points: Array, colour: int) -> bool:
    """Whether a region has a point that our answers will never fill."""
    for point in points:
        if board.colour[point] != colour and safe.partner[point] == NO_POINT:
            return True
    return False


@kernel
def _divide(board: BoardState, safe: SafeArea, points: Array, colour: int) -> bool:
    """Pair two points that each cut an eye in two. Returns whether there are such."""
    first = NO_POINT
    for point in points:
        if _is_free(board, safe, point) and _cuts_in_two(board, safe, points, point, colour):
            if _completes_pair(safe, first, point):
                return True
            first = point
    return False


@kernel
def _cuts_in_two(board: BoardState, safe: SafeArea, points: Array, cut: int, colour: int) -> bool:
    """Whether our stone on `cut` would make two eyes of a region."""
    for point in points:
        safe.parts.is_unvisited[point] = point != cut
    split_into_regions(board, safe.parts)
    eyes = 0
    for part in range(safe.parts.count):
        if _has_lasting_point(board, safe, region_points(safe.parts, part), colour):
            eyes += 1
    return eyes >= 2


@kernel
def _spare_liberties(board: BoardState, safe: SafeArea, points: Array) -> int:
    """Those that are free, or paired within the region."""
    count = 0
    for point in points:
        count += _is_free(board, safe, point)
        for other in points:
            count += safe.partner[point] == other
    return count
