"""The speed of the shipped models on 19x19, on one core.

    python benchmarks/evaluators.py GAMES/pro19-test.zip [PLAYOUTS]

The games are read and the models loaded before the clock starts. Each figure is the median of
three runs. `deep` is timed on the first tenth of the games.
"""

import functools
import statistics
import sys
import time
from collections.abc import Callable

from haengma import Workers, shipped
from haengma.policy import MoveEvaluator, Playouts
from haengma.records import Game, read_games
from haengma.rules import Board


def rate(work: Callable[[], int]) -> float:
    """Things per second of CPU, if `work` says how many it did. A first run warms up."""

    def once() -> float:
        start = time.process_time()
        return work() / (time.process_time() - start)

    return statistics.median([once() for _ in range(4)][1:])


def predict(model: MoveEvaluator, games: list[Game]) -> int:
    """Rate every candidate of every position."""
    return model.evaluate(games, workers=Workers(1)).positions


def play_out(playouts: Playouts, count: int, moves: float) -> int:
    """Play from the empty board to the end, count, and take the moves back."""
    return round(moves * len(playouts.scores(Board(19), count)))


def main(archive: str, count: int = 2000) -> None:
    """Print a line for each model, and one for playouts."""
    games = list(read_games(archive))
    for name in (each for each in shipped.NAMES if each != shipped.FLAT):
        some = games[: len(games) // 10 + 1] if name == "deep" else games
        positions = rate(functools.partial(predict, MoveEvaluator.load(name), some))
        print(f"{name}: {positions:,.0f} positions/s")
    playouts = Playouts(seed=0)
    length = statistics.mean(len(playouts.play(Board(19)).moves) for _ in range(count))
    moves = rate(functools.partial(play_out, playouts, count, length))
    print(f"playouts of {length:.0f} moves: {1e6 / moves:.2f} µs a move")


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
