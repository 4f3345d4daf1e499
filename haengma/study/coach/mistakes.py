"""Finding the few mistakes of a game that are worth a lesson.

A glance at every position shows where the lead seems to fall. The analyst looks ahead from the
moves that are suspected, and only if the suspicion holds are a better move and a reason sought.
"""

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
from haengma.study.coach.suspicion import DOUBTFUL, SURE, Suspicion, suspicion_of
from haengma.study.coach.wording import Mistake, mistake_of

_LEAST_WANTED = 10  # so that a shorter list is the start of a longer one

_Told = tuple[Mistake, Episode]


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
    hints = dict(zip(numbers, readings, strict=True))
    search = _Search(course, coach, hints, suspicion_of(course, coach, workers))
    suspects = search.suspicion.suspects(hints, max(top, _LEAST_WANTED) * len(sides))
    examined = workers.map(search.examine, suspects)
    findings = filter(None, workers.track("Searching the doubtful moves", examined, len(suspects)))
    return in_teaching_order(_taking_turns(search.episodes(list(findings)))[:top], course, coach)


def _taking_turns(told: Iterable[_Told]) -> list[_Told]:
    """Each side's worst, then each side's second worst, and so on."""
    counts, turns = Counter[str](), []
    for each in sorted(told, key=lambda each: -each[0].loss):
        counts[side := each[0].colour] += 1
        turns.append((counts[side], each))
    return [each for _, each in sorted(turns, key=lambda turn: turn[0])]


class _Finding(NamedTuple):
    """A move that has been examined. It has no `mistake` if that would be less than doubtful."""

    number: int
    miss: Miss
    confidence: float
    mistake: Mistake | None


class _Search(NamedTuple):
    """Among the moves that have `hints`."""

    course: Course
    coach: Coach
    hints: dict[int, Hints]
    suspicion: Suspicion

    def examine(self, number: int) -> _Finding | None:
        """None if the move loses nothing. Stakes that were read make a doubtful mistake sure."""
        game, coach, hints = self.course.game, self.coach, self.hints[number]
        position, move = Position.of(game, number), self.course.stones[number].vertex
        found = beside_best_play(number, position, move, coach, THOROUGH, hints)
        if found.loss <= 0:
            return None
        if self.suspicion.confidence(found) >= DOUBTFUL:
            found = beside_natural_move(found, position, coach, hints)
        confidence, miss = self.suspicion.confidence(found), _miss(found, position, coach)
        mistake = mistake_of(game, found, coach) if confidence >= DOUBTFUL else None
        if mistake and mistake.stakes:
            confidence += SURE - DOUBTFUL
        elif mistake and mistake.better_name == "self-atari":
            mistake = None  # a pupil would need a better reason for that than an estimate
        return _Finding(number, miss, confidence, mistake)

    def episodes(self, findings: list[_Finding]) -> list[_Told]:
        """Each with its surest mistake. A doubtful one is told only if it fills a gap."""
        misses = {each.number: each.miss for each in findings}
        losses = {number: self.course.drop(number) for number in self.hints}
        losses |= {number: max(losses[number], miss.loss) for number, miss in misses.items()}
        bad = {at for at, loss in losses.items() if self.suspicion.joins_an_episode(at, loss)}
        heads, told = dict[int, Mistake](), dict[int, Episode]()
        for number, _, confidence, mistake in sorted(findings, key=lambda each: -each.confidence):
            if not mistake or any(number in each.moves for each in told.values()):
                continue
            if confidence >= SURE or self._fills_a_gap(mistake, heads.values()):
                heads[number] = mistake
                told |= episode_with(number, bad, misses, self.course, told)
        return [(replace(heads[at], episode=each.moves), each) for at, each in told.items()]

    def _fills_a_gap(self, mistake: Mistake, others: Iterable[Mistake]) -> bool:
        """Whether its side has no lesson yet, or none from while the game was still open."""
        own = [each.move for each in others if each.colour == mistake.colour]
        is_open = not self.course.decided_for(mistake.move)
        return not own or (is_open and all(map(self.course.decided_for, own)))


def _miss(comparison: Comparison, position: Position, coach: Coach) -> Miss:
    lost = comparison.lost(position, coach)
    due, reply = comparison.better.line[0], next(iter(comparison.played.line[1:]), None)
    return Miss(comparison.loss, np.maximum(lost, 0), due, reply)
