"""What a mistake meant for its game, and the order in which a pupil should hear of them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from haengma.reading import Outcome
from haengma.rules.grid import parse_colour
from haengma.study.coach.coaching import Coach
from haengma.study.coach.course import Course
from haengma.study.coach.episodes import Episode
from haengma.study.coach.wording import Mistake, moves_in_words, points_in_words
from haengma.text import counted

_MOST_NAMED = 6  # of an episode's moves
_CLEAR_LEAD = 1.0  # points
_HARD_TO_FIND = 0.02  # the probability of the better move, for a stronger player


def in_teaching_order(
    told: Iterable[tuple[Mistake, Episode]], course: Course, coach: Coach
) -> list[Mistake]:
    """With their notes. First comes what gave the game away, and last what no longer mattered.

    Between those, what is hard to find comes after the rest. Otherwise the largest comes first.
    """
    placed = []
    for mistake, episode in told:
        decisive, late = _gave_the_game_away(mistake, course), _came_too_late(mistake, course)
        hard = _is_hard_to_find(mistake, course, coach)
        notes = [*_story_of(mistake, episode, course), decisive, late, hard]
        place = not decisive, bool(late), bool(hard), -mistake.loss, mistake.move
        placed.append((place, replace(mistake, notes=tuple(filter(None, notes)))))
    return [mistake for _, mistake in sorted(placed, key=lambda each: each[0])]


def _story_of(mistake: Mistake, episode: Episode, course: Course) -> Iterator[str]:
    """When the chance arose, how long it stayed open, and who took it."""
    (first, *_), last = episode.moves, episode.moves[-1]
    taker = episode.taken and course.stones[episode.taken]
    taking = taker and f"{taker.colour} played {taker.vertex} at move {episode.taken}"
    if others := [number for number in episode.moves if number != mistake.move]:
        side = parse_colour(mistake.colour)
        are_few = len(others) <= _MOST_NAMED
        where = (
            moves_in_words(others)
            if are_few
            else f"{len(others)} other moves, up to move {others[-1]}"
        )
        if not _has_one_cause(mistake, course):
            yield f"{side} also loses points in this fight at {where}."
            return
        yield f"{side} misses the same thing at {where}."
        end = f"was still open at move {last}"
        if episode.taken:
            end = f"stayed open for {counted(episode.taken - first, 'move')}, until {taking}"
        yield f"The chance arose at move {first} and {end}."
    elif taker and taker.vertex == mistake.better:
        yield f"In the game, {taking}."


def _has_one_cause(mistake: Mistake, course: Course) -> bool:
    """If there are stakes: whether the episode's first and last moves miss those very stones."""
    if not (stakes := mistake.stakes):
        return True
    ends, board = {mistake.episode[0], mistake.episode[-1]}, course.game.position(mistake.move)
    return stakes.needs_move and all(
        stakes.are_missed_by(course.stones[number].vertex, course.game.position(number), board)
        for number in ends - {mistake.move}
    )


def _gave_the_game_away(mistake: Mistake, course: Course) -> str | None:
    """If its player led when one of the episode's moves was played, and never did afterwards."""
    side = parse_colour(mistake.colour)
    lead = course.leads_from(mistake.move, side)[0]
    later = course.leads_from(mistake.episode[-1] + 1, side)
    if lead < _CLEAR_LEAD or max(later) > 0 or later[-1] > -_CLEAR_LEAD:
        return None
    return f"This is where the game turned: {side} led by {points_in_words(lead)}, and never again."


def _came_too_late(mistake: Mistake, course: Course) -> str | None:
    """If one side was far ahead even with the better move, and stayed so to the end."""
    if (leader := course.decided_for(mistake.episode[0])) is None:
        return None
    lead = points_in_words(course.leads_from(mistake.move, leader)[0])
    return f"The game was already decided: {leader} led by {lead}, and stayed far ahead."


def _is_hard_to_find(mistake: Mistake, course: Course, coach: Coach) -> str | None:
    """If the better move is unlikely, and no likely one would do as much for the stakes."""
    board, stakes = course.game.position(mistake.move), mistake.stakes
    chances = coach.stronger(board.to_move).probabilities(board)
    likely = list(map(board.vertex_at, np.flatnonzero(chances >= _HARD_TO_FIND).tolist()))
    if mistake.better in likely:
        return None
    if stakes and not (stakes.needs_move and stakes.question.is_tactical):
        return None  # any move would do, or reading the others would take too long
    if stakes and any(stakes.question.after(board, it).guess == Outcome.SUCCESS for it in likely):
        return None
    return f"{mistake.better} is hard to find: even a stronger player would seldom think of it."
