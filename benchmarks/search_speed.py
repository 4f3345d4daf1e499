"""How many positions the player's search evaluates in a second, in the middle of some games.

    python benchmarks/search_speed.py ARCHIVE [POSITIONS [SECONDS [NETWORK.hgm]]]

The first row has the network in floats, and the others in 8 bits. To see another processor's path,
set NUMBA_CPU_NAME and NUMBA_CPU_FEATURES.
"""

import itertools
import sys

import numpy as np

from haengma.player import Player
from haengma.records import read_games
from haengma.search import Limits
from haengma.value import StateEvaluator


def main(archive: str, positions: str = "20", seconds: str = "1", network: str = "network") -> None:
    """Prints a Markdown table."""
    games = itertools.islice(read_games(archive), int(positions))
    boards = [game.board(game.move_count // 2, ko="positional") for game in games]
    value = StateEvaluator.load(network, (boards[0].width, boards[0].height))
    floats = StateEvaluator("network", value.weights, value.metadata)
    print("| Network | Threads | Evaluations a second | Depth |\n|---|--:|--:|--:|")
    for name, each, jobs in (("Floats", floats, 1), ("8 bits", value, 1), ("8 bits", value, 2)):
        searcher = Player(value=each, jobs=jobs).searcher(boards[0])
        results = [searcher.search(board, Limits(seconds=float(seconds))) for board in boards]
        rate = np.mean([result.evaluations for result in results]) / float(seconds)
        print(f"| {name} | {jobs} | {rate:,.0f} | {np.mean([r.depth for r in results]):.1f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
