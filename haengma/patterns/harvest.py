"""Harvesting: a sketch proposes shapes that may be frequent, and a second pass counts them."""

import math
from typing import Any

import numpy as np

from haengma.errors import require_range
from haengma.kernels import Array
from haengma.parallel import Workers
from haengma.patterns.counting import count_shapes
from haengma.patterns.occurrences import played_shapes, shapes_among
from haengma.patterns.opening_book import ROW, played_boards
from haengma.patterns.rings import MAX_RADIUS, MIN_RADIUS, rings_in
from haengma.patterns.shapes import AVAILABLE, PLAYED, Shapes
from haengma.patterns.sketch import Sketch
from haengma.records.corpus import Corpus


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
