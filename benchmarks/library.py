"""What the library's calls cost in a Python loop, on one core.

    python benchmarks/library.py GAMES/pro19-test.zip [GAMES [ROUNDS]]

It takes the first 50 games, and reads them and loads the models before the clock starts. What is
compared is timed by turns, and each figure is the median of 21 rounds, in CPU time.
"""

import functools
import itertools
import pickle
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from haengma import Workers, shipped
from haengma.features import load_groups
from haengma.policy import MoveEvaluator, Playouts, Recipe, train
from haengma.records import Game, read_games
from haengma.rules import Board, Move

HANE = Path(__file__).parents[1] / "examples" / "hane.py"
REPEATS = 200

Work = Callable[[], int]  # it says how many things it did
Record = tuple[Board, list[Move]]


def microseconds(works: dict[str, Work], rounds: int) -> dict[str, float]:
    """For one thing of each kind of work. A first round warms up."""
    taken: dict[str, list[float]] = {name: [] for name in works}
    for _, (name, work) in itertools.product(range(1 + rounds), works.items()):
        start = time.process_time()
        count = work()
        taken[name].append(1e6 * (time.process_time() - start) / count)
    return {name: statistics.median(times[1:]) for name, times in taken.items()}


def positions(records: list[Record]) -> Iterator[Board]:
    """Play through the games, with superko in force. The board is the same one all the while."""
    for start, moves in records:
        board = start.copy()
        for colour, vertex in moves:
            yield board
            board.play(vertex, colour, ko="basic")


def loop(ask: Callable[[Board], object], records: list[Record]) -> int:
    """Ask about every position."""
    return sum(ask(board) is not None for board in positions(records))


def evaluate(model: MoveEvaluator, games: list[Game]) -> int:
    """The same without leaving the kernels."""
    return model.evaluate(games, workers=Workers(1)).positions


def repeat(call: Callable[[], object]) -> int:
    """Make one call many times."""
    for _ in range(REPEATS):
        call()
    return REPEATS


def print_loops(games: list[Game], rounds: int) -> None:
    """A row for each model."""
    records = [(game.board(1, ko="positional"), game.moves) for game in games]
    print("| Model | `evaluate` | `probabilities` and `play` | Share of its speed |")
    print("|---|--:|--:|--:|")
    for name in (each for each in shipped.NAMES if each != shipped.FLAT):
        model = MoveEvaluator.load(name, (games[0].width, games[0].height))
        works = {
            "evaluate": functools.partial(evaluate, model, games),
            "loop": functools.partial(loop, model.probabilities, records),
        }
        inside, outside = microseconds(works, rounds).values()
        print(f"| `{name}` | {inside:.1f} µs | {outside:.1f} µs | {inside / outside:.0%} |")


def print_calls(board: Board, rounds: int) -> None:
    """A row for each call, on a board with a whole game on it."""
    model, twin = MoveEvaluator.load("linear", (board.width, board.height)), board.copy()
    move, pickled = board.legal_moves()[0], pickle.dumps(board)
    calls = {
        "`play` and `undo`": lambda: (board.play(move), board.undo()),
        "`copy`": board.copy,
        "`==`": lambda: board == twin,
        "`position_key`": board.position_key,
        "`legal_mask`": board.legal_mask,
        "`stone_array`": board.stone_array,
        f"Pickling, in {len(pickled):,} bytes, and back": lambda: pickle.loads(pickle.dumps(board)),
        "`rank_moves(top=5)` of `linear`": lambda: model.rank_moves(board, top=5),
        "`rank_moves` of `linear`": lambda: model.rank_moves(board),
    }
    works = {name: functools.partial(repeat, call) for name, call in calls.items()}
    print(f"\n| After {len(board.moves)} moves | µs |\n|---|--:|")
    for name, taken in microseconds(works, rounds).items():
        print(f"| {name} | {taken:,.1f} |")


def print_playouts(games: list[Game], rounds: int) -> None:
    """What a group of the user's adds to a playout's move."""
    board, names = Board(games[0].width, games[0].height), [each.name for each in load_groups(HANE)]

    def work_with(added: list[str]) -> Work:
        playouts = Playouts(
            train(games, Recipe(preset="playout", added=added), workers=Workers(1)), seed=0
        )
        length = statistics.mean(len(playouts.play(board).moves) for _ in range(REPEATS // 10))
        return lambda: round(length * len(playouts.scores(board, REPEATS)))

    without, with_it = microseconds({"": work_with([]), "hane": work_with(names)}, rounds).values()
    print(f"\nA playout's move takes {without:.2f} µs, and {with_it:.2f} µs with {HANE.name}.")


def main(archive: str, count: int = 50, rounds: int = 21) -> None:
    """Print two Markdown tables and a line."""
    games = list(itertools.islice(read_games(archive), count))
    print_loops(games, rounds)
    print_calls(games[0].board(ko="positional"), rounds)
    print_playouts(games, rounds)


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
