"""The move evaluator: a gamma for every feature, and what follows from them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from haengma import storage
from haengma.errors import HaengmaError
from haengma.evaluation import shipped
from haengma.evaluation.metrics import Scores, sum_scores
from haengma.evaluation.strength import GAMMA_LIMIT, weigh_candidates
from haengma.features import GROUPS
from haengma.features.extractor import Extractor
from haengma.features.group import NONE
from haengma.features.scene import MAX_CANDIDATES
from haengma.kernels import Array
from haengma.parallel import Workers
from haengma.patterns import Pattern, PatternDatabase
from haengma.records import Game
from haengma.records.corpus import Corpus
from haengma.rules import Board
from haengma.rules.grid import vertex_of

ELO_PER_NAT = 400 / math.log(10)


@dataclass(frozen=True)
class Weight:
    """A feature and its gamma. `error` is the standard error of the gamma's natural logarithm.

    `available` counts the candidate moves in training that had the feature, and `played` those
    that were chosen. For a pattern, they count only the moves of which it was the largest match.
    """

    group: str
    level: str
    description: str
    gamma: float
    error: float
    played: int
    available: int
    pattern: Pattern | None = None

    @property
    def elo(self) -> float:
        """The gamma on the Elo scale, where 400 points are a factor of 10."""
        return ELO_PER_NAT * math.log(self.gamma)

    @property
    def elo_error(self) -> float:
        """The standard error on that scale."""
        return ELO_PER_NAT * self.error


@dataclass(frozen=True)
class RatedMove:
    """A candidate move. Its `strength` is the product of the gammas of its `features`."""

    vertex: str
    probability: float
    strength: float
    features: tuple[Weight, ...]


class Fitted(NamedTuple):
    """What a fit found out about each feature, in the extractor's order."""

    gammas: Array
    errors: Array
    played: Array
    available: Array


class MoveEvaluator:
    """A Bradley-Terry model of move choice. Get one from `train` or `MoveEvaluator.load`.

    `metadata` holds its preset, its data, its settings and its held-out scores.
    """

    def __init__(self, extractor: Extractor, fitted: Fitted, metadata: dict[str, Any]) -> None:
        self.metadata = metadata
        self._extractor = extractor
        self._fitted = fitted
        self._weights: dict[tuple[int, int], Weight] = {}

    @classmethod
    def load(
        cls, model: storage.PathLike = shipped.DEFAULT, size: int | tuple[int, int] = 19
    ) -> "MoveEvaluator":
        """A model file; or, by the name of its preset, the shipped model nearest to `size`."""
        width, height = size if isinstance(size, tuple) else (size, size)
        return cls._from_contents(storage.load(shipped.locate(model, width, height)))

    def save(self, path: storage.PathLike) -> None:
        """Write the model, with its patterns. An existing file is replaced atomically."""
        arrays, metadata = self.patterns._to_contents()
        groups = [[group.name, list(group.levels)] for group in self._extractor.groups]
        arrays |= {f"features.{name}": array for name, array in self._fitted._asdict().items()}
        storage.save(path, arrays, {**metadata, "groups": groups, "model": self.metadata})

    @property
    def groups(self) -> list[str]:
        """The names of the model's feature groups."""
        return [group.name for group in self._extractor.groups]

    @property
    def patterns(self) -> PatternDatabase:
        """The patterns that are the levels of the group `pattern`."""
        return self._extractor.patterns

    def weights(self, group: str | None = None, *, patterns: int | None = None) -> list[Weight]:
        """Every feature's weight, or one group's. `patterns` limits how many are listed."""
        if group is not None and group not in self.groups:
            raise HaengmaError(f"no group {group!r}: the model has {', '.join(self.groups)}")
        most = len(self.patterns) if patterns is None else patterns
        return [
            self._weight(index, level)
            for index, name in enumerate(self.groups)
            if group in (None, name)
            for level in range(NONE + 1, self._extractor.sizes[index])[
                : len(GROUPS[name].levels) + most
            ]
        ]

    def rank_moves(self, board: Board) -> list[RatedMove]:
        """Every legal move and the pass, for the player to move, the likeliest first."""
        scene = self._extractor.new_scene()
        levels = np.empty((len(self.groups), MAX_CANDIDATES), np.int32)
        strengths = np.empty(MAX_CANDIDATES)
        plan, gammas = self._extractor.plan(), self._fitted.gammas
        count = weigh_candidates(board.state, scene, plan, gammas, levels, strengths)
        vertices = [vertex_of(point) for point in scene.candidates[:count].tolist()]
        allowed = {*board.legal_moves(), "pass"}
        legal = [index for index, vertex in enumerate(vertices) if vertex in allowed]
        total = strengths[legal].sum()
        return [
            RatedMove(
                vertices[index],
                float(strengths[index] / total),
                float(strengths[index]),
                tuple(self._weight(*at) for at in enumerate(levels[:, index].tolist()) if at[1]),
            )
            for index in sorted(legal, key=lambda index: -strengths[index])
        ]

    def evaluate(self, games: Iterable[Game], *, workers: Workers | None = None) -> Scores:
        """Predict every stone played, with all legal moves and the pass as candidates."""
        corpus = Corpus(games)
        corpus.require_stones("evaluate")
        return Scores._from_sums(corpus.games, self._sum_scores(corpus, workers or Workers()))

    def __repr__(self) -> str:
        return f"<MoveEvaluator of {len(self.groups)} groups and {len(self.patterns):,} patterns>"

    def _sum_scores(self, corpus: Corpus, workers: Workers) -> Array:
        return sum_scores(corpus, self._extractor, self._fitted.gammas, workers)

    def _weight(self, group_index: int, level: int) -> Weight:
        if (group_index, level) not in self._weights:
            self._weights[group_index, level] = self._new_weight(group_index, level)
        return self._weights[group_index, level]

    def _new_weight(self, group_index: int, level: int) -> Weight:
        group = self._extractor.groups[group_index]
        pattern = None
        if level <= len(group.levels):
            name, description = list(group.levels.items())[level - 1]
        else:
            pattern = self.patterns[level - len(group.levels) - 1]
            name = f"#{pattern.index}"
            description = f"makes pattern {pattern.index}, of radius {pattern.radius}"
        feature = self._extractor.offsets[group_index] + level
        gamma, error, played, available = (column[feature].item() for column in self._fitted)
        return Weight(group.name, name, description, gamma, error, played, available, pattern)

    def _pattern_weight(self, pattern: Pattern) -> Weight:
        level = len(GROUPS["pattern"].levels) + 1 + pattern.index
        return self._weight(self.groups.index("pattern"), level)

    @classmethod
    def _from_contents(cls, file: storage.Contents) -> "MoveEvaluator":
        if "groups" not in file.metadata:
            raise HaengmaError(f"{file.path} has patterns but no gammas: fit them with `train`")
        extractor = Extractor(_group_names(file), PatternDatabase._from_contents(file))
        count = int(extractor.offsets[-1])
        gammas = read_gammas(file, "features.gammas", extractor)
        errors = file.array("features.errors", np.float64, count)
        file.require(np.all((errors >= 0) & (errors < GAMMA_LIMIT)), "an error bar is impossible")
        played = file.array("features.played", np.int64, count)
        available = file.array("features.available", np.int64, count)
        return cls(extractor, Fitted(gammas, errors, played, available), file.value("model", dict))


def read_gammas(file: storage.Contents, name: str, extractor: Extractor) -> Array:
    """A file's gammas, checked against the extractor that they are for."""
    gammas = file.array(name, np.float64, int(extractor.offsets[-1]))
    in_range = (gammas >= 1 / GAMMA_LIMIT) & (gammas <= GAMMA_LIMIT)
    is_sound = np.all(in_range) and np.all(gammas[extractor.offsets[:-1] + NONE] == 1)
    file.require(is_sound, "a gamma is impossible")
    return gammas


def _group_names(file: storage.Contents) -> list[str]:
    """The groups that a file needs. Each must mean here what it meant when it was fitted."""
    names = []
    for entry in file.value("groups", list):
        is_pair = isinstance(entry, list) and len(entry) == 2 and isinstance(entry[0], str)
        file.require(is_pair and entry[0] not in names, "its list of groups is malformed")
        name, levels = entry
        if name not in GROUPS or levels != list(GROUPS[name].levels):
            raise HaengmaError(
                f"{file.path} needs the feature group {name!r}, which is unknown here"
            )
        names.append(name)
    file.require("pattern" in names, "it lacks the group of its patterns")
    return names
