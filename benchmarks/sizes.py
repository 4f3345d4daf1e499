"""Which of the shipped files, those for 9x9 or those for 19x19, serve a board between them.

    python benchmarks/sizes.py TEACHER.bin.gz [POSITIONS [SIDE...]]

There are few records of such boards, so a KataGo network plays games on each, and labels them. For
`best`, a cell is the mean logarithm of the probability that it gives to the teacher's moves. For a
state evaluator, it is the mean error of the lead, in points. It needs the `train` extra.
"""

import itertools
import sys

import numpy as np

from haengma.learning.samples.network_teacher import NetworkTeacher
from haengma.learning.training_samples import Label
from haengma.policy import MoveEvaluator
from haengma.rules import Board
from haengma.value import StateEvaluator

FILES = (9, 19)


def positions(teacher: NetworkTeacher, side: int, count: int) -> list[tuple[Board, Label]]:
    """From games in which each move is drawn from the teacher's policy."""
    random, board, found = np.random.default_rng(side), Board(side), list[tuple[Board, Label]]()
    while len(found) < count:
        label = teacher.label([board])[0].label
        found.append((board.copy(), label))
        move = board.vertex_at(random.choice(side * side + 1, p=label.policy / label.policy.sum()))
        if move != "pass" and board.is_legal(move):
            board.play(move)
        else:
            board = Board(side)
    return found


def log_evidence(model: MoveEvaluator, board: Board, label: Label) -> float:
    """Over the stones, as professional records have no passes to learn from."""
    ours, theirs = model.probabilities(board)[:-1], label.policy[:-1]
    return float(np.average(np.log(ours[ours > 0] / ours.sum()), weights=theirs[ours > 0]))


def main(network: str, count: str = "800", *sides: str) -> None:
    """Prints a Markdown table."""
    teacher, models = NetworkTeacher(network), [MoveEvaluator.load("best", size) for size in FILES]
    values = [StateEvaluator.load(*key) for key in itertools.product(("network", "linear"), FILES)]
    names = itertools.product(("best", "network", "linear"), FILES)
    print("| Board |", *(f"`{name}`, {size} |" for name, size in names))
    print("|---|" + "--:|" * 6)
    for side in map(int, sides or range(10, 15)):
        some = positions(teacher, side, int(count))
        cells = [np.mean([log_evidence(model, *each) for each in some]) for model in models]
        for value in values:
            leads = [value.estimate(board, symmetries=1)[0] for board, _ in some]
            cells.append(np.abs(np.subtract(leads, [label.lead for _, label in some])).mean())
        print(f"| {side}x{side} |", *(f"{cell:.2f} |" for cell in cells), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
