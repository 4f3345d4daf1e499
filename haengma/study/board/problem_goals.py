"""Haengma's own view of a problem: what it asks, whether a try achieves that, and the solution.

A goal is known by its targets, which are a stone of each block at stake. Unless the user has chosen
one, it is the likeliest. If the file has a solution, it is the likeliest that this achieves.
"""

import functools
import itertools
from collections.abc import Callable
from typing import Any, NamedTuple

from haengma.errors import HaengmaError, require_range
from haengma.rules import Board
from haengma.solver import ProblemSolution, Solver
from haengma.solver.solution import FATE_WORDS, Question, assumption_of
from haengma.study.board.problem_attempts import Problem
from haengma.study.board.work import Verdict
from haengma.text import listed

Lines = list[tuple[tuple[str, ...], Verdict]]

_SOLUTIONS_KEPT = 16
_GOALS_TRIED = 3  # against the file's solution
_ONLY_READ = "This is read, and not proven."
_NOT_THE_FILES = "Haengma found no goal that the file's solution achieves"


class _Answer(NamedTuple):
    """The `solution` for the goal in force, and the `others`. It `is_trusted` to judge moves."""

    solution: ProblemSolution
    others: list[Question]
    is_trusted: bool = True


class ProblemJudge:
    """It keeps the last few solutions, so that a try costs only its own judgement.

    It asks for its `solver` each time, so that the tables of that need not be kept.
    """

    def __init__(self, solver: Callable[[], Solver]) -> None:
        self._solver = solver
        self._solved = functools.lru_cache(_SOLUTIONS_KEPT)(self._solve)
        self._fitted = functools.lru_cache(_SOLUTIONS_KEPT)(self._fit_to_file)

    def goals(self, problem: Problem, seconds: float) -> list[dict[str, Any]]:
        """The one in force, and then the others."""
        solution, others, is_trusted = self._answer(problem, seconds)
        goals: list[dict[str, Any]] = [
            {"text": each.text, "stones": each.stones} for each in (solution.question, *others)
        ]
        if not is_trusted:
            goals.insert(
                0,
                {
                    "text": "Not known",
                    "stones": [],
                    "note": f"{_NOT_THE_FILES}, so it judges no other move until you choose one.",
                },
            )
        return goals

    def goal(self, problem: Problem, choice: int | str, seconds: float) -> list[str]:
        """The targets of one of the `goals`, by its place; or of the group that has a stone."""
        if isinstance(choice, str):
            return list(self._solved(problem.board, seconds, (choice,)).question.targets)
        solution, others, is_trusted = self._answer(problem, seconds)
        questions = [solution.question, *others]
        require_range("the goal", place := choice - (not is_trusted), 0, len(questions) - 1)
        return list(questions[place].targets)

    def verdict(self, problem: Problem, at: int, seconds: float) -> tuple[Verdict, str | None]:
        """On the move at a node, with the opponent's reply if one is called for."""
        moves = problem.moves_to(at)
        if len(moves) % 2 == 0 or any(a.colour == b.colour for a, b in itertools.pairwise(moves)):
            return Verdict("unknown", "The players have not moved in turn since the start."), None
        outside = f"The file does not have {moves[-1].vertex}. " if problem.first_moves else ""
        try:
            solution, _, is_trusted = self._answer(problem, seconds)
        except HaengmaError as error:
            return Verdict("unknown", f"{outside}No goal was found: {error}."), None
        if not is_trusted:
            return Verdict("unknown", f"{outside}{_NOT_THE_FILES}: choose one below."), None
        vertices = [each.vertex for each in moves]
        found = self._solver().judge(problem.board, solution, vertices, seconds=seconds)
        if found.verdict == "unknown":
            return Verdict("unknown", outside + found.text), None
        if found.verdict == "right" and problem.has_failed_before(at):
            return Verdict("unknown", "This move seems to work, although the line was wrong."), None
        said = found.text.partition(": ")[2]
        grade = "This is proven." if found.proven else _ONLY_READ
        text = f"{outside}{said[:1].upper()}{said[1:]} {grade}"
        if found.verdict == "wrong":
            return Verdict("wrong", text), found.reply
        return Verdict("right" if found.reply else "solved", text), found.reply

    def solution(self, problem: Problem, seconds: float) -> tuple[str, Lines]:
        """In words, and as lines. A guess is called one, and no move of it is called correct."""
        found, board = self._answer(problem, seconds).solution, problem.board
        task, fate = f"{found.question.text}.", f"{board[found.target]} {FATE_WORDS[found.outcome]}"
        if not (found.proven or found.holds_in_region):
            guess = Verdict("unknown", "This line is a guess, as the reading did not finish.")
            unknown = "The reading did not finish, so the answer is not known."
            return f"{task} {unknown} Haengma's guess is {found.move}.", [(found.line, guess)]
        if "pass" in found.best_moves or not (found.value or found.outcome == "ko"):
            return f"{task} {fate}, whoever moves first. Another goal may be meant.", []
        sure = assumption_of(found, board) if found.proven else _ONLY_READ
        right = Verdict("right", f"In this line, {fate}.")
        lines = [(found.line, right), *(((move,), right) for move in found.best_moves)]
        for each in found.refutations:
            wrong = f"After {each.line[0]}, {board[found.target]} {FATE_WORDS[each.outcome]}."
            lines += [] if each.line[0] == "pass" else [(each.line, Verdict("wrong", wrong))]
        return (
            f"{task} After {listed(found.best_moves or [found.move], 'or')}, {fate}. {sure}",
            lines,
        )

    def _answer(self, problem: Problem, seconds: float) -> _Answer:
        board, targets = problem.board, tuple(problem.attempt.goal or ())
        try:
            likeliest = self._solved(board, seconds)
        except HaengmaError:
            if not targets:
                raise
            return _Answer(self._solved(board, seconds, targets), [])
        questions, found = likeliest.questions, likeliest
        if targets and targets != likeliest.question.targets:
            known = next((each for each in questions if each.targets == targets), None)
            found = self._solved(board, seconds, known or targets)
        elif problem.first_moves and not targets:
            if not (fitted := self._fitted(board, seconds, tuple(problem.first_moves.items()))):
                return _Answer(likeliest, list(questions[1:]), is_trusted=False)
            found = fitted
        return _Answer(
            found, [each for each in questions if each.targets != found.question.targets]
        )

    def _solve(
        self, board: Board, seconds: float, goal: Question | tuple[str, ...] | None = None
    ) -> ProblemSolution:
        if isinstance(goal, Question):
            return self._solver().solve_problem(board, question=goal, seconds=seconds)
        return self._solver().solve_problem(board, target=goal, seconds=seconds)

    def _fit_to_file(
        self, board: Board, seconds: float, first_moves: tuple[tuple[str, bool], ...]
    ) -> ProblemSolution | None:
        """The solution for the first goal by which the file's right move works, and no wrong."""
        likeliest = self._solved(board, seconds)
        right, wrong = ([move for move, it in first_moves if it == each] for each in (True, False))
        for question in likeliest.questions[:_GOALS_TRIED]:
            found = (
                likeliest
                if question == likeliest.question
                else self._solved(board, seconds, question)
            )
            if {found.move, *found.best_moves}.isdisjoint([*wrong, "pass"]) and (
                found.move in right
                or self._solver().judge(board, found, right[:1], seconds=seconds).verdict == "right"
            ):
                return found
        return None
