"""Facts: the positions that are proven. Guesses go to the player's table instead."""

import numpy as np

from haengma.kernels import Array, Record, aligned_zeros, field, kernel
from haengma.rules.grid import opponent
from haengma.rules.state import BoardState
from haengma.search.table import key_of
from haengma.solver.memory import UNKNOWN, WON, Footprint, Proof
from haengma.solver.past import context_of

_BUCKET = 4  # facts that one key may be in
_THRESHOLD_KEY = 0x1E3779B97F4A7C15
_STATE_KEYS = np.random.default_rng(4).integers(2**63, size=(2, 16))


class Fact(Record):
    """A verdict, which holds wherever the position has this context."""

    key: int = field(np.int64)
    context: int = field(np.int64)
    footprint: Footprint = field(Footprint)
    threshold: int = field(np.int16)
    work: int = field(np.uint32)  # the nodes that it took, roughly
    verdict: int = field(np.int8)


def new_facts(entries: int) -> Array:
    """An empty table. Its size is a power of two."""
    return aligned_zeros(entries, Fact.dtype)


@kernel
def question_key(board: BoardState, proof: Proof) -> int:
    """A hash of the question, and of all that matters about the position except its past."""
    return _fact_key(board, proof) ^ proof.threshold * _THRESHOLD_KEY


@kernel
def _fact_key(board: BoardState, proof: Proof) -> int:
    step = proof.steps[board.move_count]
    return key_of(board) ^ _STATE_KEYS[int(step.pass_ends), step.threats] ^ proof.salt


@kernel
def _implies(fact: Fact, proof: Proof, winner: int) -> bool:
    """Whoever wins a question also wins each easier one."""
    if winner == proof.hero:
        return fact.threshold >= proof.threshold
    return fact.threshold <= proof.threshold


@kernel
def recall(board: BoardState, proof: Proof, facts: Array) -> int:
    """WON or LOST, with the footprint left in the position's step; or UNKNOWN."""
    key = _fact_key(board, proof)
    first = key & (len(facts) - _BUCKET)
    for fact in facts[first : first + _BUCKET]:
        winner = board.to_move if fact.verdict == WON else opponent(board.to_move)
        is_relevant = fact.key == key and _implies(fact, proof, winner)
        if is_relevant and fact.context == context_of(board, proof, fact.footprint, winner):
            _copy(fact.footprint, proof.steps[board.move_count].footprint)
            proof.steps[board.move_count].work = fact.work
            return fact.verdict
    return UNKNOWN


@kernel
def keep(board: BoardState, proof: Proof, facts: Array, verdict: int, work: int) -> None:
    """Keep a proof, in place of the cheapest one in its bucket."""
    if not proof.uses.table:
        return
    key, footprint = _fact_key(board, proof), proof.steps[board.move_count].footprint
    first = cheapest = key & (len(facts) - _BUCKET)
    for index in range(first + 1, first + _BUCKET):
        if facts[index].work < facts[cheapest].work:
            cheapest = index
    fact, winner = facts[cheapest], board.to_move if verdict == WON else opponent(board.to_move)
    fact.key, fact.verdict, fact.work = key, verdict, min(work, 2**31)
    fact.threshold = proof.threshold
    fact.context = context_of(board, proof, footprint, winner)
    _copy(footprint, fact.footprint)


@kernel
def _copy(footprint: Footprint, target: Footprint) -> None:
    target.stones, target.height = footprint.stones, footprint.height
