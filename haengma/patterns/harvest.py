"""Harvesting: a sketch proposes shapes that may be frequent, and a second pass counts them."""

import math
from typing import Any

import numpy as np

from haengma.errors import require_range
from haengma.kernels import Array, Record, field, kernel
from haengma.parallel import Workers, batches
from haengma.patterns.matcher import Matcher, catch_up, largest_match, match, prepare_matcher
from haengma.patterns.occurrences import played_shapes, shapes_among
from haengma.patterns.opening_book import ROW, known_position, match_board, played_boards
from haengma.patterns.rings import MAX_RADIUS, MIN_RADIUS, rings_in
from haengma.patterns.shapes import AVAILABLE, LATER, PLAYED, Shapes
from haengma.patterns.sketch import Sketch
from haengma.records.corpus import Corpus, Shard
from haengma.rules.grid import EMPTY, MAX_AREA, PASS, POINTS
from haengma.rules.moves import list_playable
from haengma.rules.state import MAX_MOVES, BoardState, clear
from haengma.rules.steps import is_turn, take_step

_SHARDS_PER_BATCH = 8


class _Counter(Record):
    """Room to count one game in."""

    matcher: Matcher = field(Matcher)
    points: Array = field(np.uint16, MAX_AREA)
    next_player: Array = field(np.uint8, POINTS)  # who will put the next stone there, or EMPTY
    player_after: Array = field(np.uint8, MAX_MOVES)  # by step: the same, once it is taken


def default_min_count(moves: int) -> int:
    """A threshold that gives a small archive some patterns, and a huge one not too many."""
    return max(2, round(math.sqrt(moves) / 100), moves // 1_000_000)


def check_harvest(radius: int, min_count: int | None) -> None:
    """Refuse impossible settings."""
    require_range("the radius", radius, MIN_RADIUS, MAX_RADIUS)
    if min_count is not None:
        require_range("the minimum count", min_count, 1, 10**9)


def harvested(
    corpus: Corpus, radius: int, whole_boards: bool, min_count: int | None, workers: Workers
) -> tuple[Shapes, dict[str, Any]]:
    """The shapes played at least `min_count` times, the most played first; and their metadata."""
    corpus.require_stones("harvest")
    min_count = min_count or default_min_count(corpus.stones)
    stones, sizes = _likely_shapes(corpus, rings_in(radius), min_count, workers)
    boards = _likely_boards(corpus if whole_boards else Corpus(), min_count, workers)
    uncounted = np.zeros((len(sizes) + len(boards), 3), np.int64)
    counts = count_shapes(corpus, Shapes(stones, sizes, boards, uncounted), workers)

    rows, all_sizes = np.arange(len(counts)), np.pad(sizes, (0, len(boards)))
    order = np.lexsort((-counts[:, AVAILABLE], all_sizes, -counts[:, PLAYED], rows >= len(sizes)))
    shapes = Shapes(stones, sizes, boards, counts).take(order[counts[order, PLAYED] >= min_count])
    return shapes, {**corpus.describe(), "min_count": min_count}


def _likely_shapes(
    corpus: Corpus, rings: int, min_count: int, workers: Workers
) -> tuple[Array, Array]:
    """The stones and numbers of rings of the shapes that may be frequent, inner ones first."""
    sketch = Sketch(corpus.stones * rings, min_count)
    occurrences = workers.map(played_shapes, corpus, rings)
    found = [
        shapes_among(seen, sketch.add(seen.keys))
        for seen in workers.track("Finding shapes", occurrences, len(corpus))
    ]
    stones, sizes = map(np.concatenate, zip(*found, strict=True))
    return stones, sizes


def _likely_boards(corpus: Corpus, min_count: int, workers: Workers) -> Array:
    found = [np.zeros((0, ROW), np.uint16)]
    if corpus.stones:
        sketch, occurrences = Sketch(corpus.stones, min_count), workers.map(played_boards, corpus)
        for rows, keys in workers.track("Finding whole boards", occurrences, len(corpus)):
            found.append(rows[sketch.add(keys)[:, 0]])
    return np.concatenate(found)


def count_shapes(corpus: Corpus, shapes: Shapes, workers: Workers) -> Array:
    """The `counts` that these shapes have in these games."""
    counts = np.zeros((len(shapes) + 1, 3), np.int64)
    results = workers.map(_count_batch, batches(corpus, _SHARDS_PER_BATCH), shapes)
    total = math.ceil(len(corpus) / _SHARDS_PER_BATCH)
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
        for width, height, steps, is_choice in shard.games():
            clear(board, width, height)
            _count_game(board, counter, shapes.table, has_boards, steps, is_choice, counts)
    return counts


@kernel
def _count_game(
    board: BoardState,
    counter: _Counter,
    table: Array,
    has_boards: bool,
    steps: Array,
    is_choice: Array,
    counts: Array,
) -> None:
    _note_later_plays(counter, steps)
    for index, step in enumerate(steps):
        if step.point != PASS and is_turn(board, steps, is_choice, index):
            known = known_position(board, table) if has_boards else 0
            _count_position(board, counter, table, known, step.point, counts)
        counter.next_player[step.point] = counter.player_after[index]
        take_step(board, steps, index)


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
    board: BoardState, counter: _Counter, table: Array, known: int, move: int, counts: Array
) -> None:
    matcher, mover = counter.matcher, board.to_move
    points = counter.points[: list_playable(board, counter.points)]
    catch_up(matcher, board)
    match(matcher, table, points, mover)
    counter.next_player[move] = EMPTY  # at once is not later
    for point in points:
        _add(counts[largest_match(matcher, point, mover)], counter.next_player[point] == mover)
    counts[largest_match(matcher, move, mover), PLAYED] += 1
    if known:
        for point in points:
            _add(counts[match_board(table, known, point)], counter.next_player[point] == mover)
        counts[match_board(table, known, move), PLAYED] += 1


@kernel
def _add(counts: Array, is_played_later: bool) -> None:
    counts[AVAILABLE] += 1
    counts[LATER] += is_played_later


@kernel
def _credit_inner_shapes(counts: Array, inner: Array) -> None:
    """Add each shape's counts to the one just inside it, which comes earlier in the list."""
    for row in range(len(inner) - 1, -1, -1):
        for kind in (PLAYED, AVAILABLE, LATER):
            counts[inner[row], kind] += counts[row + 1, kind]
