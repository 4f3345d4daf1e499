"""Solving a life-and-death problem.

The player's search looks first, for the best score in a wide frame. That shows which group is at
stake, and what to try first. The proof is in a narrow frame. If none is found, the player's search
gets the rest of the time, and its move is the answer.
"""

import dataclasses
from collections.abc import Sequence

from haengma.errors import HaengmaError
from haengma.patterns.eyespaces import DIES, FATES, KO, LIVES, SEKI
from haengma.rules import Board, Colour
from haengma.rules.board import all_points, stone_at
from haengma.rules.grid import PASS, parse_vertex, vertex_of
from haengma.search import Limits, Searcher
from haengma.search.deepening import follow
from haengma.solver import tsumego
from haengma.solver.frame import Cell, Frame, around, frame
from haengma.solver.lines import keeps, main_line, value_after
from haengma.solver.proof_search import ProofSearch
from haengma.solver.proof_settings import Budget
from haengma.solver.solution import Alternative, ProblemSolution
from haengma.value import StateEvaluator

GOALS = ("kill", "live")
# The first look's share of the budget, and its most evaluations; the proof's share of the rest.
_LOOK_SHARE, _LOOK_EVALUATIONS, _PROOF_SHARE = 0.3, 3000, 0.7
_MOVES_IN_REGION = 4  # of the first look's line
_LEAST_STAKE = 0.15  # of a stone whose owner does not depend on who moves first
_MOST_REFUTATIONS = 8
_RULE = "long-cycle"


class Problem:
    """One problem, with the user's choices."""

    def __init__(
        self, board: Board, goal: str | None, target: str | None, region: Sequence[str] | None
    ) -> None:
        if goal not in (None, *GOALS):
            raise HaengmaError(f"the goal is to kill or to live, not {goal!r}")
        self._board = board = board.with_stones([], None)
        self._region = None if region is None else {tsumego.parse_cell(board, at) for at in region}
        self._target = None if target is None else tsumego.parse_cell(board, target)
        if target is not None:
            stone_at(board, target)
        if self._region is not None and self._target not in (None, *self._region):
            raise HaengmaError(f"the target {target} is outside the region")
        self._stones = tsumego.stones_of_problem(board, self._target, self._region)

        by_goal = goal and (board.to_move if goal == "live" else board.to_move.opponent)
        by_target = target and board[target]
        if by_goal and by_target and by_goal != by_target:
            raise HaengmaError(
                f"{board.to_move} cannot {goal} when {by_target}'s {target} is at stake"
            )
        self._defender = Colour(
            by_target or by_goal or tsumego.outer_colour(board, self._stones).opponent
        )
        self._blocks = tsumego.blocks_of(board, self._stones, self._defender)
        if not self._blocks:
            raise HaengmaError(f"there are no {self._defender} stones to be at stake")
        wide = self._region or around(self._stones, tsumego.MARGIN)
        self._wide = frame(board, wide, self._defender.opponent)

    def solve(
        self, searcher: Searcher, value: StateEvaluator, prover: ProofSearch, budget: Budget
    ) -> ProblemSolution:
        """Prove it if the budget allows."""
        wide = self._wide.board
        wide.komi += value.assess(wide, symmetries=1).score
        line = self._look(searcher, budget.part(_LOOK_SHARE), _LOOK_EVALUATIONS)
        target = self._target or self._at_stake(searcher, value, line, budget)
        cells = [self._wide.cell(point) for point in line if point != PASS]
        region = self._region or tsumego.region_of(self._board, target, cells[:_MOVES_IN_REGION])
        narrow = frame(self._board, region, self._defender.opponent)
        prover.open(narrow.board, _RULE, narrow.point(target), narrow.region)
        suggested = [narrow.point(cell) for cell in cells]
        prover.suggest(suggested, range(KO, LIVES + 1))
        prover.work(prover.find_value, budget.part(_PROOF_SHARE))
        if prover.low == prover.high:
            found = self._proven(prover, narrow, suggested[:1], budget)
        else:
            line = self._look(searcher, budget, None)
            fate = LIVES if self._shares(value, line)[target] > 0 else DIES
            moves = tuple(map(self._wide.vertex, line))
            found = self._solution(prover, narrow, min(max(fate, prover.low), prover.high), moves)
        return dataclasses.replace(found, nodes=budget.spent)

    def _look(self, searcher: Searcher, budget: Budget, evaluations: int | None) -> list[int]:
        """The player's main line on the wide frame."""
        board = self._wide.board
        limits = Limits(seconds=budget.seconds, nodes=budget.nodes or 1, evaluations=evaluations)
        result = searcher.search(board, limits, may_pass=False)
        budget.spend(result.nodes)
        return [parse_vertex(vertex, board.width, board.height) for vertex in result.line]

    def _at_stake(
        self, searcher: Searcher, value: StateEvaluator, line: list[int], budget: Budget
    ) -> Cell:
        """A stone of the defender's block that is large, and most affected by who moves first."""
        board, first = self._wide.board, self._shares(value, line)
        board.to_move = board.to_move.opponent
        second = self._shares(value, self._look(searcher, budget.part(0.05), 200))
        board.to_move = board.to_move.opponent
        sign = 1 if board.to_move == self._defender else -1

        def stake(block: set[Cell]) -> float:
            return sum(_LEAST_STAKE + max(sign * (first[cell] - second[cell]), 0) for cell in block)

        return min(max(self._blocks, key=stake))

    def _shares(self, value: StateEvaluator, line: list[int]) -> dict[Cell, float]:
        """How far the defender owns each point after a line, from -1 to 1."""
        end, sign = self._wide.board.copy(), 1 if self._defender == Colour.BLACK else -1
        follow(end, tuple(map(vertex_of, line)))
        owned = zip(all_points(end), value.assess(end).ownership.values(), strict=True)
        return {self._wide.cell(point): sign * share for point, share in owned}

    def _proven(
        self, prover: ProofSearch, narrow: Frame, liked: list[int], budget: Budget
    ) -> ProblemSolution:
        """Of equal moves, the one that the player `liked` comes first, and the pass last."""
        fate, best, refutations = prover.low, list[int](), list[Alternative]()
        moves = sorted((at for at in prover.moves() if at != PASS), key=lambda at: at not in liked)
        proven, line = prover.move, list[int]()

        def try_moves(moves: list[int]) -> None:
            for move in moves:
                if keeps(prover, move, fate):
                    best.append(move)
                elif len(refutations) < _MOST_REFUTATIONS:
                    worse = value_after(prover, move, fate)
                    refuted = tuple(map(narrow.vertex, main_line(prover, worse, move)))
                    refutations.append(Alternative(FATES[worse], refuted))

        prover.work(lambda: try_moves(moves[:1]), budget.part(0.7))
        move = best[0] if best else proven
        prover.work(lambda: line.extend(main_line(prover, fate, move)), budget)
        prover.work(lambda: try_moves(moves[1:]), budget)
        found = self._solution(prover, narrow, fate, tuple(map(narrow.vertex, line or [move])))
        passed = _after_pass(prover, narrow, budget)
        if passed and passed.outcome == found.outcome:
            best.append(PASS)
        elif passed and move != PASS and len(refutations) < _MOST_REFUTATIONS:
            refutations.append(passed)
        best_moves = tuple(map(narrow.vertex, dict.fromkeys([move, *best])))
        return dataclasses.replace(found, best_moves=best_moves, refutations=tuple(refutations))

    def _solution(
        self, prover: ProofSearch, narrow: Frame, fate: int, line: tuple[str, ...]
    ) -> ProblemSolution:
        return ProblemSolution(
            proven=prover.low == prover.high,
            value=int(fate >= SEKI if prover.is_max_to_move else fate == DIES),
            outcome=FATES[fate],
            move=line[0],
            nodes=0,
            goal="live" if prover.is_max_to_move else "kill",
            target=narrow.vertex(int(prover.proof.target)),
            region=tuple(map(narrow.vertex, narrow.region)),
            line=line,
        )


def _after_pass(prover: ProofSearch, narrow: Frame, budget: Budget) -> Alternative | None:
    """What comes of playing elsewhere. It is a new problem, which a second pass does not end."""
    board, line = narrow.board.copy(), [PASS]
    board.to_move = board.to_move.opponent
    prover.open(board, _RULE, int(prover.proof.target), narrow.region)
    if not prover.work(prover.find_value, budget):
        return None
    prover.work(lambda: line.extend(main_line(prover, prover.low)), budget)
    return Alternative(FATES[prover.low], tuple(map(narrow.vertex, line)))
