"""Adding up numbers over the connected parts of a plane.

A *run* is points side by side in one row that have the same owner. A board has few runs, so joining
those that touch is several times as quick as flooding each part point by point.
"""

import numpy as np

from haengma.kernels import Array, Record, field, kernel
from haengma.rules.grid import MAX_AREA, POINTS, STRIDE
from haengma.rules.planes import list_marked, span, span_end
from haengma.rules.state import BoardState

_VALUE_BITS = 20  # the runs are counted above these


class Runs(Record, aligned=True):
    """Fill in `owners`, with 0 for none, and `values`, which are 0 where there is no owner."""

    owners: Array = field(np.uint8, POINTS)
    values: Array = field(np.uint32, POINTS)
    starts: Array = field(np.uint16, MAX_AREA + 1)  # by run, in board order
    firsts: Array = field(np.uint16, MAX_AREA)  # by run: the first run of its part
    totals: Array = field(np.uint32, MAX_AREA)  # by first run: the sum of its part's values
    labels: Array = field(np.uint8, POINTS)  # for the caller, to spread a result over the runs

    marks: Array = field(np.uint8, POINTS)
    links: Array = field(np.uint16, MAX_AREA)


@kernel
def add_up_parts(board: BoardState, runs: Runs) -> int:
    """Fill in `starts`, `firsts` and `totals`. Returns how many runs there are."""
    owners, sums = runs.owners, runs.values
    for point in span(board):
        runs.marks[point] = (owners[point] != 0) & (owners[point] != owners[point - 1])
        sums[point] += np.uint32(runs.marks[point]) << _VALUE_BITS
    count, total = list_marked(board.height, runs.marks, runs.starts), 0
    runs.starts[count] = span_end(board.height)
    for point in span(board):
        sums[point] = total = total + sums[point]
    for run in range(count):
        runs.firsts[run], runs.totals[run] = run, 0
    _join_rows(board, runs)
    for run in range(count):
        runs.firsts[run] = first = runs.firsts[runs.firsts[run]]
        own = sums[runs.starts[run + 1] - 1] - sums[runs.starts[run] - 1]
        runs.totals[first] += own - (1 << _VALUE_BITS)
    return count


@kernel
def _join_rows(board: BoardState, runs: Runs) -> None:
    """Join two runs at the first point where one lies above the other."""
    owners = runs.owners
    for point in span(board):
        owner, below = owners[point], point - STRIDE
        is_first = (owner != owners[point - 1]) | (owner != owners[below - 1])
        runs.marks[point] = (owner != 0) & (owner == owners[below]) & is_first
    for point in runs.links[: list_marked(board.height, runs.marks, runs.links)]:
        one, other = _first_run_at(runs, point), _first_run_at(runs, point - STRIDE)
        runs.firsts[max(one, other)] = min(one, other)


@kernel
def _first_run_at(runs: Runs, point: int) -> int:
    run = runs.firsts[runs.firsts[(runs.values[point] >> _VALUE_BITS) - 1]]
    while runs.firsts[run] != run:
        run = runs.firsts[run]
    return run
