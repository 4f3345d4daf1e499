"""The game that a life-and-death proof is about: a fight over one group, on the whole board.

The *defender* owns the group, which is some *target* points, and the *attacker* wants to capture
it. Play is under basic ko, except that the *ko master* may retake a ko at once, a few times.

A proof is one player's, the *prover's*. It assumes that some blocks around the group live, as every
problem does. Those are *immortal*: they get more liberties than can ever be filled.
"""

import numpy as np

from haengma.kernels import Array, Record, field, kernel
from haengma.rules.blocks import adjacent_blocks, liberty_count
from haengma.rules.grid import MAX_AREA, NEIGHBOURS, NO_POINT, PASS, POINTS
from haengma.rules.moves import is_playable, play, retakes_ko
from haengma.rules.state import BoardState, follows_a_pass, remember

KO_THREATS = 3  # of the ko master
MAX_DEPTH = 120
OUTSIDE_LIBERTIES = 4 * MAX_AREA  # of an immortal block

# A *claim* is a fate that the prover gets at least. Each implies those before it.
#
#     claim     the defender's                          the attacker's
#     MODEST    survives, as the ko master              prevents two eyes, as the ko master
#     MIDDLE    survives                                captures, as the ko master
#     FULL      becomes unconditionally alive           captures
MODEST, MIDDLE, FULL = range(3)


class Fight(Record):
    """The question: whether the prover can make good its `claim`."""

    defender: int = field(np.int64)
    prover: int = field(np.int64)
    claim: int = field(np.int64)
    target_count: int = field(np.int64)
    targets: Array = field(np.uint16, MAX_AREA)
    is_in_play: Array = field(np.uint8, POINTS)  # where the prover looks for moves
    is_in_frame: Array = field(np.uint8, POINTS)
    around_count: int = field(np.int64)
    around: Array = field(np.uint16, POINTS)  # those points and all that touch them, corners too
    root: int = field(np.int64)  # the board's number of moves there
    threats: Array = field(np.int64, MAX_DEPTH + 2)  # by ply: that the ko master has left


@kernel
def is_immortal(board: BoardState, point: int) -> bool:
    """Whether a point holds a stone that is assumed to live, or is joined to one."""
    return liberty_count(board, point) > MAX_AREA


@kernel
def immortal_beside(board: BoardState, point: int, colour: int) -> int:
    """A neighbour that is an immortal stone of this colour, or NO_POINT."""
    for step in NEIGHBOURS:
        if board.colour[point + step] == colour and is_immortal(board, point + step):
            return point + step
    return NO_POINT


@kernel
def most_by_waiting(fight: Fight) -> int:
    """The highest claim that the prover wins if nothing more happens."""
    return MIDDLE if fight.prover == fight.defender else MODEST


@kernel
def most_by_ko(fight: Fight) -> int:
    """The highest claim in which the prover is the ko master. In the others, its opponent is."""
    return MODEST if fight.prover == fight.defender else MIDDLE


@kernel
def may_wait(fight: Fight) -> bool:
    """Whether it is enough for the prover that nothing more happens."""
    return fight.claim <= most_by_waiting(fight)


@kernel
def is_waiting(board: BoardState, fight: Fight) -> bool:
    """Whether the prover has just passed, and wins if the opponent does nothing either."""
    has_passed = board.move_count > fight.root and follows_a_pass(board)
    return has_passed and board.to_move != fight.prover and may_wait(fight)


@kernel
def is_allowed(board: BoardState, fight: Fight, point: int) -> bool:
    """Whether the mover may put a stone here."""
    is_master = (board.to_move == fight.prover) == (fight.claim <= most_by_ko(fight))
    has_threat = is_master and fight.threats[board.move_count - fight.root] > 0
    return (has_threat and point == board.ko_point) or is_playable(board, point, board.to_move)


@kernel
def make_move(board: BoardState, fight: Fight, move: int) -> None:
    """Play a move that is allowed. A plain `undo` takes it back."""
    ply, mover = board.move_count - fight.root, board.to_move
    uses_threat = move != PASS and retakes_ko(board, move, mover)
    fight.threats[ply + 1] = fight.threats[ply] - (1 if uses_threat else 0)
    journal_length = board.journal_length
    if move != PASS and immortal_beside(board, move, mover) != NO_POINT:
        # A merge keeps only the larger block's count, so each must have the outside liberties.
        for block in adjacent_blocks(board, move):
            if board.colour[block] == mover and not is_immortal(board, block):
                remember(board, block)
                board.liberties[block] += OUTSIDE_LIBERTIES
    play(board, move, mover)
    board.history[board.move_count - 1].journal_length = journal_length


@kernel
def is_whole_group(board: BoardState, fight: Fight, stone: int) -> bool:
    """Whether to capture this block would end the fight."""
    for target in fight.targets[: fight.target_count]:
        if board.colour[target] == fight.defender and board.block[target] != board.block[stone]:
            return False
    return board.colour[stone] == fight.defender
