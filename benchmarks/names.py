"""How many of the default model's five likeliest moves have a name, and how quickly they get it.

    python benchmarks/names.py ARCHIVE [POSITIONS_PER_GAME]

The positions are drawn at random from each game. A pass is left out, as its name is no feat.
"""

import random
import sys
import time
from collections import Counter

from haengma.patterns import name_move
from haengma.policy import MoveEvaluator
from haengma.policy.move_evaluator import legal_strengths
from haengma.records import read_games

TOP = 5
# These say where a move is, or where it is not, rather than what it does.
VAGUE = ("tenuki", "big point", "centre point")


def main(archive: str, per_game: str = "10") -> None:
    """Print the shares, the speed, and how often each name came first."""
    games, chooser = list(read_games(archive)), random.Random(0)
    model = MoveEvaluator.load(size=(games[0].width, games[0].height))
    names, seconds = Counter[str | None](), []
    for game in games:
        numbers = range(1, game.move_count + 1)
        for number in chooser.sample(numbers, min(len(numbers), int(per_game))):
            board = game.board(number)
            strengths = legal_strengths(model, board)
            likeliest = sorted(strengths, key=strengths.__getitem__, reverse=True)[:TOP]
            for move in likeliest:
                if move != "pass":
                    start = time.process_time()
                    names[name_move(board, move)] += 1
                    seconds.append(time.process_time() - start)

    total = names.total()
    named = total - names.pop(None, 0)
    telling = named - sum(names[name] for name in VAGUE)
    later = seconds[total // 2 :]  # by when the kernels are loaded
    print(f"{total:,} moves in {len(games):,} games")
    print(f"{named / total:.1%} have a name, and {telling / total:.1%} one that says something")
    print(f"{len(later) / sum(later):,.0f} moves are named in a second")
    print(", ".join(f"{name} {count / total:.2%}" for name, count in names.most_common()))


if __name__ == "__main__":
    main(*sys.argv[1:])
