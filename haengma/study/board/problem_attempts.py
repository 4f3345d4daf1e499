"""Playing through a life-and-death problem: a try is judged, and answered."""

from typing import Any

from haengma.errors import HaengmaError
from haengma.patterns.eyespaces import FATES
from haengma.records import Game
from haengma.records.tree_data import nodes_of
from haengma.rules import Board
from haengma.solver import ProblemSolution, Solver
from haengma.solver.solution import FATE_WORDS, assumption_of


def solution_data(game: Game, solver: Solver, target: str | None, seconds: float) -> dict[str, Any]:
    """The answer to the last position, in words and as the `nodes` of a game tree."""
    board = game.board().with_stones([], None)
    found = solver.solve_problem(
        board, target=_if_there(board, target), seconds=seconds, variations=True
    )
    result = f"After {found.move}, {board[found.target]} {FATE_WORDS[found.outcome]}."
    sure = assumption_of(found, board) if found.proven else "This is a guess, and is not proven."
    result += f" The main line is {' '.join(found.line)}."
    return {
        "target": found.target,
        "line": found.line,
        "text": f"{_task(board, found)} {result} {sure}",
        "nodes": nodes_of(found.to_tree(board)),
    }


def judge_try(game: Game, solver: Solver, target: str | None, seconds: float) -> dict[str, Any]:
    """Whether the game's last move keeps the best result, and the `reply`, if one is needed."""
    if not game.move_count:
        raise HaengmaError("no move has been tried")
    before, after, move = game.board(game.move_count), game.board(), game.moves[-1].vertex
    best = solver.solve_problem(before, target=_if_there(before, target), seconds=0.4 * seconds)
    standing = next((each for each in (best.target, *best.group) if after[each]), None)
    if standing is None:
        text = f"Correct: {move} captures the stones."
        return {"target": None, "is_right": True, "reply": None, "text": text}
    answer = solver.solve_problem(after, target=standing, seconds=0.4 * seconds)
    outcome = best.outcome if move in best.best_moves else answer.outcome
    gain = (FATES.index(outcome) - FATES.index(best.outcome)) * (1 if best.goal == "live" else -1)
    is_right = gain >= 0 and (best.value == 1 or outcome == "ko" or gain > 0)
    is_sure = best.proven and (answer.proven or move in best.best_moves)
    verdict = "Correct" if is_right else "Wrong" if gain < 0 else "It is too late"
    verdict = (
        verdict if is_sure else f"Not proven, but probably {verdict.lower().removeprefix('it is ')}"
    )
    fate = f"{after[standing]}'s group at {standing} {FATE_WORDS[outcome]}"
    reply = None if answer.move == "pass" else answer.move
    then = f" {after.to_move} {'tries' if is_right else 'answers at'} {reply}." if reply else ""
    if is_right and _is_settled(after, answer, solver, 0.2 * seconds):
        reply, then = None, " The problem is solved."
    text = f"{verdict}: after {move}, {fate}.{then}"
    return {"target": standing, "is_right": is_right, "reply": reply, "text": text}


def _is_settled(board: Board, answer: ProblemSolution, solver: Solver, seconds: float) -> bool:
    """Whether the opponent's best try needs no reply."""
    board = board.copy()
    board.play(answer.move)
    if not board[answer.target]:
        return False
    found = solver.solve_problem(board, target=answer.target, seconds=seconds)
    return found.outcome == answer.outcome and "pass" in found.best_moves


def _task(board: Board, found: ProblemSolution) -> str:
    at_stake = f"{board[found.target]}'s {found.target}"
    return f"{board.to_move} is to {found.goal}, and {at_stake} is at stake."


def _if_there(board: Board, target: str | None) -> str | None:
    return target if target and board[target] else None
