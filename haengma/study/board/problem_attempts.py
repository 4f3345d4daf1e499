"""Trying moves in a problem. The file's solution decides the moves that it covers.

Any other move waits for a judgement, which `problem_goals.py` gives.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from haengma.errors import HaengmaError
from haengma.records.trees.problems import problem_starts
from haengma.records.trees.solutions import FileSolution
from haengma.records.trees.tree import Node
from haengma.rules import Board, Move
from haengma.study.board.editing import add_move, reveal
from haengma.study.board.work import Attempt, Verdict, Work
from haengma.text import listed


class Problem:
    """The problem that the node `at` is in. If it is in none, one starts there."""

    def __init__(self, work: Work, at: int) -> None:
        self._work, self._editor = work, work.editor
        self._starts = problem_starts(work.editor.tree)
        self.start = self._start_before(at)
        self.board: Board = work.game_at(self.start).board()
        self.attempt = work.remarks.attempts.get(self.start) or Attempt()
        self._file = self._solution_at(work.editor[self.start])

    @property
    def first_moves(self) -> dict[str, bool]:
        """Whether each is right, of those that the file decides. It may have no solution."""
        if not self._file:
            return {}
        moves = self._editor[self.start].next_moves()
        verdicts = {self._move_in(each).vertex: self._file.is_right(each) for each in moves}
        return {vertex: each for vertex, each in verdicts.items() if each is not None}

    def moves_to(self, at: int) -> list[Move]:
        """Those from the start to a node."""
        nodes = self._editor.path_to(at)[len(self._editor.path_to(self.start)) :]
        return [self._move_in(node) for node in nodes if node.mover]

    def has_failed_before(self, at: int) -> bool:
        """Whether an earlier move on the way to a node was wrong."""
        earlier = (self._editor.number_of(node) for node in self._editor.path_to(at)[:-1])
        return any(self._kind_at(each) == "wrong" for each in earlier)

    def try_move(self, at: int, vertex: str) -> int:
        """Play for the side that is to solve it. Returns the node of that move."""
        solver = self.board.to_move
        if self._work.game_at(at).board().to_move != solver:
            raise HaengmaError(f"you play {solver} in this problem, and it is not your move")
        with self._editor.change(f"the move {vertex}", at) as change:
            change.end = tried = add_move(self._work, at, Move(solver, vertex))
        if self._file and self._file.is_right(self._editor[tried]) is not None:
            self._decide_by_file(self._file, self._editor[tried])
        elif not self._has_verdict(tried):
            self._say(tried, Verdict("pending", f"{vertex} has not been judged yet."))
        return tried

    def decide(self, tried: int, verdict: Verdict, reply: str | None) -> None:
        """Give a pending move its verdict, and play the opponent's reply, if there is one."""
        if reply:
            with self._editor.change("the reply", tried, joins=True) as change:
                change.end = add_move(self._work, tried, Move(self.board.to_move.opponent, reply))
            self._say(change.end, verdict)
            verdict = replace(verdict, reply=change.end)
        self._say(tried, verdict)

    def choose_goal(self, goal: list[str]) -> None:
        """What was said for another goal no longer holds."""
        self._work.remarks.attempts[self.start] = self.attempt = Attempt(goal)

    def show_files_solution(self) -> None:
        """Show all the file's lines."""
        reveal(self._work, self._editor[self.start].descendants())
        if self._file:
            right = listed((move for move, is_right in self.first_moves.items() if is_right), "or")
            text = f"The file's solution starts at {right}. Step through its lines to see why."
            unmarked = " The file marks no line as correct, so this is its first."
            self.show(text if self._file.is_marked else text + unmarked, [])

    def show(self, text: str, lines: Sequence[tuple[Sequence[str], Verdict]]) -> None:
        """Give the answer away. Each of the `lines` is added to the tree, under its verdict."""
        verdicts = {self.start: Verdict("shown", text)}
        with self._editor.change("the solution", self.start):
            for vertices, verdict in lines:
                at, mover = self.start, self.board.to_move
                for vertex in vertices:
                    at, mover = add_move(self._work, at, Move(mover, vertex)), mover.opponent
                    verdicts.setdefault(at, verdict)
        for at, verdict in verdicts.items():
            self._say(at, verdict)
        self.attempt.is_shown = True

    def data(self, at: int) -> dict[str, Any]:
        """What a page may show of it at a node. `choices` say of next moves if they are right."""
        editor, is_problem = self._editor, self._editor[self.start] in self._starts
        shown = editor[at].next_moves() if self.attempt.is_shown else []
        choices = [each for each in shown if each.mover == self.board.to_move]
        later = (each for each in map(editor.number_of, self._starts) if each > self.start)
        return {
            "start": self.start,
            "colour": self.board.to_move.letter,
            "task": editor[self.start].comment,
            "is_problem": is_problem,
            "has_solution": bool(self._file),
            "is_solved": any(each.kind == "solved" for each in self.attempt.verdicts.values()),
            "goal": self.attempt.goal,
            "verdict": self._verdict_at(at),
            "choices": {self._move_in(each).vertex: self._is_right(each) for each in choices},
            "next": next(later, None) if is_problem else None,
        }

    def _verdict_at(self, at: int) -> Verdict | None:
        if verdict := self.attempt.verdicts.get(at):
            is_whole = verdict.reply is None or verdict.reply in self._editor
            return verdict if is_whole else replace(verdict, reply=None)
        if not self.attempt.is_shown or (is_right := self._is_right(self._editor[at])) is None:
            return None
        if is_right:
            return Verdict("right", "This is a correct line of the file.")
        return Verdict("wrong", "This line of the file fails.")

    def _decide_by_file(self, file: FileSolution, node: Node) -> None:
        vertex, following = self._move_in(node).vertex, file.next_move(node)
        reply = self._move_in(following).vertex if following else None
        answer = f" {self.board.to_move.opponent} answers at {reply}." if reply else ""
        if not file.is_right(node):
            verdict = Verdict("wrong", f"The file has {vertex} in a line that fails.{answer}")
        elif file.is_end(node):
            verdict = Verdict("solved", f"{vertex} completes the file's solution.{answer}")
        else:
            verdict = Verdict("right", f"{vertex} is in the file's solution.{answer} Go on.")
        try:
            self.decide(self._editor.number_of(node), verdict, reply)
        except HaengmaError:  # the file's reply is not legal
            self.decide(self._editor.number_of(node), verdict, None)

    def _start_before(self, at: int) -> int:
        for node in reversed(self._editor.path_to(at)):
            attempt = self._work.remarks.attempts.get(number := self._editor.number_of(node))
            if (attempt and at in attempt.verdicts) or self._solution_at(node):
                return number
            if node.is_setup:
                break
        return at

    def _solution_at(self, node: Node) -> FileSolution | None:
        if node not in self._starts:
            return None
        solver = self._work.game_at(self._editor.number_of(node)).board().to_move
        solution = FileSolution(node, solver)
        return solution if solution.first_moves else None

    def _is_right(self, node: Node) -> bool | None:
        if self._file and (is_right := self._file.is_right(node)) is not None:
            return is_right
        kinds = {"right": True, "solved": True, "wrong": False}
        return kinds.get(self._kind_at(self._editor.number_of(node)))

    def _has_verdict(self, number: int) -> bool:
        """Whether a move was tried before. One that was only shown has had no reply."""
        verdict = self.attempt.verdicts.get(number)
        return verdict is not None and verdict.reply is not None and verdict.reply in self._editor

    def _kind_at(self, number: int) -> str:
        verdict = self.attempt.verdicts.get(number)
        return verdict.kind if verdict else ""

    def _say(self, number: int, verdict: Verdict) -> None:
        self._work.remarks.attempts[self.start] = self.attempt
        self.attempt.verdicts[number] = verdict

    def _move_in(self, node: Node) -> Move:
        return self._editor.tree.move_in(node) or Move(self.board.to_move, "no point of the board")
