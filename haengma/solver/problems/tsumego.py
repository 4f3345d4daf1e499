"""Where on the board a problem is."""

from haengma.errors import HaengmaError
from haengma.rules import Board, Colour
from haengma.rules.grid import EMPTY
from haengma.solver.problems.cells import Cell, around, cells_of, colour_at, connected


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


def blocks_of(board: Board, stones: set[Cell], colour: Colour) -> list[set[Cell]]:
    """One colour's blocks among some stones."""
    left, blocks = {cell for cell in stones if colour_at(board, cell) == colour}, []
    while left:
        blocks.append(connected([min(left)], left))
        left -= blocks[-1]
    return blocks
