"""The public face of the state evaluators, and their files."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from haengma import storage
from haengma.errors import HaengmaError
from haengma.evaluation import shipped
from haengma.evaluation.evaluator import MoveEvaluator
from haengma.evaluation.playouts import playout_gammas
from haengma.evaluation.policy import Gammas
from haengma.evaluation.state import linear, network
from haengma.evaluation.state.appraiser import NO_GAMMAS, Appraiser, appraise
from haengma.evaluation.state.outlook import logistic
from haengma.evaluation.state.planes import WIDTH
from haengma.kernels import Array, aligned_zeros
from haengma.parallel import Lender
from haengma.rules import Board, Colour
from haengma.rules.grid import BLACK, SYMMETRIES, WHITE
from haengma.rules.scoring import Count, count_area

_PLAYOUTS = 16  # for each position of a search; `assess` plays eight times as many
_MAX_WEIGHT = 1000
_WEIGHT_COUNTS = {
    "linear": [linear.WEIGHTS],
    "network": [
        WIDTH * sum(network.row_counts(layers)) for layers in range(2, network.MAX_LAYERS + 1, 2)
    ],
}


@dataclass(frozen=True)
class Assessment:
    """A position from Black's side, without looking ahead.

    `score` is the lead by area, after komi. `ownership` is by vertex, from -1 (White's) to 1.
    """

    score: float
    win_probability: float
    ownership: dict[str, float]


class StateEvaluator:
    """Says who is ahead. Get one from `StateEvaluator.load`.

    `kind` is `network`, `linear`, `playouts` or `influence`. `metadata` says what it was fitted on.
    """

    def __init__(
        self, kind: str, weights: Array, metadata: dict[str, Any], gammas: Gammas = NO_GAMMAS
    ) -> None:
        self.kind, self.metadata = kind, metadata
        self._weights, self._gammas = aligned_zeros(len(weights), np.float32), gammas
        self._weights[:] = weights
        self._appraisers = Lender(self._new_appraiser)

    @classmethod
    def load(
        cls, value: storage.PathLike = shipped.DEFAULT_VALUE, size: int | tuple[int, int] = 19
    ) -> "StateEvaluator":
        """A file that `train-value` wrote; or, by its kind, the shipped one nearest to `size`."""
        if value == "influence":
            return cls("influence", np.zeros(0), {})
        if value == "playouts":
            gammas = playout_gammas(MoveEvaluator.load("playout", size))
            return cls("playouts", np.array([_PLAYOUTS]), {}, gammas)
        width, height = size if isinstance(size, tuple) else (size, size)
        return cls._from_contents(storage.load(shipped.locate_value(value, width, height)))

    def save(self, path: storage.PathLike) -> None:
        """Write a network or a linear evaluator. An existing file is replaced atomically."""
        if self.kind not in _WEIGHT_COUNTS:
            raise HaengmaError(f"the state evaluator {self.kind} has no weights to save")
        arrays = {
            "value.listed": np.packbits(self._weights != 0),
            "value.weights": self._weights[self._weights != 0],
        }
        about = {"kind": self.kind, "weights": len(self._weights), "value": self.metadata}
        storage.save(path, arrays, about)

    def assess(self, board: Board) -> Assessment:
        """The board as it stands. After two passes it is counted, with every stone alive."""
        return self._assess(board, SYMMETRIES)

    def __repr__(self) -> str:
        return f"<StateEvaluator: {self.kind}>"

    def _assess(self, board: Board, looks: int) -> Assessment:
        if board.is_over():
            count = Count.blank()
            score = count_area(board.state, count) - board.komi
            owners = count.owner[board._points()]
            ownership = (owners == BLACK) * 1.0 - (owners == WHITE)
            win = 0.5 + np.sign(score) / 2
        else:
            lead, spread, ownership = self._outlook(board, looks)
            score = lead - board.komi
            win = logistic(score / spread)
        by_vertex = dict(zip(board._vertices(), ownership.tolist(), strict=True))
        return Assessment(float(score), float(win), by_vertex)

    def _new_appraiser(self) -> Appraiser:
        return Appraiser.of(self.kind, self._weights, self._gammas)

    def _outlook(self, board: Board, looks: int) -> tuple[float, float, Array]:
        """Black's lead before komi, its spread and the ownership: means over several looks."""
        area, seen = board.width * board.height, []
        with self._appraisers.lend() as appraiser:
            desk, outlook = appraiser.desk, appraiser.desk.outlook
            for symmetry in range(looks if self.kind in ("network", "playouts") else 1):
                desk.symmetry = symmetry
                appraise(board.state, appraiser)
                seen.append(np.append([outlook.lead, outlook.spread], outlook.ownership[:area]))
        mean, sign = np.mean(seen, axis=0), 1 if board.to_move == Colour.BLACK else -1
        return sign * mean[0], mean[1], np.clip(sign * mean[2:], -1, 1)

    @classmethod
    def _from_contents(cls, file: storage.Contents) -> "StateEvaluator":
        if "value" not in file.metadata:
            raise HaengmaError(f"{file.path} is no state evaluator: fit one with `train-value`")
        kind, count = file.value("kind", str), file.value("weights", int)
        file.require(count in _WEIGHT_COUNTS.get(kind, ()), "its number of weights is impossible")
        bits = file.array("value.listed", np.uint8, (count + 7) // 8)
        listed, weights = np.flatnonzero(np.unpackbits(bits, count=count)), np.zeros(count)
        weights[listed] = file.array("value.weights", np.float32, len(listed))
        file.require(np.all(np.abs(weights) <= _MAX_WEIGHT), "a weight is impossible")
        is_sound = kind != "linear" or np.all(weights[linear.FEATURES :] >= 0)
        file.require(is_sound, "its spread is impossible")
        return cls(kind, weights, file.value("value", dict))
