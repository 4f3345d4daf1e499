"""A problem as the user gives it: what the lookahead plays for, and what may be asked."""

from collections.abc import Sequence
from typing import NamedTuple

from haengma.errors import HaengmaError
from haengma.rules import Board, Colour
from haengma.rules.grid import PASS
from haengma.solver.life.group_search import Group
from haengma.solver.problems.cells import Cell, around, cell_of, parse_cell, touching
from haengma.solver.problems.lookahead import Evaluators, Lookahead
from haengma.solver.problems.questions import group_of
from haengma.solver.problems.stakes import Candidate, Stakes
from haengma.solver.problems.surroundings import Surroundings
from haengma.solver.problems.tsumego import blocks_of, stones_of_problem
from haengma.solver.solution import Question

GOALS = ("kill", "live")

# The lookahead's weights: a stone has 1, unless it faces the outside or the user has named it.
_OUTER, _NAMED, _SPACE = 0.15, 3.0, 0.3
_SCALE = 6.0  # a clear difference in their sum
_MOVES_IN_REGION = 6  # of the lookahead's line
_MOST_QUESTIONS = 6
_LEAST_WEIGHT = 1 / 3  # of a question that may be taken, as a share of the likeliest one's
_LEAST_CHANCE = 0.35  # of a larger one, which is then read before it


class Groups(NamedTuple):
    """Those that are `asked` about, in that order; and all, `offered` the likeliest first."""

    asked: list[Group]
    offered: list[Group]


class Problem:
    """A position, with the user's choices. `targets` is empty unless the user has named some."""

    def __init__(
        self,
        board: Board,
        goal: str | None = None,
        target: str | Sequence[str] | None = None,
        region: Sequence[str] | None = None,
        question: Question | None = None,
    ) -> None:
        if goal not in (None, *GOALS):
            raise HaengmaError(f"the goal is to kill or to live, not {goal!r}")
        if question and (goal or target or region):
            raise HaengmaError("give a question, or else a goal, a target and a region")
        self.board = board = board.with_stones([], None)
        self.question, target = question, question.targets if question else target
        self.targets = [
            each.upper() for each in ([target] if isinstance(target, str) else target or ())
        ]
        self._named = {parse_cell(board, at) for each in self.targets for at in board.block(each)}
        self._region = None if region is None else {parse_cell(board, at) for at in region}
        for each in self.targets:
            if board[each] != board[self.targets[0]]:
                raise HaengmaError(f"the targets {self.targets[0]} and {each} differ in colour")
            if self._region is not None and parse_cell(board, each) not in self._region:
                raise HaengmaError(f"the target {each} is outside the region")
        if self._named and self._region and not touching(self._named) - self._named & self._region:
            raise HaengmaError("the region has no point beside the target: make it larger")
        self._stones = stones_of_problem(board, min(self._named, default=None), self._region)
        self.defender = self._defender_for(goal)

    def lookahead(self, first: Colour, evaluators: Evaluators) -> Lookahead:
        """It plays for what the stones enclose, and not for the open board beyond."""
        lie, near = Surroundings(self.board), around(self._stones, 1)
        blocks = (each for colour in Colour for each in lie.blocks[colour])
        outer = set().union(*(each for each in blocks if lie.is_exposed(each, 2))) & self._stones
        weights = dict.fromkeys(near - lie.outside, _SPACE) | dict.fromkeys(self._stones, 1.0)
        weights |= dict.fromkeys(outer, _OUTER) | dict.fromkeys(self._named, _NAMED)
        in_play = self._region or near | around(near, 1) - lie.outside
        return Lookahead(self.board, first, evaluators, weights, in_play, _SCALE)

    def groups(self, stakes: Stakes, line: list[int]) -> Groups:
        """Those that may be at stake, after a look whose line is given."""
        candidates = stakes.candidates(self._stones)
        if self._named and self.defender:
            likely = [Candidate(frozenset(self._named), self.defender, 1, 1)]
        else:
            likely = [each for each in candidates if self.defender in (None, each.owner)]
            likely = likely[:_MOST_QUESTIONS] or [self._weakest(stakes.surroundings)]
        rest = [each for each in candidates if all(each.stones != one.stones for one in likely)]
        more = [cell_of(point) for point in line[:_MOVES_IN_REGION] if point != PASS]
        groups = {
            each: self._group(stakes, each, more) for each in [*likely, *rest][:_MOST_QUESTIONS]
        }
        if self.question:
            groups[likely[0]] = group_of(self.board, self.question)
        first = likely[0]
        larger = [
            each for each in likely if each.size > first.size and each.chance >= _LEAST_CHANCE
        ]
        after = [each for each in likely if each.weight >= _LEAST_WEIGHT * first.weight]
        asked = dict.fromkeys([*larger, *after])
        return Groups([groups[each] for each in asked], list(groups.values()))

    def widened(self, stakes: Stakes, group: Group) -> Group | None:
        """The whole of a group whose main stones are asked about, unless the user named those."""
        stones = set(map(cell_of, group.stones))
        owner = Colour(self.board.state.colour[group.stones[0]])
        whole = stakes.whole(stones, owner)
        if self.targets or whole == stones:
            return None
        more = list(map(cell_of, group.region))
        return self._group(stakes, Candidate(frozenset(whole), owner, len(whole), 1), more)

    def _group(self, stakes: Stakes, candidate: Candidate, more: list[Cell]) -> Group:
        if self._region:
            return stakes.group_in(candidate.stones, candidate.owner, self._region)
        return stakes.group(candidate.stones, candidate.owner, more)

    def _defender_for(self, goal: str | None) -> Colour | None:
        """The owner of the stones at stake, if the user's choices settle that."""
        mover, by_target = self.board.to_move, self.board[self.targets[0]] if self.targets else None
        if goal is None:
            return by_target
        by_goal = mover if goal == "live" else mover.opponent
        if by_target not in (None, by_goal):
            raise HaengmaError(
                f"{mover} cannot {goal} when {by_target}'s {self.targets[0]} is at stake"
            )
        if not blocks_of(self.board, self._stones, by_goal):
            raise HaengmaError(f"there are no {by_goal} stones to be at stake")
        return by_goal

    def _weakest(self, lie: Surroundings) -> Candidate:
        """For want of any stones that seem to be in danger, the block with the fewest liberties."""
        sides = [self.defender] if self.defender else list(Colour)
        blocks = [
            (each, side) for side in sides for each in lie.blocks[side] if each & self._stones
        ]
        block, owner = min(blocks, key=lambda each: len(lie.liberties(each[0])))
        return Candidate(frozenset(block), owner, 1, 1)
