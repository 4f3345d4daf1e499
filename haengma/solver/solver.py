"""The public face of the solver."""

import threading
from collections.abc import Sequence
from typing import Any

from haengma import shipped
from haengma.errors import HaengmaError
from haengma.parallel import Workers
from haengma.policy import MoveEvaluator
from haengma.policy.model_choice import ModelChoice
from haengma.rules import Board
from haengma.search.guidance import note_unused_head, uses_policy_head
from haengma.solver.life.group_search import GroupSearch
from haengma.solver.problems.judging import judge
from haengma.solver.problems.life_and_death import Attempt
from haengma.solver.problems.lookahead import Evaluators
from haengma.solver.problems.problem import Problem
from haengma.solver.proof_settings import Budget, ProofTechniques
from haengma.solver.score.checkpoint import Checkpoint
from haengma.solver.score.proof_search import ProofSearch
from haengma.solver.score.proof_thread import RULES
from haengma.solver.score.small_boards import proof_of, solve_board
from haengma.solver.solution import Judgement, ProblemSolution, Question, Solution
from haengma.storage import PathLike
from haengma.value.value_choice import GivenValue, ValueChoice

PROBLEM_SECONDS = 10.0
_PROBLEM_ENTRIES = 2**20
_FIRST_PROBLEM = ".......\n" * 4 + "XXXXX..\nOOOOX..\n...OX.."  # solving it compiles the kernels
_LEAST_ENTRIES, _MOST_ENTRIES = 2**17, 2**22


class Solver:
    """Proves the score of a small board, or the fate of a group. Threads that share it take turns.

    `model` and `value` are as for a `Player`. They change how long a proof takes, and never its
    result. A problem always gets a network, as its question is chosen by that. Loading and
    compiling do not count toward the `seconds`.
    """

    def __init__(
        self,
        techniques: ProofTechniques | None = None,
        *,
        model: MoveEvaluator | PathLike | None = None,
        value: GivenValue = shipped.DEFAULT_VALUE,
    ) -> None:
        self._techniques = techniques or ProofTechniques()
        self._models = None if model is None else ModelChoice(model)
        self._values = ValueChoice(value, self._models)
        self._prover: tuple[object, ProofSearch] | None = None
        self._for_problems: tuple[Evaluators, GroupSearch] | None = None
        self._turn = threading.Lock()

    def solve(
        self,
        board: Board,
        *,
        ko: str | None = None,
        seconds: float | None = None,
        nodes: int | None = None,
        workers: Workers | None = None,
        checkpoint: PathLike | None = None,
    ) -> Solution:
        """The exact score of a position, with its past. Every stone counts as alive at the end.

        `ko` is `positional`, `situational` or `long-cycle`, and by default the board's own rule.
        It takes one core, or those of the `workers`. What is proven is kept in the file
        `checkpoint`, and a call that finds that file goes on from it.
        """
        Budget(seconds, nodes)  # checks them
        workers = workers or Workers(1)
        with self._turn:
            prover = self._open(board, ko, workers.jobs)
            kept = None if checkpoint is None else Checkpoint(checkpoint, prover)
            return solve_board(prover, Budget(seconds, nodes), workers.progress, kept)

    def proof(
        self,
        board: Board,
        value: int,
        *,
        ko: str | None = None,
        seconds: float | None = None,
        workers: Workers | None = None,
        checkpoint: PathLike | None = None,
    ) -> str | None:
        """The proof of a `value` as SGF, with a game for each side's part; None if out of time.

        A `checkpoint` that `solve` has left saves proving it all again.
        """
        with self._turn:
            prover = self._open(board, ko, workers.jobs if workers else 1, keeps_proofs=True)
            if checkpoint is not None:
                Checkpoint(checkpoint, prover)  # reads it
            return proof_of(prover, board, value, Budget(seconds, None))

    def solve_problem(
        self,
        board: Board,
        *,
        goal: str | None = None,
        target: str | Sequence[str] | None = None,
        region: Sequence[str] | None = None,
        question: Question | None = None,
        seconds: float | None = None,
        nodes: int | None = None,
        variations: bool = False,
    ) -> ProblemSolution:
        """The mover's best in a problem. With no limit it takes up to 10 seconds.

        The `goal` (`kill` or `live`), the `target` (a stone of each block at stake) and the
        `region` (where the fight is) are worked out, unless they are given, or else one of the
        `questions` of an earlier answer is. With `variations`, it also finds the answer to each
        sensible reply.
        """
        budget = _problem_budget(seconds, nodes)
        problem = Problem(board, goal, target, region, question)
        with self._turn:
            attempt = Attempt(problem, *self._ready())
            return attempt.solve(budget.restarted(), variations)

    def judge(
        self,
        board: Board,
        solution: ProblemSolution,
        moves: Sequence[str],
        *,
        seconds: float | None = None,
        nodes: int | None = None,
    ) -> Judgement:
        """Whether the last of some `moves` keeps the result of the `solution` to a problem.

        They are played from the problem's `board`, in turn, and the last is the first player's.
        """
        budget = _problem_budget(seconds, nodes)
        with self._turn:
            _, search = self._ready()
            return judge(board, solution, moves, search, budget.restarted())

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_prover": None, "_for_problems": None, "_turn": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _turn=threading.Lock())

    def _ready(self) -> tuple[Evaluators, GroupSearch]:
        """What a problem needs, loaded and compiled. A problem is a part of a large board."""
        if self._for_problems is None:
            size = shipped.USUAL_SIZE, shipped.USUAL_SIZE
            value, model = self._values.for_size(*size)
            if value.kind != "network":  # which alone can tell what is at stake
                value, model = ValueChoice(shipped.DEFAULT_VALUE, self._models).for_size(*size)
            note_unused_head(head := self._techniques.policy_head, model, value)
            evaluators = Evaluators(value, model, uses_policy_head(head, model, value))
            search = GroupSearch(_PROBLEM_ENTRIES, techniques=self._techniques)
            first = Problem(Board.from_diagram(_FIRST_PROBLEM), target="A2")
            Attempt(first, evaluators, search).solve(Budget(None, 1000))
            self._for_problems = evaluators, search
        return self._for_problems

    def _open(
        self, board: Board, ko: str | None, jobs: int, keeps_proofs: bool = False
    ) -> ProofSearch:
        rule = board.ko if ko is None else ko
        if rule not in RULES:
            raise HaengmaError(f"a proof needs one of the rules {', '.join(RULES)}, not {rule!r}")
        entries = min(max(2 ** (board.width * board.height + 4), _LEAST_ENTRIES), _MOST_ENTRIES)
        value, model = self._values.for_size(board.width, board.height)
        # The last prover is kept, as its tables take a while to make.
        if self._prover is None or self._prover[0] != (value, model, entries, jobs):
            note_unused_head(self._techniques.policy_head, model, value)
            prover = ProofSearch(model, value, self._techniques, entries, jobs)
            self._prover = (value, model, entries, jobs), prover
        self._prover[1].open(board, rule, keeps_proofs)
        return self._prover[1]


def _problem_budget(seconds: float | None, nodes: int | None) -> Budget:
    return Budget(PROBLEM_SECONDS if (seconds, nodes) == (None, None) else seconds, nodes)
