"""Finding the few mistakes of a game that are worth a lesson.

A glance at every position shows where the lead seems to fall. The less doubt is left that a move is
among the worst, the further the analyst looks ahead from it, and only then is a better move sought.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from haengma.parallel import Workers
from haengma.records import Game
from haengma.rules import Colour
from haengma.study.analysts import Position
from haengma.study.coach.coaching import Coach
from haengma.study.coach.comparisons import (
    THOROUGH,
    Comparison,
    Hints,
    beside_best_play,
    beside_natural_move,
)
from haengma.study.coach.course import Course
from haengma.study.coach.episodes import Episode, Miss, episode_with
from haengma.study.coach.lessons import in_teaching_order
from haengma.study.coach.oversights import overlooked_at
from haengma.study.coach.wording import Mistake, mistake_of

LEAST_LOSS = 1.5  # points

_BRIEF = 1  # move of looking ahead
_FIRST_ROUND, _SECOND_ROUND = 2.2, 1.3  # a side's suspects, for each mistake that is wanted
_LEAST_WANTED = 10  # so that a shorter list is the start of a longer one
_WORST = 0.15  # of a game's moves
_STANDS_OUT = 2.7  # times the square root of the points that the least of those seems to lose
_IF_READ = 0.7  # of that loss is enough, if reading bears it out

_Found = tuple[Comparison, Episode]


def find_mistakes(
    game: Game, coach: Coach, top: int, workers: Workers, sides: Collection[Colour] = tuple(Colour)
) -> tuple[list[float], list[Mistake]]:
    """Black's lead after each move of the file, and at most `top` mistakes of these `sides`."""
    course = Course.of(game, coach, workers)
    return course.leads_after_moves(), _mistakes(course, coach, top, workers, sides)


def _mistakes(
    course: Course, coach: Coach, top: int, workers: Workers, sides: Collection[Colour]
) -> list[Mistake]:
    """In teaching order. The sides take turns at the `top` places, for as long as both have any."""
    numbers = [number for number, move in course.stones.items() if move.colour in sides]
    if not (top and numbers):
        return []
    readings = workers.track("Reading", workers.map(overlooked_at, numbers, course), len(numbers))
    usual = np.quantile(list(map(course.drop, course.stones)), 1 - _WORST)
    least = max(LEAST_LOSS, _STANDS_OUT * math.sqrt(max(usual, 0)))
    search = _Search(course, coach, dict(zip(numbers, readings, strict=True)), workers)
    suspects = search.suspects(max(top, _LEAST_WANTED) * len(sides))
    episodes = _taking_turns(search.episodes(suspects, _IF_READ * least), course)
    told: list[tuple[Mistake, Episode]] = []
    for comparison, episode in workers.track("Reading the stakes", episodes, len(episodes)):
        if len(told) < top:
            mistake = replace(mistake_of(course.game, comparison, coach), episode=episode.moves)
            told += [(mistake, episode)] if mistake.stakes or comparison.loss >= least else []
    return in_teaching_order(told, course, coach)


def _taking_turns(found: Iterable[_Found], course: Course) -> list[_Found]:
    """Each side's worst, then each side's second worst, and so on."""
    counts, turns = Counter[Colour](), []
    for each in sorted(found, key=lambda each: -each[0].loss):
        counts[side := course.stones[each[0].number].colour] += 1
        turns.append((counts[side], each))
    return [each for _, each in sorted(turns, key=lambda turn: turn[0])]


class _Search(NamedTuple):
    """Among the moves that have `hints`."""

    course: Course
    coach: Coach
    hints: dict[int, Hints]
    workers: Workers

    def suspects(self, wanted: int) -> list[Comparison]:
        """The moves that still seem worst after the last round, the worst first."""
        course, hinted = self.course, [at for at, hints in self.hints.items() if hints.moves]
        # Where much changes hands, a glance may be right about the place and wrong about the size.
        numbers = sorted(self.hints, key=lambda at: -(course.drop(at) + course.lost(at).sum() / 2))
        first = self._compared([*numbers[: round(_FIRST_ROUND * wanted)], *hinted], _BRIEF)
        second = [each.number for each in first[: round(_SECOND_ROUND * wanted)]]
        return [each for each in self._compared(second, THOROUGH) if each.loss > 0]

    def episodes(self, suspects: list[Comparison], least: float) -> list[_Found]:
        """Each with its worst move, if a better one is found that saves the `least` points."""
        misses = {each.number: self._miss(each) for each in suspects}
        heads, told = dict[int, Comparison](), dict[int, Episode]()
        for suspect in self.workers.track("Looking for better moves", suspects, len(suspects)):
            number = suspect.number
            if suspect.loss < least or any(number in each.moves for each in told.values()):
                continue
            position = Position.of(self.course.game, number)
            heads[number] = beside_natural_move(suspect, position, self.coach, self.hints[number])
            if heads[number].loss >= least:
                misses[number] = self._miss(heads[number])
                told |= episode_with(number, misses, self.course, told)
        return [(heads[number], episode) for number, episode in told.items()]

    def _compared(self, numbers: list[int], effort: int) -> list[Comparison]:
        numbers = list(dict.fromkeys(numbers))
        searches = self.workers.map(self._compare, numbers, effort)
        found = self.workers.track("Searching the doubtful moves", searches, len(numbers))
        return sorted(found, key=lambda each: -each.loss)

    def _compare(self, number: int, effort: int) -> Comparison:
        position, move = Position.of(self.course.game, number), self.course.stones[number].vertex
        return beside_best_play(number, position, move, self.coach, effort, self.hints[number])

    def _miss(self, comparison: Comparison) -> Miss:
        lost = comparison.lost(Position.of(self.course.game, comparison.number), self.coach)
        due, reply = comparison.better.line[0], next(iter(comparison.played.line[1:]), None)
        return Miss(comparison.loss, np.maximum(lost, 0), due, reply)
