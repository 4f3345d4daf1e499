"""What a search in Python pays, against Haengma's own: evaluations a second of CPU time.

    python benchmarks/own_search.py ARCHIVE [POSITIONS [EVALUATIONS [ROUNDS]]]

Each search starts from the middle of the first games. The loop of `PolicyValue.evaluate` goes
through the positions that the PUCT example has evaluated, in the same order, by `play` and `undo`.
They are timed by turns, and each figure is the median of the rounds.
"""

import itertools
import math
import runpy
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

from haengma.player import Player
from haengma.records import read_games
from haengma.rules import Board
from haengma.search import Limits, PolicyValue, Prediction

best_move = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "puct.py"))["best_move"]


class Watched(PolicyValue):
    """Keeps the moves of each position that it is asked about."""

    def __init__(self) -> None:
        super().__init__(filters=True)
        self.games = list[list[str]]()

    def evaluate(self, board: Board) -> Prediction:
        """As usual."""
        self.games.append([move.vertex for move in board.moves])
        return super().evaluate(board)


def microseconds(works: dict[str, Callable[[], int]], rounds: int) -> dict[str, float]:
    """For one thing of each kind of work. A first round warms up."""
    taken: dict[str, list[float]] = {name: [] for name in works}
    for _, (name, work) in itertools.product(range(1 + rounds), works.items()):
        start = time.process_time()
        count = work()
        taken[name].append(1e6 * (time.process_time() - start) / count)
    return {name: statistics.median(times[1:]) for name, times in taken.items()}


def main(archive: str, positions: int = 10, evaluations: int = 1000, rounds: int = 5) -> None:
    """Print a Markdown table."""
    games = itertools.islice(read_games(archive), positions)
    boards = [game.board(game.move_count // 2, ko="positional") for game in games]
    searcher, evaluator = Player().searcher(boards[0]), PolicyValue(filters=True)
    lines = []
    for board in boards:
        best_move(watched := Watched(), board, evaluations, math.inf)
        lines += [(board, moves[len(board.moves) :]) for moves in watched.games]

    def search() -> int:
        limits = Limits(evaluations=evaluations)
        return sum(searcher.search(board, limits).evaluations for board in boards)

    def loop() -> int:
        for board, line in lines:
            for move in line:
                board.play(move)
            evaluator.evaluate(board)
            for _ in line:
                board.undo()
        return len(lines)

    def puct() -> int:
        for board in boards:
            best_move(evaluator, board, evaluations, math.inf)
        return len(lines)

    works = {"Haengma's search": search, "`evaluate` in a loop": loop, "`examples/puct.py`": puct}
    taken = microseconds(works, rounds)
    print("| | Evaluations a second | Share of the search's |\n|---|--:|--:|")
    for name, each in taken.items():
        print(f"""| {name} | {1e6 / each:,.0f} | {taken["Haengma's search"] / each:.0%} |""")


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
