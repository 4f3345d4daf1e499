"""The value network's input: a few small numbers for each point of a position.

Each number picks a row of the network's first matrix. *Own* means the mover's. The input holds
nothing of the past but the ko, so that a position has one value however it was reached.
"""

import numpy as np

from haengma.kernels import Array, Record, field, kernel
from haengma.rules.benson import Safety, find_safe_points
from haengma.rules.blocks import count_neighbours, find_liberty, liberty_count
from haengma.rules.eyes import is_simple_eye
from haengma.rules.grid import (
    BLACK,
    EMPTY,
    MAX_AREA,
    NO_POINT,
    POINTS,
    WHITE,
    column_of,
    opponent,
    row_of,
)
from haengma.rules.ladders import is_caught, is_ladder_atari
from haengma.rules.moves import is_playable, play, undo
from haengma.rules.regions import Regions, find_regions, region_points
from haengma.rules.state import BoardState, points_of, sign_of

# A point's `kind`, which its eight neighbours see too: one of these, or a stone's. A stone's is
# that of its side, plus 0 to 3 for 1 to 4 liberties, or 4 and 5 for 1 and 2 in a ladder.
OFF_BOARD, VACANT, _OWN_STONE, _ENEMY_STONE, KINDS = 0, 1, 2, 8, 14

# Its `detail`: for a stone its side, liberties and size; for an empty point, the liberties that a
# stone of either side would have there.
_MOST_LIBERTIES, _MOST_AFTER = 8, 5
_SIZE_CLASSES = np.array([0, 0, 1, 2, 3, 3, 4, 4, 4, 4, 5])
_STONE_DETAILS = 2 * _MOST_LIBERTIES * 6
DETAILS = _STONE_DETAILS + (_MOST_AFTER + 1) ** 2

# Its `tactics` are bits.
OWN_LADDER_ATARI, _ENEMY_LADDER_ATARI, _OWN_EYE, _ENEMY_EYE, _KO, TACTICS = 1, 2, 4, 8, 16, 32

# Its `place`: the lines from the two nearest edges.
_LINES = 5
PLACES = _LINES * _LINES

# Its `hint` is only for a network that predicts moves. `policy/model/correction.py` fills it in.
HINTS = 34


class PointInput(Record):
    """One point. Its *chain* is its block, or its region of empty points, numbered from 0."""

    kind: int = field(np.uint8)
    detail: int = field(np.uint8)
    tactics: int = field(np.uint8)
    place: int = field(np.uint8)
    safety: int = field(np.int8)  # by Benson: 1 if it is the mover's for good, -1 the enemy's, or 0
    hint: int = field(np.uint8)
    chain: int = field(np.uint16)


class NetworkInput(Record):
    """The `inputs` are in board order. The rest is room to work."""

    inputs: Array = field(PointInput, MAX_AREA)
    chain: Array = field(np.uint16, POINTS)  # by anchor, or empty point
    tactics: Array = field(np.uint8, POINTS)
    is_laddered: Array = field(np.uint8, POINTS)  # by anchor
    regions: Regions = field(Regions)
    safety: Safety = field(Safety)


@kernel
def encode(board: BoardState, encoding: NetworkInput) -> None:
    """Fill in `encoding.inputs`."""
    find_safe_points(board, encoding.safety)
    _number_chains(board, encoding)
    _read_ladders(board, encoding)
    for index, point in enumerate(points_of(board)):
        point_input = encoding.inputs[index]
        if board.colour[point] == EMPTY:
            _encode_empty_point(board, encoding, point, point_input)
        else:
            _encode_stone(board, encoding, point, point_input)
        across, up = column_of(point), row_of(point)
        across = min(across, board.width - 1 - across, _LINES - 1)
        up = min(up, board.height - 1 - up, _LINES - 1)
        point_input.place = _LINES * min(across, up) + max(across, up)
        point_input.safety = sign_of(board, encoding.safety.owner[point])


@kernel
def _number_chains(board: BoardState, encoding: NetworkInput) -> None:
    find_regions(board, encoding.regions, EMPTY)
    for region in range(encoding.regions.count):
        for point in region_points(encoding.regions, region):
            encoding.chain[point] = region
    count = encoding.regions.count
    for point in points_of(board):
        if board.block[point] == point:
            encoding.chain[point] = count
            count += 1


@kernel
def _read_ladders(board: BoardState, encoding: NetworkInput) -> None:
    """Mark the blocks that a ladder catches, and the ataris that start one."""
    for point in points_of(board):
        encoding.tactics[point] = _KO if point == board.ko_point else 0
    for block in points_of(board):
        if board.block[block] != block:
            continue
        encoding.is_laddered[block] = liberty_count(board, block) == 1 and is_caught(board, block)
        if liberty_count(board, block) == 2:
            is_own = board.colour[block] == board.to_move
            first = find_liberty(board, block, NO_POINT)
            for atari in (first, find_liberty(board, block, first)):
                if is_ladder_atari(board, block, atari):
                    encoding.is_laddered[block] = True
                    encoding.tactics[atari] |= _ENEMY_LADDER_ATARI if is_own else OWN_LADDER_ATARI


@kernel
def _encode_stone(
    board: BoardState, encoding: NetworkInput, point: int, point_input: PointInput
) -> None:
    block, is_own = board.block[point], board.colour[point] == board.to_move
    liberties = board.liberties[block]
    state = 3 + liberties if encoding.is_laddered[block] else min(liberties, 4) - 1
    point_input.kind = (_OWN_STONE if is_own else _ENEMY_STONE) + state
    size = _SIZE_CLASSES[min(board.stones[block], len(_SIZE_CLASSES) - 1)]
    point_input.detail = 2 * (_MOST_LIBERTIES * size + min(liberties, _MOST_LIBERTIES) - 1) + is_own
    point_input.tactics, point_input.chain = 0, encoding.chain[block]


@kernel
def _encode_empty_point(
    board: BoardState, encoding: NetworkInput, point: int, point_input: PointInput
) -> None:
    mover, enemy = board.to_move, opponent(board.to_move)
    own, enemys = _liberties_after(board, point, mover), _liberties_after(board, point, enemy)
    point_input.kind, point_input.chain = VACANT, encoding.chain[point]
    point_input.detail = _STONE_DETAILS + (_MOST_AFTER + 1) * own + enemys
    point_input.tactics = encoding.tactics[point]
    if count_neighbours(board, point, EMPTY) == 0:
        if is_simple_eye(board, point, mover):
            point_input.tactics |= _OWN_EYE
        if is_simple_eye(board, point, enemy):
            point_input.tactics |= _ENEMY_EYE


@kernel
def _liberties_after(board: BoardState, point: int, colour: int) -> int:
    """Those of a stone played on this empty point; 0 if that is illegal."""
    if count_neighbours(board, point, BLACK) + count_neighbours(board, point, WHITE) == 0:
        return count_neighbours(board, point, EMPTY)
    if not is_playable(board, point, colour):
        return 0
    play(board, point, colour)
    liberties = liberty_count(board, point)
    undo(board)
    return min(liberties, _MOST_AFTER)


def describe_kind(kind: int) -> str:
    """A `kind` of a point on the board, in words."""
    if kind < _OWN_STONE:
        return "empty"
    is_enemy, state = divmod(kind - _OWN_STONE, _ENEMY_STONE - _OWN_STONE)
    liberties = ("1", "2", "3", "4 or more", "1, in a ladder", "2, in a ladder")[state]
    return f"{'enemy' if is_enemy else 'own'} stone; liberties {liberties}"


def describe_detail(detail: int) -> str:
    """A `detail` in words."""
    if detail >= _STONE_DETAILS:
        names = ("illegal", *map(str, range(1, _MOST_AFTER)), f"{_MOST_AFTER}+")
        own, enemys = divmod(detail - _STONE_DETAILS, _MOST_AFTER + 1)
        return f"empty; liberties of an own stone here {names[own]}, of an enemy's {names[enemys]}"
    size, liberties = divmod(detail // 2, _MOST_LIBERTIES)
    stones = ("1", "2", "3", "4 or 5", "6 to 9", "10+")[size]
    more = "+" if liberties + 1 == _MOST_LIBERTIES else ""
    side = "own" if detail % 2 else "enemy"
    return f"{side} block; stones {stones}, liberties {liberties + 1}{more}"


def describe_tactics(tactics: int) -> str:
    """Some `tactics` in words."""
    names = ("starts an own ladder", "starts an enemy ladder", "own eye", "enemy eye", "ko")
    return ", ".join(name for bit, name in enumerate(names) if tactics >> bit & 1) or "none"


def describe_place(place: int) -> str:
    """A `place` in words, such as `3-4` or `2-5+`."""
    lines = (index + 1 for index in divmod(place, _LINES))
    return "-".join(f"{line}+" if line == _LINES else str(line) for line in lines)
