"""Many lines of play at once, whose positions the teacher labels and whose moves it helps to draw.

A line starts some way into a game. A short one has many poor moves, like the lines that a search
tries. A long one is mostly the teacher's play, and may go on to the end of the game. The komi
follows the lead, so that both sides always have something to play for.
"""

from typing import NamedTuple

import numpy as np

from haengma.features.context import MAX_CANDIDATES
from haengma.kernels import Array, guest
from haengma.learning.network.dataset import fill_priors
from haengma.learning.samples.katago_inputs import FEATURES, GLOBALS, Scratch, fill_inputs
from haengma.network.encoding import PointInput, encode
from haengma.policy.model.rater import Rater
from haengma.rules.board import DEFAULT_KOMI
from haengma.rules.grid import BLACK, NO_POINT, WHITE, point_at
from haengma.rules.state import BoardState
from haengma.rules.steps import STEP, replay

SHARE_OF_LONG_LINES, SHARE_OF_ENDS = 0.08, 0.08  # the ends are the last positions of records
SHORT, LONG = (4, 0.5), (40, 0.12)  # the mean number of moves, and the share that is drawn widely
SHARE_OF_SKIPPED_TURNS = 0.01
MOST_STEPS = 1000


class Positions(NamedTuple):
    """The end of each line, as our network takes it and as the teacher does."""

    inputs: Array
    log_priors: Array
    planes: Array
    globals_: Array
    legal: Array


class Lines:
    """So many lines on a square board, for one thread. A line that ends is replaced by another."""

    def __init__(
        self, size: int, count: int, openings: list[Array], rater: Rater, seed: list[int]
    ) -> None:
        self.size, self.komi = size, np.zeros(count)
        self._movers = np.zeros(count, np.int64)
        self._openings, self._random = openings, np.random.default_rng(seed)
        self._steps, self._lengths = np.zeros((count, MOST_STEPS), STEP), np.zeros(count, np.int64)
        self._moves_left, self._noise = np.zeros(count, np.int64), np.zeros(count)
        self._has_ko = np.zeros(count, np.bool_)
        self._memory = BoardState.blank(), Scratch.blank(), rater, np.empty(MAX_CANDIDATES)
        self._points = np.array([point_at(at % size, at // size) for at in range(size * size)])
        self._start(np.arange(count))

    @property
    def signs(self) -> Array:
        """1 where Black is to move, and -1 where White is."""
        return np.where(self._movers == BLACK, 1, -1)

    def positions(self) -> Positions:
        """Where the lines stand now."""
        count, area = len(self.komi), self.size**2
        positions = Positions(
            np.zeros((count, area), PointInput.dtype),
            np.zeros((count, area + 1), np.float32),
            np.zeros((count, area, FEATURES), np.uint8),
            np.zeros((count, GLOBALS), np.float32),
            np.ones((count, area + 1), np.bool_),
        )
        lines = self._steps, self._lengths, self._movers, self.komi, self._has_ko
        _fill(self.size, lines, self._memory, positions)
        return positions

    def is_fair(self, leads: Array) -> Array:
        """Whether each komi is near Black's lead. Where it is not, the teacher plays slackly."""
        return abs(self.komi - self._within_limits(leads)) <= 0.8 * self.size

    def advance(self, leads: Array, best_moves: Array, wide_moves: Array) -> None:
        """Play one of two moves in each line whose komi was fair. They are in board order."""
        random, count, goes_on = self._random, len(leads), self.is_fair(leads)
        aims = self._within_limits(leads + random.normal(0, self.size / 4, count))
        self.komi = DEFAULT_KOMI + 2 * np.round((aims - DEFAULT_KOMI) / 2)
        moves = np.where(random.random(count) < self._noise, wide_moves, best_moves)
        is_pass = moves == self.size**2
        skips = (random.random(count) < SHARE_OF_SKIPPED_TURNS) & ~self._has_ko
        playing = np.flatnonzero(goes_on & ~is_pass & ~skips)
        ends = playing, self._lengths[playing]
        self._steps["point"][ends] = self._points[moves[playing]]
        self._steps["colour"][ends], self._steps["is_move"][ends] = self._movers[playing], True
        self._lengths[playing] += 1
        self._movers[goes_on] = BLACK + WHITE - self._movers[goes_on]
        self._moves_left -= 1
        is_over = is_pass | (self._moves_left < 0) | (self._lengths == MOST_STEPS)
        self._start(np.flatnonzero(is_over))

    def _within_limits(self, komi: Array) -> Array:
        """A more extreme komi would confuse the teacher."""
        return komi.clip(DEFAULT_KOMI - 3 * self.size, DEFAULT_KOMI + 3 * self.size)

    def _start(self, lines: Array) -> None:
        random, count = self._random, len(lines)
        kinds = np.where(random.random((count, 1)) < SHARE_OF_LONG_LINES, LONG, SHORT)
        self._moves_left[lines], self._noise[lines] = random.geometric(1 / kinds[:, 0]), kinds[:, 1]
        self.komi[lines] = DEFAULT_KOMI
        games = random.integers(len(self._openings), size=count).tolist()
        shares = (random.random(count) / (1 - SHARE_OF_ENDS)).clip(max=1).tolist()
        for line, game, share in zip(lines.tolist(), games, shares, strict=True):
            steps = self._openings[game][: MOST_STEPS - 1]
            set_up = len(steps) - np.count_nonzero(steps["is_move"])
            length = set_up + round(share * (len(steps) - set_up))
            self._steps[line, :length], self._lengths[line] = steps[:length], length
            self._movers[line] = _mover_after(steps, length)


def _mover_after(steps: Array, length: int) -> int:
    if length < len(steps) and steps[length]["is_move"]:
        return steps[length]["colour"]
    return WHITE if length and steps[length - 1]["colour"] == BLACK else BLACK


@guest
def _fill(size: int, lines: tuple, memory: tuple, positions: Positions) -> None:
    steps, lengths, movers, komi, has_ko = lines
    board, scratch, rater, strengths = memory
    for line in range(len(lengths)):
        replay(board, size, size, steps[line][: lengths[line]])
        board.to_move, has_ko[line] = movers[line], board.ko_point != NO_POINT
        encode(board, scratch.encoding)
        inputs = positions.inputs[line]
        for index in range(size * size):
            inputs[index] = scratch.encoding.inputs[index]
        fill_priors(board, rater, strengths, positions.log_priors[line], inputs)
        for_teacher = positions.planes[line], positions.globals_[line], positions.legal[line]
        fill_inputs(board, komi[line], scratch, *for_teacher)
