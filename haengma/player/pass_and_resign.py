"""Pass and resign: the searching player's decisions before and after its search."""

import functools
import time
from collections.abc import Callable
from dataclasses import replace

from haengma.player.status import NODES, FinalStatus, final_status
from haengma.rules import Board, Colour, is_self_atari
from haengma.rules.board import in_board_order
from haengma.rules.grid import PASS, colour_sign
from haengma.search.deepening import SearchResult
from haengma.search.searcher import Searcher
from haengma.search.time_management import Budget, looks_on_time

_NODES_PER_SECOND = 2000  # of the time for a move, for each of the solver's questions
# The solver gets this share of the time that is left, and at least that share of the whole.
_SHARE_OF_TIME_LEFT, _LEAST_SHARE = 0.6, 0.05
_HOPELESS = 0.005
_COST_OF_PLAYING_ON = 3.0  # points


def search_or_pass(
    searcher: Searcher, board: Board, budget: Budget, scoring: str, must_capture: bool
) -> SearchResult | None:
    """What the search found, or None to pass. With `must_capture`, dead stones are taken first.

    The solver takes time, so it is asked only where the network alone would end the game, or would
    play a self-atari, which is how a seki is broken. That mostly shows at the search's first look,
    while there is still time.
    """
    start, sign = time.monotonic(), colour_sign(board.to_move)
    status_of = judge_within(budget.limits.seconds, scoring)
    judge, opponent_passed = functools.cache(lambda: status_of(board)), has_opponent_passed(board)
    is_late = 5 * board.state.stone_count >= board.width * board.height
    may_pass, is_settled, lead = True, False, 0.0
    glance = final_status(board, scoring, nodes=0) if is_late and not opponent_passed else None
    if opponent_passed or must_capture or (glance and glance.is_settled):
        if judge().vital_points:
            return _proven_move(judge())
        lead, is_settled = sign * judge().score, judge().is_settled
        must_play = _has_stones_to_capture(board, judge(), scoring, must_capture)
        if not must_play and (is_settled or (opponent_passed and lead > 0)):
            return None
        may_pass = not (must_play or opponent_passed)
    elif glance:
        may_pass = not _has_stones_to_capture(board, glance, scoring, False)

    for result in looks_on_time(searcher, scored_by_area(board, scoring), budget, may_pass, start):
        if is_doubtful := is_late and (result.move == "pass" or is_self_atari(board, result.move)):
            judge()
    if is_doubtful and judge().vital_points:
        return _proven_move(judge())
    seems_ruinous = not may_pass and is_settled and result.score < lead - _COST_OF_PLAYING_ON
    seems_ruinous |= is_doubtful and _breaks_seki(board, judge(), result.move)
    if not (seems_ruinous or result.move == "pass"):
        return result
    if must_capture and (move := cleanup_move(board, judge(), result.move, status_of)):
        return replace(result, move=move)
    return None if seems_ruinous else result  # what seems dead may be in seki, where any move loses


def judge_within(seconds: float | None, scoring: str) -> Callable[[Board], FinalStatus]:
    """`final_status` for a move that must be made so many seconds from now."""
    start = time.monotonic()

    def status_of(board: Board) -> FinalStatus:
        if seconds is None:
            return final_status(board, scoring)
        left, nodes = start + seconds - time.monotonic(), int(seconds * _NODES_PER_SECOND)
        share = max(_SHARE_OF_TIME_LEFT * left, _LEAST_SHARE * seconds)
        return final_status(board, scoring, nodes=min(nodes, NODES), seconds=share)

    return status_of


def _proven_move(status: FinalStatus) -> SearchResult:
    """No search has compared it, so it is no ground to resign on."""
    move = status.vital_points[0]
    return SearchResult(move, score=0, proven=False, depth=0, nodes=0, line=(move,))


def _breaks_seki(board: Board, status: FinalStatus, move: str) -> bool:
    if move == "pass":
        return False
    after = board.copy()
    after.play(move)
    return bool(after.block(move) & status.seki)


def cleanup_move(
    board: Board, status: FinalStatus, suggestion: str, status_of: Callable[[Board], FinalStatus]
) -> str | None:
    """A move toward capturing the opponent's dead stones, if there is one that breaks no seki.

    That is a liberty of theirs that is no self-atari, or else the `suggestion` if it costs nothing.
    """
    dead = [stone for stone in in_board_order(board, status.dead) if board[stone] != board.to_move]
    for liberties in sorted(map(board.liberties, dead), key=len):
        for move in in_board_order(board, liberties):
            if board.is_legal(move) and not is_self_atari(board, move):
                return move
    if not dead or suggestion == "pass":
        return None
    after = board.copy()
    after.play(suggestion)
    gain = status_of(after).score - status.score
    loss = -colour_sign(board.to_move) * gain
    return suggestion if loss <= _COST_OF_PLAYING_ON else None


def should_resign(board: Board, result: SearchResult) -> bool:
    """Whether to resign. Early on, a weaker opponent may yet give back a handicap."""
    area = board.width * board.height
    is_late = area >= 49 and board.state.move_count >= 0.45 * area
    is_far_behind = result.score <= -(3 + area / 30)
    return bool(is_late and is_far_behind and result.depth and result.win_probability < _HOPELESS)


def has_opponent_passed(board: Board) -> bool:
    """Whether the last move was the other player's pass."""
    if not board.state.move_count:
        return False
    last = board.state.history[board.state.move_count - 1]  # a kernel would load in mid-game
    return bool(last["point"] == PASS and last["colour"] != board.to_move)


def _has_stones_to_capture(board: Board, status: FinalStatus, scoring: str, must: bool) -> bool:
    """By area a capture costs nothing, so a win is never left to a referee's view of the dead."""
    sign = colour_sign(board.to_move)
    is_disputable = scoring == "area" and sign * status.score >= 0 >= sign * board.score()
    return (must or is_disputable) and any(board[each] != board.to_move for each in status.dead)


def scored_by_area(board: Board, scoring: str) -> Board:
    """The evaluators count area, which is territory plus a point for each stone ever played."""
    if scoring == "area":
        return board
    black, white = (len(board.stones(side)) + board.captures(side.opponent) for side in Colour)
    board = board.copy()
    board.komi += black - white
    if not board.is_over():  # whoever moves now plays one stone more than the other, half the time
        board.komi += colour_sign(board.to_move) * 0.5
    return board
