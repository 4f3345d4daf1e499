"""Solve: tries at a problem, its goal, and its solution."""

import contextlib
from collections.abc import Iterator

from haengma.stopping import raise_if_stopped
from haengma.study.board.problem_attempts import Problem
from haengma.study.board.problem_goals import ProblemJudge
from haengma.study.board.shelf import Shelf
from haengma.study.board.work import Work
from haengma.tools.server import engines
from haengma.tools.server.jobs import Job, Lane
from haengma.tools.server.questions.common import (
    At,
    Data,
    Number,
    Questions,
    Seconds,
    Text,
    question,
)


class Solve(Questions):
    """What the file decides is answered at once. The rest takes so many `seconds`."""

    def __init__(self, shelf: Shelf) -> None:
        super().__init__(shelf)
        self._judge = ProblemJudge(engines.solver)

    @question(Lane.TREE)
    def try_move(self, job: Job, at: At, vertex: Text) -> Data:
        """A move, with the file's verdict and reply if it has them."""
        return self._change(at, lambda work: Problem(work, at.node).try_move(at.node, vertex))

    @question(Lane.SEARCH)
    def judge(self, job: Job, at: At, seconds: Seconds) -> Data:
        """The verdict on a move that the file does not have, and the reply."""
        with _solving(job):
            verdict, reply = self._judge.verdict(self._problem(at), at.node, seconds)
        raise_if_stopped()

        def decide(work: Work) -> int:
            Problem(work, at.node).decide(at.node, verdict, reply)
            return at.node

        return self._change(at, decide)

    @question(Lane.SEARCH)
    def goals(self, job: Job, at: At, seconds: Seconds) -> list[Data]:
        """What the problem may ask. Moves are judged for the first."""
        with _solving(job):
            return self._judge.goals(self._problem(at), seconds)

    @question(Lane.SEARCH)
    def choose_goal(self, job: Job, at: At, seconds: Seconds, choice: Number | Text) -> Data:
        """Another of those, by its place; or the one for the group that has a stone."""
        with _solving(job):
            goal = self._judge.goal(self._problem(at), choice, seconds)

        def choose(work: Work) -> int:
            (problem := Problem(work, at.node)).choose_goal(goal)
            return problem.start

        return self._change(at, choose)

    @question(Lane.TREE)
    def show_files_solution(self, job: Job, at: At) -> Data:
        """Give away all that the file has."""

        def show(work: Work) -> int:
            (problem := Problem(work, at.node)).show_files_solution()
            return problem.start

        return self._change(at, show)

    @question(Lane.SEARCH)
    def solve(self, job: Job, at: At, seconds: Seconds) -> Data:
        """Haengma's own solution, whose lines are added to the tree."""
        with _solving(job):
            text, lines = self._judge.solution(self._problem(at), seconds)
        raise_if_stopped()

        def show(work: Work) -> int:
            (problem := Problem(work, at.node)).show(text, lines)
            return problem.start

        return self._change(at, show)

    def _problem(self, at: At) -> Problem:
        return Problem(self._shelf.read(at.work), at.node)


@contextlib.contextmanager
def _solving(job: Job) -> Iterator[None]:
    """The solver's table is let go at the end, whether the work has finished or was stopped."""
    job.is_large = True
    try:
        yield
    finally:
        engines.solver.cache_clear()
