"""From a fate to moves that show it: the main line, and the answers to the other sensible moves.

The proofs are still in the table, so most of these questions are answered at once.
"""

import itertools
from collections.abc import Iterable, Iterator

from haengma.rules.grid import NO_POINT, PASS, opponent, vertex_of
from haengma.solver.life.fates import prove_either
from haengma.solver.life.group_search import Claim, GroupSearch
from haengma.solver.proof_settings import Budget

_LONGEST_LINE = 16
_LEAST_CHANCE = 0.1  # of a sensible move, by the gammas
_LEAST_WORK = 0.25  # of one whose refutation is not trivial, as a share of the stubbornest's
_MOST_BRANCHES = (5, 3, 2)  # at the loser's first turns; after those, there is one line
_MOVES_TO_WEIGH = 10
_NODES_FOR_MAIN_LINE = 3000  # beyond any budget, so that even a last-minute proof shows a line


def main_line(search: GroupSearch, claims: Iterable[Claim], first: int | None = None) -> list[int]:
    """It ends where the fate is plain to see, or at a pass, or before a ko is retaken."""
    return next(
        SolutionLines(search, claims, Budget(None, _NODES_FOR_MAIN_LINE)).all_lines(first, ())
    )


class SolutionLines:
    """Best play by claims that are proven. A player with nothing to prove resists the longest."""

    def __init__(self, search: GroupSearch, claims: Iterable[Claim], budget: Budget) -> None:
        self._search, self._budget = search, budget
        self._claims = {claim.prover: claim for claim in claims}

    def all_lines(
        self, first: int | None = None, branches: tuple[int, ...] = _MOST_BRANCHES, ply: int = 0
    ) -> Iterator[list[int]]:
        """The main line, and then one for each other sensible reply of the second player."""
        is_second = ply % 2 == 1
        moves = (
            self._moves(branches[0] if branches and is_second else 1) if first is None else [first]
        )
        if not moves or ply == _LONGEST_LINE:
            yield []
            return
        later_branches = branches[1:] if is_second else branches
        for move in moves:
            with self._search.after(move):
                rests = list(self.all_lines(None, later_branches, ply + 1))
            yield from ([move, *rest] for rest in rests)

    def _moves(self, most: int) -> list[int]:
        search, mover = self._search, self._search.board.to_move
        found = {
            side: prove_either(search, [claim], self._budget)
            for side, claim in self._claims.items()
        }
        if any(won is None for won, _ in found.values()):
            return []
        if all(move == NO_POINT for _, move in found.values()):
            return []
        best = [found[mover][1]] if mover in found else []
        if any(
            move in (NO_POINT, PASS) or not search.board.is_legal(vertex_of(move)) for move in best
        ):
            return []
        if opponent(mover) in found and (most > 1 or not best):
            best += self._sensible(self._claims[opponent(mover)])
        return list(dict.fromkeys(best))[:most]

    def _sensible(self, against: Claim) -> list[int]:
        """The moves that take the most work to refute, and those that the gammas like."""
        search, work = self._search, dict[int, int]()
        chances = dict(itertools.islice(search.likely_moves().items(), _MOVES_TO_WEIGH))
        for move in chances:
            with search.after(move):
                if prove_either(search, [against], self._budget.part(0.5))[0]:
                    work[move] = search.ask(against, 1).work
        least = _LEAST_WORK * max(work.values(), default=0)
        moves = [move for move in work if work[move] >= least or chances[move] >= _LEAST_CHANCE]
        return sorted(moves, key=lambda move: -work[move] * chances[move] ** 0.5)
