"""Sets of points on a small board, each as one word with a bit for every point, in board order."""

import numpy as np

from haengma.kernels import Record, field, kernel

MOST_POINTS = 30  # so that the key of a region, with two bits for each, fits in a word too


class Edges(Record):
    """What it takes to shift a set without running over an edge."""

    width: int = field(np.int64)
    whole: int = field(np.int64)  # every point, or none if the board has too many
    off_left_edge: int = field(np.int64)
    off_right_edge: int = field(np.int64)


def fit_edges(edges: Edges, width: int, height: int) -> None:
    """Make it that of a board of this size."""
    rows = range(height if width * height <= MOST_POINTS else 0)
    left_edge = sum(1 << row * width for row in rows)
    edges.width, edges.whole = width, (1 << width * len(rows)) - 1
    edges.off_left_edge = int(edges.whole) ^ left_edge
    edges.off_right_edge = int(edges.whole) ^ left_edge << width - 1


@kernel
def size_of(points: int) -> int:
    """How many points there are. The compiler makes one instruction of this."""
    count = 0
    while points:
        points &= points - 1
        count += 1
    return count


@kernel
def first_of(points: int) -> int:
    """The set of the first point alone."""
    return points & -points


@kernel
def beside(edges: Edges, points: int) -> int:
    """The points that touch any of these."""
    along_rows = (points & edges.off_right_edge) << 1 | (points & edges.off_left_edge) >> 1
    return (along_rows | points << edges.width | points >> edges.width) & edges.whole


@kernel
def connected(edges: Edges, seeds: int, within: int) -> int:
    """The seeds, and the points that a path through `within` joins to them."""
    grown = seeds | beside(edges, seeds) & within
    while grown != seeds:
        seeds, grown = grown, grown | beside(edges, grown) & within
    return seeds


@kernel
def with_liberties(edges: Edges, stones: int, empty: int) -> int:
    """Those of one side's stones whose blocks have a liberty."""
    return connected(edges, stones & beside(edges, empty), stones)


@kernel
def survivors(edges: Edges, stones: int, empty: int, move: int) -> int:
    """What is left of one side's stones after the other's move."""
    is_touched = beside(edges, move) & stones
    return with_liberties(edges, stones, empty ^ move) if is_touched else stones
