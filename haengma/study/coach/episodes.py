"""Episodes: one player's moves that miss the same thing, which a review tells once.

Two moves miss the same thing if the same move was due at both, or if their points go to one place.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from haengma.features.history import distance_between
from haengma.kernels import Array
from haengma.rules.grid import parse_vertex
from haengma.study.coach.course import Course

_LONGEST_PAUSE = 16  # moves, between two of an episode
_LEAST_DROP = 2.0  # points
_SAME_PLACE = 0.35  # the cosine between two maps of what is lost
_BESIDE = 3  # in Coulom's distance: a move this near to the one that was due takes the chance


class Miss(NamedTuple):
    """What a move loses, in points and as a map of the ownership, and the move that was due."""

    loss: float
    lost: Array
    due: str | None

    def is_like(self, other: "Miss") -> bool:
        """The maps are squared, so that a haze over the whole board counts for little."""
        ours, theirs = self.lost**2, other.lost**2
        lengths = np.linalg.norm(ours) * np.linalg.norm(theirs)
        return self.due == other.due or bool(ours @ theirs > _SAME_PLACE * lengths)


class Episode(NamedTuple):
    """The numbers of the moves that miss a chance, and that of the move which takes it, if any."""

    moves: tuple[int, ...]
    taken: int | None


def episode_around(
    number: int, misses: Mapping[int, Miss], course: Course, told: Collection[int]
) -> Episode:
    """The one that a move belongs to, without any move that is `told` in another.

    `misses` has that move, and any others that have had more than a glance.
    """
    head, side = misses[number], course.stones[number].colour
    others = [at for at, move in course.stones.items() if move.colour == side and at not in told]
    found = {number: head}
    for at in sorted(others, key=lambda at: abs(at - number))[1:]:
        if min(abs(at - each) for each in found) <= _LONGEST_PAUSE:
            miss = misses.get(at) or _at_a_glance(at, course)
            if max(miss.loss, course.drop(at)) >= _LEAST_DROP and miss.is_like(head):
                found[at] = miss
    last = max(found)
    return Episode(tuple(sorted(found)), _taken(last, {head.due, found[last].due}, course))


def _at_a_glance(number: int, course: Course) -> Miss:
    return Miss(course.drop(number), course.lost(number), course.glances[number].likeliest)


def _taken(last: int, due: Collection[str | None], course: Course) -> int | None:
    """The first move that soon follows the `last` miss, at or beside a move that was `due`."""
    size = course.game.width, course.game.height
    points = [parse_vertex(vertex, *size) for vertex in due if vertex]
    for number in range(last + 1, last + _LONGEST_PAUSE + 1):
        if move := course.stones.get(number):
            played = parse_vertex(move.vertex, *size)
            if any(distance_between(played, point) <= _BESIDE for point in points):
                return number
    return None
