"""Groups that a playout can afford: they only mark moves near the last one, and read no ladder."""

from haengma.features.context import ENEMY_IN_ATARI, NEXT_TO, OWN_IN_ATARI, FeatureContext
from haengma.features.group import NONE, marked_group
from haengma.features.history import NEAREST, distance_between
from haengma.features.tactics import holds_a_new_atari, is_newly_in_atari
from haengma.kernels import Array, kernel
from haengma.rules.atari import is_self_atari
from haengma.rules.blocks import adjacent_blocks, is_in_atari
from haengma.rules.grid import NO_POINT, opponent
from haengma.rules.state import BoardState, past_move

NEAR = 9


@kernel
def nearness_at(point: int, origin: int) -> int:
    """The level of `nearness`."""
    far = distance_between(point, origin)
    return max(far, NEAREST) - NEAREST + 1 if far <= NEAR else NONE


@marked_group(
    "nearness",
    {f"{far}": f"is at distance {far} from the previous move" for far in range(NEAREST, NEAR + 1)},
)
def nearness(board: BoardState, context: FeatureContext, points: Array, levels: Array) -> None:
    """The distance to the previous move, if it is short."""
    if past_move(board, 1) > NO_POINT:
        for index, point in enumerate(points):
            levels[index] = nearness_at(point, past_move(board, 1))


RESCUE, RECAPTURE, EXTENSION, FUTILE_EXTENSION, NO_ANSWER = range(1, 6)


@kernel
def answer_at(board: BoardState, point: int) -> int:
    """The level of `answer`, for a legal move."""
    level, enemy = NO_ANSWER, opponent(board.to_move)
    for block in adjacent_blocks(board, point):
        if is_in_atari(board, block, enemy):
            if holds_a_new_atari(board, block):
                return RESCUE
            if block == board.block[past_move(board, 1)]:
                level = RECAPTURE
        elif level == NO_ANSWER and is_newly_in_atari(board, block):
            level = FUTILE_EXTENSION if is_self_atari(board, point, board.to_move) else EXTENSION
    return NONE if level == NO_ANSWER else level


@marked_group(
    "answer",
    {
        "rescue": "captures a block that touches an own block newly in atari",
        "recapture": "captures the stone just played",
        "extension": "extends from a new atari",
        "futile": "extends from a new atari, and stays in atari",
    },
)
def answer(board: BoardState, context: FeatureContext, points: Array, levels: Array) -> None:
    """Captures and escapes that the previous move has brought about."""
    for index, point in enumerate(points):
        if context.planes[NEXT_TO, point] & (OWN_IN_ATARI | ENEMY_IN_ATARI):
            levels[index] = answer_at(board, point)
