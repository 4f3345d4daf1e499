"""The lie of the stones around a problem: what is outside, what surrounds, and where the fight is.

All this is judgement. Of it, a proof rests only on which stones are taken to live.
"""

from collections.abc import Iterable

from haengma.rules import Board, Colour
from haengma.rules.grid import EMPTY, point_at
from haengma.solver.life.group_search import Group
from haengma.solver.problems.cells import Cell, around, cells_of, colour_at, connected, touching
from haengma.solver.problems.tsumego import blocks_of

Block = set[Cell]

_LEAST_OUTSIDE = 8  # empty 3x3 squares in a row, which no eye space has
_FEW_LIBERTIES = 3  # an attacker's block with no more may be captured
_BEYOND = 3  # steps from the region, within which a prover follows a group that runs


class Surroundings:
    """A position, in which the *outside* is where an empty 3x3 square can slide from the open."""

    def __init__(self, board: Board) -> None:
        self._cells = cells = cells_of(board)
        self.empty = {cell for cell in cells if colour_at(board, cell) == EMPTY}
        self.blocks = {colour: blocks_of(board, cells, colour) for colour in Colour}
        centres = self.empty - around(cells - self.empty, 1) - around(touching(cells) - cells, 1)
        self.outside = set[Cell]()
        while centres:
            piece = connected([min(centres)], centres)
            if len(piece) >= _LEAST_OUTSIDE:
                self.outside |= around(piece, 1)
            centres -= piece

    def liberties(self, stones: Iterable[Cell]) -> set[Cell]:
        """The empty points beside them."""
        return touching(stones) & self.empty

    def is_exposed(self, block: Block, least: int) -> bool:
        """Whether a block is not short of liberties, and has at least so many outside."""
        liberties = self.liberties(block)
        return len(liberties) >= _FEW_LIBERTIES and len(liberties & self.outside) >= least

    def linked(self, seed: Block, friends: list[Block], between: set[Cell]) -> list[Block]:
        """The friends that are a point apart from the seed or from each other, but not outside.

        That point may also be some weak enemy stones, those `between`.
        """
        group = [seed]
        while True:
            near = set().union(*group)
            near |= self.liberties(near) - self.outside
            near |= touching(near)
            near |= touching(connected(near & between, between))
            more = [block for block in friends if block & near and block not in group]
            if not more:
                return group
            group += more

    def tied(self, stone: Cell, colour: Colour) -> list[Block]:
        """A stone's block, and those that are hard to cut from it: they share two liberties, or
        one that no enemy stone touches."""
        contested = touching(set().union(*self.blocks[colour.opponent]))
        group = [each for each in self.blocks[colour] if stone in each]
        while True:
            liberties = self.liberties(set().union(*group))
            near = touching(liberties)
            others = (each for each in self.blocks[colour] if each & near and each not in group)
            shared = ((each, touching(each) & liberties) for each in others)
            more = [each for each, points in shared if len(points) > 1 or points - contested]
            if not more:
                return group
            group += more

    def group(
        self, stones: Block, defender: Colour, immortal: set[Cell], more: Iterable[Cell] = ()
    ) -> Group:
        """A group with the region where its fate seems to be decided, and `more` points nearby.

        The region is the empty points within two steps, the room for eyes behind those, and the
        blocks there, with the liberties of the attacker's weak ones.
        """
        wall = set().union(*self.blocks[defender.opponent]) & immortal
        friends = set().union(*self.blocks[defender]) - immortal
        inside, region = self.empty - self.outside, stones | self.liberties(stones)
        region |= touching(region) & inside
        region |= set(more) & around(region, 1) & self._cells - immortal
        region |= connected(touching(region) & friends, friends)
        region |= self.liberties(region & friends) & inside
        for _ in range(2):
            region |= touching(region) & inside - around(wall, 1)
        near = touching(stones | self.liberties(stones))
        for block in self.blocks[defender.opponent]:
            liberties = self.liberties(block)
            if block & near and not block & immortal and len(liberties) <= _FEW_LIBERTIES:
                region |= block | liberties
            elif liberties <= region and not block & immortal:
                region |= block
        return self.group_in(stones, immortal, region)

    def group_in(self, stones: Block, immortal: set[Cell], region: set[Cell]) -> Group:
        """A group with a region that is given."""
        parts = stones, immortal, region, around(region, _BEYOND) & self._cells
        return Group(*(sorted(point_at(*cell) for cell in part) for part in parts))
