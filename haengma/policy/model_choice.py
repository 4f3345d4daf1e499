"""The model that a user asked for. A shipped model's name stands for one file for each size."""

from collections.abc import Iterable
from pathlib import Path

from haengma import shipped
from haengma.parallel import Workers
from haengma.policy.metrics import Pruning, Scores, Tally, tally_shards
from haengma.policy.move_evaluator import MoveEvaluator
from haengma.records import Game
from haengma.records.corpus import Corpus
from haengma.storage import PathLike


class ModelChoice:
    """An evaluator, a path or a name. A file of the user's is read at once, and refused if bad."""

    def __init__(self, model: MoveEvaluator | PathLike) -> None:
        if not isinstance(model, MoveEvaluator) and model not in shipped.NAMES:
            model = MoveEvaluator.load(model)
        self._model = model
        self._loaded: dict[Path, MoveEvaluator] = {}

    def for_size(self, width: int, height: int) -> MoveEvaluator:
        """The evaluator to use on a board of this size."""
        if isinstance(self._model, MoveEvaluator):
            return self._model
        path = shipped.locate(self._model, width, height)
        if path not in self._loaded:
            self._loaded[path] = MoveEvaluator.load(self._model, (width, height))
        return self._loaded[path]

    def evaluate(
        self, games: Iterable[Game], pruning: Pruning, workers: Workers, player: str | None = None
    ) -> Scores:
        """Like `MoveEvaluator.evaluate`, with each game given to the evaluator for its size."""
        corpora: dict[MoveEvaluator, Corpus] = {}
        for game in games:
            if (evaluator := self.for_size(game.width, game.height)) not in corpora:
                corpora[evaluator] = Corpus((), player, by_rank=bool(evaluator.ranks))
            corpora[evaluator].add(game)
        for corpus in corpora.values():
            corpus.flush()
        fullest = max(corpora.values(), key=lambda corpus: corpus.stones, default=Corpus())
        fullest.require_stones("evaluate")
        return Tally.total(
            tally_shards(corpus, evaluator.model, workers, pruning)
            for evaluator, corpus in corpora.items()
        ).scores()

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_loaded": {}}  # what is shipped need not travel
