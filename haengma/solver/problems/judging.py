"""Whether a pupil's move in a problem is right. What the prover cannot show is not known."""

import contextlib
from collections.abc import Sequence

from haengma.errors import HaengmaError
from haengma.patterns.eyespaces import FATES
from haengma.rules import Board
from haengma.rules.grid import PASS, parse_vertex
from haengma.solver.life.fates import Fate, claim_of, claims_of, fate_in_steps, holds_after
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

    If that outcome is only a guess, a move is right by a plain success, and never known to be
    wrong.
    """
    if isinstance(moves, str) or len(moves) % 2 == 0:
        raise HaengmaError("give a list of moves in turn, the last of them by the first player")
    board = board.with_stones([], None)
    end, pupil, move = board.copy(), board.to_move, moves[-1].upper().replace("PASS", "a pass")
    for each in moves:
        end.play(each, ko="basic")
    search.forget()
    search.open(board, group_of(board, solution.question))
    is_known = solution.proven or solution.holds_in_region
    sign = 1 if pupil == search.defender else -1
    aim = FATES.index(solution.outcome) if is_known else search.worst_for(pupil.opponent)
    if is_known and (aim == search.worst_for(pupil) or "pass" in solution.best_moves):
        fate = f"{board[solution.target]} {FATE_WORDS[solution.outcome]}"
        return Judgement(
            verdict="unknown", text=f"{move} cannot be judged, as {fate} whoever moves first."
        )

    with contextlib.ExitStack() as played:
        for each in moves:
            played.enter_context(search.after(parse_vertex(each, board.width, board.height)))
        framed, real = fate_in_steps(search, budget.part(0.8), aim)
        fate = _together(framed, real)
        least, most = sorted((sign * fate.low, sign * fate.high))
        is_right, is_wrong = least >= sign * aim, is_known and most < sign * aim
        if not (is_right or is_wrong):
            return Judgement(verdict="unknown", text=f"It is not known whether {move} works.")
        claims = claims_of(search, fate.low, not real.is_exact)
        if not fate.is_exact:
            claims = [claim_of(search, pupil.opponent, sign * most, True)]
        line = main_line(search, claims)
        if (
            is_right
            and line
            and _needs_no_answer(search, line[0], claim_of(search, pupil, aim, True), budget)
        ):
            line = []

    owner, reply = board[solution.target], named(line[:1])
    result = (
        f"{owner} {FATE_WORDS[FATES[fate.low]]}"
        if fate.is_exact
        else f"{pupil} gets less than is possible"
    )
    then = " The problem is solved." if is_right else ""
    then = (
        f" {pupil.opponent} {'tries' if is_right else 'answers at'} {reply[0]}." if reply else then
    )
    return Judgement(
        verdict="right" if is_right else "wrong",
        text=f"{'Correct' if is_right else 'Wrong'}: after {move}, {result}.{then}",
        outcome=FATES[fate.low] if fate.is_exact else None,
        proven=real.is_exact,
        line=named(line),
    )


def _together(framed: Fate, real: Fate) -> Fate:
    """The frame's bounds, as far as the real board does not overrule them."""
    low = max(framed.low, real.low)
    return Fate(low, min(framed.high, real.high) if low <= framed.high else real.high)


def _needs_no_answer(search: GroupSearch, reply: int, claim: Claim, budget: Budget) -> bool:
    """Whether a claim holds even if the opponent's best try is ignored."""
    with search.after(reply):
        return bool(holds_after(search, PASS, claim, budget))
