"""Playouts: games that are finished by drawing every move from the `playout` model."""

from dataclasses import dataclass

import numpy as np

from haengma.errors import HaengmaError, require_range
from haengma.features.catalogue import PRESETS
from haengma.features.local import NEAR, nearness_at
from haengma.features.pattern_features import UNKNOWN_SHAPE
from haengma.kernels import Array, kernel
from haengma.patterns.rings import MIN_RADIUS
from haengma.policy.move_evaluator import MoveEvaluator
from haengma.policy.playout_policy import UNRATED, Gammas, Policy, play_out
from haengma.rules import Board
from haengma.rules.grid import MAX_SIZE, STRIDE, point_at, vertex_of
from haengma.rules.moves import undo
from haengma.rules.state import MAX_MOVES, BoardState

MOVES_PER_POINT = 3  # under basic ko, a game need never end
_FURTHEST_STEP = NEAR // 2 * (STRIDE + 1)
_GAMMA_RANGE = 1e6  # either way, so that a strength has room in 32 bits


@dataclass(frozen=True)
class Playout:
    """The `moves` that were added to a game, the probability that each had, and Black's lead."""

    moves: tuple[str, ...]
    probabilities: tuple[float, ...]
    score: float


class Playouts:
    """Plays games out by a model of the preset `playout`; by default the shipped one for `size`.

    Ko is basic. A player never fills a simple eye of their own, and passes only for want of
    anything else. A playout ends at two passes, or after three moves for each point of the board.
    Give each thread its own.
    """

    def __init__(
        self,
        evaluator: MoveEvaluator | None = None,
        *,
        size: int | tuple[int, int] = 19,
        seed: int | None = None,
    ) -> None:
        self._gammas = playout_gammas(evaluator or MoveEvaluator.load("playout", size))
        self._policy = Policy.blank()
        self._random = np.random.default_rng(None if seed is None else abs(seed))

    def play(self, board: Board) -> Playout:
        """One playout from this position. The board is left as it is."""
        end = board.copy()
        chances = self._finish(end)
        points = end.state.history["point"][board.state.move_count : end.state.move_count]
        return Playout(tuple(map(vertex_of, points.tolist())), tuple(chances.tolist()), end.score())

    def scores(self, board: Board, count: int) -> list[float]:
        """Black's lead by area, after komi, at the end of each of `count` playouts."""
        require_range("the number of playouts", count, 0)
        board, scores = board.copy(), []
        for _ in range(count):
            moves = len(self._finish(board))
            scores.append(board.score())
            take_back(board.state, moves)
        return scores

    def _finish(self, board: Board) -> Array:
        most = most_moves(board.state)
        randoms, chances = self._random.random(0 if board.is_over() else most), np.empty(most)
        return chances[: play_out(board.state, self._policy, self._gammas, randoms, chances)]


@kernel
def most_moves(board: BoardState) -> int:
    """How long a playout from here may be."""
    return max(min(MOVES_PER_POINT * board.width * board.height, MAX_MOVES - board.move_count), 0)


def playout_gammas(evaluator: MoveEvaluator) -> Gammas:
    """A group that the model lacks has gammas of 1."""
    groups, extractor = PRESETS["playout"].groups, evaluator.model.extractor
    is_small = "pattern" not in evaluator.groups or evaluator.patterns.radius == MIN_RADIUS
    is_local = set(extractor.groups) <= set(groups) and not evaluator.has_interactions
    if not (is_small and is_local):
        raise HaengmaError("playouts need a model of the preset playout, with no group added")
    found = {group.name: np.ones(1 + len(group.levels), np.float32) for group in groups}
    found["pattern"] = np.ones(1 + UNKNOWN_SHAPE + len(evaluator.patterns), np.float32)
    limited = evaluator.model.gammas.clip(1 / _GAMMA_RANGE, _GAMMA_RANGE).astype(np.float32)
    found |= zip(extractor.names, np.split(limited, extractor.offsets[1:-1]), strict=True)
    middle = point_at(MAX_SIZE // 2, MAX_SIZE // 2)
    steps = range(-_FURTHEST_STEP, _FURTHEST_STEP + 1)
    return Gammas(
        found["neighbourhood"],
        found["pattern"],
        found["reply"],
        found["answer"],
        found["nearness"][[nearness_at(middle + step, middle) for step in steps]],
        evaluator.patterns.shapes.table,
        np.full_like(found["neighbourhood"], UNRATED),
    )


@kernel
def take_back(board: BoardState, moves: int) -> None:
    """Undo several moves."""
    for _ in range(moves):
        undo(board)
