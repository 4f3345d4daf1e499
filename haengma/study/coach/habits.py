"""Habits: what a player chooses more or less often than a stronger one would in the same positions.

A habit is a gamma of the player's own, on top of the stronger player's probabilities. The surest is
found first and then allowed for, so that the names which only come with it are not habits too.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from haengma.kernels import Array
from haengma.parallel import Workers
from haengma.policy import MoveEvaluator
from haengma.policy.measuring.named_moves import draw_moves, names_of
from haengma.records import Game
from haengma.rules import Colour
from haengma.study.analysts import GLANCE, Position, analyse_move
from haengma.study.coach.coaching import Coach
from haengma.study.coach.comparisons import THOROUGH, Comparison
from haengma.study.coach.homework import clarity_of
from haengma.study.coach.situations import labels_of_moves
from haengma.study.coach.wording import Mistake, mistake_of

FALSE_ALARMS = 0.05  # the chance that a player with no habit at all is told of one
MOST_HABITS, MOST_EXAMPLES = 8, 5
LEAST_FACTOR = 1.25  # on the odds, either way: a slighter habit is not worth a word

_BREADTH = 10  # a move is named with this many times its probability
_LEAST_COUNT = 5  # played and expected together, for a label to be tested
_LEAST_DISPERSION = 1.3  # a shape waits on the board, so its positions are not independent
_SLIGHTEST = 1e-4  # a probability
_MOST_COSTED, _LEAST_WEIGHT, _LARGEST_LOSS = 150, 0.2, 20.0
_LEAST_COST = 0.05  # points a game: less is a matter of style, and is not listed
_LEAST_LOSS_OF_AN_EXAMPLE = 1.0


class Example(NamedTuple):
    """A move in which a habit showed."""

    game: Game
    mistake: Mistake


@dataclass(frozen=True)
class Habit:
    """The player `played` so many such moves, and a stronger one is `expected` to play so many.

    `loss` is what the difference costs, in points a game.
    """

    name: str
    played: int
    expected: float
    loss: float
    examples: tuple[Example, ...]


class _Choice(NamedTuple):
    """One of the player's moves. The rest is by candidate, the one played first.

    A candidate that was drawn by lot has the `chances` of all that it stands for.
    """

    game: int
    number: int
    moves: list[str]
    labels: list[frozenset[str]]
    chances: Array
    probabilities: Array


class _Table(NamedTuple):
    """The candidates of all the choices, one after another."""

    starts: Array  # by choice
    games: Array  # by choice
    chances: Array
    has: dict[str, Array]  # by label: whether each candidate has it

    def shares(self, label: str, chances: Array) -> Array:
        """By choice: the probability that the move has a label."""
        sums = (np.add.reduceat(each, self.starts) for each in (chances * self.has[label], chances))
        return np.divide(*sums)

    def played(self, label: str) -> Array:
        """By choice: whether it has."""
        return self.has[label][self.starts]


def find_habits(
    sides: Sequence[tuple[Game, Colour]], stronger: MoveEvaluator, coach: Coach, workers: Workers
) -> list[Habit]:
    """The habits that cost points, of whoever played these colours, the costliest first."""
    by_game = (_choices(index, *side, stronger) for index, side in enumerate(sides))
    choices = [each for some in workers.track("Naming moves", by_game, len(sides)) for each in some]
    if not choices:
        return []
    table, games = _table_of(choices), [game for game, _ in sides]
    labels = list(_significant(table))
    habits = workers.map(_habit, labels, table, choices, games, coach)
    found = workers.track("Counting the cost", habits, len(labels))
    return sorted(filter(None, found), key=lambda habit: -habit.loss)


def _choices(index: int, game: Game, side: Colour, stronger: MoveEvaluator) -> list[_Choice]:
    choices, random, moves = [], np.random.default_rng(game.move_count), game.choices
    for number, (colour, vertex) in moves.items():
        if colour != side or vertex == "pass":
            continue
        board, last_names = game.board(number - game.first_number + 1), frozenset[str]()
        probabilities = stronger.probabilities(board)[:-1]
        probabilities /= probabilities.sum()
        chances = {vertex: 0.0} | {
            board.vertex_at(place): probabilities[place] * weight
            for place, weight in zip(*draw_moves(probabilities, _BREADTH, random), strict=True)
        }
        last = moves.get(number - 1) if board.state.move_count else None
        if last and last.colour != side and last.vertex != "pass":
            last_names = names_of(game.board(number - game.first_number), last.vertex)
        labels = list(labels_of_moves(board, chances, last_names).values())
        row = np.array(list(chances.values())) + _SLIGHTEST / len(chances)
        own = probabilities[list(map(board.index_of, chances))]
        choices.append(_Choice(index, number, list(chances), labels, row / row.sum(), own))
    return choices


def _table_of(choices: Sequence[_Choice]) -> _Table:
    chances = np.concatenate([each.chances for each in choices])
    has = defaultdict[str, Array](lambda: np.zeros(len(chances), np.bool_))
    for place, labels in enumerate(labels for each in choices for labels in each.labels):
        for label in labels:
            has[label][place] = True
    starts = np.cumsum([0, *(len(each.moves) for each in choices[:-1])])
    games = np.array([each.game for each in choices])
    return _Table(starts, games, chances, dict(sorted(has.items())))


def _significant(table: _Table) -> Iterator[str]:
    """The labels that pass a likelihood-ratio test, with Bonferroni's correction."""
    chances = table.chances
    labels = [
        label
        for label in table.has
        if table.played(label).sum() + table.shares(label, chances).sum() >= _LEAST_COUNT
    ]
    bar = NormalDist().inv_cdf(FALSE_ALARMS / 2 / max(len(labels), 1)) ** 2
    plain = {label: _test(table, label, chances) for label in labels}
    labels = [label for label in labels if plain[label][0] >= bar]
    for _ in range(MOST_HABITS):
        tests = {label: _test(table, label, chances) for label in labels}
        labels = [
            label
            for label, (statistic, gamma) in tests.items()
            if statistic >= bar and (gamma > 1) == (plain[label][1] > 1)
        ]
        if not labels:
            return
        labels.remove(surest := max(labels, key=tests.__getitem__))
        chances = np.where(table.has[surest], tests[surest][1], 1) * chances
        yield surest


def _test(table: _Table, label: str, chances: Array) -> tuple[float, float]:
    """The statistic, which is chi-squared if there is no habit, and the player's own gamma."""
    played, shares = table.played(label), table.shares(label, chances)
    is_choice = (shares > 0) & (shares < 1)
    played, games = played[is_choice], table.games[is_choice]
    shares, gamma = shares[is_choice].clip(_SLIGHTEST, 1 - _SLIGHTEST), 1.0
    for _ in range(100):  # minorization-maximization, with a weak prior
        totals = gamma * shares + 1 - shares
        gamma = (played.sum() + 0.5) / ((shares / totals).sum() + 1 / (gamma + 1))
    if abs(math.log(gamma)) < math.log(LEAST_FACTOR):
        return 0.0, gamma
    fitted = gamma * shares / (totals := gamma * shares + 1 - shares)
    statistic = 2 * (played.sum() * math.log(gamma) - np.log(totals).sum())
    # If the games differ among themselves by more than chance, each move is worth that much less.
    dispersion = (np.bincount(games, played - fitted) ** 2).sum() / (fitted * (1 - fitted)).sum()
    return statistic / max(dispersion, _LEAST_DISPERSION), gamma


def _habit(
    label: str, table: _Table, choices: Sequence[_Choice], games: Sequence[Game], coach: Coach
) -> Habit | None:
    """None if it costs nothing, or no more than the standard error of its cost.

    It shows where a stronger player might have chosen otherwise, and weighs by that chance.
    """
    played, shares = table.played(label), table.shares(label, table.chances)
    excess = played.sum() - shares.sum()
    weights = np.maximum((played - shares) * np.sign(excess), 0)
    shown = np.flatnonzero(weights >= min(_LEAST_WEIGHT, weights.max()))
    shown = np.sort(np.random.default_rng(0).permutation(shown)[:_MOST_COSTED])

    def compared(index: int, effort: int) -> Comparison:
        """With the stronger player's likeliest move that differs in this one thing."""
        game, number, moves, labels, _, chances = choices[index]
        other = (chances * [(label in each) != played[index] for each in labels]).argmax()
        before = Position.of(games[game], number)
        ours, theirs = (analyse_move(coach.analyst, before, moves[at], effort) for at in (0, other))
        return Comparison(number, ours, theirs, theirs.lead - ours.lead)

    def clarity(choice: _Choice) -> float:
        return clarity_of(games[choice.game].position(choice.number), coach)

    losses = np.array([compared(index, GLANCE).loss for index in shown.tolist()])
    clipped, parts = (
        losses.clip(-_LARGEST_LOSS, _LARGEST_LOSS),
        weights[shown] / weights[shown].sum(),
    )
    loss = float((mean := parts @ clipped) * abs(excess) / len(games))
    if loss < _LEAST_COST or mean < np.linalg.norm(parts * (clipped - mean)):
        return None
    examples, order = [], np.argsort(-losses * weights[shown], kind="stable")
    costly = shown[order[losses[order] >= _LEAST_LOSS_OF_AN_EXAMPLE][: 3 * MOST_EXAMPLES]]
    for index in sorted(costly, key=lambda at: -clarity(choices[at]))[: MOST_EXAMPLES + 2]:
        game, comparison = games[choices[index].game], compared(index, THOROUGH)
        if comparison.loss >= _LEAST_LOSS_OF_AN_EXAMPLE:
            mistake = mistake_of(game, comparison, coach)
            ours, theirs = (label, mistake.better_name) if played[index] else (mistake.name, label)
            examples.append(Example(game, replace(mistake, name=ours, better_name=theirs)))
    kept = tuple(examples[:MOST_EXAMPLES])
    return Habit(label, int(played.sum()), float(shares.sum()), loss, kept)
