"""Framing part of a board: all that lies outside a region becomes a living wall of one colour.

X X X X X X . X
X X X X X X X X      The board is cut down too, which makes the state evaluator quicker.
. . . . . X . X      A point is a *cell*: its column and its row.
. O O O . X X X
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from haengma.errors import HaengmaError
from haengma.rules import Board, Colour
from haengma.rules.board import all_points
from haengma.rules.grid import MAX_SIZE, column_of, point_at, row_of
from haengma.rules.moves import has_captured_stones, set_up

Cell = tuple[int, int]

_THICK = 2


@dataclass(frozen=True)
class Frame:
    """A framed `board`, and where its A1 is on the original."""

    board: Board
    origin: Cell

    def has(self, cell: Cell) -> bool:
        """Whether a cell of the original is on the framed board."""
        return (cell[0] - self.origin[0], cell[1] - self.origin[1]) in cells_of(self.board)

    def point(self, cell: Cell) -> int:
        """The framed board's point for a cell of the original."""
        return point_at(cell[0] - self.origin[0], cell[1] - self.origin[1])

    def cell(self, point: int) -> Cell:
        """The original's cell for a point of the framed board."""
        return column_of(point) + self.origin[0], row_of(point) + self.origin[1]


def cell_of(point: int) -> Cell:
    """A point's column and row."""
    return column_of(point), row_of(point)


def around(cells: Iterable[Cell], reach: int) -> set[Cell]:
    """The cells in the square around any of these, on the board or off it."""
    steps = range(-reach, reach + 1)
    return {
        (column + across, row + up) for column, row in cells for across in steps for up in steps
    }


def beside(cell: Cell) -> Iterator[Cell]:
    """The four neighbours, on the board or off it."""
    column, row = cell
    yield from ((column - 1, row), (column + 1, row), (column, row - 1), (column, row + 1))


def touching(cells: Iterable[Cell]) -> set[Cell]:
    """The neighbours of any of them."""
    return {each for cell in cells for each in beside(cell)}


def connected(seeds: Iterable[Cell], through: set[Cell]) -> set[Cell]:
    """The seeds, and all that they reach through some cells."""
    found = edge = set(seeds)
    while edge := touching(edge) & through - found:
        found = found | edge
    return found


def cells_of(board: Board) -> set[Cell]:
    """All of a board."""
    return set(map(cell_of, all_points(board)))


def frame(board: Board, region: set[Cell], wall: Colour) -> Frame:
    """Frame a region. Where there is no room for a living wall, the board stays in play."""
    everything = cells_of(board)
    columns, rows = zip(*region & everything, strict=True)
    # The eyes need a thick wall on one side only.
    for across, up in ((1, _THICK), (_THICK, 1), (_THICK, _THICK), (MAX_SIZE, MAX_SIZE)):
        kept = {
            (column, row)
            for column, row in everything
            if min(columns) - across <= column <= max(columns) + across
            and min(rows) - up <= row <= max(rows) + up
        }
        stones, eyes = _wall_in(kept - region, kept)
        in_play = kept - stones - eyes
        if all(each in kept for cell in in_play for each in set(beside(cell)) & everything):
            break
    (left, low), (right, high) = min(kept), max(kept)
    small = Board(right - left + 1, high - low + 1, ko=board.ko)
    framed, state = Frame(small, (left, low)), small.state
    for cell in in_play | stones:
        state.colour[framed.point(cell)] = wall if cell in stones else colour_at(board, cell)
    set_up(state, point_at(0, 0), state.colour[point_at(0, 0)])  # builds the blocks
    small.to_move = board.to_move
    if has_captured_stones(state):
        raise HaengmaError("the region leaves some stones without liberties: make it larger")
    return framed


def colour_at(board: Board, cell: Cell) -> int:
    """What is on a cell."""
    return int(board.state.colour[point_at(*cell)])


def _wall_in(outside: set[Cell], kept: set[Cell]) -> tuple[set[Cell], set[Cell]]:
    """The stones and the eyes: two for each piece of the outside that has room for them."""
    stones, all_eyes = set[Cell](), set[Cell]()
    while outside:
        piece, eyes = connected([min(outside)], outside), set[Cell]()
        for cell in sorted(piece, reverse=True):
            rest = piece - eyes - {cell}
            is_enclosed = len(eyes) < 2 and around([cell], 1) & kept <= piece - eyes
            if is_enclosed and rest and connected([min(rest)], rest) == rest:
                eyes.add(cell)
        if len(eyes) == 2:
            stones, all_eyes = stones | piece - eyes, all_eyes | eyes
        outside = outside - piece
    return stones, all_eyes
