"""Episodes: one player's moves that miss the same thing, which a review tells once.

Two moves miss the same thing if the same move was due at both, or if they lose in one fight.
"""

from collections.abc import Collection, Mapping, Set
from typing import NamedTuple

import numpy as np

from haengma.features.history import distance_between
from haengma.kernels import Array
from haengma.rules.grid import parse_vertex
from haengma.study.coach.course import Course

_LONGEST_PAUSE = 20  # moves, between two of an episode
_SAME_PLACE = 0.3  # the cosine between two maps of what is lost
# In Coulom's distance: within one fight, and from a move that was due to one that takes it.
_ONE_FIGHT, _BESIDE = 12, 3


class Miss(NamedTuple):
    """What a move loses, in points and as a map of the ownership, and where the fight is.

    That is at the move that was `due`, and at the opponent's `reply`. Either may be missing.
    """

    loss: float
    lost: Array
    due: str | None
    reply: str | None

    def is_like(self, other: "Miss", course: Course) -> bool:
        """The maps are squared, so that a haze over the whole board counts for little."""
        ours, theirs = self.lost**2, other.lost**2
        lengths = np.linalg.norm(ours) * np.linalg.norm(theirs)
        return self.due == other.due or (
            bool(ours @ theirs > _SAME_PLACE * lengths)
            and _are_near((self.due, self.reply), (other.due,), _ONE_FIGHT, course)
        )


class Episode(NamedTuple):
    """The numbers of the moves that miss a chance, and that of the move which takes it, if any."""

    moves: tuple[int, ...]
    taken: int | None


def episode_with(
    number: int,
    bad: Set[int],
    misses: Mapping[int, Miss],
    course: Course,
    told: Mapping[int, Episode],
) -> dict[int, Episode]:
    """By its main move: the episode of a move. It is new, or one that is `told` and now grows.

    Only `bad` moves may join it. `misses` has that move, and any that have had more than a glance.
    """
    for head, episode in told.items():
        if _is_amid(number, head, episode, misses, course):
            return {head: episode._replace(moves=tuple(sorted({*episode.moves, number})))}
    for head in (each for each in told if misses[each].due == misses[number].due):
        elsewhere = {at for other in told if other != head for at in told[other].moves}
        if course.stones[head].colour == course.stones[number].colour:
            later = _episode_around(number, bad - elsewhere, misses, course)
            moves = sorted({*told[head].moves, *later.moves})
            return {head: Episode(tuple(moves), _taken(moves[-1], misses[head].due, course))}
    elsewhere = {at for each in told.values() for at in each.moves}
    return {number: _episode_around(number, bad - elsewhere, misses, course)}


def _is_amid(
    number: int, head: int, episode: Episode, misses: Mapping[int, Miss], course: Course
) -> bool:
    """Whether the same side played it while the episode went on, and missed a move of its fight."""
    return (
        episode.moves[0] < number < episode.moves[-1]
        and course.stones[number].colour == course.stones[head].colour
        and _are_near([misses[number].due], [misses[head].due], _ONE_FIGHT, course)
    )


def _episode_around(
    number: int, free: Set[int], misses: Mapping[int, Miss], course: Course
) -> Episode:
    head, side = misses[number], course.stones[number].colour
    others = sorted(at for at in free if course.stones[at].colour == side and at != number)
    found = {number: head}
    for at in sorted(others, key=lambda at: abs(at - number)):
        if min(abs(at - each) for each in found) <= _LONGEST_PAUSE:
            miss = misses.get(at) or _at_a_glance(at, course)
            if head.is_like(miss, course):
                found[at] = miss
    return Episode(tuple(sorted(found)), _taken(max(found), head.due, course))


def _at_a_glance(number: int, course: Course) -> Miss:
    """The move that was due is the one that the reply revealed, or else the likeliest."""
    revealed = course.revelation(number + 1, course.stones[number].colour.opponent)
    due, reply = (course.glances[at].likeliest for at in (number, number + 1))
    return Miss(course.drop(number), course.lost(number), revealed or due, reply)


def _taken(last: int, due: str | None, course: Course) -> int | None:
    """The first move that soon follows the `last` miss, at or beside the move that was `due`."""
    later = (at for at in range(last + 1, last + _LONGEST_PAUSE + 1) if at in course.stones)
    taking = (at for at in later if _are_near([course.stones[at].vertex], [due], _BESIDE, course))
    return next(taking, None)


def _are_near(
    some: Collection[str | None], others: Collection[str | None], reach: int, course: Course
) -> bool:
    """Whether any stone of the first moves is within `reach` of one of the others."""
    ours, theirs = (
        [parse_vertex(at, course.game.width, course.game.height) for at in each if at]
        for each in ({*some} - {"pass"}, {*others} - {"pass"})
    )
    return any(distance_between(one, other) <= reach for one in ours for other in theirs)
