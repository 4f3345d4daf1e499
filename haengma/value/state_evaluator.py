"""The state evaluator as users see it: it takes a `Board`, and says who is ahead."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from haengma import shipped, storage
from haengma.errors import require_range
from haengma.kernels import Array, aligned_zeros
from haengma.parallel import Pool
from haengma.policy.move_evaluator import MoveEvaluator
from haengma.policy.playout_policy import Gammas
from haengma.policy.playouts import playout_gammas
from haengma.rules import Board, Colour
from haengma.rules.board import all_points
from haengma.rules.grid import BLACK, SYMMETRIES, WHITE
from haengma.rules.scoring import Count, count_area
from haengma.value import valuefile
from haengma.value.leaf import NO_GAMMAS, LeafEvaluator, evaluate_leaf
from haengma.value.output import logistic

_PLAYOUTS = 16  # for each position of a search; `assess` plays eight times as many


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
    The attributes `weights` and `gammas` are for kernels, and not part of the API.
    """

    def __init__(
        self, kind: str, weights: Array, metadata: dict[str, Any], gammas: Gammas = NO_GAMMAS
    ) -> None:
        self.kind, self.metadata = kind, metadata
        self.weights, self.gammas = aligned_zeros(len(weights), np.float32), gammas
        self.weights[:] = weights
        self._leaves = Pool(lambda: LeafEvaluator.of(kind, self.weights, gammas))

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
        file = storage.load(shipped.locate_value(value, width, height))
        return cls(*valuefile.from_contents(file))

    def save(self, path: storage.PathLike) -> None:
        """Write a network or a linear evaluator. An existing file is replaced atomically."""
        valuefile.save(path, self.kind, self.weights, self.metadata)

    def assess(self, board: Board, *, symmetries: int = SYMMETRIES) -> Assessment:
        """The board as it stands. After two passes it is counted, with every stone alive.

        The answer is a mean over so many `symmetries` of the board. Fewer are quicker.
        """
        if board.is_over():
            count = Count.blank()
            score = count_area(board.state, count) - board.komi
            owners = count.owner[all_points(board)]
            ownership = (owners == BLACK) * 1.0 - (owners == WHITE)
            win = 0.5 + np.sign(score) / 2
        else:
            lead, spread, ownership = self.estimate(board, symmetries=symmetries)
            score = lead - board.komi
            win = logistic(score / spread)
        by_vertex = dict(zip(board.vertices(), ownership.tolist(), strict=True))
        return Assessment(float(score), float(win), by_vertex)

    def estimate(self, board: Board, *, symmetries: int = SYMMETRIES) -> tuple[float, float, Array]:
        """Black's lead before komi, its spread, and the ownership row by row from A1.

        Unlike `assess`, it estimates even a game that both players have passed in.
        """
        require_range("the number of symmetries", symmetries, 1, SYMMETRIES)
        area, seen = board.width * board.height, []
        with self._leaves.borrow() as leaf:
            workspace, output = leaf.workspace, leaf.workspace.output
            for symmetry in range(symmetries if self.kind in ("network", "playouts") else 1):
                workspace.symmetry = symmetry
                evaluate_leaf(board.state, leaf)
                seen.append(np.append([output.lead, output.spread], output.ownership[:area]))
        mean, sign = np.mean(seen, axis=0), 1 if board.to_move == Colour.BLACK else -1
        return sign * mean[0], mean[1], np.clip(sign * mean[2:], -1, 1)

    def __repr__(self) -> str:
        return f"<StateEvaluator: {self.kind}>"
