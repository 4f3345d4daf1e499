"""From a proven value to moves that show it: the main line, the other moves, and the whole proof.

The facts are still in the table, so most of these questions are answered at once.
"""

import contextlib
from collections.abc import Iterator

from haengma.records.writer import Variation
from haengma.rules import Move
from haengma.rules.grid import PASS, vertex_of
from haengma.search.table import key_of
from haengma.solver.case import Case

MAX_TREE = 50_000  # moves


def main_line(case: Case, value: int, first: int | None = None) -> Iterator[int]:
    """Best play, until the value is plain to see. It stops short of a ko master's retake."""
    with contextlib.ExitStack() as played:
        while first is not None or None in (case.known(value), case.known(value + 1)):
            move, first = _best_move(case, value) if first is None else first, None
            if move == case.board.state.ko_point:
                return
            yield move
            played.enter_context(case.after(move))


def keeps(case: Case, move: int, value: int) -> bool:
    """Whether a move gets the mover this value, or a better one."""
    threshold, is_hero = case.threshold_for(value), case.is_heros_turn
    with case.after(move):
        return case.reaches(threshold) == is_hero


def value_after(case: Case, move: int, bound: int) -> int:
    """The exact value of a move that is known to be no better than `bound`."""
    while not keeps(case, move, bound):
        bound += -1 if case.is_heros_turn else 1
    return bound


def _best_move(case: Case, value: int) -> int:
    """If it cannot get worse for the mover, the stone whose refutation took the most work."""
    if value != (case.worst if case.is_heros_turn else case.best):
        return case.decide(case.threshold_for(value)).move

    def resistance(move: int) -> tuple[bool, int]:
        with case.after(move):
            return move != PASS, case.work_on(value + (value == case.worst))

    return max(case.moves(), key=resistance)


class ProofTree:
    """How the winner of a question answers every move, down to where no search is needed."""

    def __init__(self, case: Case, threshold: int) -> None:
        self._case, self._threshold = case, threshold
        self._seen: set[int] = set()
        self._moves, self.is_whole = 0, True

    def grow(self) -> list[Variation]:
        """The moves from the case's position. A position is spelt out only once."""
        case, threshold = self._case, self._threshold
        answer = case.decide(threshold)
        is_winner = answer.is_reached == case.is_heros_turn
        return [self._branch(move) for move in ([answer.move] if is_winner else case.moves())]

    def _branch(self, move: int) -> Variation:
        case = self._case
        branch = Variation(Move(case.board.to_move, vertex_of(move)))
        self._moves += 1
        with case.after(move):
            key = key_of(case.board.state)
            if case.known(self._threshold) is not None:
                branch.comment = "The game is over." if case.is_finished() else "This is decided."
            elif key in self._seen:
                branch.comment = "This position is proven elsewhere in the tree."
            elif self._moves >= MAX_TREE:
                branch.comment = "The rest is left out."
                self.is_whole = False
            else:
                self._seen.add(key)
                branch.replies = self.grow()
        return branch
