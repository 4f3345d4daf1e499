"""Whether a move is surely enough among the worst of its game to be worth a lesson.

Any one estimate of a loss is often wrong. Where the estimates have been calibrated, several are
weighed into the odds that KataGo would call the move one of the worst. Elsewhere, and with the
user's engine, a loss must stand out in its game.
"""

import math
from collections.abc import Mapping
from statistics import NormalDist
from typing import NamedTuple, Protocol

import numpy as np

from haengma.kernels import Array
from haengma.parallel import Workers
from haengma.rules.grid import colour_sign
from haengma.study.analysts import Position
from haengma.study.coach.coaching import Coach, suits_human
from haengma.study.coach.comparisons import THOROUGH, Comparison, Hints
from haengma.study.coach.course import Course
from haengma.study.coach.lookahead import Lookahead

WORST = 0.15  # of a game's moves
LEAST_LOSS = 1.5  # points
SURE, DOUBTFUL = 0.0, -1.0  # the least confidence for a lesson, and for one with a second reason

# From `recipes/suspicion.py`. By signal: the log-odds for each standard deviation within the game,
# and what is added for each beyond the first.
WEIGHTS = {
    "loss at a glance": (0.31, 0.22),
    "loss one move ahead": (0.36, 0.00),
    "loss two and three moves ahead": (0.12, 0.18),
    "loss further ahead": (0.10, 0.12),
    "loss since the turn before": (0.10, 0.31),
    "loss until the turn after": (0.09, 0.26),
    "odds of the move": (-0.22, -0.01),
    "disputed points": (0.46, -0.25),
    "size of the lead": (0.63, -0.35),
    "past the opening": (0.95, 0.00),
}
BIAS = -3.12

_FEWEST_STONES = 60  # of a game in which moves can be judged against each other
_OPENING = 120  # moves, over which the trust in a loss grows
_SURE_ODDS, _DOUBTFUL_ODDS, _ODDS_IN_AN_EPISODE = 0.5, -0.22, -2.0  # as logarithms
_STANDS_OUT = 2.7  # times the square root of the points that the least of the worst seems to lose
_DOUBTFUL_SHARE = 0.7  # of that loss
_SUSPECTS = 1.5  # for each mistake that is wanted


class Suspicion(Protocol):
    """About the moves of one game."""

    def suspects(self, hints: Mapping[int, Hints], wanted: int) -> list[int]:
        """The moves to look ahead from, among those that have `hints`, for so many mistakes."""

    def confidence(self, comparison: Comparison) -> float:
        """On a scale that has `SURE` and `DOUBTFUL`."""

    def joins_an_episode(self, number: int, loss: float) -> bool:
        """Whether a move that seems to have this loss is bad enough to be told with a worse one."""


def suspicion_of(course: Course, coach: Coach, workers: Workers) -> Suspicion:
    """The kind that suits the game and its analyst."""
    is_calibrated = suits_human(course.game) and len(course.stones) >= _FEWEST_STONES
    if is_calibrated and coach.analyst is coach.lookahead:
        odds = BIAS + signals_of(course, coach.lookahead, workers) @ np.ravel([*WEIGHTS.values()])
        return _ByOdds(dict(zip(course.stones, odds.tolist(), strict=True)))
    usual = np.quantile(list(map(course.drop, course.stones)), 1 - WORST)
    return _ByLoss(course, max(LEAST_LOSS, _STANDS_OUT * math.sqrt(max(usual, 0))))


class _ByOdds(NamedTuple):
    log_odds: dict[int, float]

    def suspects(self, hints: Mapping[int, Hints], wanted: int) -> list[int]:
        return [number for number in hints if self.log_odds[number] >= _DOUBTFUL_ODDS]

    def confidence(self, comparison: Comparison) -> float:
        if comparison.loss < LEAST_LOSS:
            return -math.inf
        return (self.log_odds[comparison.number] - _SURE_ODDS) / (_SURE_ODDS - _DOUBTFUL_ODDS)

    def joins_an_episode(self, number: int, loss: float) -> bool:
        return loss > 0 and self.log_odds[number] >= _ODDS_IN_AN_EPISODE


class _ByLoss(NamedTuple):
    course: Course
    sure_loss: float

    def suspects(self, hints: Mapping[int, Hints], wanted: int) -> list[int]:
        """Where much changes hands, a glance may have the place right and the size wrong."""
        course = self.course
        worst = sorted(hints, key=lambda at: -(course.drop(at) + course.lost(at).sum() / 2))
        hinted = (number for number, each in hints.items() if each.moves)
        return sorted({*worst[: round(_SUSPECTS * wanted)], *hinted})

    def confidence(self, comparison: Comparison) -> float:
        return (comparison.loss / self.sure_loss - 1) / (1 - _DOUBTFUL_SHARE)

    def joins_an_episode(self, number: int, loss: float) -> bool:
        return loss >= LEAST_LOSS


def signals_of(course: Course, lookahead: Lookahead, workers: Workers) -> Array:
    """A row for each stone, with two columns for each of the `WEIGHTS`."""
    followed = workers.map(_leads_ahead, course.glances, course, lookahead)
    ahead = np.array(list(workers.track("Looking ahead", followed, len(course.glances))))
    turns = np.array(list(course.stones)) - course.game.first_number
    signs = np.array([colour_sign(move.colour) for move in course.stones.values()])

    def fall(leads: Array, start: int = 0, end: int = 1) -> Array:
        before, after = (leads.take(turns + each, mode="clip") for each in (start, end))
        return signs * (before - after)

    glances = [course.glances[number] for number in course.stones]
    signals = {
        "loss at a glance": fall(ahead[:, 0]),
        "loss one move ahead": fall(ahead[:, 1]),
        "loss two and three moves ahead": fall(ahead[:, 2:4].mean(axis=1)),
        "loss further ahead": fall(ahead[:, 4:].mean(axis=1)),
        "loss since the turn before": fall(ahead[:, 0], start=-1),
        "loss until the turn after": fall(ahead[:, 0], end=3),
        "odds of the move": np.array([_odds(at, course, lookahead) for at in course.stones]),
        "disputed points": np.array([each.disputed for each in glances]),
        "size of the lead": np.abs([each.lead for each in glances]),
    }
    scores = {name: _normal_scores(each) for name, each in signals.items()}
    scores["past the opening"] = np.minimum((turns + 1) / _OPENING, 1)
    pairs = ((scores[name], np.maximum(scores[name] - 1, 0)) for name in WEIGHTS)
    return np.column_stack([column for pair in pairs for column in pair])


def _leads_ahead(number: int, course: Course, lookahead: Lookahead) -> Array:
    """Black's, along the likeliest line. If that ends early, the last lead stands for the rest."""
    position = Position.of(course.game, number)
    leads, _ = lookahead.follow(position, THOROUGH)
    return position.sign * np.take(leads, range(THOROUGH + 1), mode="clip")


def _odds(number: int, course: Course, lookahead: Lookahead) -> float:
    """Those of the stone that was played, against the likeliest move."""
    priors = lookahead.priors(board := course.game.position(number))
    return priors[board.index_of(course.stones[number].vertex)] / priors.max()


def _normal_scores(values: Array) -> Array:
    """Only their order counts: they become what a normal distribution has at the same places."""
    ordered = np.sort(values)
    places = sum(np.searchsorted(ordered, values, side) for side in ("left", "right"))
    return np.vectorize(NormalDist().inv_cdf)(places / (2 * len(values)))
