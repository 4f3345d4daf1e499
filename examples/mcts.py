"""A Monte Carlo tree search that speaks GTP, on Haengma's public calls alone.

    python examples/mcts.py --simulations 1000

A model's probabilities are the priors of the PUCT rule, and playouts judge the leaves.
"""

import argparse
import math
import sys

import numpy as np

from haengma.gtp import Engine, serve
from haengma.player import Player
from haengma.policy import MoveEvaluator, Playouts
from haengma.rules import Board, Colour

EXPLORATION = 1.5  # the weight of a move's prior, against its winning rate


class Node:
    """A position. Each array has an entry for each move, and the wins are the mover's."""

    def __init__(self, priors: np.ndarray) -> None:
        self.priors = priors
        self.visits = np.zeros_like(priors)
        self.wins = np.zeros_like(priors)
        self.children: dict[int, Node] = {}

    def select(self) -> int:
        """The move to try next. One that is new is taken to be as good as the others have been."""
        total = self.visits.sum() + 1
        usual_rate = (self.wins.sum() + 0.5) / total
        rates = (self.wins + usual_rate) / (self.visits + 1)
        bonuses = EXPLORATION * self.priors * math.sqrt(total) / (self.visits + 1)
        return int(np.where(self.priors > 0, rates + bonuses, -1).argmax())  # 0 means illegal


class TreeSearch:
    """A shipped model and the playouts suit themselves to each board's size."""

    def __init__(self, model: str, seed: int | None) -> None:
        self.model = MoveEvaluator.load(model)
        self.playouts = Playouts(seed=seed)

    def best_move(self, board: Board, simulations: int) -> str:
        """The move that was visited most."""
        root = Node(self.model.probabilities(board))
        for _ in range(simulations):
            self.simulate(board, root)
        return board.vertex_at(int((root.visits + root.priors).argmax()))  # priors break a tie

    def simulate(self, board: Board, node: Node) -> float:
        """Go down the tree, add a leaf, and play it out. Returns the mover's result."""
        move = node.select()
        board.play(move)
        if board.is_over():
            result = 1 - self.play_out(board)
        elif move in node.children:
            result = 1 - self.simulate(board, node.children[move])
        else:
            node.children[move] = Node(self.model.probabilities(board))
            result = 1 - self.play_out(board)
        board.undo()
        node.visits[move] += 1
        node.wins[move] += result
        return result

    def play_out(self, board: Board) -> float:
        """1 if the mover wins a playout, 0.5 for a draw, and 0 for a loss."""
        (lead,) = self.playouts.scores(board, 1)
        blacks_result = (1 + float(np.sign(lead))) / 2
        return blacks_result if board.to_move == Colour.BLACK else 1 - blacks_result


def main() -> None:
    """Answer GTP on standard input."""
    parser = argparse.ArgumentParser(description="A Monte Carlo tree search that speaks GTP.")
    parser.add_argument("--model", default="linear", help="a model file, or a shipped one's name")
    parser.add_argument("--simulations", type=int, default=1000, help="for each move")
    parser.add_argument("--seed", type=int)
    options = parser.parse_args()
    search = TreeSearch(options.model, options.seed)
    player = Player.from_function(lambda board: search.best_move(board, options.simulations))
    commands = Engine(player).commands() | {"name": lambda: "MCTS example"}
    serve(commands, sys.stdin.buffer, sys.stdout)


if __name__ == "__main__":
    main()
