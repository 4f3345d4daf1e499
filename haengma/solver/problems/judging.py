"""Whether a pupil's move in a problem is right. What the prover cannot show is not known."""

import contextlib
from collections.abc import Sequence

from haengma.errors import HaengmaError
from haengma.patterns.eyespaces import FATES
from haengma.rules import Board, Colour
from haengma.rules.grid import PASS, parse_vertex
from haengma.solver.life.fates import Fate, claim_of, fate_in_steps, holds_after
from haengma.solver.life.group_search import Claim, GroupSearch
from haengma.solver.life.solution_lines import main_line
from haengma.solver.problems.questions import group_of, named
from haengma.solver.proof_settings import Budget
from haengma.solver.solution import FATE_WORDS, Judgement, ProblemSolution


def judge(
    board: Board,
    solution: ProblemSolution,
    moves: Sequence[str],
    search: GroupSearch,
    budget: Budget,
) -> Judgement:
    """A move is right if it gets the solution's outcome, and wrong if it gets less.

    If that outcome is only a guess, a plain success is right, and no move is known to be wrong.
    """
    if isinstance(moves, str) or len(moves) % 2 == 0:
        raise HaengmaError("give a list of moves in turn, the last of them by the first player")
    board = board.with_stones([], None)
    end = board.copy()
    for move in moves:
        end.play(move, ko="basic")
    search.forget()
    search.open(board, group_of(board, solution.question))
    with contextlib.ExitStack() as played:
        for move in moves:
            played.enter_context(search.after(parse_vertex(move, board.width, board.height)))
        return _judged(search, solution, tuple(move.vertex for move in end.moves), budget)


def _judged(
    search: GroupSearch, solution: ProblemSolution, moves: tuple[str, ...], budget: Budget
) -> Judgement:
    """The moves have been played. A frame lets too many moves kill, so a kill that the solution
    does not have must be proven on the real board."""
    pupil, owner = search.board.to_move.opponent, Colour(search.defender)
    is_known, defends = solution.proven or solution.holds_in_region, pupil == owner
    aim = FATES.index(solution.outcome) if is_known else search.worst_for(pupil.opponent)
    if is_known and (aim == search.worst_for(pupil) or "pass" in solution.best_moves):
        text = f"No move is right or wrong: {owner} {FATE_WORDS[solution.outcome]} whoever starts."
        return Judgement(verdict="unknown", text=text)

    framed, real = fate_in_steps(search, budget.part(0.9), aim)
    fate, name = _together(framed, real), "a pass" if moves[-1] == "pass" else moves[-1]
    is_shown = moves == solution.line[: len(moves)] or (
        len(moves) == 1 and moves[0] in solution.best_moves
    )
    is_right = fate.low >= aim if defends else (fate if is_shown else real).high <= aim
    is_wrong = is_known and (fate.high < aim if defends else fate.low > aim)
    if not (is_right or is_wrong):
        return Judgement(verdict="unknown", text=f"It is not known whether {name} works.")

    sides = [pupil, pupil.opponent] if fate.is_exact else [pupil if is_right else pupil.opponent]
    bounds = {side: fate.low if side == owner else fate.high for side in sides}
    claims = [
        claim_of(search, side, bound, is_framed=not real.is_exact)
        for side, bound in bounds.items()
        if bound != search.worst_for(side)
    ]
    line = main_line(search, claims)
    if is_right and line and _needs_no_answer(search, line[0], claims[0], budget):
        line = []
    outcome = FATES[fate.low] if fate.is_exact else None
    text = _in_words(is_right, name, owner, outcome, pupil.opponent, named(line))
    verdict = "right" if is_right else "wrong"
    return Judgement(
        verdict=verdict, text=text, outcome=outcome, proven=real.is_exact, line=named(line)
    )


def _in_words(
    is_right: bool,
    move: str,
    owner: Colour,
    outcome: str | None,
    replier: Colour,
    line: Sequence[str],
) -> str:
    result = f"{replier} does better than after the best move"
    result = (
        f"{owner} {FATE_WORDS[outcome]}" if outcome else "nothing is lost" if is_right else result
    )
    if is_right:
        then = f"{replier} tries {line[0]}." if line else "The problem is solved."
        return f"Correct: after {move}, {result}. {then}"
    return f"Wrong: after {move}, {result}." + (f" {replier} answers at {line[0]}." if line else "")


def _together(framed: Fate, real: Fate) -> Fate:
    """The frame's bounds, as far as the real board does not overrule them."""
    low = max(framed.low, real.low)
    return Fate(low, min(framed.high, real.high) if low <= framed.high else real.high)


def _needs_no_answer(search: GroupSearch, reply: int, claim: Claim, budget: Budget) -> bool:
    """Whether a claim holds even if the opponent's best try is ignored."""
    with search.after(reply):
        return bool(holds_after(search, PASS, claim, budget))
