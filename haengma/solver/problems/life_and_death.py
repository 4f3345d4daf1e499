"""Solving a life-and-death problem.

1. The player's search takes a look, for the best score. That shows which group is at stake.
2. The proof-number search solves that group in a frame, which is quick, but is another problem.
3. With that solution to guide it, it looks for a proof on the real board.

If the frame is too hard, the player's search gets the rest of the time, and its move is the guess.
"""

import dataclasses
from collections.abc import Sequence

from haengma.errors import HaengmaError
from haengma.patterns.eyespaces import DIES, LIVES
from haengma.rules import Board, Colour
from haengma.rules.board import all_points, stone_at
from haengma.rules.grid import NO_POINT, PASS, parse_vertex, point_at
from haengma.search import Limits, Searcher
from haengma.search.deepening import follow
from haengma.solver.life.fates import Fate, find_fate, holds_after, movers_bound
from haengma.solver.life.group_search import Claim, Group, GroupSearch
from haengma.solver.problems import tsumego
from haengma.solver.problems.answers import guessed, solved
from haengma.solver.problems.frame import around, cell_of, frame
from haengma.solver.problems.stakes import Shares, Stakes
from haengma.solver.proof_settings import Budget
from haengma.solver.solution import ProblemSolution
from haengma.value import StateEvaluator

GOALS = ("kill", "live")
# Each step's share of the budget that is left, and a look's most evaluations.
_FIRST_LOOK, _SECOND_LOOK, _FRAME, _PROOF = 0.15, 0.05, 0.6, 0.85
_FIRST_EVALUATIONS, _SECOND_EVALUATIONS = 1500, 200
_MOVES_IN_REGION = 4  # of the first look's line
_MOST_SOLUTIONS = 2  # that an author's problem is likely to have
_NODES_TO_CHECK = 5000  # whether a group is settled, beside half of those that its solution took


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
        self._is_side_given = bool(by_target or by_goal)
        if not tsumego.blocks_of(board, self._stones, self._defender):
            raise HaengmaError(f"there are no {self._defender} stones to be at stake")
        wide = self._region or around(self._stones, tsumego.MARGIN)
        self.wide = frame(board, wide, self._defender.opponent)

    def solve(
        self,
        searcher: Searcher,
        value: StateEvaluator,
        search: GroupSearch,
        budget: Budget,
        variations: bool = False,
    ) -> ProblemSolution:
        """Prove it if the budget allows."""
        wide = self.wide.board
        wide.komi += value.assess(wide, symmetries=1).score
        line, first = self._look(searcher, value, budget.part(_FIRST_LOOK), _FIRST_EVALUATIONS)
        wide.to_move = wide.to_move.opponent
        _, second = self._look(searcher, value, budget.part(_SECOND_LOOK), _SECOND_EVALUATIONS)
        wide.to_move = wide.to_move.opponent

        groups = self._groups(Stakes(self._board, self._stones, first, second), line)
        framed, is_settled = self._choose(search, groups, line, budget)
        is_useful, real = framed.move != NO_POINT and not is_settled, Fate()
        is_asked = is_useful or (framed.is_exact and len(groups) == 1)
        if framed.is_exact and is_asked:
            real = find_fate(search, budget.part(_PROOF if is_useful else 0.5), expected=framed.low)
        frame_stands = is_asked and max(framed.low, real.low) <= min(framed.high, real.high)
        is_real = real.is_exact or (is_useful and real.move != NO_POINT and not frame_stands)
        if not (is_real or (is_useful and frame_stands)):
            line, first = self._look(searcher, value, budget, None)

        if is_real or frame_stands:
            fate = real if is_real else framed
            found = solved(search, fate, line[0], budget, variations, is_framed=not is_real)
            if self._is_not_asked(found, len(groups)):
                found = guessed(search, fate.low, line)
        else:
            held = sum(first.get(cell_of(stone), 0) for stone in search.group.stones)
            guess = LIVES if (held > 0) == (search.defender == Colour.BLACK) else DIES
            known = real if is_asked else framed
            found = guessed(search, min(max(guess, known.low), known.high), line)
        target = found.target if self._target is None else tsumego.name_of(self._target)
        return dataclasses.replace(found, nodes=budget.spent, target=target)

    def _is_not_asked(self, found: ProblemSolution, groups: int) -> bool:
        """Whether the answer is so cheap that the author must have meant other stones."""
        if len(found.group) == 1 and self._target is None and self._region is None:
            owner = self._board[found.target]
            if owner and len(tsumego.blocks_of(self._board, self._stones, owner)) > 1:
                return True
        return groups > 1 and (
            "pass" in found.best_moves or len(found.best_moves) > _MOST_SOLUTIONS
        )

    def _look(
        self, searcher: Searcher, value: StateEvaluator, budget: Budget, evaluations: int | None
    ) -> tuple[list[int], Shares]:
        """The player's main line on the wide frame, and who owns each point at its end."""
        wide, end = self.wide, self.wide.board.copy()
        limits = Limits(seconds=budget.seconds, nodes=budget.nodes or 1, evaluations=evaluations)
        result = searcher.search(wide.board, limits, may_pass=False)
        budget.spend(result.nodes)
        follow(end, result.line)
        line = [parse_vertex(vertex, end.width, end.height) for vertex in result.line]
        shares = zip(map(wide.cell, all_points(end)), value.values(end).ownership, strict=True)
        return [at if at == PASS else point_at(*wide.cell(at)) for at in line], dict(shares)

    def _groups(self, stakes: Stakes, line: list[int]) -> list[Group]:
        """The questions to try. The user's choices leave only one."""
        cells = [cell_of(point) for point in line[:_MOVES_IN_REGION] if point != PASS]
        groups = list(stakes.groups(self._defender, cells))
        if self._target is None and self._region is None:
            rivals = () if self._is_side_given else stakes.rival(self._defender.opponent, cells)
            return sorted([*groups, *rivals], key=lambda each: len(each.stones) == 1)
        around, stones = stakes.surroundings, set(map(cell_of, groups[0].stones))
        if self._target is not None:
            stones = next(each for each in around.blocks[self._defender] if self._target in each)
        immortal = stakes.immortal(self._defender) - stones
        if self._region is None:
            return [around.group(stones, self._defender, immortal, cells)]
        beyond = (each for each in around.blocks[self._defender.opponent] if each - self._region)
        return [around.group_in(stones, immortal.union(*beyond), self._region)]

    def _choose(
        self, search: GroupSearch, groups: list[Group], line: list[int], budget: Budget
    ) -> tuple[Fate, bool]:
        """Open the first group that is not settled in its frame; or else the first of all.

        Returns its fate there, and whether it is settled.
        """
        mover, budget, fates = self._board.to_move, budget.part(_FRAME), list[Fate]()
        for group in groups:
            search.open(self._board, group)
            search.suggest(line)
            before, fate = budget.spent, find_fate(search, budget, is_framed=True)
            claim = Claim(mover, movers_bound(search, fate), True)
            if claim.fate == search.worst_for(mover):
                is_settled = fate.is_exact
            else:
                check = budget.part(0.5, _NODES_TO_CHECK + (budget.spent - before) // 2)
                is_settled = bool(holds_after(search, PASS, claim, check))
            if not is_settled:
                return fate, False
            fates.append(fate)
        if len(groups) > 1:
            search.open(self._board, groups[0])
        return fates[0], True
