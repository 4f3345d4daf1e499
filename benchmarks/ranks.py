"""How well `haengma profile` tells a rank, in games that no model has seen.

    python benchmarks/ranks.py ARCHIVE [GAMES]

The truth is the rank in the records. There are 11 bands: 3 to 5 kyu, 1 and 2 kyu, and each dan. A
*regular* has at least three quarters of GAMES (20) games. A *group* is one game each of so many
different players of a band.
"""

import sys
import time
from collections import defaultdict

import numpy as np

from haengma import Workers
from haengma.records import Game, Selection, read_games
from haengma.records.ranks import stated_ratings
from haengma.study.coach.profiles import names_in
from haengma.study.coach.rank_scale import RankScale
from haengma.study.coach.rank_signals import RankSignals, signals_of

BANDS = np.array([-2, 0, *range(1, 10)])  # their ratings
GROUPS = 200  # of each band


def band_of(rating: float) -> float:
    """On a scale with one step for each band."""
    return float(np.interp(rating, BANDS, range(len(BANDS))))


def sides_of(game: Game) -> list[tuple[str, int, RankSignals]]:
    """Each player's name, band and signals. 2 kyu is in the band of 1 kyu."""
    signals, ratings = signals_of(game), stated_ratings(game)
    return [
        (name, int(np.ceil(band_of(rating))), signals[colour])
        for colour, name in names_in(game).items()
        if (rating := ratings[colour]) is not None and signals[colour].moves
    ]


def main(archive: str, many: int = 20) -> None:
    """Print a Markdown table."""
    start, scale, random = time.perf_counter(), RankScale.load(), np.random.default_rng(0)
    players = defaultdict[tuple[str, int], list[RankSignals]](list)
    for sides in Workers().map(sides_of, Selection().apply(read_games(archive))):
        for name, band, signals in sides:
            players[name, band].append(signals)
    print(f"Measuring took {time.perf_counter() - start:.0f} s.")
    regulars = [(band, games) for (_, band), games in players.items() if len(games) >= 0.75 * many]
    cases = {
        f"A regular's first {n}": [(band, all_[:n]) for band, all_ in regulars]
        for n in (1, 5, many)
    }
    for band in sorted({band for _, band in players}):
        firsts = [games[0] for (_, its), games in players.items() if its == band]
        drawn = (random.permutation(len(firsts))[:many] for _ in range(GROUPS))
        cases.setdefault(f"A group of {many}", []).extend(
            (band, [firsts[at] for at in some]) for some in drawn
        )

    print("| Games | Cases | RMS error | Exact | Interval covers |\n|---|--:|--:|--:|--:|")
    for name, some in cases.items():
        found = [(band, scale.estimate(games)) for band, games in some]
        errors = np.array([band_of(each.rating) - band for band, each in found])
        covers = np.mean([each.low <= BANDS[band] <= each.high for band, each in found])
        figures = (
            f"{np.sqrt(np.mean(errors**2)):.2f} | {np.mean(abs(errors) < 0.5):.1%} | {covers:.1%}"
        )
        print(f"| {name} | {len(some):,} | {figures} |")


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
