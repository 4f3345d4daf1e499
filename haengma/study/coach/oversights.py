"""Moves that the network may have overlooked, and that are worth putting before it.

Reading finds the captures and the rescues that a player has missed. The game shows the rest: a move
that seems to gain, as by killing a group, was there to be played or prevented a turn earlier.
"""

import numpy as np

from haengma.reading import Budget, read
from haengma.rules import Board
from haengma.rules.grid import BLACK, NEIGHBOURS, WHITE, vertex_of
from haengma.study.coach.comparisons import Hints
from haengma.study.coach.course import Course

_LEAST_STONES, _MOST_LIBERTIES = 3, 3  # of a block that is read
_BUDGET = Budget(300)


def overlooked_at(number: int, course: Course) -> Hints:
    """For the stone that has this number."""
    board, (side, played) = course.game.position(number), course.stones[number]
    moves = [_missed_tactic(board, stone, played) for stone in _short_of_liberties(board)]
    reply = course.revelation(number + 1, side.opponent)
    moves += [reply, course.revelation(number + 2, side)]
    legal = (move for move in moves if move and move != played and board.is_legal(move))
    return Hints(tuple(dict.fromkeys(legal)), reply)


def _short_of_liberties(board: Board) -> list[str]:
    """A stone of each large and weak block that one of the last two moves is in, or touches."""
    state = board.state
    last = state.history["point"][: state.move_count][-2:]
    points = np.add.outer(last[last > 1], [0, *NEIGHBOURS]).ravel()
    stones = points[np.isin(state.colour[points], (BLACK, WHITE))]
    blocks = np.unique(state.block[stones])
    weak = map(vertex_of, blocks[state.liberties[blocks] <= _MOST_LIBERTIES].tolist())
    return [stone for stone in weak if len(board.block(stone)) >= _LEAST_STONES]


def _missed_tactic(board: Board, stone: str, played: str) -> str | None:
    """The move that captures or saves a block, if the one played does not."""
    goal = "rescue" if board[stone] == board.to_move else "capture"
    if not (best := read(board, goal, stone, budget=_BUDGET)).succeeds or best.move == "pass":
        return None
    return best.move if read(board, goal, stone, move=played, budget=_BUDGET).fails else None
