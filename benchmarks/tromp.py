"""Tromp's lesson in move ordering: solve 2x2 Go with the pass tried first, and then last.

    python benchmarks/tromp.py [first|last]

He does not count the position after the second pass, so his nodes are those that are not leaves.
"""

import sys
import time

from haengma.classroom import Go, alphabeta
from haengma.rules import Board


class TabulatedGo:
    """The game `Go(Board(2, komi=0))`. The board is asked about each position only once."""

    def __init__(self, pass_first: bool) -> None:
        self._pass_first = pass_first
        self._after: dict[tuple[str, int], dict[str, str]] = {}  # by stones and player, then move
        self._lead: dict[str, float] = {}
        self._past = [self._tabulate(Go(Board(2, komi=0, ko="basic")))]

    def moves(self) -> list[str]:
        """Those that repeat no position."""
        after = self._after[self._past[-1], len(self._past) % 2]
        points = [move for move, stones in after.items() if stones not in self._past]
        return ["pass", *points] if self._pass_first else [*points, "pass"]

    def play(self, move: str) -> None:
        """Play a stone, or pass."""
        stones = self._past[-1]
        self._past.append(self._after[stones, len(self._past) % 2].get(move, stones))

    def undo(self) -> None:
        """Take a move back."""
        self._past.pop()

    def is_over(self) -> bool:
        """Only passes leave the stones as they are."""
        return len(self._past) > 2 and self._past[-1] == self._past[-3]

    def score(self) -> float:
        """The mover's lead."""
        return self._lead[self._past[-1]] * (1 if len(self._past) % 2 else -1)

    def _tabulate(self, game: Go) -> str:
        """Enter a position and all that follow it. A pass lifts any ko before each move."""
        stones = game.key()
        if stones not in self._lead:
            self._lead[stones] = game.board.score()
            for player, colour in enumerate("WB"):
                game.board.play("pass")
                self._after[stones, player] = after = {}
                for move in game.board.legal_moves(colour):
                    game.board.play(move, colour)
                    after[move] = self._tabulate(game)
                    game.undo()
                game.undo()
        return stones


if __name__ == "__main__":
    for name in sys.argv[1:] or ["first", "last"]:
        start, result = time.perf_counter(), alphabeta(TabulatedGo(name == "first"), -4, 4)
        nodes, seconds = result.nodes - result.leaves, time.perf_counter() - start
        print(f"pass {name}: value {result.value:g}, {nodes:,} nodes, {seconds:.0f} s", flush=True)
