"""What is true on a board: moves, ko, scoring, eyes, self-atari, ladders and Benson's safety."""

from haengma.rules.board import Board, IllegalMoveError, Move
from haengma.rules.grid import Colour
from haengma.rules.knowledge import (
    is_exact_eye,
    is_in_ladder,
    is_self_atari,
    is_simple_eye,
    safe_territory,
    unconditionally_alive,
)

__all__ = [
    "Board",
    "Colour",
    "IllegalMoveError",
    "Move",
    "is_exact_eye",
    "is_in_ladder",
    "is_self_atari",
    "is_simple_eye",
    "safe_territory",
    "unconditionally_alive",
]
