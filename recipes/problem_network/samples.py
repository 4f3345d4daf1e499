"""Samples that teach a value network life and death, on the framed boards that the solver searches.

A teacher labels the positions that a search reaches from a book's line. It often misjudges a
problem at its start, but seldom at the end of the book's line. So each position of that line gets
the book's move, and the teacher's ownership at the end.
"""

import contextlib
import dataclasses
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from haengma.errors import HaengmaError
from haengma.kernels import Array
from haengma.learning.samples.self_player import SelfPlayer, sure_policy
from haengma.learning.samples.teacher import Teacher
from haengma.learning.training_samples import Label, TrainingSample
from haengma.records import read_games
from haengma.rules import Board
from haengma.rules.grid import vertex_of
from haengma.solver.problems.life_and_death import Problem
from haengma.solver.problems.tsumego import parse_cell
from haengma.value.output import logistic

_MOST_POINTS = 200  # of a frame; a larger one is hardly a problem of life and death
_MOVES_SEARCHED = 3  # on average, from where the book's line is left
_FROM_THE_START, _OTHER_MOVER = 0.3, 0.15  # shares of the searches
_SPREAD = 3.0  # of a lead, in points


class FramedProblem(NamedTuple):
    """A problem in its frame, and as much of the book's line as can be played there."""

    board: Board
    line: list[str]

    def after(self, moves: int) -> Board:
        """The position after so many moves of the line."""
        board = self.board.copy()
        for move in self.line[:moves]:
            board.play(move)
        return board


def framed_problems(archive: str) -> Iterator[FramedProblem]:
    """Those that have a line."""
    for game in read_games(archive):
        line, frame = list[str](), None
        with contextlib.suppress(HaengmaError):
            real = game.board(1)
            frame = Problem(real, None, None, None).wide
            board = frame.board.copy()
            for move in game.moves:
                cell = parse_cell(real, move.vertex)
                if move.colour != board.to_move or not frame.has(cell):
                    break
                board.play(vertex := vertex_of(frame.point(cell)))
                line.append(vertex)
        if frame and line and frame.board.width * frame.board.height <= _MOST_POINTS:
            yield FramedProblem(frame.board, line)


def book_samples(
    problem: FramedProblem, teacher: Teacher, random: np.random.Generator
) -> Iterator[TrainingSample]:
    """One for each move of the line."""
    for end in teacher.label([problem.after(len(problem.line))]):
        for moves, move in enumerate(problem.line):
            board = problem.after(moves)
            yield _sample(TrainingSample.of(board, end.label), sure_policy(board, move), random)


def searched_samples(
    problem: FramedProblem,
    player: SelfPlayer,
    teacher: Teacher,
    searches: int,
    random: np.random.Generator,
) -> list[TrainingSample]:
    """Those of so many short games, each from some way into the line."""

    def reached() -> Iterator[Board]:
        for _ in range(searches):
            is_start = random.random() < _FROM_THE_START
            board = problem.after(0 if is_start else int(random.integers(len(problem.line) + 1)))
            if random.random() < _OTHER_MOVER:
                board = board.with_stones([], None)
                board.to_move = board.to_move.opponent
            yield board
            yield from player.play(board, int(random.geometric(1 / _MOVES_SEARCHED)), random)

    return [_sample(each, each.label.policy, random) for each in teacher.label(reached())]


def _sample(sample: TrainingSample, policy: Array, random: np.random.Generator) -> TrainingSample:
    """A frame is so one-sided that only the teacher's ownership can be trusted."""
    ownership, miss = sample.label.ownership, random.normal(0, _SPREAD)
    label = Label(logistic(-miss / _SPREAD), float(ownership.sum()), ownership, policy)
    return dataclasses.replace(sample, komi=label.lead + miss, label=label)
