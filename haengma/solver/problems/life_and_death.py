"""Solving a problem, whose file does not say what is asked.

1. The lookahead plays for all the stones, once with either side first. That shows which groups may
   be at stake.
2. Each of those is read in a frame, the likeliest first, also after a pass. The question is the
   first whose answer depends on who moves, unless the lookahead has found something larger.
3. With that answer to guide it, the prover looks for a proof on the real board.

No question is taken while a likelier one is unanswered. The lookahead then gets more time, there is
a second round, and after that its move is the guess.
"""

import dataclasses
import itertools
import math
from typing import NamedTuple

from haengma.patterns.eyespaces import DIES, LIVES, SEKI
from haengma.rules.grid import NO_POINT, PASS
from haengma.solver.life.fates import (
    Fate,
    claim_of,
    claims_of,
    find_fate,
    first_move,
    holds_after,
    movers_bound,
)
from haengma.solver.life.group_search import Group, GroupSearch
from haengma.solver.life.solution_lines import main_line
from haengma.solver.problems.answers import guessed, solved
from haengma.solver.problems.cells import cell_of
from haengma.solver.problems.lookahead import Evaluators
from haengma.solver.problems.problem import Problem
from haengma.solver.problems.questions import question_about
from haengma.solver.problems.stakes import SWING, Stakes
from haengma.solver.proof_settings import Budget
from haengma.solver.solution import ProblemSolution, Question

# Each step's share of the budget that is left. A round has one for looking and one for reading.
_ROUNDS = (0.15, 0.25), (0.6, 0.9)
_OTHER_LOOK, _PROOF = 0.05, 0.92
_FIRST_EVALUATIONS, _OTHER_EVALUATIONS, _LAST_EVALUATIONS = 500, 100, 30
_SLIGHT = 2.0  # a difference in the lookahead's value that says nothing
_LIKED_MOVES = 3  # that are tried in place of the prover's, which is only the first to work
_NODES_TO_CHECK = 10_000  # whether a pass is as good, beside as many as the answer took


class _Answer(NamedTuple):
    """A group's fate in the frame. There is a `move` only if that settles the question."""

    group: Group
    fate: Fate
    move: int = NO_POINT
    depends_on_mover: bool = True


class Attempt:
    """One attempt at a problem. The group that it has read last is open in the search."""

    def __init__(self, problem: Problem, evaluators: Evaluators, search: GroupSearch) -> None:
        self._problem, self._search, self._mover = problem, search, problem.board.to_move
        self._look = problem.lookahead(self._mover, evaluators)
        self._other_look = problem.lookahead(self._mover.opponent, evaluators)

    def solve(self, budget: Budget, variations: bool = False) -> ProblemSolution:
        """Prove it if the budget allows."""
        look, other, answer = self._look, self._other_look, None
        self._search.forget()
        other.run(budget.part(_OTHER_LOOK), _OTHER_EVALUATIONS)
        for to_look, to_read in _ROUNDS:
            look.run(budget.part(to_look), math.inf if answer else _FIRST_EVALUATIONS)
            self._stakes = Stakes(self._problem.board, look.shares(), other.shares())
            likely, unlikely = self._problem.groups(self._stakes, look.line())
            self._search.advise(itertools.chain(other.advice(), look.advice()))
            answer = self._choose(likely, answer, budget.part(to_read))
            if answer.move != NO_POINT:
                break
        questions = self._questions(answer.group, [*likely, *unlikely])
        found = self._prove(answer, questions, budget, variations)
        target = next(iter(self._problem.targets), found.target)
        return dataclasses.replace(found, nodes=budget.spent, target=target)

    def _choose(self, groups: list[Group], earlier: _Answer | None, budget: Budget) -> _Answer:
        """The first answer that may depend on who moves; or else that for the likeliest group."""
        passed_over = list[_Answer]()
        for group in groups:
            is_open = earlier and not passed_over and group[:2] == earlier.group[:2]
            if not is_open:
                self._search.open(self._problem.board, group)
            answer = self._read(budget)
            if answer.depends_on_mover and self._is_worth_most(answer, budget):
                return answer
            passed_over.append(answer)
        first = passed_over[0]
        if len(passed_over) > 1:
            self._search.open(self._problem.board, first.group)
        is_taken = not first.depends_on_mover and self._may_be_settled()
        return first if is_taken else first._replace(move=NO_POINT)

    def _read(self, budget: Budget) -> _Answer:
        """The open group, with either side first. A frame may kill what needs a move to die."""
        search, mover, before, liked = self._search, self._mover, budget.spent, self._look.moves()
        fate = find_fate(search, budget, is_framed=True, expected=search.worst_for(mover.opponent))
        bound = movers_bound(search, fate)
        if not (fate.is_exact or bound == fate.low == SEKI):
            return _Answer(search.group, fate)
        claim = claim_of(search, mover, bound, is_framed=True)
        check = budget.part(0.4, _NODES_TO_CHECK + budget.spent - before)
        swing = self._stakes.swing(map(cell_of, search.group.stones), search.defender)
        is_checked = not claim.is_framed or swing < SWING
        if bound == search.worst_for(mover) or (
            is_checked and holds_after(search, PASS, claim, check)
        ):
            return _Answer(search.group, fate, liked[0], depends_on_mover=False)
        return _Answer(search.group, fate, first_move(search, claim, liked[:_LIKED_MOVES], budget))

    def _is_worth_most(self, answer: _Answer, budget: Budget) -> bool:
        """Whether an answer is as good as the lookahead's move, if that has another aim."""
        search, look = self._search, self._look
        has_same_aim = self._seems_to_live() == (search.defender == self._mover)
        if self._problem.targets or has_same_aim or answer.move in (NO_POINT, look.moves()[0]):
            return True
        claims = claims_of(search, movers_bound(search, answer.fate), is_framed=True)
        line = main_line(search, claims, answer.move)
        return look.value_after(line, budget, _LAST_EVALUATIONS) > look.value - _SLIGHT

    def _may_be_settled(self) -> bool:
        """Whether the question may be one whose answer does not depend on who moves. That is if the
        user has asked it, or if nothing else depends on the move either."""
        return bool(self._problem.targets) or self._look.value + self._other_look.value < _SLIGHT

    def _prove(
        self, answer: _Answer, questions: tuple[Question, ...], budget: Budget, variations: bool
    ) -> ProblemSolution:
        """The real board overrules the frame, and may show that the question was the wrong one."""
        search, fate = self._search, answer.fate
        if answer.move != NO_POINT:
            real = find_fate(search, budget.part(_PROOF), expected=movers_bound(search, fate))
            is_framed = not real.is_exact and max(fate.low, real.low) <= min(fate.high, real.high)
            fate = fate if is_framed else real
            if is_framed or fate.is_exact:
                found = solved(search, questions, fate, answer.move, budget, variations, is_framed)
                if "pass" not in found.best_moves or not found.proven or self._may_be_settled():
                    return found
        line = self._look.run(budget).line()
        guess = LIVES if self._seems_to_live() else DIES
        return guessed(search, questions, min(max(guess, fate.low), fate.high), line)

    def _questions(self, taken: Group, groups: list[Group]) -> tuple[Question, ...]:
        others = [each for each in groups if each.stones != taken.stones]
        first, *rest = (
            question_about(self._problem.board, each, self._stakes) for each in (taken, *others)
        )
        return self._problem.question or first, *rest

    def _seems_to_live(self) -> bool:
        search = self._search
        return self._stakes.shares(map(cell_of, search.group.stones), search.defender)[0] > 0
