"""A head for the correction's network: one hidden layer, which turns its moves toward people's.

The value network has learnt a teacher's moves from millions of positions, but knows nothing of the
moves before, or of what people like. The head is small enough to learn that from a few hundred
games. For each move, it reads the network's last row at that point, the *summary* of the position,
the move's hint, and its levels in some groups. It adds to the move's POLICY and PRIOR_WEIGHT.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from haengma.features.extractor import Extractor
from haengma.kernels import Array, Record, field, kernel, loose_kernel
from haengma.network.encoding import HINTS
from haengma.network.layers import MAX_CHANNELS, PACKED, add_row, clear, multiply
from haengma.network.outputs import POLICY, PRIOR_WEIGHT
from haengma.network.value_net import Activations
from haengma.rules.grid import MAX_AREA, NO_POINT
from haengma.rules.state import BoardState, index_of, past_move

MAX_GROUPS, MAX_WEIGHTS = 32, 2**19
# The summary is the mean of the network's last rows, and then those of the last two moves.
SUMMARY_ROWS = 3


class Head(NamedTuple):
    """The `groups` that it reads, and its matrices one above another. See `row_counts`."""

    groups: tuple[str, ...]
    weights: Array


def row_counts(groups: Sequence[str], extractor: Extractor, channels: int) -> list[int]:
    """The matrices are for the point, the summary, the two outputs, the hints and each group."""
    sizes = [extractor.sizes[extractor.names.index(name)] for name in groups]
    return [channels, SUMMARY_ROWS * channels, 2, HINTS, *sizes]


class HeadMemory(Record, aligned=True):
    """A head as kernels see it. A blank one, with no group, stands for none."""

    weights: Array = field(np.float32, MAX_WEIGHTS)
    hidden: Array = field(np.float32, PACKED)  # by candidate
    summary: Array = field(np.float32, SUMMARY_ROWS * MAX_CHANNELS)
    shared: Array = field(np.float32, MAX_CHANNELS)  # what the summary adds to each hidden row
    rows: Array = field(np.int64, MAX_AREA)  # by candidate: where its row of the network starts
    counting: Array = field(np.int64, SUMMARY_ROWS * MAX_CHANNELS)  # 0, 1, 2 and so on
    starts: Array = field(np.int64, 4 + MAX_GROUPS)  # of each matrix, in the weights
    groups: Array = field(np.int64, MAX_GROUPS)  # their numbers in the extractor
    group_count: int = field(np.int64)


_BY_POINT, _BY_SUMMARY, _OUTPUTS, _BY_HINT, _BY_FIRST_GROUP = range(5)


def prepare_head(memory: HeadMemory, head: Head, extractor: Extractor) -> None:
    """Fill in `memory`."""
    channels, memory.group_count = head.weights.shape[1], len(head.groups)
    counts = row_counts(head.groups, extractor, channels)
    memory.weights[: head.weights.size] = head.weights.ravel()
    memory.starts[1 : len(counts)] = channels * np.cumsum(counts[:-1])
    memory.groups[: len(head.groups)] = [extractor.names.index(name) for name in head.groups]
    memory.counting[:] = np.arange(len(memory.counting))


@kernel
def adjust(
    board: BoardState,
    head: HeadMemory,
    stones: Array,
    levels: Array,
    inputs: Array,
    activations: Activations,
) -> None:
    """After the network has run, change its outputs for the candidates that are `stones`."""
    channels, starts, weights = activations.layout.channels, head.starts, head.weights
    _summarise(board, head, activations)
    clear(head.shared, channels)
    first, steps = head.counting[:1], head.counting[: SUMMARY_ROWS * channels]
    multiply(head.shared, head.summary, first, steps, weights[starts[_BY_SUMMARY] :], channels)

    clear(head.hidden, len(stones) * channels)
    for candidate, point in enumerate(stones):
        index, at = index_of(board, point), candidate * channels
        head.rows[candidate] = index * channels
        add_row(head.hidden, at, head.shared, 0, channels)
        add_row(
            head.hidden, at, weights, starts[_BY_HINT] + inputs[index].hint * channels, channels
        )
        for number in range(head.group_count):
            level = levels[head.groups[number], candidate]
            add_row(
                head.hidden,
                at,
                weights,
                starts[_BY_FIRST_GROUP + number] + level * channels,
                channels,
            )
    rows, steps = head.rows[: len(stones)], head.counting[:channels]
    multiply(head.hidden, activations.stream, rows, steps, weights[starts[_BY_POINT] :], channels)

    for candidate, row in enumerate(rows):
        hidden = head.hidden[candidate * channels : (candidate + 1) * channels]
        for number, output in enumerate((POLICY, PRIOR_WEIGHT)):
            column = weights[starts[_OUTPUTS] + number * channels :]
            activations.outputs[row + output] += _output_of(hidden, column)


@kernel
def _summarise(board: BoardState, head: HeadMemory, activations: Activations) -> None:
    """Drop the negative numbers of the network's last rows, and fill in `head.summary`."""
    stream, channels, area = (
        activations.stream,
        activations.layout.channels,
        board.width * board.height,
    )
    for at in range(area * channels):
        stream[at] = max(stream[at], np.float32(0))
    clear(head.summary, SUMMARY_ROWS * channels)
    for index in range(area):
        add_row(head.summary, 0, stream, index * channels, channels)
    for channel in range(channels):
        head.summary[channel] /= area
    for moves_ago in range(1, SUMMARY_ROWS):
        point = past_move(board, moves_ago)
        if point > NO_POINT:
            row = index_of(board, point) * channels
            add_row(head.summary, moves_ago * channels, stream, row, channels)


@loose_kernel
def _output_of(hidden: Array, weights: Array) -> np.float32:
    total = np.float32(0)
    for channel in range(len(hidden)):
        total += max(hidden[channel], np.float32(0)) * weights[channel]
    return total
