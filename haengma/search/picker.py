"""Which moves the search tries in a position, and in what order."""

import numpy as np

from haengma.evaluation.rater import Rater, rate_candidates
from haengma.evaluation.strength import total_of
from haengma.features.scene import MAX_CANDIDATES
from haengma.kernels import Array, Record, field, kernel
from haengma.rules.atari import is_capture_or_escape
from haengma.rules.grid import PASS, POINTS
from haengma.rules.moves import LEGAL, judge
from haengma.rules.state import BoardState
from haengma.search.sense import Sense, mark_sensible


class Picker(Record):
    """The rules of the game, the `Techniques`, and room to work."""

    ko_rule: int = field(np.int64)
    komi: float = field(np.float64)
    ordering: bool = field(np.bool_)
    pruning: bool = field(np.bool_)
    filters: bool = field(np.bool_)
    max_moves: int = field(np.int64)
    mass: float = field(np.float64)

    sense: Sense = field(Sense)
    strengths: Array = field(np.float64, MAX_CANDIDATES)  # 0 once a candidate is dealt with
    is_picked: Array = field(np.uint8, POINTS)


@kernel
def pick_moves(board: BoardState, picker: Picker, rater: Rater, moves: Array) -> int:
    """List the legal moves to search, at least one. Returns how many there are."""
    total = rate_candidates(board, rater, picker.strengths)
    candidates, strengths = rater.scene.candidates[:total], picker.strengths[:total]
    if picker.filters:
        mark_sensible(board, picker.sense, picker.komi)
        for index, point in enumerate(candidates):
            strengths[index] *= picker.sense.is_sensible[point]

    count = _pick_likeliest(board, picker, candidates, strengths, moves)
    # Strong players seldom leave stones to be taken, so their games underrate these moves.
    for index, point in enumerate(candidates):
        is_tactical = strengths[index] and is_capture_or_escape(board, point)
        if is_tactical and _is_legal(board, picker, point):
            moves[count] = point
            count += 1
    if count == 0:
        moves[0] = PASS
        return 1
    if not picker.ordering:
        _restore_board_order(picker, candidates, moves[:count])
    return count


@kernel
def _pick_likeliest(
    board: BoardState, picker: Picker, candidates: Array, strengths: Array, moves: Array
) -> int:
    """Take the strongest candidate again and again, until pruning says that it is enough."""
    wanted = picker.mass * total_of(strengths)
    count = 0
    while not (picker.pruning and count > 0 and (count >= picker.max_moves or wanted <= 0)):
        best = 0
        for index in range(len(strengths)):
            best = index if strengths[index] > strengths[best] else best
        if strengths[best] == 0:
            break
        if _is_legal(board, picker, candidates[best]):
            moves[count] = candidates[best]
            count += 1
            wanted -= strengths[best]
        strengths[best] = 0
    return count


@kernel
def _is_legal(board: BoardState, picker: Picker, point: int) -> bool:
    return judge(board, point, board.to_move, picker.ko_rule) == LEGAL


@kernel
def _restore_board_order(picker: Picker, candidates: Array, moves: Array) -> None:
    for move in moves:
        picker.is_picked[move] = True
    count = 0
    for point in candidates:
        if picker.is_picked[point]:
            picker.is_picked[point] = False
            moves[count] = point
            count += 1


@kernel
def put_first(moves: Array, move: int) -> None:
    """Bring a move to the front, if it is in the list. The others keep their order."""
    for index in range(len(moves)):
        if moves[index] == move:
            for later in range(index, 0, -1):
                moves[later] = moves[later - 1]
            moves[0] = move
            return
