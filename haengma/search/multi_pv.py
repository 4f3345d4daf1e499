"""Multi-PV analysis for a person to watch: several moves, each with its own win rate and line."""

from collections.abc import Iterator
from typing import NamedTuple

from haengma.rules import Board
from haengma.search.searcher import Searcher
from haengma.search.settings import Limits

_MOST_CANDIDATES = 8
_LEAST_PRIOR = 0.01
_FIRST_SECONDS, _GROWTH, _LONGEST_SECONDS = 0.005, 1.5, 0.2


class Candidate(NamedTuple):
    """A move, from the mover's side. `evaluations` is the work that has gone into it."""

    move: str
    prior: float
    win_probability: float
    line: tuple[str, ...]
    depth: int
    evaluations: int


def analyse(searcher: Searcher, board: Board) -> Iterator[list[Candidate]]:
    """The candidates after each of an endless series of searches. The search's choice is first.

    Alpha-beta only proves the other moves worse, so each gets searches of its own. Against a
    clock the cache is kept, so every search gets further than the last, up to what it can walk.
    """
    priors, found, seconds = searcher.priors(board), dict[str, Candidate](), _FIRST_SECONDS
    likely = [move for move, prior in priors.items() if prior >= _LEAST_PRIOR][:_MOST_CANDIDATES]

    def note(move: str, win: float, line: tuple[str, ...], depth: int, evaluations: int) -> None:
        old = found.get(move)
        new = Candidate(move, priors.get(move, 0), win, line, depth, 0)
        kept = old if old and old.depth > depth else new
        found[move] = kept._replace(evaluations=evaluations + (old.evaluations if old else 0))

    while True:
        best = searcher.search(board, Limits(seconds=seconds))
        note(best.move, best.win_probability, best.line, best.depth, best.evaluations)
        yield _ordered(found, best.move)
        for move in (each for each in likely if each != best.move):
            after = board.copy()
            after.play(move)
            reply = searcher.search(after, Limits(seconds=seconds / 3))
            line = move, *reply.line
            note(move, 1 - reply.win_probability, line, reply.depth + 1, reply.evaluations)
            yield _ordered(found, best.move)
        seconds = min(_GROWTH * seconds, _LONGEST_SECONDS)


def _ordered(found: dict[str, Candidate], best: str) -> list[Candidate]:
    return sorted(found.values(), key=lambda each: (each.move != best, -each.win_probability))
