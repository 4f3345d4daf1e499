"""A move that is about to be named by reading, and the questions that the names ask of it."""

import contextlib
from collections.abc import Iterable, Iterator

from haengma.naming.description import stones_at
from haengma.rules.grid import NEIGHBOURS, STRIDE, column_of, distance, opponent, row_of
from haengma.rules.moves import play, undo
from haengma.rules.state import BoardState
from haengma.text import listed

NEARBY = tuple(
    up * STRIDE + across
    for up in range(-2, 3)
    for across in range(-2, 3)
    if 0 < distance(across, up) <= 4
)


class Candidate:
    """A legal stone of `mover` on `point`, which is not on the board yet."""

    def __init__(self, board: BoardState, point: int, mover: int) -> None:
        self.board, self.point, self.mover, self.enemy = board, point, mover, opponent(mover)
        # These follow the board as moves are tried, and are quicker to index than its arrays.
        self.colour, self.block = board.colour.data, board.block.data
        self._liberties, self._next_stone = board.liberties.data, board.next_stone.data

    @contextlib.contextmanager
    def after(self, point: int, colour: int) -> Iterator[None]:
        """Try a legal move, and take it back."""
        play(self.board, point, colour)
        try:
            yield
        finally:
            undo(self.board)

    def played(self) -> contextlib.AbstractContextManager[None]:
        """Try the move itself."""
        return self.after(self.point, self.mover)

    def liberties(self, stone: int) -> int:
        """How many liberties the block of `stone` has."""
        return self._liberties[self.block[stone]]

    def around(self, point: int, colour: int, steps: Iterable[int] = NEIGHBOURS) -> list[int]:
        """The points of one colour that are these steps away."""
        return [point + step for step in steps if self.colour[point + step] == colour]

    def blocks(self, colour: int, steps: Iterable[int] = NEIGHBOURS) -> list[int]:
        """One stone from each block of this colour that is these steps from the move."""
        stones = self.around(self.point, colour, steps)
        return list({self.block[stone]: stone for stone in stones}.values())

    def stones(self, *blocks: int) -> list[int]:
        """All the stones in the blocks of these stones, which come first in each."""
        stones = []
        for first in blocks:
            stones.append(first)
            while (stone := self._next_stone[stones[-1]]) != first:
                stones.append(stone)
        return stones

    def phrase(self, *blocks: int) -> str:
        """The blocks of these stones in words, such as `the 3 white stones at C4`.

        A block is always named by its first stone in board order.
        """
        colour, stones = self.colour[blocks[0]], self.stones(*blocks)
        if len(stones) == 2:
            return stones_at(colour, sorted(stones))
        return listed(stones_at(colour, sorted(self.stones(block))) for block in blocks)

    def line(self, point: int) -> int:
        """Which line a point is on, counted from 1 at the nearest edge."""
        column, row = column_of(point), row_of(point)
        return min(column + 1, row + 1, self.board.width - column, self.board.height - row)

    def distance(self, point: int) -> int:
        """How far a point is from the move, by Coulom's measure."""
        across, up = column_of(point) - column_of(self.point), row_of(point) - row_of(self.point)
        return distance(across, up)
