"""Coulom's tactical groups: the pass, capture, extension, self-atari and atari."""

from haengma.features.context import (
    ENEMY_IN_ATARI,
    ENEMY_WITH_TWO,
    IS_CANDIDATE,
    NEXT_TO,
    OWN_IN_ATARI,
    OWN_WITH_MORE,
    OWN_WITH_TWO,
    SCRATCH,
    SIDE,
    FeatureContext,
    candidates_next_to,
    marked,
)
from haengma.features.group import marked_group
from haengma.features.ladder_memory import recall_ladder, show_position
from haengma.kernels import Array, byte, kernel
from haengma.rules.atari import is_self_atari
from haengma.rules.blocks import (
    adjacent_blocks,
    is_in_atari,
    liberty_count,
    touches,
)
from haengma.rules.grid import EMPTY, NEIGHBOURS, NO_POINT, PASS, opponent
from haengma.rules.ladders import is_caught, is_laddered
from haengma.rules.moves import play, undo
from haengma.rules.planes import span
from haengma.rules.state import BoardState, follows_a_pass, past_move

FIRST_PASS, SECOND_PASS = range(1, 3)
RESCUE, RECAPTURE, PREVENT_CONNECTION, FREE_CAPTURE, LADDER_CAPTURE = range(1, 6)
FREE_EXTENSION, LADDER_EXTENSION = range(1, 3)
LADDER_ATARI, KO_ATARI, PLAIN_ATARI = range(1, 4)


@marked_group(
    "pass",
    {
        "first": "passes, and the previous move was not a pass",
        "second": "passes in reply to a pass",
    },
)
def passing(board: BoardState, context: FeatureContext, points: Array, levels: Array) -> None:
    """Passing."""
    levels[len(points)] = SECOND_PASS if follows_a_pass(board) else FIRST_PASS


@marked_group(
    "capture",
    {
        "rescue": "captures a block that touches an own block newly in atari",
        "recapture": "captures the stone just played",
        "prevent-connection": "captures a block that could connect to the stone just played",
        "free": "captures a block that could run away",
        "ladder": "captures a block that is caught in a ladder anyway",
    },
)
def capture(board: BoardState, context: FeatureContext, points: Array, levels: Array) -> None:
    """Taking stones off the board."""
    show_position(board, context.ladders)
    for point in candidates_next_to(board, context, ENEMY_IN_ATARI):
        level = LADDER_CAPTURE
        for block in adjacent_blocks(board, point):
            if is_in_atari(board, block, opponent(board.to_move)):
                level = min(level, _capture_level(board, context, point, block))
        levels[context.index[point]] = level


@kernel
def holds_a_new_atari(board: BoardState, block: int) -> bool:
    """Whether an enemy block touches one of the mover's that the last move put in atari."""
    stone = block
    for _ in range(board.stones[block]):
        for step in NEIGHBOURS:
            if is_newly_in_atari(board, stone + step):
                return True
        stone = board.next_stone[stone]
    return False


@kernel
def _capture_level(board: BoardState, context: FeatureContext, point: int, block: int) -> int:
    if holds_a_new_atari(board, block):
        return RESCUE
    last_block = board.block[past_move(board, 1)]
    if block == last_block:
        return RECAPTURE
    if board.colour[last_block] == board.colour[block] and touches(board, point, last_block):
        return PREVENT_CONNECTION
    return LADDER_CAPTURE if _is_caught_after_a_pass(board, context, block) else FREE_CAPTURE


@kernel
def _is_caught_after_a_pass(board: BoardState, context: FeatureContext, block: int) -> bool:
    """Whether the block would still be lost if the mover played elsewhere, which lifts a ko."""
    if board.ko_point == NO_POINT:
        return recall_ladder(board, context.ladders, block, NO_POINT)
    play(board, PASS, board.to_move)
    caught = is_caught(board, block)
    undo(board)
    return caught


@kernel
def is_newly_in_atari(board: BoardState, point: int) -> bool:
    """Whether this is a stone of the mover that the last move put in atari."""
    last = past_move(board, 1)
    return (
        is_in_atari(board, point, board.to_move)
        and last > NO_POINT
        and touches(board, last, board.block[point])
    )


@marked_group(
    "extension",
    {
        "free": "extends from a new atari, and the block is not in a ladder",
        "ladder": "extends from a new atari, but the block is caught in a ladder",
    },
)
def extension(board: BoardState, context: FeatureContext, points: Array, levels: Array) -> None:
    """Playing on the last liberty of a block that has just been put in atari."""
    for point in candidates_next_to(board, context, OWN_IN_ATARI):
        for block in adjacent_blocks(board, point):
            if is_newly_in_atari(board, block):
                is_lost = is_lost_after(board, point)
                levels[context.index[point]] = LADDER_EXTENSION if is_lost else FREE_EXTENSION
                break


@kernel
def is_lost_after(board: BoardState, point: int) -> bool:
    """Whether the block of a stone played here can be taken at once, or in a ladder."""
    play(board, point, board.to_move)
    is_lost = liberty_count(board, point) == 1 or is_laddered(board, point)
    undo(board)
    return is_lost


@marked_group("self-atari", {"yes": "leaves its own block with one liberty"})
def self_atari(board: BoardState, context: FeatureContext, points: Array, levels: Array) -> None:
    """Putting oneself in atari."""
    planes = context.planes
    for point in span(board):
        room = byte(0)
        for step in NEIGHBOURS:
            room = byte(room + (planes[SIDE, point + step] == EMPTY))
        has_support = (planes[NEXT_TO, point] & OWN_WITH_MORE) != 0
        planes[SCRATCH, point] = planes[IS_CANDIDATE, point] & (not (has_support | (room >= 2)))
    for point in marked(board, context):
        is_alone = not planes[NEXT_TO, point] & (OWN_IN_ATARI | OWN_WITH_TWO | ENEMY_IN_ATARI)
        levels[context.index[point]] = is_alone or is_self_atari(board, point, board.to_move)


@marked_group(
    "atari",
    {
        "ladder": "gives an atari that catches the block in a ladder",
        "ko": "gives atari while there is a ko",
        "other": "gives any other atari",
    },
)
def atari(board: BoardState, context: FeatureContext, points: Array, levels: Array) -> None:
    """Leaving an opposing block with one liberty."""
    show_position(board, context.ladders)
    for point in candidates_next_to(board, context, ENEMY_WITH_TWO):
        level = PLAIN_ATARI if board.ko_point == NO_POINT else KO_ATARI
        for block in adjacent_blocks(board, point):
            is_enemy = board.colour[block] == opponent(board.to_move)
            has_two = is_enemy and board.liberties[block] == 2
            if has_two and recall_ladder(board, context.ladders, block, point):
                level = LADDER_ATARI
                break
        levels[context.index[point]] = level
