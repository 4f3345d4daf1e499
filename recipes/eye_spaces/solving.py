"""Working out the database of eye spaces, in `patterns/eyespaces.py`.

Each space is walled in by one block, which has no other liberty and whose attacker lives. Spaces
lie in the centre, on the side and in the corner. Those that would split their wall are left out.
"""

from collections.abc import Iterator

import numpy as np

from haengma.kernels import Array
from haengma.patterns.eyespaces import LARGEST, bit_in, key_of_space
from haengma.rules import Board, Colour
from haengma.rules.grid import SYMMETRIES, point_at, turn_point
from haengma.solver.life.fates import find_fate, holds_after
from haengma.solver.life.group_search import Claim, GroupSearch
from haengma.solver.problems.cells import Cell, around, beside, connected, name_of, touching
from haengma.solver.problems.surroundings import Surroundings
from haengma.solver.proof_settings import Budget, ProofTechniques

_SIDE, _CLEAR = 15, 4  # of the board, and between a space and an edge that it does not touch
_ENTRIES = 2**16


def solve_spaces(largest: int = LARGEST) -> Array:
    """The rows of the database, for spaces of up to so many points."""
    search = GroupSearch(_ENTRIES, techniques=ProofTechniques(eye_spaces=False))
    board, rows = Board(_SIDE), dict[int, list[int]]()
    for space in _spaces(largest):
        points = np.array([point_at(*cell) for cell in sorted(space)], np.uint16)
        if key_of_space(board.state, points) in rows:
            continue
        attacked, attacks = _solve(search, space, Colour.WHITE)
        defended, defences = _solve(search, space, Colour.BLACK)
        for symmetry in range(SYMMETRIES):
            images = {each: turn_point(each, _SIDE, _SIDE, symmetry) for each in points.tolist()}
            turned = np.array(list(images.values()), np.uint16)
            vital = [
                sum(bit_in(turned, images[move]) for move in moves) if attacked != defended else 0
                for moves in (attacks, defences)
            ]
            key = key_of_space(board.state, turned)
            rows[key] = [key, attacked, defended, *vital]
    return np.array(sorted(rows.values()), np.int64)


def _spaces(largest: int) -> Iterator[set[Cell]]:
    """Every polyomino, in the centre, against the bottom edge, and in the bottom left corner."""
    shapes = {frozenset({(0, 0)})}
    for _ in range(largest):
        for shape in sorted(map(sorted, shapes)):
            for left, bottom in ((_CLEAR, _CLEAR), (_CLEAR, 0), (0, 0)):
                space = {(left + across, bottom + up) for across, up in shape}
                wall = _wall_of(space)
                if connected([min(wall)], wall) == wall:
                    yield space
        shapes = {
            _pushed({*shape, each})
            for shape in shapes
            for cell in shape
            for each in beside(cell)
            if each not in shape
        }


def _pushed(cells: set[Cell]) -> frozenset[Cell]:
    left, bottom = map(min, zip(*cells, strict=True))
    return frozenset((across - left, up - bottom) for across, up in cells)


def _wall_of(space: set[Cell]) -> set[Cell]:
    return {cell for cell in around(space, 1) - space if min(cell) >= 0}


def _solve(search: GroupSearch, space: set[Cell], mover: Colour) -> tuple[int, list[int]]:
    """The fate of Black's wall, and the mover's points that bring it about."""
    wall, board = _wall_of(space), Board(_SIDE)
    outer = {cell for cell in touching(wall) - wall - space if min(cell) >= 0}
    board = board.with_stones(map(name_of, wall), Colour.BLACK)
    board = board.with_stones(map(name_of, outer), Colour.WHITE)
    board.to_move, budget = mover, Budget(None, None)
    search.open(board, Surroundings(board).group_in(wall, outer, space | wall))
    fate = find_fate(search, budget, is_framed=True)
    moves = [point_at(*cell) for cell in space if board.is_legal(name_of(cell))]
    if fate.low == search.worst_for(mover):
        return fate.low, moves
    return fate.low, [
        at for at in moves if holds_after(search, at, Claim(mover, fate.low, True), budget)
    ]
