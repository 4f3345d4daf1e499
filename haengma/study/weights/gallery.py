"""The patterns that a report shows, and the games in which they were played."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from haengma.features.extractor import Extractor
from haengma.features.pattern_features import UNKNOWN_SHAPE
from haengma.kernels import Array
from haengma.parallel import Workers, batches, map_in_threads
from haengma.patterns import Pattern
from haengma.patterns.shapes import PLAYED
from haengma.policy import MoveEvaluator, Weight
from haengma.records import Game
from haengma.records.corpus import Corpus
from haengma.study.archive.finder import Occurrence
from haengma.study.weights.pattern_list import cores_of
from haengma.study.weights.pattern_ranking import (
    AT_MOST,
    TRUSTED_PLAYS,
    supported_effects,
    supported_gammas,
)

_MOST_PLAYED, _OF_EACH_SIZE, _STRONGEST = 2500, 150, 600
_CITATIONS = 3
_GAMES_AT_ONCE = 50


class GalleryEntry(NamedTuple):
    """A pattern, its weight, and some moves that made it.

    Its `places` in the gallery, by the evidence, count from the highest effect, from the lowest,
    and from the highest gamma. In a model without effects, the gammas stand in for those.
    """

    pattern: Pattern
    weight: Weight
    citations: list[Occurrence]
    places: list[int]


def gallery_of(
    evaluator: MoveEvaluator, games: Sequence[Game], workers: Workers, min_played: int = 0
) -> list[GalleryEntry]:
    """Every 3x3 square, the most played patterns of all and of each size, and the strongest.

    With `games`, only patterns that are played in them are shown. None is shown that the model
    has seen played fewer than `min_played` times.
    """
    if "pattern" not in evaluator.groups:
        return []
    shapes = evaluator.patterns.shapes
    supported = supported_effects if evaluator.effects else supported_gammas
    strengths = supported(evaluator)
    citations = _citations(evaluator, games, workers)
    rows = np.array(sorted(citations), np.int64) if games else np.arange(len(shapes))
    rows = rows[shapes.counts[rows, PLAYED] >= min_played]
    rings = np.pad(shapes.rings, (0, len(shapes.boards)))
    is_core = cores_of(evaluator.patterns)[rows] == rows
    is_trusted = is_core & (shapes.counts[rows, PLAYED] >= TRUSTED_PLAYS)
    rows = _chosen(rows, rings[rows], is_trusted, strengths[rows])
    keys = np.array([-strengths, supported(evaluator, AT_MOST), -supported_gammas(evaluator)])
    places = keys[:, rows].argsort(kind="stable").argsort().T
    return [
        GalleryEntry(evaluator.patterns[row], evaluator.pattern_weight(row), citations[row], place)
        for row, place in zip(rows.tolist(), places.tolist(), strict=True)
    ]


def _chosen(rows: Array, rings: Array, is_trusted: Array, strengths: Array) -> Array:
    """`rows` has the most played first, and whole boards, which have no rings, last."""
    trusted = np.flatnonzero(is_trusted)
    strongest = rows[trusted[np.argsort(-strengths[trusted])[:_STRONGEST]]]
    by_size = [rows[rings == size][:_OF_EACH_SIZE] for size in np.unique(rings)]
    return np.unique(np.concatenate([rows[:_MOST_PLAYED], rows[rings == 1], strongest, *by_size]))


def _citations(
    evaluator: MoveEvaluator, games: Sequence[Game], workers: Workers
) -> defaultdict[int, list[Occurrence]]:
    """By pattern: the first few games with a move that makes it, or a larger one around it."""
    extractor = Extractor(["pattern"], evaluator.patterns)
    inner = evaluator.patterns.shapes.inner.tolist()

    def numbers_played(batch: list[Game]) -> list[Array]:
        every = (teams for shard in Corpus(batch) for teams in extractor.teams(shard))
        return [teams.levels[0, teams.winners] - UNKNOWN_SHAPE for teams in every]

    parts = map_in_threads(workers.jobs, numbers_played, batches(games, _GAMES_AT_ONCE))
    by_game = (each for part in parts for each in part)
    cited = defaultdict[int, list[Occurrence]](list)
    for game, numbers in zip(games, by_game, strict=True):
        for move, number in zip(game.choices, numbers.tolist(), strict=True):
            while number > 0 and len(earlier := cited[number - 1]) < _CITATIONS:
                if not earlier or earlier[-1].game is not game:
                    earlier.append(Occurrence(game, move))
                number = inner[number - 1] if number <= len(inner) else 0
    return cited
