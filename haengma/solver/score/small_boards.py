"""Solving a whole board, for its exact score."""

import contextlib
import dataclasses
import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

from haengma.errors import HaengmaError
from haengma.parallel import Progress
from haengma.records import Game
from haengma.records.trees.writer import as_tree
from haengma.rules import Board
from haengma.rules.grid import vertex_of
from haengma.rules.rule_sets import RULES_BY_SCORING
from haengma.solver.proof_settings import Budget
from haengma.solver.score.checkpoint import Checkpoint
from haengma.solver.score.lines import ProofTree, keeps_value, main_line
from haengma.solver.score.proof_search import ProofSearch
from haengma.solver.solution import Solution

# Other moves may be far harder to prove than the best. This is all that they get.
_NODES_FOR_OTHER_MOVES = 500_000
_REPORT_SECONDS, _SAVE_SECONDS = 2, 120
_TASK = "Searching positions"


def solve_board(
    prover: ProofSearch, budget: Budget, progress: Progress, checkpoint: Checkpoint | None
) -> Solution:
    """Find the value of the prover's position, and then the line and the other best moves."""
    earlier = checkpoint.nodes if checkpoint else 0
    try:
        with contextlib.ExitStack() as meanwhile:
            if checkpoint:
                meanwhile.callback(lambda: checkpoint.save(budget.spent))
                meanwhile.enter_context(
                    _every(_SAVE_SECONDS, lambda: checkpoint.save(prover.nodes))
                )
            meanwhile.enter_context(
                _every(_REPORT_SECONDS, lambda: progress(_TASK, earlier + prover.nodes, None))
            )
            prover.work(prover.find_value, budget)
    except KeyboardInterrupt:
        message = "interrupted: Black's lead is from %s to %s, and the guess is %s"
        logging.getLogger(__name__).info(message, prover.low, prover.high, prover.guess)
        if checkpoint:
            logging.getLogger(__name__).info("what is proven so far is in the checkpoint")
        raise
    value, move = prover.guess, prover.move
    found = Solution(
        proven=prover.low == prover.high,
        value=value if prover.low == prover.high else None,
        low=prover.low,
        high=prover.high,
        estimate=value,
        move=vertex_of(move),
        nodes=earlier + budget.spent,
    )
    if not found.proven or prover.is_finished():
        return found
    line, best = list[int](), [move]
    others = [each for each in prover.moves() if move not in prover.images(each)]

    def try_others() -> None:
        while others:
            if keeps_value(prover, others[0], value):
                best.append(others[0])
            del others[0]

    prover.work(lambda: line.extend(main_line(prover, value, move)), budget)
    prover.work(try_others, budget.part(1, _NODES_FOR_OTHER_MOVES))
    return dataclasses.replace(
        found,
        more_nodes=earlier + budget.spent - found.nodes,
        line=tuple(map(vertex_of, line)),
        best_moves=_with_images(prover, best),
        undecided=_with_images(prover, others),
    )


def proof_of(prover: ProofSearch, board: Board, value: int, budget: Budget) -> str | None:
    """SGF with a game for each side: how it gets `value`. None if the budget is too small."""
    records, game = [], Game.from_board(board, rules=RULES_BY_SCORING["area"])

    def write(threshold: int, claim: str) -> None:
        if prover.reaches(threshold) != (threshold == value):
            raise HaengmaError(f"the value of this position is not {value}")
        proof = ProofTree(prover, threshold, tree := as_tree(game))
        *_, start = tree.root.line()
        start.children = [] if prover.is_finished() else proof.grow(board.to_move)
        cut = "" if proof.is_whole else " The tree is too large to be shown whole."
        tree.root.comment = f"{claim} Mirror images of moves are left out.{cut}"
        records.append(tree.to_sgf())

    def write_both() -> None:
        if value > prover.worst:
            write(value, f"Black leads by at least {value}, before komi, whatever White plays.")
        if value < prover.best:
            write(value + 1, f"Black leads by at most {value}, before komi, whatever Black plays.")

    return "".join(records) if prover.work(write_both, budget) else None


@contextlib.contextmanager
def _every(seconds: float, action: Callable[[], object]) -> Iterator[None]:
    """Until the block ends, do something now and again in another thread."""
    has_ended = threading.Event()

    def repeat() -> None:
        while not has_ended.wait(seconds):
            action()

    with ThreadPoolExecutor(1) as thread:
        repeating = thread.submit(repeat)
        try:
            yield
        finally:
            has_ended.set()
    repeating.result()


def _with_images(prover: ProofSearch, moves: list[int]) -> tuple[str, ...]:
    return tuple(vertex_of(image) for move in moves for image in prover.images(move))
