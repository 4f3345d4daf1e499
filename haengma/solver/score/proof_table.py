"""The proof table: the positions that are proven. Guesses go to the player's table instead."""

import math
from typing import NamedTuple

import numpy as np

from haengma.kernels import Array, Record, aligned_zeros, field, formula, kernel
from haengma.rules.grid import colour_sign, opponent
from haengma.rules.state import MIXER, BoardState
from haengma.search.transposition_table import key_of
from haengma.solver.score.graph_history import context_of
from haengma.solver.score.proof_state import UNKNOWN, WON, Proof

_BUCKET = 4  # entries that one key may be in
_THRESHOLD_KEY = 0x1E3779B97F4A7C15


class ProofEntry(Record):
    """A result, which holds wherever the position has this context.

    Threads share the table without a lock. `check` is the key mixed with the contents, so an entry
    that two have each written half of matches no position.
    """

    check: int = field(np.int64)
    context: int = field(np.int64)
    stones: int = field(np.int64)  # this and the height are the footprint
    height: int = field(np.int16)
    threshold: int = field(np.int16)
    work: int = field(np.uint16)  # the nodes that it took, as `log_work` gives them
    result: int = field(np.int8)


class ProofTable(NamedTuple):
    """What is proven: of whole `positions`, and of the `regions` of `region_table.py`."""

    positions: Array
    regions: Array


def new_proof_table(entries: int) -> ProofTable:
    """Empty tables, for so many positions. That is a power of two."""
    return ProofTable(aligned_zeros(entries, ProofEntry.dtype), np.zeros(8 * entries, np.int64))


@kernel
def question_key(board: BoardState, proof: Proof) -> int:
    """A hash of the question, and of all that matters about the position except its past."""
    return _position_key(board, proof) ^ proof.threshold * _THRESHOLD_KEY


@kernel
def _position_key(board: BoardState, proof: Proof) -> int:
    return key_of(board) ^ proof.salt


@kernel
def probe_proof(board: BoardState, proof: Proof, proofs: ProofTable) -> int:
    """WON or LOST, with the footprint left in the position's step; or UNKNOWN."""
    key, step = _position_key(board, proof), proof.steps[board.move_count]
    first = key & (len(proofs.positions) - _BUCKET)
    for entry in proofs.positions[first : first + _BUCKET]:
        context, stones, height = entry.context, entry.stones, entry.height
        threshold, result = entry.threshold, entry.result
        if entry.check == key ^ _digest(context, stones, height, threshold, result):
            winner = board.to_move if result == WON else opponent(board.to_move)
            # Whoever wins a question also wins each easier one.
            margin = (threshold - proof.threshold) * colour_sign(winner)
            step.footprint.stones, step.footprint.height, step.work = stones, height, entry.work
            if margin >= 0 and context == context_of(board, proof, step.footprint, winner):
                return result
    return UNKNOWN


@kernel
def store_proof(
    board: BoardState, proof: Proof, proofs: ProofTable, result: int, nodes: int
) -> None:
    """Keep a proof, in place of the cheapest one in its bucket."""
    if not proof.techniques.table:
        return
    key, footprint = _position_key(board, proof), proof.steps[board.move_count].footprint
    table = proofs.positions
    first = cheapest = key & (len(table) - _BUCKET)
    for index in range(first + 1, first + _BUCKET):
        if table[index].work < table[cheapest].work:
            cheapest = index
    entry, winner = table[cheapest], board.to_move if result == WON else opponent(board.to_move)
    context = context_of(board, proof, footprint, winner)
    entry.context, entry.stones, entry.height = context, footprint.stones, footprint.height
    entry.threshold, entry.result, entry.work = proof.threshold, result, log_work(nodes)
    entry.check = key ^ _digest(
        context, footprint.stones, footprint.height, proof.threshold, result
    )


@formula
def log_work(nodes: int) -> int:
    """A count of nodes, on a scale on which any fits in an entry."""
    return int(1000 * math.log(1 + nodes))


@kernel
def _digest(context: int, stones: int, height: int, threshold: int, result: int) -> int:
    small = (threshold << 32) + (height << 8) + result
    return ((context * MIXER + stones) * MIXER + small) * MIXER
