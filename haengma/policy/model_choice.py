"""The model that a user asked for. A shipped model's name stands for one file for each size."""

import threading
import weakref
from collections.abc import Iterable

from haengma import shipped
from haengma.parallel import Workers
from haengma.policy.measuring.metrics import Pruning, Scores, score_games
from haengma.policy.move_evaluator import MoveEvaluator
from haengma.records import Game
from haengma.storage import PathLike

_in_use = weakref.WeakValueDictionary[tuple[str, int], MoveEvaluator]()
_loading = threading.Lock()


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
            self._loaded[size] = _shared(str(self._model), size)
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


def _shared(name: str, size: int) -> MoveEvaluator:
    """One copy of a shipped model serves all who use it at a time, as it may take 200 MB.

    Most of that is its patterns, so the models that are made from one file share those too.
    """
    with _loading:
        if model := _in_use.get((name, size)):
            return model
        model = MoveEvaluator.load(name, size)
        for (other_name, other_size), other in _in_use.items():
            if other_size == size and _file_of(other_name, size) == _file_of(name, size):
                model.patterns.shapes = other.patterns.shapes
        _in_use[name, size] = model
        return model


def _file_of(name: str, size: int) -> object:
    return name == shipped.FLAT or shipped.locate(name, size, size)
