"""Iterative deepening: one search after another, each a little deeper, until a limit is reached."""

import dataclasses
import time

import numpy as np

from haengma.kernels import Array, kernel
from haengma.rules import Board, Colour
from haengma.rules.grid import parse_vertex, vertex_of
from haengma.rules.moves import play
from haengma.rules.state import BoardState
from haengma.search.alphabeta import negamax
from haengma.search.evaluation_cache import expand
from haengma.search.recorder import trace_iteration
from haengma.search.scores import INFINITY, POINT, is_proven, lead_of
from haengma.search.settings import MAX_DEPTH, Avoided, Limits
from haengma.search.stack import PLY, SAMPLED_LINES, Node, Search, SearchMemory
from haengma.search.thread import SearchThread

_FRACTIONAL_STEP = PLY // 2
_FEEDBACK_STEP = PLY // 10  # the sooner that a score comes back, the better the next one is placed
_ASPIRATION = POINT // 2  # either way


@dataclasses.dataclass(frozen=True)
class SearchResult:
    """What the deepest search found. At depth 0 none finished, and no move was compared.

    `score` is the mover's lead in points, after komi. It is an estimate, even of a finished game,
    unless `proven` is set: then its sign is certain, and a winner wins by at least that much.
    `line` is the expected play, from `move` on, and `win_probability` the mover's at its end.
    `nodes` counts the positions entered at all depths, and `evaluations` those that were evaluated.
    `policy_head` and `ownership` say whether that output of the network corrected the gammas.
    """

    move: str
    score: float
    proven: bool
    depth: int
    nodes: int
    line: tuple[str, ...]
    win_probability: float = 0.5
    evaluations: int = 0
    policy_head: bool = False
    ownership: bool = False

    @property
    def ordering(self) -> str:
        """A sentence on what ordered and pruned the moves."""
        if self.policy_head:
            return "The value network's policy head corrected the gammas."
        if self.ownership:
            return "The value network's ownership corrected the gammas, with no policy head."
        return "The gammas guided the search, with no policy head."


class DeepeningThread(SearchThread):
    """A search thread that finds a move by iterative deepening."""

    def find_move(
        self, board: Board, limits: Limits, may_pass: bool = True, avoid: Avoided | None = None
    ) -> SearchResult:
        """Search a copy of the board within the limits."""
        start = time.monotonic()
        self.prepare(board, limits, may_pass, avoid)
        return self.run(board, limits, start)

    def run(self, board: Board, limits: Limits, start: float) -> SearchResult:
        """The same, after `prepare`. The seconds count from the monotonic time `start`."""
        board, depth = board.copy(), limits.depth or MAX_DEPTH
        result = self.within(limits.seconds, start, lambda: self._deepen(board, depth))
        return self._assessed(board, result)

    def _deepen(self, board: Board, max_depth: int) -> SearchResult:
        """Search until a limit is reached, or nothing is left to find."""
        search, root = self.search, self.search.stack[0]
        expand(board.state, search, self.memory, root, True)
        is_unguided = self.evaluator.is_flat and not self.uses_policy_head
        if is_unguided:  # a limit may cut the first ply short, and board order is no fair sample
            np.random.default_rng(board.position_key()).shuffle(root.moves[: root.count])
        score, depth, length = _iterate(board.state, search, self.memory, max_depth, is_unguided)
        line = _vertices(search.line[:length])
        facts = line[0], lead_of(score), is_proven(score), depth // PLY, int(search.nodes), line
        return SearchResult(
            *facts,
            evaluations=int(search.evaluations),
            policy_head=self.uses_policy_head,
            ownership=bool(search.techniques.ownership),
        )

    def sampled_lines(self) -> list[tuple[str, ...]]:
        """The moves from the root to a fair sample of the evaluated positions."""
        sampled_lines = self.search.sampled_lines[: min(self.search.evaluations, SAMPLED_LINES)]
        return [_vertices(line[1 : 1 + line[0]]) for line in sampled_lines]

    def _assessed(self, board: Board, result: SearchResult) -> SearchResult:
        """If a technique biases the score, the end of the line is evaluated in its place."""
        if result.proven:
            return dataclasses.replace(result, win_probability=float(result.score > 0))
        is_black = board.to_move == Colour.BLACK
        follow(board, result.line if result.depth else ())
        end = self.value.assess(board, symmetries=1)
        techniques = self.techniques
        is_biased = techniques.prior_penalty or techniques.mixing
        is_biased = is_biased or techniques.risk_aversion or techniques.win_share
        return dataclasses.replace(
            result,
            score=round(end.score if is_black else -end.score, 2) if is_biased else result.score,
            win_probability=end.win_probability if is_black else 1 - end.win_probability,
        )


@kernel
def _iterate(
    board: BoardState, search: Search, memory: SearchMemory, max_depth: int, is_unguided: bool
) -> tuple[int, int, int]:
    """Fill in `search.line`. Returns its score, the depth that was finished, and its length."""
    root, techniques = search.stack[0], search.techniques
    search.line[0], root.pv_length, score, done, length = root.moves[0].move, 0, root.score, 0, 1
    fraction = _FEEDBACK_STEP if techniques.feedback else _FRACTIONAL_STEP
    for depth in range(PLY, max_depth * PLY + 1, fraction if techniques.fractional else PLY):
        search.has_met_horizon = False
        found = _search_root(board, search, memory, depth, score)
        if search.must_stop:
            # The best move so far was tried first. Another one has beaten it, at this depth.
            is_better = root.pv_length > 0 and root.pv[0] != search.line[0]
            if is_better and (techniques.table if done else is_unguided):
                length = _keep_line(search, root)
            break
        score, done, length = found, depth, _keep_line(search, root)
        trace_iteration(memory.recorder, score)
        if is_proven(score) or not search.has_met_horizon:
            break
    return score, done, length


@kernel
def _search_root(
    board: BoardState, search: Search, memory: SearchMemory, depth: int, guess: int
) -> int:
    """If the score falls outside a narrow window, that side of the window is opened."""
    alpha, beta = -INFINITY, INFINITY
    if search.techniques.aspiration:
        alpha, beta = guess - _ASPIRATION, guess + _ASPIRATION
    while True:
        score = negamax(board, search, memory, depth, alpha, beta)
        if alpha < score < beta or search.must_stop:
            return score
        alpha, beta = (-INFINITY, beta) if score <= alpha else (alpha, INFINITY)


@kernel
def _keep_line(search: Search, root: Node) -> int:
    for index in range(root.pv_length):
        search.line[index] = root.pv[index]
    return root.pv_length


def follow(board: Board, line: tuple[str, ...]) -> None:
    """Play a line that a search has found from this position. It may go past the longest game."""
    for vertex in line:
        play(board.state, parse_vertex(vertex, board.width, board.height), board.state.to_move)


def _vertices(points: Array) -> tuple[str, ...]:
    return tuple(map(vertex_of, points.tolist()))
