"""One thread of a proof search: its own board, and the memory that its kernels work on."""

import numpy as np

from haengma.kernels import Array, kernel
from haengma.kernels.direct import Direct
from haengma.policy import MoveEvaluator
from haengma.rules import Board
from haengma.rules.board import all_points
from haengma.rules.grid import NO_POINT, SYMMETRIES, colour_sign, turn_point
from haengma.rules.moves import BASIC, POSITIONAL, SITUATIONAL, undo
from haengma.rules.state import BoardState
from haengma.search import Limits
from haengma.search.evaluation_cache import expand
from haengma.search.settings import Techniques
from haengma.search.stack import PLY, Search, SearchMemory
from haengma.search.technique_records import copy_techniques
from haengma.search.thread import SearchThread
from haengma.search.transposition_table import key_of
from haengma.solver.proof_settings import ProofTechniques
from haengma.solver.score.graph_history import advance, note_stones
from haengma.solver.score.move_list import list_moves
from haengma.solver.score.point_sets import fit_edges
from haengma.solver.score.proof_state import Proof
from haengma.solver.score.proof_table import ProofTable
from haengma.solver.score.prover import prove
from haengma.solver.score.region_table import fit_keys
from haengma.solver.score.static_analysis import is_finished, static_result
from haengma.value import StateEvaluator

RULES = {"positional": POSITIONAL, "situational": SITUATIONAL, "long-cycle": SITUATIONAL}
_ORDERING_TECHNIQUES = "ordering", "policy_head", "killers", "history"


class ProofThread(SearchThread):
    """A search thread that also has the `proof`, and a `board` once a position is opened."""

    def __init__(
        self,
        model: MoveEvaluator,
        value: StateEvaluator,
        techniques: ProofTechniques,
        entries: int,
        jobs: int = 1,
        memory: SearchMemory | None = None,
    ) -> None:
        # The move picker and its ordering are the player's, and must leave out no move.
        shared = {name: getattr(techniques, name) for name in _ORDERING_TECHNIQUES}
        ordering = Techniques.textbook(
            pruning=False, filters=False, evaluation_cache=True, **shared
        )
        super().__init__(model, value, ordering, entries, jobs, memory)
        self.proof = Proof.blank()
        copy_techniques(techniques, self.proof.techniques, policy_head=self.uses_policy_head)

    def open(self, board: Board, rule: str) -> None:
        """Start on a position and its past."""
        self.board, proof, points = board.copy(), self.proof, np.array(all_points(board))
        self.board.komi = 0
        self.prepare(self.board, Limits(depth=1), may_pass=True)
        self.search.ko_rule = BASIC
        proof.ko_rule, proof.cycles_end = RULES[rule], rule == "long-cycle"
        proof.steps["tries_left"] = 0
        self._fit_to_board(points)
        self._replay(points)

    def bind(self, proofs: ProofTable) -> None:
        """After `open`: settle what the kernels work on. Writing a proof calls them very often."""
        state, search, memory, proof = self.board.state, self.search, self.memory, self.proof
        self.ask = Direct(_ask, 0, 0, fixed=(state, search, memory, proof, proofs))
        self.advance, self.undo = (
            Direct(advance, 0, fixed=(state, proof)),
            Direct(undo, fixed=(state,)),
        )
        self.static_result = Direct(_static_result, 0, fixed=(state, proof))
        self.is_finished = Direct(is_finished, fixed=(state, proof))
        self.list_moves = Direct(_list_moves, fixed=(state, search, memory, proof))
        self.key = Direct(key_of, fixed=(state,))

    def _fit_to_board(self, points: Array) -> None:
        """An oblong board has only half of the symmetries, so each of those is listed twice."""
        proof, width, height = self.proof, self.board.width, self.board.height
        proof.bits[:], proof.bits[points] = 0, np.int64(1) << np.arange(len(points)) % 64
        for index in range(SYMMETRIES):
            symmetry = index % (SYMMETRIES if width == height else SYMMETRIES // 2)
            proof.images[index, points] = turn_point(points, width, height, symmetry)  # type: ignore[arg-type]
        fit_edges(proof.local.edges, width, height)
        proof.local.is_one_line = min(width, height) == 1
        if proof.local.edges.whole:
            fit_keys(proof.local.keys, np.searchsorted(points, proof.images[:, points]))

    def _replay(self, points: Array) -> None:
        """Fill in the steps of the game so far."""
        proof, state = self.proof, self.board.state
        past, to_move = state.history[: state.move_count].copy(), state.to_move
        for _ in past:
            undo(state)
        first = proof.steps[0]
        first.pass_ends, first.passes, first.cycle, first.symmetries = False, 0, -1, 0
        note_stones(state, proof)
        for symmetry in range(1, SYMMETRIES if proof.techniques.symmetry else 0):
            images = proof.images[symmetry, points]
            is_kept = np.array_equal(state.colour[points], state.colour[images])
            if is_kept and not np.array_equal(images, points):
                first.symmetries |= 1 << symmetry
        for move in past:
            state.to_move = move["colour"]
            advance(state, proof, int(move["point"]))
        state.to_move = to_move


@kernel
def _ask(
    board: BoardState,
    search: Search,
    memory: SearchMemory,
    proof: Proof,
    proofs: ProofTable,
    threshold: int,
    depth: int,
) -> tuple[int, int]:
    """Black's result, and the best move."""
    proof.threshold, proof.top, proof.searches = threshold, board.move_count, proof.searches + 1
    result = prove(board, search, memory, proof, proofs, depth * PLY)
    return result * colour_sign(board.to_move), proof.steps[proof.top].move


@kernel
def _static_result(board: BoardState, proof: Proof, threshold: int) -> int:
    """For Black."""
    proof.threshold = threshold
    return static_result(board, proof) * colour_sign(board.to_move)


@kernel
def _list_moves(board: BoardState, search: Search, memory: SearchMemory, proof: Proof) -> int:
    """Fill in this position's node. Returns how many moves it has."""
    node = search.stack[board.move_count - search.root]
    expand(board, search, memory, node, True)
    list_moves(board, search, proof, node, NO_POINT)
    return node.count
