"""A position as KataGo's networks of format 8 take it, under the rules by which our search counts.

Those are area scoring and positional superko, without suicide. The inputs that speak of other rules
stay 0. The ladders are as our own reader finds them.
"""

from haengma.kernels import Array, Record, field, kernel
from haengma.network.encoding import OWN_LADDER_ATARI, NetworkInput, encode
from haengma.rules.grid import BLACK, EMPTY, NO_POINT, PASS, opponent
from haengma.rules.moves import POSITIONAL, is_suicide, mark_legal, undo
from haengma.rules.scoring import Count, count_area
from haengma.rules.state import BoardState, follows_a_pass, index_of, past_move, points_of, sign_of

# A point's features. Of those that come in a row, the mover's or the latest is first.
_ON_BOARD, _STONE, _LIBERTIES, _KO, _PAST_MOVE = 0, 1, 3, 6, 9
_IN_LADDER, _LADDER_ATARI, _AREA, FEATURES = 14, 17, 18, 22
_PAST_MOVES, _PAST_LADDERS = 5, 2
# Those of the whole position.
_PAST_PASS, _KOMI, _SUPERKO, _PASS_ENDS_GAME, _KOMI_PARITY, GLOBALS = 0, 5, 6, 14, 18, 19
_KOMI_UNIT = 20


class Scratch(Record):
    """Room to work."""

    encoding: NetworkInput = field(NetworkInput)
    count: Count = field(Count)


@kernel
def fill_inputs(
    board: BoardState, komi: float, scratch: Scratch, planes: Array, globals_: Array, legal: Array
) -> None:
    """Fill in three arrays that start at 0, by point in board order. It takes back two moves."""
    mark_legal(board, board.to_move, POSITIONAL, legal)
    _fill_points(board, scratch, planes, legal)
    _fill_komi(-sign_of(board, BLACK) * komi, len(planes), globals_)
    globals_[_SUPERKO], globals_[_SUPERKO + 1] = 1, 0.5
    globals_[_PASS_ENDS_GAME] = follows_a_pass(board)
    known = _fill_past_moves(board, planes, globals_)
    for ago in range(1 + _PAST_LADDERS):
        if 0 < ago <= known:
            undo(board)
            encode(board, scratch.encoding)
        for index, point in enumerate(points_of(board)):
            if board.colour[point] != EMPTY:
                planes[index, _IN_LADDER + ago] = scratch.encoding.is_laddered[board.block[point]]


@kernel
def _fill_points(board: BoardState, scratch: Scratch, planes: Array, legal: Array) -> None:
    encode(board, scratch.encoding)
    count_area(board, scratch.count)
    for index, point in enumerate(points_of(board)):
        features, block = planes[index], board.block[point]
        features[_ON_BOARD] = 1
        if board.colour[point] == EMPTY:
            features[_KO] = not legal[index] and not is_suicide(board, point, board.to_move)
            features[_LADDER_ATARI] = scratch.encoding.tactics[point] & OWN_LADDER_ATARI != 0
        else:
            features[_STONE + (board.colour[point] != board.to_move)] = 1
            if board.liberties[block] <= 3:
                features[_LIBERTIES + board.liberties[block] - 1] = 1
        owner = scratch.encoding.safety.owner[point] or scratch.count.owner[point]
        if owner != EMPTY:
            features[_AREA + (owner != board.to_move)] = 1


@kernel
def _fill_komi(komi: float, area: int, globals_: Array) -> None:
    """`komi` is the mover's. Its parity is a wave that crosses 0 wherever a draw is possible."""
    globals_[_KOMI] = komi / _KOMI_UNIT
    over = (komi - area) % 2
    globals_[_KOMI_PARITY] = over if over < 0.5 else 1 - over if over < 1.5 else over - 2


@kernel
def _fill_past_moves(board: BoardState, planes: Array, globals_: Array) -> int:
    """They count only for as long as the colours take turns. Returns how many do."""
    colour = board.to_move
    for ago in range(_PAST_MOVES):
        point, colour = past_move(board, ago + 1), opponent(colour)
        if point == NO_POINT or board.history[board.move_count - 1 - ago].colour != colour:
            return ago
        if point == PASS:
            globals_[_PAST_PASS + ago] = 1
        else:
            planes[index_of(board, point), _PAST_MOVE + ago] = 1
    return _PAST_MOVES
