"""Decomposition search (Müller, 1999): that one block takes the whole board, region by region.

The *chain* is a block of ours, and a *region* is a connected set of points outside it. While the
chain stands, nothing in one region can affect another. So each is a game of its own, in which the
opponent moves first and we answer at once, and the work of the regions adds up where a search of
the whole board would multiply it. An answer mostly joins the chain, and may so divide the region.

A region *holds* if we capture all that the opponent plays there. It is worth as many *eyes* as the
chain is sure to have liberties in it, whenever the opponent is to move. With two eyes in all, no
move can capture the chain.

The opponent may retake a ko at once, and after a pass we must still play. So we win only by moves
that each bring the end nearer, no position comes twice, and the rule on repetition does not matter.

`miai.py` fixes its answers beforehand, in pairs, and so can claim part of a board of any size. Here
each answer is searched for, on the sets of `point_sets.py`, and only the whole board is claimed.
"""

import numpy as np

from haengma.kernels import Array, Record, field, inline, kernel, signed
from haengma.solver.score.point_sets import (
    Edges,
    beside,
    connected,
    first_of,
    size_of,
    survivors,
    with_liberties,
)
from haengma.solver.score.region_table import (
    HELD,
    Region,
    RegionKeys,
    key_of,
    probe_region,
    store_region,
)

_PASS = 0


class LocalSearch(Record):
    """The board's shape, and the count of nodes. Past `most_nodes`, nothing more holds."""

    edges: Edges = field(Edges)
    keys: RegionKeys = field(RegionKeys)
    is_one_line: bool = field(np.bool_)
    nodes: int = field(np.int64)
    most_nodes: int = field(np.int64)


@kernel
def holds(search: LocalSearch, table: Array, region: Region, eyes: int, jumps: int) -> bool:
    """Whether some regions hold with so many eyes.

    Each line of play may have so many `jumps`, which are answers that do not join the chain.
    """
    # 1. Several regions share out the eyes.
    if not region.points:
        return eyes == 0
    part = connected(search.edges, first_of(region.points), region.points)
    if part != region.points:
        return _hold_apart(search, table, region, part, eyes, jumps)

    # 2. What is plain without a search.
    inner = _inner(search, region)
    if (eyes <= 1 and not inner) or (eyes == 0 and _is_too_small(search, region, inner)):
        return True
    if size_of(_empty(region) & ~inner) < eyes:
        return False

    # 3. The table.
    key = key_of(search.keys, region, eyes)
    found = probe_region(table, key)
    if found >= jumps or search.nodes >= search.most_nodes:
        return found == HELD
    search.nodes += 1

    # 4. Every attack must have an answer.
    is_held = _answers_all(search, table, region, eyes, jumps)
    if is_held or search.nodes < search.most_nodes:
        store_region(table, key, HELD if is_held else jumps)
    return is_held


# These three call `holds` again. Only a kernel itself may do that, so they are pasted into it.
@inline
def _hold_apart(
    search: LocalSearch, table: Array, region: Region, part: int, eyes: int, jumps: int
) -> bool:
    """The smaller side is asked first, as it is the cheaper to refute."""
    small = part if 2 * size_of(part) <= size_of(region.points) else region.points ^ part
    one, rest = _within(region, small), _within(region, ~small)
    if holds(search, table, one, signed(0), jumps):
        for share in (1, 0, 2):
            is_enough = share <= eyes and holds(search, table, one, share, jumps)
            if is_enough and holds(search, table, rest, eyes - share, jumps):
                return True
    return False


@inline
def _answers_all(search: LocalSearch, table: Array, region: Region, eyes: int, jumps: int) -> bool:
    """The attack to try next is on the point of the last answer. The pass comes last."""
    attacks, answer, inner = _empty(region), 0, _inner(search, region)
    must_capture = region.theirs != 0
    while attacks or must_capture:
        attack = answer if answer & attacks else _likeliest(search, region, attacks, inner)
        attacks ^= attack
        if attack == _PASS:
            must_capture = False
        theirs = region.theirs | attack
        ours = survivors(search.edges, region.ours, _empty(region), attack)
        after = Region(region.points, ours, theirs)
        if attack == _PASS or _can_stand(search, attack, theirs, _empty(after)):
            answer = _answer(search, table, after, inner, eyes, jumps)
            if not answer:
                return False
    return True


@inline
def _answer(
    search: LocalSearch, table: Array, region: Region, inner: int, eyes: int, jumps: int
) -> int:
    """A move of ours after which the region holds, or 0."""
    moves, found = _empty(region) if jumps else _empty(region) & ~inner, 0
    while moves and not found:
        move = _likeliest(search, region, moves, inner)
        moves ^= move
        theirs = survivors(search.edges, region.theirs, _empty(region), move)
        after, left = Region(region.points, region.ours | move, theirs), jumps
        if move & inner:
            is_legal, left = _can_stand(search, move, after.ours, _empty(after)), jumps - 1
        else:
            is_legal, after = True, _within(after, ~connected(search.edges, move, after.ours))
        found = move if is_legal and holds(search, table, after, eyes, left) else 0
    return found


@kernel
def _empty(region: Region) -> int:
    return region.points ^ region.ours ^ region.theirs


@kernel
def _inner(search: LocalSearch, region: Region) -> int:
    """The points that do not touch the chain."""
    return region.points & ~beside(search.edges, search.edges.whole ^ region.points)


@kernel
def _within(region: Region, points: int) -> Region:
    return Region(region.points & points, region.ours & points, region.theirs & points)


@kernel
def _is_too_small(search: LocalSearch, region: Region, inner: int) -> bool:
    """Whether the inner points leave room for only one eye, as `miai.py` explains."""
    is_pair = size_of(inner) == 2 and beside(search.edges, inner) & inner != 0
    return not region.ours and (size_of(inner) == 1 or (is_pair and not search.is_one_line))


@kernel
def _can_stand(search: LocalSearch, move: int, stones: int, empty: int) -> bool:
    """Whether a move, whose captures are made, is no suicide."""
    edges = search.edges
    return bool(beside(edges, move) & empty or with_liberties(edges, stones, empty) & move)


@kernel
def _likeliest(search: LocalSearch, region: Region, moves: int, inner: int) -> int:
    """The move that touches the most of what is still in doubt. Of no moves, it is the pass.

    Moves that touch the chain come before the others.
    """
    if moves & ~inner:
        moves &= ~inner
    best, highest = _PASS, -1
    while moves:
        move = first_of(moves)
        moves ^= move
        near = beside(search.edges, move)
        score = 3 * size_of(near & inner) + size_of(near & region.theirs)
        if near & region.ours:
            score += 2
        if score > highest:
            best, highest = move, score
    return best
