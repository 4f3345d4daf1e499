"""Fit the model `human` and the scale of `haengma profile` anew, and replace those in the package.

    python -m recipes.human model ARCHIVE
    python -m recipes.human scale ARCHIVE

A third of the players who have many games are held out of the model, and the scale is fitted on
their games. Fit it again whenever `human`, `best` or the value network for 19x19 changes.
"""

import random
import sys
import zlib
from collections import Counter
from collections.abc import Iterator

from haengma import Workers, shipped, storage
from haengma.policy import MoveEvaluator, Recipe, train
from haengma.records import Game, read_games
from haengma.records.ranks import as_rating, stated_ratings
from haengma.study.coach.coaching import human
from haengma.study.coach.profiles import names_in
from haengma.study.coach.rank_scale import RankScale
from haengma.study.coach.rank_signals import RankSignals, judges_checksum, signals_of

CREDIT = "amateur games from the Fox Go server, by way of github.com/featurecat/go-dataset"
MANY_GAMES, GAMES_TO_SCORE = 15, 400


def split(archive: str) -> tuple[list[Game], list[Game]]:
    """The games for the model, and those for the scale."""
    games = list(read_games(archive))
    counts = Counter(name for game in games for name in names_in(game).values())
    held = {
        name for name in counts if counts[name] >= MANY_GAMES and zlib.crc32(name.encode()) % 3 == 0
    }
    others = [game for game in games if held.isdisjoint(names_in(game).values())]
    return others, [game for game in games if not held.isdisjoint(names_in(game).values())]


def fit_model(archive: str) -> None:
    """Adapt `best` to the games, by rank."""
    games, held_out = split(archive)
    random.Random(0).shuffle(held_out)
    recipe = Recipe(by_rank=True, prior=16, interaction_epochs=2)
    ship_model(train(games, recipe, start=MoveEvaluator.load(), held_out=held_out[:GAMES_TO_SCORE]))


def ship_model(model: MoveEvaluator) -> None:
    """Write it without its patterns, which are those of `best`."""
    model.metadata["source"] = (
        f"{CREDIT}; adapted from a model of {model.metadata['start']['source']}"
    )
    model.save(path := str(shipped.locate_addition(shipped.HUMAN, 19, 19)))
    file = storage.load(path)
    arrays = {name: each for name, each in file.arrays.items() if not name.startswith("patterns.")}
    storage.save(path, arrays, file.metadata)


def fit_scale(archive: str) -> None:
    """Measure the games that were held out, and weigh their signals."""

    def sides(game: Game) -> Iterator[tuple[str, float, RankSignals]]:
        signals, ratings = signals_of(game), stated_ratings(game)
        for colour, name in names_in(game).items():
            if (rating := ratings[colour]) is not None:
                yield name, rating, signals[colour]

    measured = Workers().map(lambda game: list(sides(game)), split(archive)[1])
    ship_scale([side for some in measured for side in some])


def ship_scale(sides: list[tuple[str, float, RankSignals]]) -> None:
    """Fit it, and write it."""
    scale = RankScale.fit(sides, *map(as_rating, human().ranks or ()))
    scale.save(shipped.RANK_SCALE, {"source": CREDIT, "judges": judges_checksum()})


if __name__ == "__main__":
    {"model": fit_model, "scale": fit_scale}[sys.argv[1]](sys.argv[2])
