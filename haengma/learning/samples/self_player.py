"""One game of self-play, and the positions that its searches reach.

A search steers toward its evaluator's mistakes, so those positions are the ones to be labelled.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from haengma.errors import require_range
from haengma.kernels import Array
from haengma.learning.samples.teacher import Teacher
from haengma.learning.training_samples import Label, TrainingSample
from haengma.parallel import Pool
from haengma.player import final_status
from haengma.policy import MoveEvaluator
from haengma.records import Game
from haengma.rules import Board
from haengma.rules.board import DEFAULT_KOMI
from haengma.rules.grid import PASS, colour_sign
from haengma.rules.state import follows_a_pass
from haengma.search.deepening import DeepeningThread, follow
from haengma.search.guidance import techniques_for
from haengma.search.move_filter import sensible_mask
from haengma.search.settings import Limits
from haengma.value import StateEvaluator

_LINES_KEPT = 3  # of each search, besides the end of its main line
_SHARES_OF_NOISE = (0.05, 0.1, 0.1, 0.4)  # a game draws one: how many of its moves are not searched
_FLATTENING = 0.6  # the power of the gammas by which those moves are drawn
_SHARE_OF_ENDS = 0.1  # of the openings, that are whole records
_FIRST_MOVES = 2  # are always drawn, for variety
_MOVES_PER_POINT = 3
_MOVES_BETWEEN_SAMPLES, _WIDE_MOVES = 8, 2  # without a search; neighbours teach much the same
_TEACHERS_SHARE = 0.65  # of the moves, when the teacher plays


@dataclass(frozen=True)
class Schedule:
    """Where games start: some way into one of the `openings`, or else on a board of one of `sizes`.

    With a `length`, a game from an opening breaks off after that many moves on average.
    """

    sizes: Sequence[tuple[int, int]] = ((9, 9),)
    openings: Sequence[Game] = ()
    length: int | None = None

    def __post_init__(self) -> None:
        require_range("the length", 1 if self.length is None else self.length, 1)

    def start(self, share: float, random: np.random.Generator) -> tuple[Board, int]:
        """A board and the most moves to play, once a `share` of the games has been played.

        The sizes take turns in long runs, as a teacher is slow to change from one to another.
        """
        size = self.sizes[int(share * len(self.sizes))]
        board, most = Board(*size), _MOVES_PER_POINT * size[0] * size[1]
        game = self.openings[int(random.integers(len(self.openings)))] if self.openings else None
        if game is None or (game.width, game.height) != size:
            return board, most
        moves = game.steps["point"][game.steps["is_move"]].tolist()
        stones = moves.index(PASS) if PASS in moves else len(moves)
        played = stones if random.random() < _SHARE_OF_ENDS else int(random.integers(stones + 1))
        board = game.board(played + 1, ko=board.ko)
        board.komi = DEFAULT_KOMI
        return board, min(int(random.geometric(1 / self.length)), most) if self.length else most


class SelfPlayer:
    """Plays itself. The komi follows the lead, so that both sides always try to win.

    The `noise` is the share of the moves that the gammas draw, in place of the search or teacher.
    """

    def __init__(
        self,
        value: StateEvaluator,
        evaluator: MoveEvaluator,
        limits: Limits,
        noise: float | None = None,
    ) -> None:
        self._evaluator, self._value, self._limits, self._noise = evaluator, value, limits, noise
        techniques = techniques_for(evaluator, value)
        self._threads = Pool(lambda: DeepeningThread(evaluator, value, techniques))

    def play(self, board: Board, moves: int, random: np.random.Generator) -> Iterator[Board]:
        """Play on `board`. Yields positions that searches reached, each good until the next."""
        noise = random.choice(_SHARES_OF_NOISE) if self._noise is None else self._noise
        komi = board.komi
        lead = self._value.assess(board, symmetries=1).score + komi
        for _ in range(moves):
            board.komi = _near_fair(board, lead, random)
            with self._threads.borrow() as thread:
                result, lines = thread.find_move(board, self._limits), thread.sampled_lines()
            lead = board.komi + colour_sign(board.to_move) * result.score
            random.shuffle(lines)
            yield from _visits(board, [result.line, *lines[:_LINES_KEPT]])
            is_drawn = board.state.move_count < _FIRST_MOVES or random.random() < noise
            move = self._draw(board, random) if is_drawn and result.move != "pass" else "pass"
            board.play(result.move if move == "pass" else move)  # only the search ends a game
            if board.is_over():
                break
        board.komi = komi

    def sample(self, board: Board, moves: int, random: np.random.Generator) -> Iterator[Board]:
        """Play on `board` with moves drawn from the gammas. Yields it now and then, and at the end.

        The moves just before each yield are drawn widely, like those that a search would try.
        """
        komi = board.komi
        for left in reversed(range(moves)):
            if left % _MOVES_BETWEEN_SAMPLES == 0:
                board.komi = _near_fair(board, self._value.estimate(board, symmetries=1)[0], random)
                yield board
            if left == 0:
                break
            is_wide = 0 < left % _MOVES_BETWEEN_SAMPLES <= _WIDE_MOVES
            if (move := self._draw(board, random, _FLATTENING if is_wide else 1)) == "pass":
                break
            board.play(move)
        board.komi = komi

    def follow_teacher(
        self, teacher: Teacher, board: Board, moves: int, random: np.random.Generator
    ) -> Iterator[TrainingSample]:
        """Play on `board` without a search, mostly as the teacher suggests. Yields its labels."""
        komi, vertices = board.komi, [*board.vertices(), "pass"]
        teachers_share = _TEACHERS_SHARE if self._noise is None else 1 - self._noise
        for _ in range(moves):
            if not (samples := teacher.label([board])):
                break
            yield samples[0]
            label = samples[0].label
            board.komi = _near_fair(board, label.lead, random)
            if random.random() < teachers_share:
                move = vertices[random.choice(len(vertices), p=label.policy / label.policy.sum())]
            else:
                move = self._draw(board, random)
            if move == "pass" or not board.is_legal(move):
                break
            board.play(move)
        board.komi = komi

    def label_by_search(self, board: Board, limits: Limits) -> Label:
        """What a deeper search finds: its move, and the position at the end of its line."""
        with self._threads.borrow() as thread:
            result, end = thread.find_move(board, limits), board.copy()
        follow(end, result.line)
        found = self._value.assess(end)
        ownership = np.array(list(found.ownership.values()))
        lead = found.score + board.komi
        return Label(found.win_probability, lead, ownership, sure_policy(board, result.move))

    def _draw(self, board: Board, random: np.random.Generator, power: float = _FLATTENING) -> str:
        totals = (self._evaluator.probabilities(board) ** power * sensible_mask(board)).cumsum()
        if not totals[-1]:
            return "pass"
        return board.vertex_at(int(totals.searchsorted(random.random() * totals[-1], "right")))


def samples_from_outcome(end: Board, first_move: int) -> Iterator[TrainingSample]:
    """A finished game's positions after `first_move` moves, each labelled by how it ended."""
    status, board = final_status(end), end.copy()
    ownership = np.array([status.owners[vertex] for vertex in end.vertices()], float)
    win, lead = 0.5 + np.sign(status.score) / 2, status.score + end.komi
    for move in reversed(end.moves[first_move:]):
        board.undo()
        if board.is_legal(move.vertex, move.colour):  # no model has a suicide among its moves
            policy = sure_policy(board, move.vertex)
            yield TrainingSample.of(board, Label(win, lead, ownership, policy))


def sure_policy(board: Board, move: str) -> Array:
    """A policy that is sure of one move."""
    return np.array([*board.vertices(), "pass"]) == move


def _near_fair(board: Board, lead: float, random: np.random.Generator) -> float:
    """A komi like 5.5 or 7.5 near Black's lead, but not so extreme as to confuse a teacher."""
    side = (board.width + board.height) // 2
    steps = round((lead - DEFAULT_KOMI + random.normal(0, side / 4)) / 2)
    return DEFAULT_KOMI + 2 * min(max(steps, -3 * side // 2), 3 * side // 2)


def _visits(board: Board, lines: list[tuple[str, ...]]) -> Iterator[Board]:
    """The end of each line, unless that is a pass: a teacher would count on ending the game."""
    for line in dict.fromkeys(lines):
        follow(board, line)
        if not follows_a_pass(board.state):
            yield board
        for _ in line:
            board.undo()
