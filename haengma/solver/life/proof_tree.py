"""The memory of a proof-number search: the path to the position, and the table of all the rest.

A position has two numbers, for the player to move: `phi` estimates the work to show that this
player wins, and `delta` that it loses. A decided position has 0 for one and INFINITY for the other.
Only the prover's wins are proofs. Its losses just mean that the search has found no way.
"""

import numpy as np

from haengma.kernels import Array, Record, aligned_zeros, field, kernel
from haengma.rules.atari import is_capture
from haengma.rules.benson import Safety
from haengma.rules.grid import MAX_AREA, NO_POINT, PASS, POINTS, opponent
from haengma.rules.moves import undo
from haengma.rules.state import STONE_KEYS, BoardState
from haengma.search.technique_records import record_like
from haengma.solver.life.area import Area
from haengma.solver.life.fight import KO_THREATS, MAX_DEPTH, Fight, is_waiting, make_move
from haengma.solver.life.life_features import Planes
from haengma.solver.life.pairs import Wall
from haengma.solver.life.relevance_zones import Zone, copy_zone
from haengma.solver.life.strips import Strips
from haengma.solver.proof_settings import ProofTechniques

INFINITY = np.inf
NOT_FOUND = -1
ADVISED_MOVES, _ADVICE_ENTRIES = 4, 2**13
_BUCKET = 2  # entries that one key may be in
_KEYS = np.random.default_rng(6).integers(2**63, size=POINTS + 8 * (KO_THREATS + 1))


class ProofNumbers(Record):
    """What is known of a position. The zone is that of its proof, if it has one."""

    key: int = field(np.int64)
    phi: float = field(np.float32)
    delta: float = field(np.float32)
    work: int = field(np.int32)  # the nodes spent on it
    best: int = field(np.int16)  # the mover's move
    claim: int = field(np.int16)  # the highest that is proven, or else the lowest that has failed


class Child(Record):
    """A move, and the position after it. A likelier move has a lower `cost`."""

    move: int = field(np.int64)
    chance: float = field(np.float64)
    is_idle: bool = field(np.bool_)  # the opponent's idle moves are searched one at a time
    cost: float = field(np.float32)  # a factor on the work to show that it wins
    numbers: ProofNumbers = field(ProofNumbers)
    zone: Zone = field(Zone)


class Node(Record):
    """A position on the path. The opponent need only try the moves in `must_play`."""

    numbers: ProofNumbers = field(ProofNumbers)
    zone: Zone = field(Zone)
    must_play: Zone = field(Zone)
    is_bounded: bool = field(np.bool_)  # whether `must_play` is known yet
    skipped: Zone = field(Zone)  # the moves that strips rule out, with those strips' bits
    spread: float = field(np.float64)  # a factor on `delta`, for the moves that are not listed yet
    hint: int = field(np.int64)  # the move that won a similar position
    killer: int = field(np.int64)  # the move that last won at this ply
    count: int = field(np.int64)
    children: Array = field(Child, MAX_AREA + 1)


class Advice(Record):
    """The moves that another search has liked in a position, with their shares of its visits."""

    key: int = field(np.int64)
    moves: Array = field(np.uint16, ADVISED_MOVES)
    shares: Array = field(np.float32, ADVISED_MOVES)


class Tree(Record):
    """All that a search works with, but for its table."""

    fight: Fight = field(Fight)
    salt: int = field(np.int64)  # of the keys; each group and prover has its own
    framed_salt: int = field(np.int64)  # that of the same question in the frame
    nodes: int = field(np.int64)
    most_nodes: int = field(np.int64)
    techniques: ProofTechniques = field(record_like(ProofTechniques()))
    good_replies: Array = field(np.uint16, 3, POINTS)  # by colour and move: what last refuted it
    path: Array = field(Node, MAX_DEPTH + 2)
    area: Area = field(Area)
    planes: Planes = field(Planes)
    strips: Strips = field(Strips)
    wall: Wall = field(Wall)
    safety: Safety = field(Safety)
    advice: Array = field(Advice, _ADVICE_ENTRIES)
    scratch: Zone = field(Zone)


def new_tables(entries: int) -> tuple[Array, Array]:
    """Numbers and their zones, apart so that a look-up touches little memory. A power of two."""
    return aligned_zeros(entries, ProofNumbers.dtype), aligned_zeros(entries, Zone.dtype)


@kernel
def position_key(board: BoardState, tree: Tree) -> int:
    """A hash of the question, the stones, the mover, the ko and the ko threats."""
    threats = tree.fight.threats[board.move_count - tree.fight.root]
    turn = _turn_key(board.to_move, threats, is_waiting(board, tree.fight))
    return board.hash ^ _KEYS[board.ko_point] ^ turn ^ tree.salt


@kernel
def key_with_all_threats(board: BoardState, tree: Tree) -> int:
    """The same, had the ko master used no threat since the root."""
    turn = _turn_key(board.to_move, tree.fight.threats[0], is_waiting(board, tree.fight))
    return board.hash ^ _KEYS[board.ko_point] ^ turn ^ tree.salt


@kernel
def key_after(board: BoardState, tree: Tree, move: int) -> int:
    """The same after a move. Most moves need not be played for that."""
    mover, threats = board.to_move, tree.fight.threats[board.move_count - tree.fight.root]
    if move != PASS and not is_capture(board, move, mover):
        turn = _turn_key(opponent(mover), threats, False)
        return board.hash ^ STONE_KEYS[mover, move] ^ _KEYS[NO_POINT] ^ turn ^ tree.salt
    make_move(board, tree.fight, move)
    key = position_key(board, tree)
    undo(board)
    return key


@kernel
def _turn_key(mover: int, threats: int, has_passed: bool) -> int:
    return _KEYS[POINTS + 8 * threats + 2 * mover + has_passed]


@kernel
def look_up(board: BoardState, tree: Tree, table: Array, zones: Array, child: Child) -> bool:
    """Fill in a child that has its key. Returns whether its numbers are in the table.

    The prover's claims share the table, as most of a proof has no ko and no seki in it.
    """
    numbers, index = child.numbers, find_entry(table, child.numbers.key)
    if index != NOT_FOUND:
        copy_numbers(table[index], numbers)
        if not is_decided(numbers):
            return True
        is_proof = (numbers.delta == 0) == (board.to_move == tree.fight.prover)
        if numbers.claim >= tree.fight.claim if is_proof else numbers.claim <= tree.fight.claim:
            copy_zone(zones[index], child.zone)
            return True
    numbers.work, numbers.best = 0, NO_POINT
    return False


@kernel
def advice_for(board: BoardState, tree: Tree) -> int:
    """Where the advice for a position is, or NOT_FOUND. Its key is the hash and the mover."""
    key = board.hash ^ board.to_move
    index = key % _ADVICE_ENTRIES
    return index if tree.advice[index].key == key else NOT_FOUND


@kernel
def find_entry(table: Array, key: int) -> int:
    """Where a position is in the table, or NOT_FOUND."""
    first = key & (len(table) - _BUCKET)
    for index in range(first, first + _BUCKET):
        if table[index].key == key:
            return index
    return NOT_FOUND


@kernel
def store(table: Array, zones: Array, node: Node) -> None:
    """Keep a position's numbers in place of its old ones, or else of those that took least work."""
    slot = first = node.numbers.key & (len(table) - _BUCKET)
    for index in range(first, first + _BUCKET):
        if table[index].key == node.numbers.key:
            slot = index
            break
        slot = index if table[index].work < table[slot].work else slot
    copy_numbers(node.numbers, table[slot])
    if is_decided(node.numbers):
        copy_zone(node.zone, zones[slot])


@kernel
def copy_numbers(source: ProofNumbers, target: ProofNumbers) -> None:
    """Make `target` equal to `source`."""
    target.key, target.phi, target.delta = source.key, source.phi, source.delta
    target.work, target.best, target.claim = source.work, source.best, source.claim


@kernel
def is_decided(numbers: ProofNumbers) -> bool:
    """Whether the search has no more to do there."""
    return numbers.phi == 0 or numbers.delta == 0


@kernel
def decide(numbers: ProofNumbers, mover_wins: bool) -> None:
    """Make them those of a decided position."""
    numbers.phi, numbers.delta = (0.0, INFINITY) if mover_wins else (INFINITY, 0.0)
