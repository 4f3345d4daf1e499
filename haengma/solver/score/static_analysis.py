"""Static analysis: what is certain without a search, by the end of the game or by safe stones."""

import numpy as np

from haengma.kernels import kernel
from haengma.rules.benson import find_safe_points
from haengma.rules.grid import BLACK, NO_POINT, WHITE
from haengma.rules.scoring import count_area
from haengma.rules.state import BoardState, follows_a_pass, points_of
from haengma.solver.score.graph_history import clear_footprint, has_capture_since
from haengma.solver.score.miai import find_miai_safety
from haengma.solver.score.proof_state import LOST, UNKNOWN, WON, Proof


@kernel
def static_result(board: BoardState, proof: Proof) -> int:
    """WON or LOST, with the footprint left in the position's step; or UNKNOWN."""
    step = proof.steps[board.move_count]
    clear_footprint(step.footprint)
    if is_finished(board, proof):
        return result_for(board, proof, final_value(board, proof))
    if step.pass_ends and result_for(board, proof, count_area(board, proof.count)) == WON:
        return WON
    return _by_safety(board, proof) if proof.techniques.benson else UNKNOWN


@kernel
def is_finished(board: BoardState, proof: Proof) -> bool:
    """Whether passes or a cycle have ended the game."""
    return _is_passed_out(board, proof) or proof.steps[board.move_count].cycle >= 0


@kernel
def final_value(board: BoardState, proof: Proof) -> int:
    """The value of a finished game. A cycle is a draw, or a whole win for whoever passed more."""
    step = proof.steps[board.move_count]
    if step.cycle < 0 or _is_passed_out(board, proof):
        return count_area(board, proof.count)
    passes = step.passes - proof.steps[step.cycle].passes
    return board.width * board.height * np.sign(passes)


@kernel
def result_for(board: BoardState, proof: Proof, value: int) -> int:
    """What it means for the mover that Black gets this value."""
    return WON if (value >= proof.threshold) == (board.to_move == BLACK) else LOST


@kernel
def _is_passed_out(board: BoardState, proof: Proof) -> bool:
    return follows_a_pass(board) and proof.steps[board.move_count - 1].pass_ends


@kernel
def _by_safety(board: BoardState, proof: Proof) -> int:
    """The result, if one side wins with nothing but its safe points."""
    find_safe_points(board, proof.safety)
    safe = proof.safe_area
    for colour in (BLACK, WHITE):
        seed = NO_POINT
        for point in points_of(board):
            safe.is_owned[point] = proof.safety.owner[point] == colour
            safe.in_chain[point] = safe.is_owned[point] and board.colour[point] == colour
            is_larger = board.stones[board.block[point]] > board.stones[board.block[seed]]
            seed = point if board.colour[point] == colour and is_larger else seed
        safe.unnamed_points, may_pair = 0, proof.techniques.miai and seed != NO_POINT
        if _is_enough(board, proof, colour) or (
            may_pair
            and find_miai_safety(board, proof.safety, seed, safe)
            and _is_enough(board, proof, colour)
        ):
            return WON if colour == board.to_move else LOST
    return UNKNOWN


@kernel
def _is_enough(board: BoardState, proof: Proof, colour: int) -> bool:
    """Whether a side wins by the proof's `safe_area`. If so, the step gets the footprint.

    The side must still answer moves and capture dead stones, and no rule on repetition may get in
    its way. Its stones only ever join its chain or capture, so no cycle forms from here on. And a
    past position can return only if it had the whole chain, and something was captured since.
    """
    safe, points, chain = proof.safe_area, proof.safe_area.unnamed_points, 0
    for point in points_of(board):
        points += safe.is_owned[point]
        chain |= proof.bits[point] if safe.in_chain[point] else 0
    lead = 2 * points - board.width * board.height
    wins = lead >= proof.threshold if colour == BLACK else -lead < proof.threshold
    if not wins or has_capture_since(board, proof, chain, colour):
        return False
    footprint = proof.steps[board.move_count].footprint
    footprint.stones, footprint.height = chain, 0
    return True
