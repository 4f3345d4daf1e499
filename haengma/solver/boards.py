"""Solving a whole board, for its exact score."""

import dataclasses
import logging

from haengma.errors import HaengmaError
from haengma.records import Game
from haengma.records.writer import with_variations
from haengma.rules import Board
from haengma.rules.grid import vertex_of
from haengma.solver.case import Case
from haengma.solver.lines import ProofTree, keeps, main_line
from haengma.solver.settings import Budget
from haengma.solver.solution import Solution

# Other moves may be far harder to prove than the best. This is all that they get.
_NODES_FOR_OTHER_MOVES = 500_000


def solve_board(case: Case, budget: Budget) -> Solution:
    """Find the value of an open case, and then the line and the other best moves."""
    try:
        case.work(case.find_value, budget)
    except KeyboardInterrupt:
        so_far = f"Black's lead is from {case.low} to {case.high}, and the guess is {case.guess}"
        logging.getLogger(__name__).info("interrupted: %s", so_far)
        raise
    value, move = case.guess, case.move
    found = Solution(
        proven=case.low == case.high,
        value=value if case.low == case.high else None,
        low=case.low,
        high=case.high,
        estimate=value,
        move=vertex_of(move),
        nodes=budget.spent,
    )
    if not found.proven or case.is_finished():
        return found
    line, best = list[int](), [move]
    others = [each for each in case.moves() if move not in case.images(each)]

    def try_others() -> None:
        while others:
            best.extend(others[:1] * keeps(case, others[0], value))
            del others[0]

    case.work(lambda: line.extend(main_line(case, value, move)), budget)
    case.work(try_others, budget.part(1, _NODES_FOR_OTHER_MOVES))
    return dataclasses.replace(
        found,
        more_nodes=budget.spent - found.nodes,
        line=tuple(map(vertex_of, line)),
        best_moves=_with_images(case, best),
        undecided=_with_images(case, others),
    )


def proof_of(case: Case, board: Board, value: int, budget: Budget) -> str | None:
    """SGF with a game for each side: how it gets `value`. None if the budget is too small."""
    records = []

    def write(threshold: int, claim: str) -> None:
        if case.reaches(threshold) != (threshold == value):
            raise HaengmaError(f"the value of this position is not {value}")
        tree = ProofTree(case, threshold)
        variations = [] if case.is_finished() else tree.grow()
        comment = f"{claim} Mirror images of moves are left out."
        comment += "" if tree.is_whole else " The tree is too large to be shown whole."
        records.append(with_variations(Game.from_board(board), comment, variations))

    def write_both() -> None:
        if value > case.worst:
            write(value, f"Black leads by at least {value}, before komi, whatever White plays.")
        if value < case.best:
            write(value + 1, f"Black leads by at most {value}, before komi, whatever Black plays.")

    return "".join(records) if case.work(write_both, budget) else None


def _with_images(case: Case, moves: list[int]) -> tuple[str, ...]:
    return tuple(vertex_of(image) for move in moves for image in case.images(move))
