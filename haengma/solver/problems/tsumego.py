"""Reading a life-and-death problem: where it is, and who attacks."""

from haengma.errors import HaengmaError
from haengma.rules import Board, Colour
from haengma.rules.board import point_of
from haengma.rules.grid import EMPTY, point_at, vertex_of
from haengma.solver.problems.frame import Cell, around, cell_of, cells_of, colour_at, connected

MARGIN = 2  # around a problem's stones, for the first look
_NEAR_EDGE = 3  # a problem with no more lines than this beyond its stones rests on that edge


def stones_of_problem(board: Board, target: Cell | None, region: set[Cell] | None) -> set[Cell]:
    """A region's; or else the cluster with the target, or where most stones touch an enemy."""
    left = {cell for cell in cells_of(board) if colour_at(board, cell) != EMPTY}
    left = left if region is None else left & region
    clusters, near = [], region or around(left, 1)
    while left:
        clusters.append(connected([min(left)], near) & left)
        left -= clusters[-1]

    def contacts(cluster: set[Cell]) -> tuple[bool, int, int]:
        touching = (
            colour_at(board, cell) != colour_at(board, each)
            for cell in cluster
            for each in around([cell], 1) & cluster
        )
        return target in cluster, sum(touching), len(cluster)

    if not clusters:
        where = "on the board" if region is None else "in the region, which must hold the group"
        raise HaengmaError(f"there are no stones {where}, so there is no problem to solve")
    return max(clusters, key=contacts)


def outer_colour(board: Board, stones: set[Cell]) -> Colour:
    """The attacker: the colour that is seen most from the problem's open sides."""
    seen = []
    for axis, length in enumerate((board.width, board.height)):
        before = min(cell[axis] for cell in stones)
        beyond = length - 1 - max(cell[axis] for cell in stones)
        for number in {cell[1 - axis] for cell in stones}:
            line = sorted(cell for cell in stones if cell[1 - axis] == number)
            if before > _NEAR_EDGE or before >= beyond:
                seen.append(line[0])
            if beyond > _NEAR_EDGE or beyond >= before:
                seen.append(line[-1])
    colours = [colour_at(board, cell) for cell in seen]
    return max((board.to_move, board.to_move.opponent), key=colours.count)


def blocks_of(board: Board, stones: set[Cell], colour: Colour) -> list[set[Cell]]:
    """One colour's blocks among some stones."""
    left, blocks = {cell for cell in stones if colour_at(board, cell) == colour}, []
    while left:
        blocks.append(connected([min(left)], left))
        left -= blocks[-1]
    return blocks


def parse_cell(board: Board, vertex: str) -> Cell:
    """The cell that a vertex names."""
    return cell_of(point_of(board, vertex))


def name_of(cell: Cell) -> str:
    """A cell's vertex."""
    return vertex_of(point_at(*cell))
