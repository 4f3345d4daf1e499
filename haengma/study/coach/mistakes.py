"""Finding the few mistakes of a game that are worth a lesson.

A glance at every position shows where the lead seems to fall. The less doubt is left that a move is
among the worst, the further the analyst looks ahead from it, and only then is a better move sought.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from haengma.parallel import Workers
from haengma.records import Game
from haengma.rules import Colour
from haengma.study.analysts import Position
from haengma.study.coach.coaching import Coach
from haengma.study.coach.comparisons import (
    THOROUGH,
    Comparison,
    beside_best_play,
    beside_natural_move,
)
from haengma.study.coach.course import Course
from haengma.study.coach.episodes import Episode, Miss, episode_around
from haengma.study.coach.lessons import in_teaching_order
from haengma.study.coach.wording import Mistake, mistake_of

LEAST_LOSS = 1.5  # points

# Each round looks so many moves ahead, from so many suspects for each mistake that is wanted.
_ROUNDS = (1, 5), (THOROUGH, 2.5)
_LEAST_WANTED = 10  # so that a shorter list is the start of a longer one
_WORST = 0.15  # of a game's moves
_STANDS_OUT = 0.6  # of what the least of those seems to lose


def find_mistakes(
    game: Game, coach: Coach, top: int, workers: Workers, sides: Collection[Colour] = tuple(Colour)
) -> tuple[list[float], list[Mistake]]:
    """Black's lead after each move of the file, and at most `top` mistakes of these `sides`."""
    course = Course.of(game, coach, workers)
    return course.leads_after_moves(), mistakes_in_course(course, coach, top, workers, sides)


def mistakes_in_course(
    course: Course, coach: Coach, top: int, workers: Workers, sides: Collection[Colour]
) -> list[Mistake]:
    """In teaching order. The sides take turns at the `top` places, for as long as both have any."""
    if not (top and course.stones):
        return []
    suspects = _suspects(course, coach, max(top, _LEAST_WANTED), workers, sides)
    found: dict[Colour, list[tuple[Comparison, Episode]]] = {side: [] for side in sides}
    for comparison, episode in _episodes(suspects, course, coach, workers):
        found[course.stones[comparison.number].colour].append((comparison, episode))
    by_turn = [(turn, *each) for own in found.values() for turn, each in enumerate(own)]
    by_turn.sort(key=lambda each: (each[0], -each[1].loss))
    told = [
        (replace(mistake_of(course.game, comparison, coach), episode=episode.moves), episode)
        for _, comparison, episode in workers.track("Reading", by_turn[:top], len(by_turn[:top]))
    ]
    return in_teaching_order(told, course, coach)


def _suspects(
    course: Course, coach: Coach, wanted: int, workers: Workers, sides: Collection[Colour]
) -> list[Comparison]:
    """The moves that still seem worst after the last round, the worst first."""
    numbers = [number for number, move in course.stones.items() if move.colour in sides]
    # Where much changes hands, a glance may be right about the place and wrong about the size.
    numbers.sort(key=lambda at: -(course.drop(at) + course.lost(at).sum() / 2))
    for effort, breadth in _ROUNDS:
        numbers = numbers[: round(breadth * wanted * len(sides) / len(Colour))]
        searches = workers.map(_compare, numbers, course, coach, effort)
        compared = workers.track("Searching the doubtful moves", searches, len(numbers))
        found = sorted(compared, key=lambda each: -each.loss)
        numbers = [each.number for each in found]
    return found


def _compare(number: int, course: Course, coach: Coach, effort: int) -> Comparison:
    position, move = Position.of(course.game, number), course.stones[number].vertex
    return beside_best_play(number, position, move, coach, effort)


def _episodes(
    suspects: list[Comparison], course: Course, coach: Coach, workers: Workers
) -> Iterator[tuple[Comparison, Episode]]:
    """Each with its worst move, if that stands out in this game and a better one is found."""
    drops = list(map(course.drop, course.stones))
    least = max(LEAST_LOSS, _STANDS_OUT * np.quantile(drops, 1 - _WORST))
    suspects = [each for each in suspects if each.loss > 0]
    misses = {each.number: _miss(each, course, coach) for each in suspects}
    told = set[int]()
    for suspect in workers.track("Looking for better moves", suspects, len(suspects)):
        if suspect.number in told or suspect.loss < least:
            continue
        found = beside_natural_move(suspect, Position.of(course.game, suspect.number), coach)
        if found.loss >= least:
            misses[found.number] = _miss(found, course, coach)
            episode = episode_around(found.number, misses, course, told)
            told.update(episode.moves)
            yield found, episode


def _miss(comparison: Comparison, course: Course, coach: Coach) -> Miss:
    lost = comparison.lost(Position.of(course.game, comparison.number), coach)
    return Miss(comparison.loss, np.maximum(lost, 0), comparison.better.line[0])
