"""The recorder: counts of what a search does, and on request a log of its first plies.

The search only writes here, so recording cannot change it. `tree_reader.py` reads the log. The
`trace_` functions are inlined, so that without a log they cost a comparison and not a call.
"""

from typing import NamedTuple

import numpy as np

from haengma.features.context import MAX_CANDIDATES
from haengma.kernels import Array, Record, field, inline, kernel
from haengma.rules.grid import NO_POINT
from haengma.rules.state import BoardState
from haengma.search.transposition_table import key_of

# The kinds of event. The first three say why a position was left before any move was tried.
GAME_OVER, TABLE_CUTOFF, STAND_PAT = range(3)
ENTERED, ORDERED, LISTED, OUT_OF_REACH, RETURNED, BETA_CUTOFF, MIXED = range(3, 10)
# The move picker's stages. After the last, only the pruned moves still have a chance.
BY_GAMMAS, AFTER_FILTERS, AFTER_SYMMETRY, LEFT_OVER = range(4)

_OFF = -1  # plies
_MOST_EVENTS, _MOST_PICKS = 2**21, 2**13


class Event(Record):
    """One thing that `negamax` did. The kernel that logs a kind says what its numbers are."""

    kind: int = field(np.uint8)
    move: int = field(np.uint16)
    numbers: Array = field(np.int64, 3)


class Pick(Record):
    """One run of the move picker: the chances of a position's candidates, stage by stage."""

    key: int = field(np.int64)
    count: int = field(np.int64)
    candidates: Array = field(np.uint16, MAX_CANDIDATES)
    chances: Array = field(np.float64, LEFT_OVER + 1, MAX_CANDIDATES)
    reached_max_moves: bool = field(np.bool_)


class Tally(Record):
    """The counts, which cover every ply, and how far the log has got."""

    pruned: int = field(np.int64)
    beyond_horizon: int = field(np.int64)
    cutoffs: int = field(np.int64)
    first_move_cutoffs: int = field(np.int64)

    plies: int = field(np.int64)  # the log has the positions up to this ply, and the moves to them
    events: int = field(np.int64)  # these two count on when the log is full
    picks: int = field(np.int64)
    # At the end of the last iteration that was finished:
    finished_events: int = field(np.int64)
    finished_picks: int = field(np.int64)
    finished_score: int = field(np.int64)


class Recorder(NamedTuple):
    """One search's counts and log."""

    tally: Tally
    events: Array
    picks: Array

    @classmethod
    def of(cls, plies: int = _OFF) -> "Recorder":
        """One that logs so many plies. By default it logs nothing, and takes no room."""
        tally, is_on = Tally.blank(), plies != _OFF
        tally.plies = plies
        events = np.zeros(_MOST_EVENTS if is_on else 0, Event.dtype)
        return cls(tally, events, np.zeros(_MOST_PICKS if is_on else 0, Pick.dtype))


@inline
def trace_iteration(recorder: Recorder, score: int) -> None:
    """The root has returned this score. Later events may be cut short by a limit."""
    tally = recorder.tally
    tally.finished_events, tally.finished_picks = tally.events, tally.picks
    tally.finished_score = score


@inline
def trace_entry(recorder: Recorder, ply: int, depth: int, alpha: int, beta: int) -> None:
    """A position is entered."""
    if ply <= recorder.tally.plies:
        _log(recorder, ENTERED, NO_POINT, depth, alpha, beta)


@inline
def trace_exit(recorder: Recorder, ply: int, reason: int) -> None:
    """The position is left before any move is tried."""
    if ply <= recorder.tally.plies:
        _log(recorder, reason, NO_POINT, 0, 0, 0)


@inline
def trace_order(
    recorder: Recorder, ply: int, board: BoardState, moves: Array, pruned: int, table_move: int
) -> None:
    """The moves are in order. The key leads to their `Pick`, which the cache may have spared."""
    recorder.tally.pruned += pruned
    if ply < recorder.tally.plies:
        _log(recorder, ORDERED, table_move, key_of(board), recorder.tally.picks, 0)
        for scored in moves:
            _log(recorder, LISTED, scored.move, scored.cost, 0, 0)


@inline
def trace_out_of_reach(recorder: Recorder, ply: int, move: int) -> None:
    """A move is not tried, as it lies beyond the horizon."""
    recorder.tally.beyond_horizon += 1
    if ply < recorder.tally.plies:
        _log(recorder, OUT_OF_REACH, move, 0, 0, 0)


@inline
def trace_score(recorder: Recorder, ply: int, move: int, score: int, penalty: int) -> None:
    """A search of a move has given its player this score, of which the penalty is still to pay."""
    if ply < recorder.tally.plies:
        _log(recorder, RETURNED, move, score, penalty, 0)


@inline
def trace_cutoff(recorder: Recorder, ply: int, move: int, first_move: int) -> None:
    """A move has caused a beta cut-off."""
    recorder.tally.cutoffs += 1
    if move == first_move:
        recorder.tally.first_move_cutoffs += 1
    if ply < recorder.tally.plies:
        _log(recorder, BETA_CUTOFF, move, 0, 0, 0)


@inline
def trace_mixing(recorder: Recorder, ply: int, others: int, share: int) -> None:
    """The best move's score is about to get a share, beside the mean of the other opinions."""
    if ply < recorder.tally.plies:
        _log(recorder, MIXED, NO_POINT, others, share, 0)


@inline
def trace_candidates(recorder: Recorder, ply: int, board: BoardState, candidates: Array) -> None:
    """The move picker starts on a position."""
    if ply < recorder.tally.plies:
        recorder.tally.picks += 1
    if _is_logging_pick(recorder, ply):
        pick = recorder.picks[recorder.tally.picks - 1]
        pick.key, pick.count = key_of(board), len(candidates)
        for index, point in enumerate(candidates):
            pick.candidates[index] = point


@inline
def trace_chances(recorder: Recorder, ply: int, stage: int, chances: Array) -> None:
    """The move picker has finished a stage."""
    if _is_logging_pick(recorder, ply):
        pick = recorder.picks[recorder.tally.picks - 1]
        for index, chance in enumerate(chances):
            pick.chances[stage, index] = chance


@inline
def trace_pruning(recorder: Recorder, ply: int, reached_max_moves: bool) -> None:
    """The move picker has enough moves, either by their number or by their probability."""
    if _is_logging_pick(recorder, ply):
        recorder.picks[recorder.tally.picks - 1].reached_max_moves = reached_max_moves


@inline
def _is_logging_pick(recorder: Recorder, ply: int) -> bool:
    return ply < recorder.tally.plies and recorder.tally.picks <= len(recorder.picks)


@kernel
def _log(recorder: Recorder, kind: int, move: int, first: int, second: int, third: int) -> None:
    if recorder.tally.events < len(recorder.events):
        event = recorder.events[recorder.tally.events]
        event.kind, event.move = kind, move
        event.numbers[0], event.numbers[1], event.numbers[2] = first, second, third
    recorder.tally.events += 1
