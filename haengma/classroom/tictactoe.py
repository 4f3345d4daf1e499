"""Tic-tac-toe."""

import functools

from haengma.classroom.cells import least_image
from haengma.errors import HaengmaError

_LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class TicTacToe:
    """X begins. A move is a cell from 0 to 8, row by row, and `moves` are played to start with.

    With `early_wins` off, play goes on until the board is full. That is only good for counting.
    """

    def __init__(self, *moves: int, early_wins: bool = True) -> None:
        self._boards = ["." * 9]
        self._early_wins = early_wins
        for move in moves:
            self.play(move)

    def moves(self) -> list[int]:
        """The empty cells."""
        cells = "" if self.is_over() else self._boards[-1]
        return [cell for cell, mark in enumerate(cells) if mark == "."]

    def play(self, move: int) -> None:
        """Mark a cell."""
        cells = self._boards[-1]
        if move not in range(9) or cells[move] != "." or self.is_over():
            raise HaengmaError(f"the legal moves are {self.moves()}, and {move!r} is not one")
        self._boards.append(cells[:move] + "OX"[len(self._boards) % 2] + cells[move + 1 :])

    def undo(self) -> None:
        """Clear the cell that was marked last."""
        if len(self._boards) == 1:
            raise HaengmaError("there is no move to take back")
        self._boards.pop()

    def is_over(self) -> bool:
        """Whether the board is full, or somebody has three in a row."""
        return "." not in self._boards[-1] or (self._early_wins and _has_line(self._boards[-1]))

    def score(self) -> int:
        """0 for a draw. Else -1, since a line is made by the player who has just moved."""
        return -1 if _has_line(self._boards[-1]) else 0

    def key(self, symmetry: bool = False) -> str:
        """The cells, row by row."""
        return least_image(self._boards[-1], 3) if symmetry else self._boards[-1]

    def __str__(self) -> str:
        return "\n".join(" ".join(self._boards[-1][start : start + 3]) for start in (0, 3, 6))


@functools.cache
def _has_line(cells: str) -> bool:
    return any(cells[a] == cells[b] == cells[c] != "." for a, b, c in _LINES)
