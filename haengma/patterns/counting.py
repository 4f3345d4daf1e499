"""The second pass of a harvest: how often each shape was available, played, and played later.

A move changes the patterns of only a few points. So a point is not counted at every turn: when its
pattern changes, the old one is credited with all the turns for which it stood.
"""

import math

import numpy as np

from haengma.kernels import Array, Record, byte, field, kernel, prefetch
from haengma.parallel import Workers, batches
from haengma.patterns.hashtable import Table
from haengma.patterns.matcher import Matcher, catch_up, match, prepare_matcher
from haengma.patterns.opening_book import known_position, match_board
from haengma.patterns.shapes import AVAILABLE, LATER, PLAYED, Shapes
from haengma.records.corpus import Corpus, Shard
from haengma.rules.grid import BLACK, EMPTY, MAX_AREA, PASS, POINTS, WHITE
from haengma.rules.planes import fill, list_marked, mark_playable, span
from haengma.rules.state import MAX_MOVES, BoardState
from haengma.rules.steps import is_turn, start_game, take_step

_BATCHES = 32
_SHARDS_PER_BATCH = 8, 64  # handing back the counts of a batch costs as much as a shard


class _Stay(Record):
    """A pattern on a point: from which `turn` on, or once it has gone, for how many turns."""

    pattern: int = field(np.int32)
    turn: int = field(np.int16)
    is_later: int = field(np.int16)


class _Counter(Record, aligned=True):
    """Room to count one game in. `fates`, `stays` and `turns` are by the colour to move."""

    matcher: Matcher = field(Matcher)
    is_playable: Array = field(np.uint8, POINTS)
    marks: Array = field(np.uint8, POINTS)
    points: Array = field(np.uint16, MAX_AREA)
    next_player: Array = field(np.uint8, POINTS)  # who will put the next stone there, or EMPTY
    player_after: Array = field(np.uint8, MAX_MOVES)  # by step: the same, once it is taken

    fates: Array = field(np.uint8, 3, POINTS)  # 1 if a point is playable, or 2 if played later
    stays: Array = field(_Stay, 3, POINTS)
    turns: Array = field(np.int64, 3)
    credits: Array = field(_Stay, MAX_AREA)
    credit_count: int = field(np.int64)


def count_shapes(corpus: Corpus, shapes: Shapes, workers: Workers) -> Array:
    """The `counts` that these shapes have in these games."""
    counts = np.zeros((len(shapes) + 1, 3), np.int64)
    length = int(np.clip(len(corpus) // _BATCHES, *_SHARDS_PER_BATCH))
    results = workers.map(_count_batch, batches(corpus, length), shapes)
    total = math.ceil(len(corpus) / length)
    for batch_counts in workers.track("Counting patterns", results, total):
        counts += batch_counts
    _credit_inner_shapes(counts, shapes.inner)
    return counts[1:]


def _count_batch(shards: list[Shard], shapes: Shapes) -> Array:
    """Counts by pattern number, in which a move counts only for the largest of its rings."""
    counts = np.zeros((len(shapes) + 1, 3), np.int32)
    board, counter, has_boards = BoardState.blank(), _Counter.blank(), len(shapes.boards) > 0
    prepare_matcher(counter.matcher, shapes.max_rings)
    for shard in shards:
        games = shard.entries, shard.steps, shard.is_choice
        _count_games(board, counter, shapes.table, has_boards, *games, counts)
    return counts


@kernel
def _count_games(
    board: BoardState,
    counter: _Counter,
    table: Table,
    has_boards: bool,
    entries: Array,
    steps: Array,
    is_choice: Array,
    counts: Array,
) -> None:
    for game in range(len(entries)):
        own = start_game(board, entries, game)
        _note_later_plays(counter, steps[own.start : own.stop])
        for index in own:
            point = steps[index].point
            if point != PASS and is_turn(board, steps, is_choice, index):
                known = known_position(board, table) if has_boards else 0
                _count_position(board, counter, table, known, point, counts)
            counter.next_player[point] = counter.player_after[index - own.start]
            take_step(board, steps, index)
        fill(board, counter.is_playable, False)
        for mover in (BLACK, WHITE):
            _credit_changes(board, counter, mover, 0, counts)
            counter.turns[mover] = 0
    _pay_credits(counter, counts)


@kernel
def _note_later_plays(counter: _Counter, steps: Array) -> None:
    for point in range(POINTS):
        counter.next_player[point] = EMPTY
    for index in range(len(steps) - 1, -1, -1):
        step = steps[index]
        counter.player_after[index] = counter.next_player[step.point]
        counter.next_player[step.point] = step.colour if step.is_move else EMPTY


@kernel
def _count_position(
    board: BoardState, counter: _Counter, table: Table, known: int, move: int, counts: Array
) -> None:
    matcher, mover, points = counter.matcher, board.to_move, counter.points
    mark_playable(board, counter.is_playable, counter.marks, points)
    catch_up(matcher, table, board)
    renewed = match(matcher, table, counter.is_playable, mover)
    counter.next_player[move] = EMPTY  # at once is not later
    _credit_changes(board, counter, mover, renewed, counts)
    counter.turns[mover] += 1
    counts[matcher.largest[mover, move], PLAYED] += 1
    if known:
        for point in points[: list_marked(board.height, counter.is_playable, points)]:
            _add(counts[match_board(table, known, point)], 1, counter.next_player[point] == mover)
        counts[match_board(table, known, move), PLAYED] += 1


@kernel
def _credit_changes(
    board: BoardState, counter: _Counter, mover: int, renewed: int, counts: Array
) -> None:
    """A credit waits for the next call, while its counts are fetched from memory."""
    _pay_credits(counter, counts)
    marks, fates, turn = counter.marks, counter.fates[mover], counter.turns[mover]
    for point in span(board):
        is_later = counter.next_player[point] == byte(mover)
        fate = byte(counter.is_playable[point] + (counter.is_playable[point] & is_later))
        marks[point], fates[point] = fates[point] ^ fate, fate
    points = counter.matcher.renewed
    for point in points[:renewed]:
        marks[point] = False
    counter.credit_count = renewed + list_marked(board.height, marks, points[renewed:])
    for index in range(counter.credit_count):
        point, credit = points[index], counter.credits[index]
        stay = counter.stays[mover, point]
        prefetch(counts, stay.pattern * counts.shape[1])
        credit.pattern, credit.turn, credit.is_later = stay.pattern, turn - stay.turn, stay.is_later
        stay.pattern = counter.matcher.largest[mover, point] * counter.is_playable[point]
        stay.turn, stay.is_later = turn, fates[point] >> 1


@kernel
def _pay_credits(counter: _Counter, counts: Array) -> None:
    for credit in counter.credits[: counter.credit_count]:
        _add(counts[credit.pattern], credit.turn, credit.is_later)
    counter.credit_count = 0


@kernel
def _add(counts: Array, turns: int, is_played_later: int) -> None:
    counts[AVAILABLE] += turns
    counts[LATER] += turns * is_played_later


@kernel
def _credit_inner_shapes(counts: Array, inner: Array) -> None:
    """Add each shape's counts to the one just inside it, which comes earlier in the list."""
    for row in range(len(inner) - 1, -1, -1):
        for kind in (PLAYED, AVAILABLE, LATER):
            counts[inner[row], kind] += counts[row + 1, kind]
