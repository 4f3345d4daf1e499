"""The model that a user asked for. A shipped model's name stands for one file for each size."""

from collections.abc import Iterable

from haengma import shipped
from haengma.parallel import Workers
from haengma.policy.measuring.metrics import Pruning, Scores, score_games
from haengma.policy.move_evaluator import MoveEvaluator
from haengma.records import Game
from haengma.storage import PathLike


class ModelChoice:
    """An evaluator, a path or a name. A file of the user's is read at once, and refused if bad."""

    def __init__(self, model: MoveEvaluator | PathLike) -> None:
        if not isinstance(model, MoveEvaluator) and model not in shipped.NAMES:
            model = MoveEvaluator.load(model)
        self._model = model
        self._loaded: dict[int, MoveEvaluator] = {}

    def for_size(self, width: int, height: int) -> MoveEvaluator:
        """The evaluator to use on a board of this size."""
        if isinstance(self._model, MoveEvaluator):
            return self._model.for_size(width, height)
        if (size := shipped.size_for_model(self._model, width, height)) not in self._loaded:
            self._loaded[size] = MoveEvaluator.load(self._model, size)
        return self._loaded[size]

    def evaluate(
        self, games: Iterable[Game], pruning: Pruning, workers: Workers, player: str | None = None
    ) -> Scores:
        """Like `MoveEvaluator.evaluate`, with each game given to the evaluator for its size."""
        return score_games(
            games, lambda *size: self.for_size(*size).model, workers, pruning, player
        )

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_loaded": {}}  # what is shipped need not travel
