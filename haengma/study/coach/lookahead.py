"""The coach's own analyst: the state evaluator, averaged along the likeliest line of play.

For telling what a move loses, that mean is steadier than the score of a small alpha-beta search,
which seeks out the evaluator's errors, and it takes a fraction of the evaluations. The network
errs differently in each symmetry of the board, so each position is seen in one that its key picks.
"""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from haengma.kernels import Array
from haengma.policy import MoveEvaluator
from haengma.rules import Board
from haengma.rules.grid import SYMMETRIES
from haengma.study.analysts import Analysis, Position
from haengma.value import StateEvaluator

_LEAST_PRIOR = 1e-5  # that the policy head tells from a smaller one
_MOST_RIVALS, _LEAST_ODDS = 3, 0.15  # a move is tried if it has these odds against the likeliest


class Look(NamedTuple):
    """What one evaluation says of a position, from the mover's side. The lead is before komi."""

    lead: float
    ownership: Array
    logits: Array
    prior_weights: Array

    @classmethod
    def at(cls, board: Board, value: StateEvaluator, symmetry: int = 0) -> "Look":
        """Evaluate a board. The last two arrays end in the pass."""
        output, area = value.output(board, symmetry), board.width * board.height
        head = output.logits[: area + 1].copy(), output.prior_weights[: area + 1].copy()
        return cls(float(output.lead), output.ownership[:area].copy(), *head)

    def corrected(self, by_gammas: Array) -> Array:
        """The moves' probabilities by the policy head, given those by its model."""
        logs = self.logits + self.prior_weights * np.log(np.maximum(by_gammas, _LEAST_PRIOR))
        strengths = np.exp(logs - logs.max()) * (by_gammas > 0)
        return strengths / strengths.sum()


class Lookahead:
    """An `Analyst` that repeats no evaluation, and keeps about 5 kB for each position."""

    name, tolerance = "Haengma itself", math.inf

    def __init__(self, value: StateEvaluator, model: MoveEvaluator) -> None:
        self._value, self._model, self._has_head = value, model, value.was_fitted_with(model)
        self._looks: dict[int, Look] = {}
        self._disputed: dict[int, float] = {}

    def look(self, board: Board) -> Look:
        """The one evaluation of a position, or the mean that `scrutinise` has left."""
        if (key := board.position_key()) not in self._looks:
            self._looks[key] = Look.at(board, self._value, key % SYMMETRIES)
        return self._looks[key]

    def scrutinise(self, board: Board) -> float:
        """Look in every symmetry, and keep the mean. Returns the points that they disagree on."""
        if (key := board.position_key()) not in self._disputed:
            turns = (each for each in range(SYMMETRIES) if each != key % SYMMETRIES)
            others = (Look.at(board, self._value, each) for each in turns)
            leads, owned, *head = zip(self.look(board), *others, strict=True)
            means = (np.mean(each, axis=0) for each in (owned, *head))
            self._looks[key] = Look(statistics.fmean(leads), *means)
            self._disputed[key] = float(np.std(owned, axis=0).sum())
        return self._disputed[key]

    def priors(self, board: Board) -> Array:
        """The probability of each move in strong play, in board order and then of the pass."""
        by_gammas = self._model.probabilities(board)
        return self.look(board).corrected(by_gammas) if self._has_head else by_gammas

    def likeliest(self, board: Board, least_odds: float = _LEAST_ODDS) -> dict[str, float]:
        """The few stones that are worth trying, with their priors, the likeliest first."""
        priors = self.priors(board)[:-1]
        places = np.argsort(-priors, kind="stable")[:_MOST_RIVALS].tolist()
        least = least_odds * priors[places[0]]
        return {board.vertex_at(at): priors.item(at) for at in places if priors[at] > least}

    def lead(self, position: Position) -> float:
        """The mover's at a glance, after komi."""
        return self.look(position.board).lead - position.sign * position.by_area().komi

    def analyse(self, position: Position, effort: int) -> Analysis:
        """See `Analyst`."""
        leads, line = self.follow(position, effort)
        return Analysis(statistics.fmean(leads), line)

    def follow(self, position: Position, effort: int) -> tuple[list[float], tuple[str, ...]]:
        """The mover's lead now and after each move of the likeliest line, and that line.

        A pass is not tried, as it would count dead stones as alive.
        """
        leads, line = [self.lead(position)], list[str]()
        while len(line) < effort and (move := self._best_move(position)):
            line.append(move)
            position = position.after(move)
            leads.append((-1) ** len(line) * self.lead(position))
        return leads, tuple(line)

    def trust(self, position: Position, move: str) -> float:
        """See `Analyst`. Where it would play a move itself, it is often the glance that errs."""
        return 1 - math.sqrt(self.priors(position.board)[position.board.index_of(move)])

    def ownership_along(self, position: Position, line: Sequence[str]) -> Array:
        """Each point's, from the first mover's side, as a mean over the moves of a line."""
        rows, sign = [], position.sign
        for move in line:
            position = position.after(move)
            rows.append(sign * position.sign * self.look(position.board).ownership)
        return np.mean(rows, axis=0)

    def ownership_after(self, position: Position, move: str, more: int) -> Array:
        """The same after a move and so many `more` of the likeliest, in all symmetries."""
        later = position.after(move)
        for _ in range(more):
            later = later.after(next(iter(self.likeliest(later.board)), "pass"))
        return position.sign * self._value.estimate(later.board)[2]

    def _best_move(self, position: Position) -> str | None:
        """A move must gain a point for each nat by which it is less likely than another."""
        priors = self.likeliest(position.board)

        def worth(move: str) -> float:
            return math.log(priors[move]) - self.lead(position.after(move))

        return max(priors, key=worth, default=None)
