"""How well `haengma profile` tells kyu ranks, which may be those of another server than Fox.

    python benchmarks/kyu_ranks.py ARCHIVE [SEEN]

A *group* is one game each of 15 players of a band, none of whom plays in the archive SEEN. Its
error is its estimate less the mean of its ranks in the records, in stones. The *offset* is the mean
error of all groups, which is how far the servers' ranks lie apart.
"""

import sys

import numpy as np

from haengma import Workers
from haengma.records import Game, read_games
from haengma.records.names import names_in
from haengma.records.ranks import as_rating, stated_ratings
from haengma.study.coach.rank_scale import RankScale
from haengma.study.coach.rank_signals import RankSignals, signals_of

BANDS = ("30k", "16k"), ("15k", "10k"), ("9k", "5k"), ("4k", "1k")
PLAYERS, GROUPS = 15, 500  # in a group, and of each band


def sides_of(game: Game, seen: set[str]) -> list[tuple[str, tuple[int, bool, RankSignals]]]:
    """Each new player's name, with their rating, whether the game is even, and their signals."""
    names = {colour: name for colour, name in names_in(game).items() if name not in seen}
    signals, ratings = signals_of(game, names), stated_ratings(game)
    return [
        (name, (rating, game.is_even, signals[colour]))
        for colour, name in names.items()
        if (rating := ratings[colour]) is not None and signals[colour].moves
    ]


def main(archive: str, *others: str) -> None:
    """Print a Markdown table, and the error over all bands."""
    seen = {
        name for each in others for game in read_games(each) for name in names_in(game).values()
    }
    measured = Workers().map(sides_of, read_games(archive), seen)
    players = dict(side for sides in measured for side in sides).values()
    scale, random, errors = RankScale.load(), np.random.default_rng(0), list[float]()

    def error(group: list[tuple[int, bool, RankSignals]]) -> float:
        ratings, _, signals = zip(*group, strict=True)
        return scale.estimate(signals).rating - float(np.mean(ratings))

    print("| Band | Players | Mean error | Its deviation | All handicap games |")
    print("|---|--:|--:|--:|--:|")
    for low, high in BANDS:
        if band := [each for each in players if as_rating(low) <= each[0] <= as_rating(high)]:
            drawn = (random.permutation(len(band))[:PLAYERS] for _ in range(GROUPS))
            errors += (own := [error([band[at] for at in some]) for some in drawn])
            uneven = [each for each in band if not each[1]]
            handicap = f"{error(uneven):+.1f}, of {len(uneven)}" if uneven else ""
            figures = f"{len(band)} | {np.mean(own):+.1f} | {np.std(own):.1f} | {handicap}"
            print(f"| {low} to {high} | {figures} |")
    print(f"The offset is {np.mean(errors):.1f}, and the RMS error about it {np.std(errors):.2f}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
