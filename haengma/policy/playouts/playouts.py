"""Playouts: games that are finished by drawing every move from the `playout` model."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from haengma.errors import HaengmaError, require_range
from haengma.features.catalogue import PRESETS
from haengma.features.custom import UsersGroup
from haengma.features.local import NEAR, nearness_at
from haengma.features.pattern_features import UNKNOWN_SHAPE
from haengma.kernels import Array, kernel
from haengma.kernels.direct import Direct
from haengma.parallel import Pool
from haengma.patterns.rings import MIN_RADIUS
from haengma.policy.model.rater import Model
from haengma.policy.move_evaluator import MoveEvaluator
from haengma.policy.playouts.own_groups import UsersGroups, play_out_with
from haengma.policy.playouts.policy import GAMMA_RANGE, UNRATED, Gammas, Policy, play_out
from haengma.rules import Board
from haengma.rules.board import require_board
from haengma.rules.grid import MAX_AREA, MAX_SIZE, STRIDE, point_at, vertex_of
from haengma.rules.memory import MOVE_COUNT, copy_state
from haengma.rules.moves import undo
from haengma.rules.scoring import Count, count_area
from haengma.rules.state import MAX_MOVES, BoardState

MOVES_PER_POINT = 3  # under basic ko, a game need never end
LONGEST_PLAYOUT = MOVES_PER_POINT * MAX_AREA
_FURTHEST_STEP = NEAR // 2 * (STRIDE + 1)


@dataclass(frozen=True)
class Playout:
    """The `moves` that were added to a game, the probability that each had, and Black's lead."""

    moves: tuple[str, ...]
    probabilities: tuple[float, ...]
    score: float


class Playouts:
    """Plays games out by a model of the preset `playout`; by default the shipped one for `size`.

    With neither, each board is played out by the shipped model that suits it.
    The model may also have groups of the user's own. Ko is basic. A player never fills a simple eye
    of their own, and passes only for want of anything else. A playout ends at two passes, or after
    three moves for each point of the board.

    Threads may share it, and then take its random numbers in no fixed order. A pickled copy goes on
    with the same numbers if there is a `seed`, and else draws its own.
    """

    def __init__(
        self,
        evaluator: MoveEvaluator | None = None,
        *,
        size: int | tuple[int, int] | None = None,
        seed: int | None = None,
    ) -> None:
        self._evaluator, self._seed = evaluator or MoveEvaluator.load("playout", size), seed
        self._random = np.random.default_rng(None if seed is None else abs(seed))
        self._start()

    def play(self, board: Board) -> Playout:
        """One playout from this position. The board is left as it is."""
        with self._workspaces_for(board).borrow() as workspace:
            length, lead = workspace.finish(board, self._randoms(board), needs_chances=True)
            start = board.state_words.item(MOVE_COUNT)
            points = workspace.end.history["point"][start : start + length].tolist()
            chances = workspace.chances[:length].tolist()
        return Playout(tuple(map(vertex_of, points)), tuple(chances), lead - board.komi)

    def scores(self, board: Board, count: int) -> list[float]:
        """Black's lead by area, after komi, at the end of each of `count` playouts."""
        require_range("the number of playouts", count, 0)
        with self._workspaces_for(board).borrow() as workspace:
            ends = (workspace.finish(board, self._randoms(board)) for _ in range(count))
            return [lead - board.komi for _, lead in ends]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_workspaces"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if self._seed is None:
            self._random = np.random.default_rng()
        self._start()

    def _start(self) -> None:
        self._workspaces = {self._evaluator: _workspaces_of(self._evaluator)}

    def _workspaces_for(self, board: Board) -> "Pool[_Workspace]":
        require_board(board)
        evaluator = self._evaluator.for_size(board.width, board.height)
        if evaluator not in self._workspaces:
            self._workspaces[evaluator] = _workspaces_of(evaluator)
        return self._workspaces[evaluator]

    def _randoms(self, board: Board) -> Array:
        return self._random.random(0 if board.is_over() else _MOST_MOVES.call(board.state_words))


class _Workspace:
    """One thread's memory. It holds the `end` of the last playout, and its moves' `chances`."""

    def __init__(self, model: Model, gammas: Gammas) -> None:
        self.end, self.chances = BoardState.blank(), np.empty(LONGEST_PLAYOUT)
        self._extractor, self._groups = model.extractor, UsersGroups.of(model)
        memory = self.end, Policy.blank(), gammas, self._groups, Count.blank(), self.chances
        self._finish = Direct(_finish, BoardState, np.empty(0), True, fixed=memory).call

    def finish(self, board: Board, randoms: Array, needs_chances: bool = False) -> tuple[int, int]:
        """The number of moves in a playout, and Black's lead before komi."""
        length, lead, is_sound = self._finish(board.state_words, randoms, needs_chances)
        if not is_sound:
            self._extractor.require_sound(self._groups.context)
        return length, lead


def _workspaces_of(evaluator: MoveEvaluator) -> Pool[_Workspace]:
    gammas = playout_gammas(evaluator)
    return Pool(lambda: _Workspace(evaluator.model, gammas))


@kernel
def _finish(
    end: BoardState,
    policy: Policy,
    gammas: Gammas,
    groups: UsersGroups,
    count: Count,
    chances: Array,
    board: BoardState,
    randoms: Array,
    needs_chances: bool,
) -> tuple[int, int, bool]:
    copy_state(board, end)
    if len(groups.markers):
        length = play_out_with(end, policy, gammas, groups, randoms, chances, needs_chances)
    else:
        length = play_out(end, policy, gammas, randoms, chances)
    return length, count_area(end, count), groups.context.fault.group == 0


@kernel
def most_moves(board: BoardState) -> int:
    """How long a playout from here may be."""
    return max(min(MOVES_PER_POINT * board.width * board.height, MAX_MOVES - board.move_count), 0)


_MOST_MOVES = Direct(most_moves, BoardState)


def playout_gammas(evaluator: MoveEvaluator) -> Gammas:
    """Those of the preset's groups. One that the model lacks has gammas of 1."""
    _require_playable(evaluator)
    groups, extractor = PRESETS["playout"].groups, evaluator.model.extractor
    found = {group.name: np.ones(1 + len(group.levels), np.float32) for group in groups}
    found["pattern"] = np.ones(1 + UNKNOWN_SHAPE + len(evaluator.patterns), np.float32)
    limited = evaluator.model.gammas.clip(1 / GAMMA_RANGE, GAMMA_RANGE).astype(np.float32)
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


def _require_playable(evaluator: MoveEvaluator) -> None:
    """Refuse a model that a playout cannot keep up, naming each part of it that is in the way."""
    others = [
        repr(group.name)
        for group in evaluator.model.extractor.groups
        if group not in PRESETS["playout"].groups and not isinstance(group, UsersGroup)
    ]
    obstacles = []
    if others:
        obstacles.append(
            f"{'the group' if len(others) == 1 else 'the groups'} {', '.join(others)}, which the"
            " extractor can only work out for the whole board at once"
        )
    if "pattern" in evaluator.groups and evaluator.patterns.radius > MIN_RADIUS:
        obstacles.append(
            f"the group 'pattern', whose radius of {evaluator.patterns.radius} reaches beyond the"
            " 3x3 squares that a playout renews"
        )
    if evaluator.has_interactions:
        obstacles.append("the interactions, whose network needs a survey of the whole board")
    if obstacles:
        raise HaengmaError(
            f"playouts cannot keep up {'; nor '.join(obstacles)}: fit a model of the preset"
            " playout, to which you may add groups of your own"
        )


@kernel
def take_back(board: BoardState, moves: int) -> None:
    """Undo several moves."""
    for _ in range(moves):
        undo(board)
