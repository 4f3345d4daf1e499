"""How well each state evaluator foretells the winner of some games, and how fast it is.

    python benchmarks/values.py ARCHIVE [GAMES]

Every fifth position of each even game with a winner counts. Prints a Markdown table.
"""

import itertools
import sys
import time

import numpy as np

from haengma import shipped
from haengma.records import read_games
from haengma.rules import Board, Colour
from haengma.value import StateEvaluator
from haengma.value.leaf import LeafEvaluator, evaluate_leaf

BANDS = (0.5, 0.6, 0.7, 0.8, 0.9, 1.01)


def microseconds(leaf: LeafEvaluator, boards: list[Board]) -> float:
    """For one evaluation, with the few that a call from Python takes."""
    evaluate_leaf(boards[0].state, leaf)
    start = time.process_time()
    for board in boards:
        evaluate_leaf(board.state, leaf)
    return (time.process_time() - start) / len(boards) * 1e6


def main(archive: str, most: int = 300) -> None:
    """The last columns: how often the favourite won, by the chance that it was given."""
    usable = (game for game in read_games(archive) if game.winner and not game.setup)
    games = list(itertools.islice(usable, most))
    moments = [(game, move) for game in games for move in range(1, game.move_count, 5)]
    black_won = np.array([game.winner == Colour.BLACK for game, _ in moments])
    some = [game.board(move) for game, move in moments[:200]]
    bands = list(itertools.pairwise(BANDS))
    print(f"{len(games)} games, {len(moments):,} positions\n")
    print(
        "| Evaluator | µs | Winner named | Brier score |", *(f"{low:.0%} up |" for low, _ in bands)
    )
    print("|---|" + "--:|" * (3 + len(bands)))
    for name in shipped.VALUES:
        value = StateEvaluator.load(name, (games[0].width, games[0].height))
        seen = (value.assess(game.board(move), symmetries=1) for game, move in moments)
        chances = np.array([each.win_probability for each in seen])
        sureness, is_right = np.maximum(chances, 1 - chances), (chances > 0.5) == black_won
        by_band = [is_right[(low <= sureness) & (sureness < high)] for low, high in bands]
        print(
            f"| `{name}` | {microseconds(value.new_leaf(), some):,.0f}"
            f" | {is_right.mean():.1%} | {np.mean((chances - black_won) ** 2):.3f} |",
            *(f"{each.mean():.0%} |" if len(each) else "|" for each in by_band),
        )


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
