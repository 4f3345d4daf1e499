"""Harvesting: a sketch proposes shapes that may be frequent, and a second pass counts them."""

import math

import numpy as np

from haengma.kernels import Array, kernel
from haengma.parallel import Workers
from haengma.patterns.matcher import Matcher, catch_up, largest_match, prepare_matcher
from haengma.patterns.rings import add_ring
from haengma.patterns.shapes import Shapes
from haengma.patterns.sketch import Sketch, sight_shapes
from haengma.patterns.table import find
from haengma.records.corpus import Corpus, Shard
from haengma.rules.grid import MAX_AREA, PASS, SYMMETRIES
from haengma.rules.moves import list_playable
from haengma.rules.state import BoardState, clear
from haengma.rules.steps import is_turn, take_step

PLAYED, AVAILABLE = range(2)
_SHARDS_PER_BATCH = 4


def default_min_count(moves: int) -> int:
    """A threshold that gives a small archive some patterns, and a huge one not too many."""
    return max(2, round(math.sqrt(moves) / 100), moves // 1_000_000)


def frequent_shapes(corpus: Corpus, rings: int, min_count: int, workers: Workers) -> Shapes:
    """The shapes played at least `min_count` times, with exact counts, the most played first."""
    candidates = _candidates(corpus, rings, min_count, workers)
    counts = np.zeros((2, len(candidates.rings) + 1), np.int64)
    batches = workers._map(_count_batch, corpus.batches(_SHARDS_PER_BATCH), candidates)
    total = math.ceil(len(corpus) / _SHARDS_PER_BATCH)
    for batch_counts in workers._tracked("Counting patterns", batches, total):
        counts += batch_counts
    hashes = np.zeros(SYMMETRIES, np.int64)
    _credit_inner_shapes(candidates.table, candidates.stones, candidates.rings, counts, hashes)

    played, available = counts[:, 1:]
    order = np.lexsort((-available, candidates.rings, -played))
    shapes = Shapes(candidates.stones, candidates.rings, played, available)
    return shapes.take(order[played[order] >= min_count])


def _candidates(corpus: Corpus, rings: int, min_count: int, workers: Workers) -> Shapes:
    sketch = Sketch(corpus.stones, rings, min_count)
    sightings = workers._map(sight_shapes, corpus, rings)
    for seen in workers._tracked("Finding shapes", sightings, len(corpus)):
        sketch.add(seen)
    stones, ring_counts = sketch.candidates()
    uncounted = np.zeros(len(stones), np.int64)
    return Shapes(stones, ring_counts, uncounted, uncounted)


def _count_batch(shards: list[Shard], shapes: Shapes) -> Array:
    """How often each shape was the largest match of a played move, and of a legal one."""
    counts = np.zeros((2, len(shapes.rings) + 1), np.int32)
    board, matcher, points = BoardState.blank(), Matcher.blank(), np.empty(MAX_AREA, np.uint16)
    prepare_matcher(matcher, shapes.max_rings)
    for shard in shards:
        for width, height, steps, is_choice in shard.games():
            clear(board, width, height)
            _count_game(board, matcher, shapes.table, steps, is_choice, points, counts)
    return counts


@kernel
def _count_game(
    board: BoardState,
    matcher: Matcher,
    table: Array,
    steps: Array,
    is_choice: Array,
    points: Array,
    counts: Array,
) -> None:
    for index, step in enumerate(steps):
        if step.point != PASS and is_turn(board, steps, is_choice, index):
            catch_up(matcher, board)
            for point in points[: list_playable(board, points)]:
                counts[AVAILABLE, largest_match(matcher, table, point, step.colour)] += 1
            counts[PLAYED, largest_match(matcher, table, step.point, step.colour)] += 1
        take_step(board, steps, index)


@kernel
def _credit_inner_shapes(
    table: Array, stones: Array, rings: Array, counts: Array, hashes: Array
) -> None:
    """Add each shape's counts to the one just inside it, which comes earlier in the list."""
    for index in range(len(stones) - 1, -1, -1):
        if rings[index] > 1:
            for ring in range(rings[index] - 1):
                add_ring(hashes, stones[index], ring)
            for kind in (PLAYED, AVAILABLE):
                counts[kind, find(table, hashes[0])] += counts[kind, index + 1]
