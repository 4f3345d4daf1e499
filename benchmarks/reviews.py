"""How many of a review's mistakes a KataGo network agrees with. It needs the `train` extra.

    python benchmarks/reviews.py ARCHIVE JUDGE [GAMES [RIVAL.bin.gz]]

The judge gives every position a lead. It is a network's file, which is asked without a search, or
else an engine's command. A listed move is a hit if it is among the 15% of the game's moves that
lose most by those leads. A rival network lists moves by its own leads. The GAMES (40) are drawn
from those with more moves than a quarter of the board has points.
"""

import random
import sys
import time

import numpy as np

from haengma import Workers
from haengma.kernels import Array
from haengma.learning.samples.network_teacher import NetworkTeacher
from haengma.policy import MoveEvaluator
from haengma.records import Game, read_games
from haengma.rules.board import SIGNS
from haengma.study.analysts import GLANCE, Position, engine_analyst
from haengma.study.coach.game_review import review_game
from haengma.value import StateEvaluator

LISTED, WORST = 10, 0.15


def losses_by(game: Game, judge: str) -> Array:
    """What each move loses."""
    positions = [Position.of(game, at) for at in range(game.first_number, game.last_number + 2)]
    if judge.endswith(".bin.gz") and " " not in judge:
        boards = [each.by_area() for each in positions]
        leads = [each.label.lead for each in NetworkTeacher(judge).label(boards)]
    else:
        with engine_analyst(judge) as engine:
            leads = [engine.analyse(each, GLANCE).lead * each.sign for each in positions]
    return -np.diff(leads) * SIGNS[[each.colour for each in game.moves]]


def main(archive: str, judge: str, count: str = "40", rival: str | None = None) -> None:
    """Print the mean number of hits, with its standard error, and the reviews' time."""
    games = [game for game in read_games(archive) if 4 * game.move_count > game.width * game.height]
    games, size = random.Random(0).sample(games, int(count)), (games[0].width, games[0].height)
    model, value = MoveEvaluator.load(size=size), StateEvaluator.load(size=size)
    judged = list(Workers().map(losses_by, games, judge))
    hits, seconds = dict[str, list[int]](), []
    for game, losses in zip(games, judged, strict=True):
        start, review = time.perf_counter(), review_game(game, model, value, LISTED)
        seconds.append(time.perf_counter() - start)
        lists = {
            key: [each["move"] - game.first_number for each in review[key]]
            for key in ("mistakes", "surprises")
        }
        lists |= {"the rival": np.argsort(-losses_by(game, rival))[:LISTED]} if rival else {}
        for name, moves in lists.items():
            hits.setdefault(name, []).append(
                np.sum(losses[moves] >= np.quantile(losses, 1 - WORST))
            )
    for name, each in hits.items():
        print(f"{name}: {np.mean(each):.2f} ± {np.std(each) / np.sqrt(len(each)):.2f} of {LISTED}")
    print(f"A review takes {np.mean(seconds):.1f} s, and at most {max(seconds):.1f} s.")


if __name__ == "__main__":
    main(*sys.argv[1:])
