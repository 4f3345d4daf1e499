"""Multi-PV analysis for a person to watch: several moves, each with its own win rate and line."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from haengma.rules import Board, Move
from haengma.search.deepening import SearchResult
from haengma.search.searcher import Searcher
from haengma.search.settings import Avoided, Limits

_USUAL_CANDIDATES = 8
_LEAST_PRIOR = 0.01
_FIRST_SECONDS, _GROWTH, _LONGEST_SECONDS = 0.005, 1.5, 0.2


class Candidate(NamedTuple):
    """A move, from the mover's side. `work` counts its searches and their evaluations."""

    move: str
    prior: float
    win_probability: float
    lead: float
    line: tuple[str, ...]
    depth: int
    work: int


def analyse(
    searcher: Searcher, board: Board, avoid: Avoided, at_least: int = 0
) -> Iterator[list[Candidate]]:
    """The candidates after each of an endless series of searches. The search's choice is first.

    The list is empty until it has `at_least` so many moves, or all that there are.
    Alpha-beta only proves the other moves worse, so each gets searches of its own. Against a
    clock the cache is kept, so every search gets further than the last, up to what it can walk.
    """
    priors, found, seconds = (
        searcher.priors(board, avoid=avoid),
        dict[str, Candidate](),
        _FIRST_SECONDS,
    )
    likely = [move for move, prior in priors.items() if prior >= _LEAST_PRIOR][:_USUAL_CANDIDATES]
    allowed = (move for move in board.legal_moves() if Move(board.to_move, move) not in avoid)
    moves = list(dict.fromkeys([*likely, *priors, *allowed]))[: max(at_least, len(likely))]
    later = {move: plies - 1 for move, plies in avoid.items() if plies > 1}

    def note(new: Candidate, best: str) -> list[Candidate]:
        old = found.get(new.move, new._replace(work=0))
        found[new.move] = (old if old.depth > new.depth else new)._replace(work=old.work + new.work)
        ordered = sorted(
            found.values(), key=lambda each: (each.move != best, -each.win_probability)
        )
        return ordered if len(found) >= min(at_least, len(moves)) else []

    while True:
        best = searcher.search(board, Limits(seconds=seconds), avoid=avoid)
        yield note(_candidate(best, priors), best.move)
        for move in (each for each in moves if each != best.move):
            after = board.copy()
            after.play(move)
            reply = searcher.search(after, Limits(seconds=seconds / 3), avoid=later)
            yield note(_candidate(_before(reply, move), priors), best.move)
        seconds = min(_GROWTH * seconds, _LONGEST_SECONDS)


def _before(reply: SearchResult, move: str) -> SearchResult:
    """The search of a reply, as a search of the move before it."""
    turned = replace(reply, score=-reply.score, win_probability=1 - reply.win_probability)
    return replace(turned, move=move, line=(move, *reply.line), depth=reply.depth + 1)


def _candidate(found: SearchResult, priors: dict[str, float]) -> Candidate:
    value = found.win_probability, found.score
    work = 1 + found.evaluations
    return Candidate(found.move, priors.get(found.move, 0), *value, found.line, found.depth, work)
