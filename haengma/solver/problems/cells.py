"""Sets of points, for judging the lie of the stones. A *cell* is a point's column and row."""

from collections.abc import Iterable, Iterator

from haengma.rules import Board
from haengma.rules.board import all_points, point_of
from haengma.rules.grid import column_of, point_at, row_of, vertex_of

Cell = tuple[int, int]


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


def colour_at(board: Board, cell: Cell) -> int:
    """What is on a cell."""
    return int(board.state.colour[point_at(*cell)])


def parse_cell(board: Board, vertex: str) -> Cell:
    """The cell that a vertex names."""
    return cell_of(point_of(board, vertex))


def name_of(cell: Cell) -> str:
    """A cell's vertex."""
    return vertex_of(point_at(*cell))
