"""Safety under alternating play: what one side is sure to get, by answering each move at once.

The side has a *chain* of blocks, and some of their liberties are put in pairs, or *miai*. When the
opponent takes one point of a pair, the side takes the other. No point is in two pairs, and an
answer always joins the chain, so none can be prevented. A pair can do three things:

    X a      connect       X X X      cover p, which then        X X X X X X     divide a region
    b X      two blocks    X a p      touches the chain          X . a b . X     in two
                           X X b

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


class Claim(Record):
    """`is_owned` marks the points that the side gets, besides `more` that it cannot name."""

    is_owned: Array = field(np.uint8, POINTS)
    more: int = field(np.int64)
    in_chain: Array = field(np.uint8, POINTS)
    is_beside: Array = field(np.uint8, POINTS)  # the chain
    partner: Array = field(np.uint16, POINTS)  # or NO_POINT
    regions: Regions = field(Regions)
    parts: Regions = field(Regions)


@kernel
def find_miai_safety(board: BoardState, safety: Safety, seed: int, claim: Claim) -> bool:
    """Fill in `claim` for the colour of the stone `seed`. Returns whether its chain lives.

    The chain starts with the stones that are alive by Benson's `safety`, or else with that block.
    """
    colour, is_alive = board.colour[seed], _grow_chain(board, safety, seed, claim)
    for point in points_of(board):
        claim.is_owned[point] = claim.in_chain[point]
        claim.regions.is_unvisited[point] = not claim.in_chain[point]
    split_into_regions(board, claim.regions)
    eyes, spare = 2 * is_alive, int(board.to_move == colour)
    for region in range(claim.regions.count):
        points = region_points(claim.regions, region)
        if is_alive and _may_be_bensons_eye(board, claim, points):  # which is best left alone
            is_ours = safety.owner[points[0]] == colour
        else:
            uncovered = _cover(board, claim, points, colour)
            is_ours = uncovered <= 1
            if uncovered == 0 and eyes < 2 and _has_lasting_point(board, claim, points, colour):
                eyes += 2 if eyes == 0 and _divide(board, claim, points, colour) else 1
            spare += 0 if is_ours else _spare_liberties(board, claim, points)
        for point in points:
            claim.is_owned[point] = is_ours
    claim.more = spare // 2
    return eyes >= 2


@kernel
def _grow_chain(board: BoardState, safety: Safety, seed: int, claim: Claim) -> bool:
    """Start the chain and connect blocks to it. Returns whether it started from living stones."""
    colour, is_alive = board.colour[seed], False
    for point in points_of(board):
        claim.in_chain[point] = board.colour[point] == colour and safety.owner[point] == colour
        claim.is_beside[point], claim.partner[point] = False, NO_POINT
        is_alive |= claim.in_chain[point] != 0
    for point in points_of(board):
        if claim.in_chain[point] if is_alive else board.block[point] == board.block[seed]:
            _join(claim, point)
    while _connect_a_block(board, claim, colour):
        pass
    return is_alive


@kernel
def _join(claim: Claim, stone: int) -> None:
    claim.in_chain[stone] = True
    for step in NEIGHBOURS:
        claim.is_beside[stone + step] = True


@kernel
def _is_free(board: BoardState, claim: Claim, point: int) -> bool:
    """Whether a point is a liberty of the chain, and in no pair yet."""
    is_liberty = board.colour[point] == EMPTY and claim.is_beside[point] != 0
    return is_liberty and claim.partner[point] == NO_POINT


@kernel
def _pair(claim: Claim, first: int, point: int) -> bool:
    """Make a pair, if a `first` point has been found."""
    if first != NO_POINT:
        claim.partner[first], claim.partner[point] = point, first
    return first != NO_POINT


@kernel
def _connect_a_block(board: BoardState, claim: Claim, colour: int) -> bool:
    """Add a block that shares two free liberties with the chain. Returns whether there was one."""
    for block in points_of(board):
        if board.block[block] != block or board.colour[block] != colour or claim.in_chain[block]:
            continue
        first = NO_POINT
        for point in points_of(board):
            if _is_free(board, claim, point) and touches(board, point, block):
                if _pair(claim, first, point):
                    for stone in points_of(board):
                        if board.block[stone] == block:
                            _join(claim, stone)
                    return True
                first = point
    return False


@kernel
def _may_be_bensons_eye(board: BoardState, claim: Claim, points: Array) -> bool:
    for point in points:
        is_inner = board.colour[point] == EMPTY and not claim.is_beside[point]
        if is_inner or claim.partner[point] != NO_POINT:
            return False
    for point in points:
        if not claim.is_beside[point]:
            return True
    return False


@kernel
def _cover(board: BoardState, claim: Claim, points: Array, colour: int) -> int:
    """Returns how many eyes the uncovered points allow. Our stone counts twice, for a ko."""
    uncovered, last = 0, NO_POINT
    for point in points:
        is_covered, first = claim.is_beside[point] != 0, NO_POINT
        for step in NEIGHBOURS:
            partner = claim.partner[point + step] * (board.colour[point + step] == EMPTY)
            for other in NEIGHBOURS:
                is_covered |= partner == point + other
        for step in NEIGHBOURS:
            if not is_covered and _is_free(board, claim, point + step):
                is_covered, first = _pair(claim, first, point + step), point + step
        if not is_covered:
            is_second = uncovered == 1 and last != NO_POINT and min(board.width, board.height) > 1
            touches_first = is_second and abs(signed(point) - last) in (1, STRIDE)
            uncovered += 2 if board.colour[point] == colour else not touches_first
            last = NO_POINT if touches_first else signed(point)
    return uncovered


@kernel
def _has_lasting_point(board: BoardState, claim: Claim, points: Array, colour: int) -> bool:
    """Whether a region has a point that our answers will never fill."""
    for point in points:
        if board.colour[point] != colour and claim.partner[point] == NO_POINT:
            return True
    return False


@kernel
def _divide(board: BoardState, claim: Claim, points: Array, colour: int) -> bool:
    """Pair two points that each cut an eye in two. Returns whether there are such."""
    first = NO_POINT
    for point in points:
        if _is_free(board, claim, point):
            for each in points:
                claim.parts.is_unvisited[each] = each != point
            split_into_regions(board, claim.parts)
            eyes = 0
            for part in range(claim.parts.count):
                eyes += _has_lasting_point(board, claim, region_points(claim.parts, part), colour)
            if eyes >= 2:
                if _pair(claim, first, point):
                    return True
                first = point
    return False


@kernel
def _spare_liberties(board: BoardState, claim: Claim, points: Array) -> int:
    """Those that are free, or paired within the region."""
    count = 0
    for point in points:
        count += _is_free(board, claim, point)
        for other in points:
            count += claim.partner[point] == other
    return count
