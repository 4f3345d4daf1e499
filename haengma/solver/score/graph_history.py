"""Graph-history interaction: the path to a position, and the part of it that a proof depends on.

A rule on repetition makes a position's value depend on how it was reached. The past may have
forbidden a move of the loser's; and another past may forbid a move that the winner needs.

Both happen only if a past position is also one of the proof's. So a proof keeps a *footprint*:
the winner's stones that stand in all of its positions, and the least height of any. A past position
without those stones, or with a lower height, can play no part. The others are the proof's
*context*. A proof holds wherever its context is the same, and in Go that is mostly empty.
"""

from haengma.kernels import kernel
from haengma.rules.grid import BLACK, PASS, SYMMETRIES, WHITE, colour_sign
from haengma.rules.moves import POSITIONAL, is_repetition, last_seen, play
from haengma.rules.state import MIXER, BoardState, points_of
from haengma.solver.score.proof_state import Footprint, Proof, Step

_HIGHEST = 1000


@kernel
def advance(board: BoardState, proof: Proof, move: int) -> bool:
    """Play a move, and fill in its step. Returns whether superko allows it. Undo it either way."""
    before, step = proof.steps[board.move_count], proof.steps[board.move_count + 1]
    mover = board.to_move
    play(board, move, mover)
    note_stones(board, proof)
    step.pass_ends = move == PASS
    step.passes = before.passes + (colour_sign(mover) if move == PASS else 0)
    step.symmetries = 0
    for symmetry in range(1, SYMMETRIES):
        if before.symmetries >> symmetry & 1 and proof.images[symmetry, move] == move:
            step.symmetries |= 1 << symmetry
    step.cycle = -1
    if not proof.cycles_end:
        return not is_repetition(board, proof.ko_rule)
    seen = last_seen(board, proof.ko_rule)
    if 0 <= seen < board.move_count - 2:  # two passes are no cycle
        step.cycle = seen
    return True


@kernel
def note_stones(board: BoardState, proof: Proof) -> None:
    """Fill in the stones and the height of this position's step."""
    black = white = black_count = white_count = 0
    for point in points_of(board):
        bit, colour = proof.bits[point], board.colour[point]
        black |= bit if colour == BLACK else 0
        white |= bit if colour == WHITE else 0
        black_count += colour == BLACK
        white_count += colour == WHITE
    step = proof.steps[board.move_count]
    step.stones[BLACK], step.stones[WHITE] = black, white
    step.height = max(black_count, white_count)


@kernel
def clear_footprint(footprint: Footprint) -> None:
    """Make it that of a proof with no position in it."""
    footprint.stones, footprint.height = -1, _HIGHEST


@kernel
def widen_footprint(footprint: Footprint, child: Step, winner: int) -> None:
    """Add a position to a proof, with the proof of that position."""
    footprint.stones &= child.stones[winner] & child.footprint.stones
    footprint.height = min(footprint.height, child.height, child.footprint.height)


@kernel
def win_by(board: BoardState, proof: Proof, move: int) -> None:
    """Make this position's proof that of a move which has just been searched and taken back."""
    step = proof.steps[board.move_count]
    step.move = move
    clear_footprint(step.footprint)
    widen_footprint(step.footprint, proof.steps[board.move_count + 1], board.to_move)


@kernel
def context_of(board: BoardState, proof: Proof, footprint: Footprint, winner: int) -> int:
    """A hash of the past positions that a proof with this footprint could meet."""
    now, context = proof.steps[board.move_count], 0
    for index in range(board.move_count):
        step, past = proof.steps[index], board.history[index]
        if step.height >= footprint.height and footprint.stones & ~step.stones[winner] == 0:
            mover = 0 if proof.ko_rule == POSITIONAL else past.colour
            passes = now.passes - step.passes if proof.cycles_end else 0
            mixed = (past.hash + 4 * passes + mover + 1) * MIXER
            context += (mixed ^ mixed >> 32) * MIXER
    return context


@kernel
def has_capture_since(board: BoardState, proof: Proof, stones: int, colour: int) -> bool:
    """Whether there has been a capture since all these stones first stood on the board."""
    for index in range(_first_with(board, proof, stones, colour), board.move_count):
        if board.history[index].captured:
            return True
    return False


@kernel
def has_stood(board: BoardState, proof: Proof, stones: int, colour: int) -> bool:
    """Whether an earlier position had all these stones."""
    return _first_with(board, proof, stones, colour) < board.move_count


@kernel
def _first_with(board: BoardState, proof: Proof, stones: int, colour: int) -> int:
    """The step of the first earlier position that had all these stones, or else the present one."""
    for index in range(board.move_count):
        if stones & ~proof.steps[index].stones[colour] == 0:
            return index
    return board.move_count
