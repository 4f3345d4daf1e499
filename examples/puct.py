"""A PUCT search that speaks GTP, on Haengma's public calls alone.

    python examples/puct.py --evaluations 1000

It is the tree search of AlphaGo Zero, with the priors and values that Haengma's own search uses.
So a match between the two, at equal evaluations, compares nothing but the ways of searching.
"""

import argparse
import math
import sys
import time

import numpy as np

from haengma import HaengmaError
from haengma.features import load_groups
from haengma.gtp import Engine, serve
from haengma.player import Player
from haengma.rules import Board
from haengma.search import PolicyValue, Prediction

EXPLORATION = 0.5  # the weight of a move's prior, against its winning rate
DOUBT = 0.12  # a move that has not been tried is taken to be this much worse than its position
SHARE_OF_SCORE = 0.1  # of a value, so that a game that is won or lost is still played for points
HOPELESS = 0.04  # below this value, it resigns


def value_of(prediction: Prediction) -> float:
    """From 0 to 1, for the player to move."""
    for_points = 0.5 + math.atan(prediction.score / 10) / math.pi
    return (1 - SHARE_OF_SCORE) * prediction.win_probability + SHARE_OF_SCORE * for_points


class Node:
    """A position. Its arrays have an entry for each move that has a prior."""

    def __init__(self, prediction: Prediction) -> None:
        self.value, self.visits = value_of(prediction), 1
        self.moves = prediction.priors.nonzero()[0]
        self.priors = prediction.priors[self.moves]
        self.means = np.full(len(self.moves), self.value - DOUBT)
        self.bonuses = self.priors.copy()  # each prior, over one more than its move's visits
        self.children: dict[int, Node] = {}

    def select(self) -> int:
        """The PUCT rule: a move's mean value, plus a bonus that its visits use up."""
        return (self.means + self.bonuses * (EXPLORATION * math.sqrt(self.visits))).argmax()

    def update(self, choice: int, value: float) -> None:
        """Count one more visit of a move, which came to this value for the mover."""
        visits = self.children[choice].visits
        self.visits += 1
        self.means[choice] += (value - self.means[choice]) / visits
        self.bonuses[choice] = self.priors[choice] / (1 + visits)


def simulate(evaluator: PolicyValue, board: Board, node: Node) -> float:
    """Go down the tree, and add a leaf. Returns its value for the player to move at `node`."""
    choice = node.select()
    board.play(node.moves[choice])
    if (child := node.children.get(choice)) is None:
        child = node.children[choice] = Node(evaluator.evaluate(board))
        value = 1 - child.value
    elif board.is_over():
        child.visits += 1
        value = 1 - child.value
    else:
        value = 1 - simulate(evaluator, board, child)
    board.undo()
    node.update(choice, value)
    return value


def best_move(evaluator: PolicyValue, board: Board, evaluations: int, seconds: float) -> str:
    """The move that was visited most, at the first of the two limits. Priors break a tie."""
    end, root = time.monotonic() + seconds, Node(evaluator.evaluate(board))
    while root.visits < evaluations and time.monotonic() < end:
        simulate(evaluator, board, root)
    scores = root.priors.copy()
    for choice, child in root.children.items():
        scores[choice] += child.visits
    best = scores.argmax()
    is_lost = max(root.value, root.means[best]) < HOPELESS
    return "resign" if is_lost else board.vertex_at(root.moves[best])


def main() -> None:
    """Answer GTP on standard input."""
    parser = argparse.ArgumentParser(description="A PUCT search that speaks GTP.")
    parser.add_argument("--model", help="a model file, or a shipped one's name")
    parser.add_argument("--value", default="network", help="the same for the state evaluator")
    parser.add_argument("--features", action="append", default=[], help="a file of your groups")
    parser.add_argument("--evaluations", type=int, help="for each move; the default is 1000")
    parser.add_argument("--seconds", type=float, help="for each move, in place of that default")
    options = parser.parse_args()
    evaluations = options.evaluations or (sys.maxsize if options.seconds else 1000)
    limits = evaluations, options.seconds or math.inf
    try:
        for file in options.features:
            load_groups(file)
        evaluator = PolicyValue(options.model, options.value, filters=True)
    except HaengmaError as error:
        sys.exit(str(error))
    player = Player.from_function(lambda board: best_move(evaluator, board, *limits))
    serve(
        Engine(player).commands() | {"name": lambda: "PUCT example"}, sys.stdin.buffer, sys.stdout
    )


if __name__ == "__main__":
    main()
