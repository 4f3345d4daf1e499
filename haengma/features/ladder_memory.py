"""Ladders that were read in the last few positions, and that no move since can have changed."""

import numpy as np

from haengma.kernels import Array, Record, field, kernel
from haengma.rules.blocks import adjacent_blocks
from haengma.rules.grid import POINTS
from haengma.rules.ladders import ZONE_AT, read_ladder
from haengma.rules.planes import list_marked, span
from haengma.rules.state import BoardState

_AGES = 4
_ENTRIES = 256
_MOST_CHANGES = 8  # after more, nothing is worth keeping
_EVERYWHERE = -1


class _Ladder(Record):
    question: int = field(np.int32)
    is_caught: bool = field(np.bool_)
    zones: int = field(np.int64)  # all that the answer depends on
    time: int = field(np.int64)  # when it was last known to hold


class LadderMemory(Record, aligned=True):
    """Its `time` counts the positions that it has been shown."""

    colour: Array = field(np.uint8, POINTS)
    marks: Array = field(np.uint8, POINTS)
    points: Array = field(np.uint16, POINTS)
    ladders: Array = field(_Ladder, _ENTRIES)
    changed: Array = field(np.int64, _AGES)  # the zones of what has changed, by positions ago
    time: int = field(np.int64)
    ko_point: int = field(np.int64)
    height: int = field(np.int64)


@kernel
def show_position(board: BoardState, memory: LadderMemory) -> None:
    """Call this before asking about a position. A change counts for all the blocks next to it."""
    for point in span(board):
        memory.marks[point] = memory.colour[point] ^ board.colour[point]
        memory.colour[point] = board.colour[point]
    count, zones = list_marked(board.height, memory.marks, memory.points), 0
    if count > _MOST_CHANGES or memory.height != board.height:
        count, zones = 0, _EVERYWHERE
    for point in memory.points[:count]:
        zones |= ZONE_AT[point]
        for stone in adjacent_blocks(board, point):
            for _ in range(board.stones[stone] if stone else 0):
                zones, stone = zones | ZONE_AT[stone], board.next_stone[stone]
    if memory.ko_point != board.ko_point:
        zones |= ZONE_AT[memory.ko_point] | ZONE_AT[board.ko_point]
    if zones:
        for age in range(_AGES - 1, 0, -1):
            memory.changed[age] = memory.changed[age - 1] | zones
        memory.time, memory.ko_point, memory.height = memory.time + 1, board.ko_point, board.height


@kernel
def recall_ladder(board: BoardState, memory: LadderMemory, block: int, atari: int) -> bool:
    """What `read_ladder` would say."""
    question = block * POINTS + atari
    ladder = memory.ladders[(37 * block + atari) % _ENTRIES]
    age = memory.time - ladder.time
    if ladder.question != question or age >= _AGES or ladder.zones & memory.changed[age]:
        ladder.question = question
        ladder.is_caught, ladder.zones = read_ladder(board, block, atari)
    ladder.time = memory.time
    return ladder.is_caught
