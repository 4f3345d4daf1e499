"""The move filter: rules that keep a player from senseless moves, and from passing too early."""

import numpy as np

from haengma.kernels import Array, Record, field, kernel
from haengma.rules import Board
from haengma.rules.atari import is_escape, is_self_atari
from haengma.rules.benson import Safety, find_safe_points
from haengma.rules.blocks import count_neighbours
from haengma.rules.board import scratch_state
from haengma.rules.eyes import is_exact_eye, is_simple_eye
from haengma.rules.grid import BLACK, EMPTY, PASS, POINTS, opponent
from haengma.rules.moves import is_playable
from haengma.rules.scoring import Count, count_area
from haengma.rules.state import BoardState, follows_a_pass, points_of


class MoveFilter(Record):
    """`is_sensible` is by point, with PASS among them. Only a legal move's entry means anything."""

    is_sensible: Array = field(np.uint8, POINTS)
    safety: Safety = field(Safety)
    count: Count = field(Count)


def sensible_moves(board: Board) -> set[str]:
    """The legal moves that make sense for the player to move. If no stone does, the pass."""
    marked = set(map(board.vertex_at, np.flatnonzero(sensible_mask(board)).tolist()))
    return marked & {*board.legal_moves(), "pass"} or {"pass"}


def sensible_mask(board: Board) -> Array:
    """Whether each move would make sense if it were legal, in board order and then the pass."""
    move_filter, state = MoveFilter.blank(), scratch_state(board)
    mark_sensible(state, move_filter, board.komi)
    return move_filter.is_sensible[np.append(state.points[: board.width * board.height], PASS)]


@kernel
def mark_sensible(board: BoardState, move_filter: MoveFilter, komi: float) -> None:
    """Fill in `move_filter.is_sensible`."""
    is_sensible, safety, count = move_filter.is_sensible, move_filter.safety, move_filter.count
    find_safe_points(board, safety)
    for point in points_of(board):
        is_sensible[point] = board.colour[point] == EMPTY and not (
            _fills_own_eye(board, point) or _is_in_safe_territory(board, safety, point)
        )
    is_sensible[PASS] = wins_by_passing(board, count, komi) or _is_finished(board, count)


@kernel
def wins_by_passing(board: BoardState, count: Count, komi: float) -> bool:
    """Whether a pass would end the game, with the mover ahead."""
    if not follows_a_pass(board):
        return False
    lead = count_area(board, count) - komi
    return lead > 0 if board.to_move == BLACK else lead < 0


@kernel
def _fills_own_eye(board: BoardState, point: int) -> bool:
    """Connecting a block that is in atari does not count."""
    mover = board.to_move
    is_eye = is_simple_eye(board, point, mover) or is_exact_eye(board, point, mover)
    return is_eye and not is_escape(board, point, mover)


@kernel
def _is_in_safe_territory(board: BoardState, safety: Safety, point: int) -> bool:
    """Taking a dead stone's liberty does not count: it scores as alive until it is captured."""
    if safety.owner[point] == board.to_move:
        return count_neighbours(board, point, opponent(board.to_move)) == 0
    return safety.owner[point] != EMPTY


@kernel
def _is_finished(board: BoardState, count: Count) -> bool:
    """Whether no neutral point is left that the mover could safely take, as a seki's are not."""
    count_area(board, count)
    for point in points_of(board):
        is_open = count.owner[point] == EMPTY and is_playable(board, point, board.to_move)
        if is_open and not is_self_atari(board, point, board.to_move):
            return False
    return True
