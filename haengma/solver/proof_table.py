"""The proof table: the positions that are proven. Guesses go to the player's table instead."""

import numpy as np

from haengma.kernels import Array, Record, aligned_zeros, field, kernel
from haengma.rules.grid import BLACK, opponent
from haengma.rules.state import BoardState
from haengma.search.transposition_table import key_of
from haengma.solver.graph_history import context_of
from haengma.solver.proof_state import UNKNOWN, WON, Footprint, Proof

_BUCKET = 4  # entries that one key may be in
_THRESHOLD_KEY = 0x1E3779B97F4A7C15


class ProofEntry(Record):
    """A result, which holds wherever the position has this context."""

    key: int = field(np.int64)
    context: int = field(np.int64)
    footprint: Footprint = field(Footprint)
    threshold: int = field(np.int16)
    work: int = field(np.uint32)  # the nodes that it took, roughly
    result: int = field(np.int8)


def new_proof_table(entries: int) -> Array:
    """An empty table. Its size is a power of two."""
    return aligned_zeros(entries, ProofEntry.dtype)


@kernel
def question_key(board: BoardState, proof: Proof) -> int:
    """A hash of the question, and of all that matters about the position except its past."""
    return _position_key(board, proof) ^ proof.threshold * _THRESHOLD_KEY


@kernel
def _position_key(board: BoardState, proof: Proof) -> int:
    return key_of(board) ^ proof.salt


@kernel
def _implies(entry: ProofEntry, proof: Proof, winner: int) -> bool:
    """Whoever wins a question also wins each easier one."""
    if winner == BLACK:
        return entry.threshold >= proof.threshold
    return entry.threshold <= proof.threshold


@kernel
def probe_proof(board: BoardState, proof: Proof, proofs: Array) -> int:
    """WON or LOST, with the footprint left in the position's step; or UNKNOWN."""
    key = _position_key(board, proof)
    first = key & (len(proofs) - _BUCKET)
    for entry in proofs[first : first + _BUCKET]:
        winner = board.to_move if entry.result == WON else opponent(board.to_move)
        is_relevant = entry.key == key and _implies(entry, proof, winner)
        if is_relevant and entry.context == context_of(board, proof, entry.footprint, winner):
            _copy(entry.footprint, proof.steps[board.move_count].footprint)
            proof.steps[board.move_count].work = entry.work
            return entry.result
    return UNKNOWN


@kernel
def store_proof(board: BoardState, proof: Proof, proofs: Array, result: int, work: int) -> None:
    """Keep a proof, in place of the cheapest one in its bucket."""
    if not proof.uses.table:
        return
    key, footprint = _position_key(board, proof), proof.steps[board.move_count].footprint
    first = cheapest = key & (len(proofs) - _BUCKET)
    for index in range(first + 1, first + _BUCKET):
        if proofs[index].work < proofs[cheapest].work:
            cheapest = index
    entry, winner = proofs[cheapest], board.to_move if result == WON else opponent(board.to_move)
    entry.key, entry.result, entry.work = key, result, min(work, 2**31)
    entry.threshold = proof.threshold
    entry.context = context_of(board, proof, footprint, winner)
    _copy(footprint, entry.footprint)


@kernel
def _copy(footprint: Footprint, target: Footprint) -> None:
    target.stones, target.height = footprint.stones, footprint.height
