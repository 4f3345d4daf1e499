"""Solving a problem, whose file does not say what is asked.

1. The lookahead plays for all the stones, once with either side first. That shows which groups may
   be at stake.
2. Each of those is read in a frame, the largest first, also after a pass. The question is the
   first whose answer depends on who moves, unless the lookahead has found something larger.
3. With that answer to guide it, the prover looks for a proof on the real board.
4. If that assumes weak stones to live, the group gets the chance to attack them.

No question is taken while an earlier one is unanswered. If there is time, a second round with a
longer look may choose better. Where nothing is answered, the lookahead's move is the guess.
"""

import dataclasses
import itertools
import math
from typing import NamedTuple

from haengma.patterns.eyespaces import DIES, FATES, LIVES, SEKI
from haengma.rules.grid import NO_POINT, PASS, colour_sign, parse_vertex
from haengma.solver.life.fates import (
    Fate,
    claim_of,
    claims_of,
    find_fate,
    first_move,
    movers_bound,
    needs_no_move,
)
from haengma.solver.life.group_search import Group, GroupSearch
from haengma.solver.life.solution_lines import main_line
from haengma.solver.problems.answers import guessed, solved
from haengma.solver.problems.assumptions import breakthrough, without_weak_wall
from haengma.solver.problems.cells import cell_of
from haengma.solver.problems.lookahead import Evaluators
from haengma.solver.problems.problem import Problem
from haengma.solver.problems.questions import question_about
from haengma.solver.problems.stakes import SWING, Stakes
from haengma.solver.proof_settings import Budget
from haengma.solver.solution import ProblemSolution, Question

# Each step's share of the budget that is left. A round has one for looking and one for reading, and
# the most evaluations, unless the round before it has found no answer.
_ROUNDS = (0.15, 0.25, 500), (0.6, 0.9, 700)
_OTHER_LOOK, _PROOF, _BEFORE_CHECK = 0.05, 0.92, 0.5
_OTHER_EVALUATIONS, _LAST_EVALUATIONS = 100, 30
_SLIGHT = 2.0  # a difference in the lookahead's value that says nothing
_LIKED_MOVES = 3  # that are tried in place of the prover's, which is only the first to work
_NODES_TO_CHECK = 10_000  # whether a pass is as good, beside as many as the answer took
_NODES_FOR_WALL = 150_000  # to see whether it can be broken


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
        look, other = self._look, self._other_look
        answer = _Answer(Group((), (), (), ()), Fate(), PASS)  # of no round yet
        self._search.forget()
        other.run(budget.part(_OTHER_LOOK), _OTHER_EVALUATIONS)
        for to_look, to_read, evaluations in _ROUNDS:
            look.run(budget.part(to_look), math.inf if answer.move == NO_POINT else evaluations)
            self._stakes = Stakes(self._problem.board, look.shares(), other.shares())
            self._groups = self._problem.groups(self._stakes, look.line())
            self._search.advise(itertools.chain(other.advice(), look.advice()))
            answer = self._choose(answer, budget.part(to_read))
            real = Fate()
            if answer.move != NO_POINT:
                expected = movers_bound(self._search, answer.fate)
                real = find_fate(self._search, budget.part(_PROOF), expected=expected)
                if not real.is_exact:
                    break
        found = self._conclude(answer, real, budget, variations)
        target = next(iter(self._problem.targets), found.target)
        return dataclasses.replace(found, nodes=budget.spent, target=target)

    def _choose(self, earlier: _Answer, budget: Budget) -> _Answer:
        """The first answer that may depend on who moves; or else that for the first group."""
        passed_over = list[_Answer]()
        for group in self._groups.asked:
            if passed_over or not _goes_on(earlier, group):
                self._search.open(self._problem.board, group)
            answer = self._settle_for_less(self._read(budget), budget)
            if answer.depends_on_mover and self._is_worth_most(answer, not passed_over, budget):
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
        if bound == search.worst_for(mover) or (is_checked and needs_no_move(search, claim, check)):
            return _Answer(search.group, fate, liked[0], depends_on_mover=False)
        return _Answer(search.group, fate, first_move(search, claim, liked[:_LIKED_MOVES], budget))

    def _settle_for_less(self, answer: _Answer, budget: Budget) -> _Answer:
        """A group whose main stones cannot be saved outright may live by giving them up."""
        search, board = self._search, self._problem.board
        falls_short = search.defender == self._mover and answer.fate.high < SEKI
        if not (falls_short and (whole := self._problem.widened(self._stakes, answer.group))):
            return answer
        search.open(board, whole)
        is_ko = answer.fate.high > DIES
        other = self._read(budget.part(0.5) if is_ko else budget)
        if other.depends_on_mover and (other.fate.low >= SEKI or not is_ko):
            return other
        search.open(board, answer.group)
        return self._read(budget) if is_ko else answer

    def _is_worth_most(self, answer: _Answer, is_first: bool, budget: Budget) -> bool:
        """Whether an answer is as good as the lookahead's move. That is taken on trust only for the
        first question, and if the two have the same aim."""
        search, look = self._search, self._look
        has_same_aim = self._seems_to_live(answer.group) == (search.defender == self._mover)
        is_trusted = self._problem.targets or (is_first and has_same_aim)
        if is_trusted or answer.move in (NO_POINT, look.moves()[0]):
            return True
        claims = claims_of(search, movers_bound(search, answer.fate), is_framed=True)
        line = main_line(search, claims, answer.move)
        return look.value_after(line, budget, _LAST_EVALUATIONS) > look.value - _SLIGHT

    def _may_be_settled(self) -> bool:
        """Whether the question may be one whose answer does not depend on who moves. That is if the
        user has asked it, or if there is no other and nothing else depends on the move either."""
        is_alone = len(self._groups.offered) == 1 or self._problem.defender is not None
        is_quiet = self._look.value + self._other_look.value < _SLIGHT
        return bool(self._problem.targets) or (is_alone and is_quiet)

    def _conclude(
        self, answer: _Answer, real: Fate, budget: Budget, variations: bool
    ) -> ProblemSolution:
        """The real board overrules the frame, and may show that the question was the wrong one."""
        search, fate = self._search, answer.fate
        if answer.move != NO_POINT:
            is_framed = not real.is_exact and max(fate.low, real.low) <= min(fate.high, real.high)
            fate = fate if is_framed else real
            if is_framed or fate.is_exact:
                questions, board = self._questions(answer.group), self._problem.board
                doubted = None if is_framed else without_weak_wall(board, answer.group, fate.low)
                part = budget.part(_BEFORE_CHECK) if doubted else budget
                found = solved(search, questions, fate, answer.move, part, variations, is_framed)
                if "pass" not in found.best_moves or not found.proven or self._may_be_settled():
                    return self._checked(found, doubted, budget) if doubted else found
        line, likeliest = self._look.run(budget).line(), self._groups.offered[0]
        guess = LIVES if self._seems_to_live(likeliest) else DIES
        if likeliest.stones == answer.group.stones:
            guess = min(max(guess, fate.low), fate.high)
        return guessed(self._questions(likeliest), guess, line)

    def _checked(self, found: ProblemSolution, doubted: Group, budget: Budget) -> ProblemSolution:
        """A proof is withdrawn if the group can do better by attacking the wall."""
        search, board, fate = self._search, self._problem.board, FATES.index(found.outcome)
        search.open(board, doubted)
        first = parse_vertex(found.move, board.width, board.height)
        move = breakthrough(search, fate, first, budget.part(1, _NODES_FOR_WALL))
        if move == NO_POINT:
            return found
        if search.defender == self._mover:
            return guessed(found.questions, fate + 1, [move])
        others = (each for each in self._look.moves() if each != move)
        return guessed(found.questions, fate, [next(others, move)])

    def _questions(self, taken: Group) -> tuple[Question, ...]:
        others = [each for each in self._groups.offered if each.stones != taken.stones]
        board = self._problem.board
        first, *rest = (question_about(board, each, self._stakes) for each in (taken, *others))
        return self._problem.question or first, *rest

    def _seems_to_live(self, group: Group) -> bool:
        shares, owner = self._look.shares(), self._problem.board.state.colour[group.stones[0]]
        return colour_sign(int(owner)) * sum(shares[cell_of(stone)] for stone in group.stones) > 0


def _goes_on(earlier: _Answer, group: Group) -> bool:
    """Whether the search of the round before can go on. An answer is not given up for a detail."""
    is_alike = earlier.move != NO_POINT or earlier.group.immortal == group.immortal
    return is_alike and earlier.group.stones == group.stones
