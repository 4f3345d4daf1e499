"""From a proven value to moves that show it: the main line, the other moves, and the whole proof.

The proofs are still in the table, so most of these questions are answered at once.
"""

import contextlib
from collections.abc import Iterator

from haengma.records.trees.tree import GameTree, Node
from haengma.rules import Colour, Move
from haengma.rules.grid import BLACK, PASS, vertex_of
from haengma.solver.score.proof_search import ProofSearch

MAX_TREE = 50_000  # moves


def main_line(prover: ProofSearch, value: int, first: int | None = None) -> Iterator[int]:
    """Best play, until the value is plain to see."""
    with contextlib.ExitStack() as played:
        while first is not None or None in (prover.known(value), prover.known(value + 1)):
            move, first = _best_move(prover, value) if first is None else first, None
            yield move
            played.enter_context(prover.after(move))


def keeps_value(prover: ProofSearch, move: int, value: int) -> bool:
    """Whether a move gets the mover this value, or a better one."""
    threshold, is_max = prover.threshold_for(value), prover.is_max_to_move
    with prover.after(move):
        return prover.reaches(threshold) == is_max


def _best_move(prover: ProofSearch, value: int) -> int:
    """If it cannot get worse for the mover, the stone whose refutation took the most work."""
    if value != (prover.worst if prover.is_max_to_move else prover.best):
        return prover.decide(prover.threshold_for(value)).move

    def resistance(move: int) -> tuple[bool, int]:
        with prover.after(move):
            return move != PASS, prover.work_of_proof(value + 1 if value == prover.worst else value)

    return max(prover.moves(), key=resistance)


class ProofTree:
    """How the winner of a question answers every move, down to where no search is needed."""

    def __init__(self, prover: ProofSearch, threshold: int, tree: GameTree) -> None:
        self._prover, self._threshold, self._tree = prover, threshold, tree
        self._seen: set[int] = set()
        self._moves, self.is_whole, self._is_reached = 0, True, prover.reaches(threshold)

    def grow(self, mover: Colour) -> list[Node]:
        """The moves from the prover's position. A position is spelt out only once."""
        prover, is_winner = self._prover, (mover == BLACK) == self._is_reached
        moves = [prover.decide(self._threshold).move] if is_winner else prover.moves()
        return [self._branch(mover, move) for move in moves]

    def _branch(self, mover: Colour, move: int) -> Node:
        prover, branch = self._prover, self._tree.node_for(Move(mover, vertex_of(move)))
        self._moves += 1
        with prover.after(move):
            if prover.known(self._threshold) is not None:
                branch.comment = "The game is over." if prover.is_finished() else "This is decided."
            elif (key := prover.thread.key.call()) in self._seen:
                branch.comment = "This position is proven elsewhere in the tree."
            elif self._moves >= MAX_TREE:
                branch.comment = "The rest is left out."
                self.is_whole = False
            else:
                self._seen.add(key)
                branch.children = self.grow(mover.opponent)
        return branch
