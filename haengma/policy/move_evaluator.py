"""The move evaluator: a gamma for every feature, and what follows from them."""

import functools
import logging
import math
import threading
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from haengma import shipped, storage
from haengma.errors import HaengmaError, require_range
from haengma.features.custom import pickled_with_groups, unpickled_with_groups
from haengma.features.group import NONE
from haengma.kernels import Array
from haengma.parallel import Workers
from haengma.patterns import PatternDatabase
from haengma.policy import modelfile
from haengma.policy.attribution import Attribution
from haengma.policy.measuring.effects import POSITIONS, Effects, measure_effects
from haengma.policy.measuring.metrics import Pruning, Scores, score_games
from haengma.policy.model.board_rater import BoardRater
from haengma.policy.model.bradley_terry import normalise
from haengma.policy.model.rater import Model
from haengma.policy.modelfile import Evidence
from haengma.policy.rated_move import RatedMove, Share, Weight
from haengma.records import Game
from haengma.records.corpus import Corpus
from haengma.records.ranks import as_rating, rank_of
from haengma.rules import Board
from haengma.rules.board import boards_of_one_size, require_board, require_legal
from haengma.rules.grid import parse_vertex, vertex_names

if TYPE_CHECKING:
    from haengma.explaining.explainer import ExplainedMove
    from haengma.explaining.explanation import Explanation
    from haengma.policy.measuring.matrix import FeatureMatrix

FEW_LEVELS = 40


class MoveEvaluator:
    """A Bradley-Terry model of move choice. Get one from `train` or `MoveEvaluator.load`.

    `metadata` holds its preset, its data, its settings and its held-out scores. Threads may share
    it, and a pickle of it carries the code of any groups of the user's. The attributes `model`,
    `evidence`, `effects` and `rater` are not part of the API.
    """

    def __init__(
        self,
        model: Model,
        evidence: Evidence,
        metadata: dict[str, Any],
        effects: Effects | None = None,
    ) -> None:
        self.metadata = metadata
        self.model = model
        self._extractor = model.extractor
        self.evidence = evidence
        self.effects = effects
        self._weights: dict[int, Weight] = {}
        self._this_thread = threading.local()
        self._name: str | None = None  # of a shipped model that serves every size
        self._other_sizes: dict[int, MoveEvaluator] = {}

    @classmethod
    def load(
        cls,
        model: storage.PathLike = shipped.DEFAULT,
        size: int | tuple[int, int] | None = None,
        *,
        weights_only: bool = False,
    ) -> "MoveEvaluator":
        """A model file; or, by its name, the shipped model that suits a board of this `size`.

        Without a size, a shipped model rates each board and each game with the file that suits it.
        What is not about a board, such as its weights, is then that of the file for 19x19.

        A model with groups of the user's is refused unless they are declared, with the code that it
        was fitted with. With `weights_only` it opens without them, but rates no move.
        """
        board = shipped.width_and_height(size)
        evaluator = cls(
            *modelfile.from_contents(modelfile.read(model, *board), model, weights_only)
        )
        if model in shipped.NAMES:
            evaluator.checksum = shipped.CHECKSUMS[str(model)][
                shipped.size_for_model(model, *board)
            ]
            evaluator._name = str(model) if size is None else None
        return evaluator

    def for_size(self, width: int, height: int) -> "MoveEvaluator":
        """The model that rates such a board: this one, unless it is shipped and has no size."""
        if self._name is None:
            return self
        if (size := shipped.size_for_model(self._name, width, height)) == shipped.USUAL_SIZE:
            return self
        if size not in self._other_sizes:
            self._other_sizes[size] = MoveEvaluator.load(self._name, size)
        return self._other_sizes[size]

    def save(self, path: storage.PathLike) -> None:
        """Write the model, with its patterns. An existing file is replaced atomically."""
        arrays, metadata = modelfile.to_contents(self.model, self.evidence, self.effects)
        storage.save(path, arrays, {**metadata, "model": self.metadata})

    @functools.cached_property
    def checksum(self) -> str:
        """A hash of all that decides its probabilities. A saved copy has the same, anywhere."""
        return modelfile.checksum_of(self.model)

    @functools.cached_property
    def is_flat(self) -> bool:
        """Whether it gives every legal move the same probability, as the shipped `flat` does."""
        has_more = self.has_interactions or self.has_correction or self.ranks
        return not has_more and bool(np.all(self.model.gammas == 1))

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
        return self.model.interactions is not None

    @property
    def has_correction(self) -> bool:
        """Whether a network that sees the whole board corrects the rest, as in `deep`."""
        return self.model.correction is not None

    @property
    def has_effects(self) -> bool:
        """Whether its weights have effects. A file of release 0.1.0 needs `with_effects`."""
        return self.effects is not None

    @property
    def ranks(self) -> tuple[str, str] | None:
        """The lowest and the highest rank that it was fitted on, if its weights depend on rank."""
        slopes = self.model.slopes
        return (rank_of(slopes.span.lowest), rank_of(slopes.span.highest)) if slopes else None

    @property
    def rater(self) -> BoardRater:
        """This thread's own, which so stays close to the game that the thread is in."""
        try:
            return self._this_thread.rater
        except AttributeError:
            self._this_thread.rater = BoardRater(self.model)
            return self._this_thread.rater

    def at_rank(self, rank: str | float) -> "MoveEvaluator":
        """The model of a player of this rank, such as `3k`, or of this rating, such as -2.

        A model by rank is itself that of a middle rank. A rank outside its `ranks` is logged.
        """
        rating, slopes = as_rating(rank), self.model.slopes
        if not slopes:
            raise HaengmaError(
                "this model is the same for every rank: take `human`, or one from `train --by-rank`"
            )
        name = rank.lower() if isinstance(rank, str) else rank_of(rating)
        if not slopes.span.lowest <= rating <= slopes.span.highest:
            logging.getLogger(__name__).warning(
                f"{name} is outside the ranks that the model was fitted on, {slopes.span},"
                " so its weights there are a guess"
            )
        effects = self.effects and self.effects.at(*slopes.place(rating))
        about = self.metadata | {"rank": name}
        return MoveEvaluator(self.model.at(rating), self.evidence, about, effects)

    def with_effects(
        self, games: Iterable[Game], *, positions: int = POSITIONS, workers: Workers | None = None
    ) -> "MoveEvaluator":
        """The same model, with its effects measured in about this many of the games' positions.

        Give it the games that it was fitted on, or games like them.
        """
        require_range("the number of positions", positions, 1)
        corpus = Corpus(games)
        old = for_corpus(self, corpus)
        fitted_on = max(training_fact(old, "positions", int) or corpus.stones, 1)
        effects, about = measure_effects(
            old.model, corpus, fitted_on, positions, workers or Workers()
        )
        return MoveEvaluator(old.model, old.evidence, old.metadata | {"effects": about}, effects)

    def weights(
        self, group: str | None = None, *, patterns: int | None = None, min_played: int = 0
    ) -> list[Weight]:
        """The weight of every feature, or of one group's, that was played `min_played` times.

        A group with over 40 levels, other than the patterns, lists only those that the fit has met,
        the most played first. `patterns` limits how many it lists, and how many patterns.
        """
        if group is not None and group not in self.groups:
            raise HaengmaError(f"no group {group!r}: the model has {', '.join(self.groups)}")
        return [
            self._weight(feature)
            for name in self.groups
            if group in (None, name)
            for feature in self._features_to_list(name, patterns, min_played)
        ]

    def pattern_weight(self, index: int) -> Weight:
        """The weight of the pattern that has this `index`, which is its number everywhere."""
        if "pattern" not in self.groups or not self.patterns:
            raise HaengmaError("the model has no weights for patterns")
        require_range("a pattern's number", index, 0, len(self.patterns) - 1)
        return self._weight(int(self._extractor.features_of_patterns()[index]))

    def probabilities(self, board: Board) -> Array:
        """The probability of each point, row by row from A1, and then of the pass.

        A move that is illegal, by superko too, has 0. The array is new, and the caller's to keep.
        """
        return self._for_board(board).rater.rate(board, as_probabilities=True)

    def batch_probabilities(self, boards: Iterable[Board]) -> Array:
        """The same for boards of one size, with a row for each. No boards give the shape (0, 0).

        Each board is rated as it comes, so a generator may yield one board again and again.
        """
        rows = list(map(self.probabilities, boards_of_one_size(boards)))
        return np.array(rows) if rows else np.empty((0, 0))

    def rank_moves(self, board: Board, top: int | None = None) -> list[RatedMove]:
        """Every legal move and the pass, or the `top` likeliest of them, the likeliest first."""
        if (suited := self._for_board(board)) is not self:
            return suited.rank_moves(board, top)
        if top is not None:
            require_range("the number of moves", top, 0)
        strengths = self.rater.rate(board, as_probabilities=False)
        normalise(probabilities := strengths.copy())
        order = np.argsort(-strengths, kind="stable")[: np.count_nonzero(strengths)][:top]
        vertices, ranked = list(map(board.vertex_at, order.tolist())), []
        points = [parse_vertex(vertex, board.width, board.height) for vertex in vertices]
        columns = order, vertices, self.rater.teams(points), self.rater.corrections(points)
        for index, vertex, levels, correction in zip(*columns, strict=True):
            team = (self._extractor.offsets[:-1] + levels)[levels != NONE]
            features = tuple(map(self._weight, team.tolist()))
            probability, strength = probabilities.item(index), strengths.item(index)
            product = correction * math.prod(each.gamma for each in features)
            interaction = 1.0 if math.isclose(strength, product) else strength / product
            ranked.append(
                RatedMove(vertex, probability, strength, features, interaction, correction)
            )
        return ranked

    def explain(self, board: Board, top: int = 3) -> "Explanation":
        """The `top` likeliest moves, in words and ready to be drawn."""
        from haengma.explaining.explainer import Explainer
        from haengma.explaining.explanation import Explanation

        require_range("the number of moves", top, 0)
        ranked = self.rank_moves(board)
        explainer = Explainer(self._for_board(board).model, board, ranked)
        explained = tuple(explainer.explain(move.vertex, reads=True) for move in ranked[:top])
        return Explanation(board.copy(), tuple(ranked[:top]), explained)

    def explain_move(self, board: Board, vertex: str) -> "ExplainedMove":
        """Any legal move in words: its purposes, its name, a summary, and its themes."""
        from haengma.explaining.explainer import Explainer

        model = self._for_board(board).model
        return Explainer(model, board, self.rank_moves(board)).explain(vertex, reads=True)

    def interactions(self, board: Board, vertex: str) -> list[Share]:
        """What makes up a move's `interaction`, the weightiest first.

        The list is empty for the pass, and for a move that the gammas give under 0.3%.
        """
        point = parse_vertex(vertex, board.width, board.height)
        require_legal(board, vertex)
        return Attribution(self._for_board(board).model, board).interactions(point)

    def evaluate(
        self,
        games: Iterable[Game],
        *,
        pruning: Pruning | None = None,
        workers: Workers | None = None,
        player: str | None = None,
    ) -> Scores:
        """Predict every stone played, with all legal moves and the pass as candidates.

        With `player`, only that player's moves are predicted. A model by rank takes each mover's
        rank from the record.
        """
        workers = workers or Workers()
        return score_games(
            games, lambda *size: self.for_size(*size).model, workers, pruning, player
        )

    def feature_matrix(self, games: Iterable[Game]) -> "FeatureMatrix":
        """The features of every candidate in these games, for SciPy and scikit-learn."""
        from haengma.policy.measuring.matrix import FeatureMatrix

        corpus = Corpus(games)
        return FeatureMatrix(corpus, for_corpus(self, corpus).model.extractor)

    def __repr__(self) -> str:
        more = ", with interactions" if self.has_interactions else ""
        more += ", corrected by a whole-board network" if self.has_correction else ""
        more += f", for {self.model.slopes.span}" if self.model.slopes else ""
        parts = f"{len(self.groups)} groups and {len(self.patterns):,} patterns"
        return f"<MoveEvaluator of {parts}{more}>"

    def __getstate__(self) -> bytes:
        """As bytes, or joblib would make the arrays read-only, and kernels compile again."""
        kept = {name: value for name, value in vars(self).items() if name != "_this_thread"}
        return pickled_with_groups(
            kept | {"_weights": {}, "_other_sizes": {}}, self._extractor.groups
        )

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(unpickled_with_groups(state), _this_thread=threading.local())

    def _for_board(self, board: Board) -> "MoveEvaluator":
        if self._name is None:
            return self
        require_board(board)
        return self.for_size(board.width, board.height)

    def _features_to_list(self, group: str, most: int | None, min_played: int) -> list[int]:
        levels, (_, played, available) = self._extractor.features_of(group), self.evidence
        features = levels[played[levels] >= min_played]
        if group == "pattern":  # they are in order already, after `unknown`
            is_unknown = features == levels[0]
            return [*features[is_unknown].tolist(), *features[~is_unknown][:most].tolist()]
        if len(levels) > FEW_LEVELS:
            features = features[(available[features] > 0) | (self.model.gammas[features] != 1)]
            features = features[np.argsort(-played[features], kind="stable")][:most]
        return features.tolist()

    def _weight(self, feature: int) -> Weight:
        if feature not in self._weights:
            self._weights[feature] = weight_of(self, feature)
        return self._weights[feature]


def for_corpus(evaluator: MoveEvaluator, corpus: Corpus) -> MoveEvaluator:
    """The model that suits the commonest size among some games."""
    return next((evaluator.for_size(*size) for size, _ in corpus.sizes.most_common(1)), evaluator)


def legal_strengths(evaluator: MoveEvaluator, board: Board) -> dict[str, float]:
    """The strength of every legal move and of the pass, in board order."""
    rater = evaluator.for_size(board.width, board.height).rater
    strengths = rater.rate(board, as_probabilities=False).tolist()
    pairs = zip(vertex_names(board.width, board.height), strengths, strict=True)
    return {vertex: strength for vertex, strength in pairs if strength}


def weight_of(evaluator: MoveEvaluator, feature: int) -> Weight:
    """The weight of the feature that the extractor knows by this number."""
    group, name, description, pattern = evaluator.model.extractor.describe(feature)
    columns = (evaluator.model.gammas, *evaluator.evidence)
    gamma, error, played, available = (column.item(feature) for column in columns)
    effect, effect_error = evaluator.effects.of(feature) if evaluator.effects else (None, None)
    facts = group, name, description, gamma, error, played, available, pattern
    per_rank = evaluator.model.slopes.per_stone(feature) if evaluator.model.slopes else None
    return Weight(*facts, effect=effect, effect_error=effect_error, per_rank=per_rank)


def training_fact(evaluator: MoveEvaluator, key: str, kind: type) -> Any:
    """What the metadata says of the games that were fitted; or None, as it may hold anything."""
    data = evaluator.metadata.get("data")
    return data[key] if isinstance(data, dict) and isinstance(data.get(key), kind) else None
