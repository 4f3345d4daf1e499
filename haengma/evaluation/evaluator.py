"""The move evaluator: a gamma for every feature, and what follows from them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from haengma import storage
from haengma.errors import HaengmaError, require_range
from haengma.evaluation import modelfile, shipped
from haengma.evaluation.explanation import Explanation
from haengma.evaluation.metrics import Pruning, Scores, tally_shards
from haengma.evaluation.modelfile import Evidence
from haengma.evaluation.network import shares_of
from haengma.evaluation.rater import (
    SHORTLIST,
    Model,
    Rater,
    inputs_of,
    rate_candidates,
    weigh_candidates,
)
from haengma.evaluation.strength import total_of
from haengma.features.extractor import candidate_on
from haengma.features.group import NONE
from haengma.features.scene import MAX_CANDIDATES
from haengma.parallel import Workers
from haengma.patterns import Pattern, PatternDatabase
from haengma.records import Game
from haengma.records.corpus import Corpus
from haengma.rules import Board
from haengma.rules.grid import PASS, parse_vertex, vertex_of

if TYPE_CHECKING:
    from haengma.evaluation.matrix import FeatureMatrix

FEW_LEVELS = 40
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
    """A candidate move. Its `strength` is the gammas of its `features` times `interaction`."""

    vertex: str
    probability: float
    strength: float
    features: tuple[Weight, ...]
    interaction: float = 1.0


@dataclass(frozen=True)
class Share:
    """One feature's part in a move's `interaction`, which is the product of their `factor`s."""

    kind: str
    description: str
    factor: float


class MoveEvaluator:
    """A Bradley-Terry model of move choice. Get one from `train` or `MoveEvaluator.load`.

    `metadata` holds its preset, its data, its settings and its held-out scores.
    """

    def __init__(self, model: Model, evidence: Evidence, metadata: dict[str, Any]) -> None:
        self.metadata = metadata
        self._model = model
        self._extractor = model.extractor
        self._evidence = evidence
        self._weights: dict[int, Weight] = {}

    @classmethod
    def load(
        cls, model: storage.PathLike = shipped.DEFAULT, size: int | tuple[int, int] = 19
    ) -> "MoveEvaluator":
        """A model file; or, by the name of its preset, the shipped model nearest to `size`."""
        width, height = size if isinstance(size, tuple) else (size, size)
        return cls._from_contents(storage.load(shipped.locate(model, width, height)), model)

    def save(self, path: storage.PathLike) -> None:
        """Write the model, with its patterns. An existing file is replaced atomically."""
        arrays, metadata = modelfile.to_contents(self._model, self._evidence)
        storage.save(path, arrays, {**metadata, "model": self.metadata})

    @property
    def groups(self) -> list[str]:
        """The names of the model's feature groups."""
        return list(self._extractor.names)

    @property
    def patterns(self) -> PatternDatabase:
        """The patterns that are the levels of the group `pattern`."""
        return self._extractor.patterns

    @property
    def has_interactions(self) -> bool:
        """Whether a move's strength is more than the product of its gammas."""
        return self._model.interactions is not None

    def weights(self, group: str | None = None, *, patterns: int | None = None) -> list[Weight]:
        """Every feature's weight, or one group's.

        A group with over 40 levels, other than the patterns, lists only those that the fit has met,
        the most played first. `patterns` limits how many it lists, and how many patterns.
        """
        if group is not None and group not in self.groups:
            raise HaengmaError(f"no group {group!r}: the model has {', '.join(self.groups)}")
        return [
            self._weight(feature)
            for index, name in enumerate(self.groups)
            if group in (None, name)
            for feature in self._features_to_list(index, patterns)
        ]

    def rank_moves(self, board: Board) -> list[RatedMove]:
        """Every legal move and the pass, for the player to move, the likeliest first."""
        rater, ranked = self._model.new_rater(), []
        strengths = self._strengths(board, rater)
        total = sum(strengths.values())
        for index, point in enumerate(rater.scene.candidates[: rater.scene.candidate_count]):
            if strength := strengths.get(vertex := vertex_of(int(point))):
                levels = rater.levels[:, index]
                team = (self._extractor.offsets[:-1] + levels)[levels != NONE]
                features = tuple(map(self._weight, team.tolist()))
                product = math.prod(each.gamma for each in features)
                interaction = 1.0 if math.isclose(strength, product) else strength / product
                ranked.append(RatedMove(vertex, strength / total, strength, features, interaction))
        return sorted(ranked, key=lambda move: -move.strength)

    def explain(self, board: Board, top: int = 3) -> Explanation:
        """The `top` likeliest moves, ready to be drawn."""
        require_range("the number of moves", top, 0)
        return Explanation(board.copy(), tuple(self.rank_moves(board)[:top]))

    def interactions(self, board: Board, vertex: str) -> list[Share]:
        """What makes up a move's `interaction`, the weightiest first.

        The list is empty for the pass, and for a move that the gammas give under 0.3%.
        """
        point = parse_vertex(vertex, board.width, board.height)
        if not board.is_legal(vertex):
            raise HaengmaError(f"{board.to_move} may not play {vertex_of(point)}")
        if not self._model.interactions or point == PASS:
            return []
        rater, strengths = self._model.new_rater(), np.empty(MAX_CANDIDATES)
        total = total_of(strengths[: weigh_candidates(board.state, rater, strengths)])
        candidate = candidate_on(rater.scene, point)
        if strengths[candidate] < SHORTLIST * total:
            return []
        count = inputs_of(board.state, rater, candidate, strengths[candidate] / total)
        inputs, describe = rater.inputs[:count], self._model.interactions.inputs.describe
        shares = [
            Share(*describe(board.state, rater.scene, point, number), math.exp(share))
            for number, share in zip(inputs.tolist(), shares_of(rater.network, inputs), strict=True)
        ]
        return sorted(shares, key=lambda share: -abs(math.log(share.factor)))

    def evaluate(
        self,
        games: Iterable[Game],
        *,
        pruning: Pruning | None = None,
        workers: Workers | None = None,
    ) -> Scores:
        """Predict every stone played, with all legal moves and the pass as candidates."""
        corpus = Corpus(games)
        corpus.require_stones("evaluate")
        return tally_shards(corpus, self._model, workers or Workers(), pruning).scores()

    def feature_matrix(self, games: Iterable[Game]) -> "FeatureMatrix":
        """The features of every candidate in these games, for SciPy and scikit-learn."""
        from haengma.evaluation.matrix import FeatureMatrix

        return FeatureMatrix(Corpus(games), self._extractor)

    def __repr__(self) -> str:
        more = ", with interactions" if self.has_interactions else ""
        parts = f"{len(self.groups)} groups and {len(self.patterns):,} patterns"
        return f"<MoveEvaluator of {parts}{more}>"

    def _strengths(self, board: Board, rater: Rater | None = None) -> dict[str, float]:
        """Of every legal move and the pass, in board order."""
        rater, strengths = rater or self._model.new_rater(), np.empty(MAX_CANDIDATES)
        count = rate_candidates(board.state, rater, strengths)
        self._extractor.require_sound(rater.scene)
        vertices = map(vertex_of, rater.scene.candidates[:count].tolist())
        allowed = {*board.legal_moves(), "pass"}
        pairs = zip(vertices, strengths.tolist(), strict=False)
        return {vertex: strength for vertex, strength in pairs if vertex in allowed}

    def _features_to_list(self, group: int, most: int | None) -> list[int]:
        features = np.arange(*self._extractor.offsets[group : group + 2])[NONE + 1 :]
        if self.groups[group] == "pattern":  # they are in order already, after `unknown`
            return features[: None if most is None else 1 + most].tolist()
        if len(features) > FEW_LEVELS:
            _, played, available = self._evidence
            features = features[(available[features] > 0) | (self._model.gammas[features] != 1)]
            features = features[np.argsort(-played[features], kind="stable")][:most]
        return features.tolist()

    def _weight(self, feature: int) -> Weight:
        if feature not in self._weights:
            group, name, description, pattern = self._extractor.describe(feature)
            gamma = self._model.gammas[feature].item()
            error, played, available = (column[feature].item() for column in self._evidence)
            self._weights[feature] = Weight(
                group, name, description, gamma, error, played, available, pattern
            )
        return self._weights[feature]

    def _pattern_gamma(self, pattern: Pattern) -> float:
        end = self._extractor.offsets[self.groups.index("pattern") + 1]
        return self._model.gammas[end - len(self.patterns) + pattern.index].item()

    def _without_interactions(self) -> "MoveEvaluator":
        """The model that the preset `linear` gives, which `best` is fitted on top of."""
        about = {key: value for key, value in self.metadata.items() if key != "interactions"}
        about |= {"preset": "linear", "scores": self.metadata["interactions"]["scores_without"]}
        return MoveEvaluator(self._model._replace(interactions=None), self._evidence, about)

    @classmethod
    def _from_contents(cls, file: storage.Contents, name: object = None) -> "MoveEvaluator":
        """`name` is what the user asked for, which may be a shipped model."""
        evaluator = cls(*modelfile.from_contents(file), file.value("model", dict))
        return evaluator._without_interactions() if name == "linear" else evaluator
