"""A game as an array of steps, which kernels can replay. A step is a move or a setup stone."""

import numpy as np

from haengma.kernels import Array, inline, kernel, signed
from haengma.rules.grid import PASS, SYMMETRIES, turn_point, turned_corner
from haengma.rules.moves import (
    BASIC,
    LEGAL,
    SUICIDE,
    WHY_ILLEGAL,
    has_captured_stones,
    judge,
    play,
    set_up,
)
from haengma.rules.state import MIXER, STONE_KEYS, BoardState, clear

# A move's point may be PASS, and a setup step's colour may be EMPTY.
STEP = np.dtype([("point", np.uint16), ("colour", np.uint8), ("is_move", np.bool_)])
# One of some games whose steps lie one after another, with the `end` of its own.
GAME_ENTRY = np.dtype([("width", np.uint8), ("height", np.uint8), ("end", np.uint32)], align=True)

NO_LIBERTIES = -1
WHY_STOPPED = {**WHY_ILLEGAL, NO_LIBERTIES: "the setup leaves stones without liberties"}


@inline
def start_game(board: BoardState, entries: Array, number: int) -> range:
    """Clear the board for one of several games, and say which of the steps are its own."""
    clear(board, entries[number].width, entries[number].height)
    return range(signed(entries[number - 1].end) if number else 0, signed(entries[number].end))


@kernel
def take_step(board: BoardState, steps: Array, index: int) -> None:
    """Carry out one step, which is taken to be legal."""
    step = steps[index]
    if step.is_move:
        play(board, step.point, step.colour)
    else:
        set_up(board, step.point, step.colour)


@kernel
def is_turn(board: BoardState, steps: Array, is_choice: Array, index: int) -> bool:
    """Whether a step is a choice to learn from. If so, its player is given the move."""
    if is_choice[index]:
        board.to_move = steps[index].colour
    return is_choice[index]


@kernel
def replay(board: BoardState, width: int, height: int, steps: Array) -> tuple[int, int]:
    """The same as `replay_under` for a game that has been read, whose rules may allow suicide."""
    return replay_under(board, width, height, steps, True)


@kernel
def replay_under(
    board: BoardState, width: int, height: int, steps: Array, allows_suicide: bool
) -> tuple[int, int]:
    """Take steps from the empty board for as long as they are legal under basic ko.

    Returns how many are sound, and LEGAL or the key in WHY_STOPPED for the next one. Setup steps
    in a row stand or fall together. The points must be on the board, and at most MAX_MOVES.
    """
    clear(board, width, height)
    sound = 0
    for index, step in enumerate(steps):
        legality = judge(board, step.point, step.colour, BASIC) if step.is_move else LEGAL
        if legality != LEGAL and not (legality == SUICIDE and allows_suicide):
            return sound, legality
        take_step(board, steps, index)
        if not step.is_move:
            if index + 1 < len(steps) and not steps[index + 1].is_move:
                continue
            if has_captured_stones(board):
                return sound, NO_LIBERTIES
        sound = index + 1
    return sound, LEGAL


@kernel
def fingerprint(width: int, height: int, steps: Array) -> int:
    """A hash that a game shares with its rotations and reflections.

    Passes do not count, and neither does the order of the stones within one setup.
    """
    lowest = _hash_steps(width, height, steps, 0)
    for symmetry in range(1, SYMMETRIES):
        lowest = min(lowest, _hash_steps(width, height, steps, symmetry))
    return lowest


@kernel
def _hash_steps(width: int, height: int, steps: Array, symmetry: int) -> int:
    value = STONE_KEYS[0, turned_corner(width, height, symmetry)] * MIXER
    for step in steps:
        if step.point != PASS:
            value ^= STONE_KEYS[step.colour, turn_point(step.point, width, height, symmetry)]
            if step.is_move:
                value = (value ^ (value >> 29)) * MIXER
    return value
