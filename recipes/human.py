"""Fit the model `human` and the scale of `haengma profile` anew, and replace those in the package.

    python -m recipes.human model GAMES
    python -m recipes.human extension GAMES
    python -m recipes.human scale GAMES

The folder GAMES holds `ranks-train.tar.xz`, from Fox, and `kyu-train.tar.xz`, which takes the model
and the scale on from 3 kyu down to 20 kyu. Some players of each are held out of the model, and the
scale is fitted on their games. Fit it again whenever `human`, `best` or the value network for 19x19
changes.
"""

import dataclasses
import random
import sys
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from haengma import Workers, shipped, storage
from haengma.policy import MoveEvaluator, Recipe, train
from haengma.policy.measuring.effects import measure_effects
from haengma.policy.measuring.named_moves import shares_by_rank
from haengma.policy.model.rater import Model
from haengma.policy.model.slopes import Extension
from haengma.records import Game, read_games
from haengma.records.corpus import Corpus
from haengma.records.ranks import as_rating, stated_ratings
from haengma.study.coach.coaching import human
from haengma.study.coach.profiles import names_in
from haengma.study.coach.rank_scale import RankScale
from haengma.study.coach.rank_signals import RankSignals, judges_checksum, signals_of

CREDIT = "amateur games from the Fox Go server, by way of github.com/featurecat/go-dataset"
KYU_CREDIT = "below 3 kyu, games from the Go Teaching Ladder, by way of github.com/AndreHe02/go"
MANY_GAMES, GAMES_TO_SCORE = 15, 400
KYU_GAMES_TO_SCORE, KYU_GAMES_FOR_SCALE = 150, 700
GAMES_TO_MEASURE, POSITIONS_TO_MEASURE = 900, 400_000  # for the effects and the named moves

# A player of the kyu archive gets the score of one who is this many stones higher on Fox. That is
# the mean over the ranks that both have, from 7 stones at Fox's 3 kyu to 5 at its 3 dan.
STONES_TO_FOX = 6
WEAKEST, KYU_SCALE_ENDS = as_rating("20k"), as_rating("6d")

Sides = list[tuple[str, float, RankSignals]]


def fox_games(folder: Path) -> tuple[list[Game], list[Game]]:
    """The games for the model, and those for the scale: a third of the regulars'."""
    games = list(read_games(folder / "ranks-train.tar.xz"))
    counts = Counter(name for game in games for name in names_in(game).values())
    return _split(games, lambda name: counts[name] >= MANY_GAMES and _is_one_in(3, name))


def kyu_games(folder: Path) -> tuple[list[Game], list[Game]]:
    """Likewise. The scale gets those of a tenth of the players."""
    return _split(list(read_games(folder / "kyu-train.tar.xz")), lambda name: _is_one_in(10, name))


def _split(games: list[Game], is_held: Callable[[str], bool]) -> tuple[list[Game], list[Game]]:
    parts = list[Game](), list[Game]()
    for game in games:
        parts[any(map(is_held, names_in(game).values()))].append(game)
    return parts


def _is_one_in(count: int, name: str) -> bool:
    return zlib.crc32(name.encode()) % count == 0


def _some(games: list[Game], count: int, seed: int = 0) -> list[Game]:
    random.Random(seed).shuffle(games := games.copy())
    return games[:count]


def fit_model(folder: Path) -> None:
    """Adapt `best` to the games of Fox, by rank."""
    games, held_out = fox_games(folder)
    recipe = Recipe(by_rank=True, prior=16, interaction_epochs=2)
    start = MoveEvaluator.load()
    ship_model(train(games, recipe, start=start, held_out=_some(held_out, GAMES_TO_SCORE)))


def fit_extension(folder: Path) -> None:
    """Adapt the 3 kyu of `human` to the kyu archive by rank, and lead the model to its weak end."""
    games, held_out = kyu_games(folder)
    recipe = Recipe(by_rank=True, prior=16, epochs=2, interaction_epochs=2)
    start = human().at_rank("3k")
    kyu = train(games, recipe, start=start, held_out=_some(held_out, KYU_GAMES_TO_SCORE))
    weakest = kyu.model.at(WEAKEST - STONES_TO_FOX)
    ship_model(extended(human(), weakest, Corpus(_some(games, GAMES_TO_MEASURE))))


def extended(upper: MoveEvaluator, weakest: Model, corpus: Corpus) -> MoveEvaluator:
    """The model that is `weakest` at 20 kyu, and unchanged within the ranks of its slopes.

    A feature that the upper model never met is too rare to be worth its place in the file.
    """
    slopes = upper.model.slopes
    assert slopes
    joint = upper.model.at(slopes.ranks.lowest)
    assert joint.interactions
    assert weakest.interactions
    assert upper.effects
    logs = np.log(weakest.gammas / joint.gammas) * (upper.evidence.available > 0)
    parameters = weakest.interactions.parameters - joint.interactions.parameters
    slopes = slopes._replace(extension=Extension(WEAKEST, logs, parameters))
    model, workers = upper.model._replace(slopes=slopes), Workers()
    found, _ = measure_effects(model, corpus, corpus.stones, POSITIONS_TO_MEASURE, workers)
    gains = found.extension
    assert gains is not None
    effects = dataclasses.replace(upper.effects, extension=np.where(np.isnan(gains), logs, gains))
    about = upper.metadata | {"named_moves": shares_by_rank(model, corpus, workers)}
    return MoveEvaluator(model, upper.evidence, about, effects)


def ship_model(model: MoveEvaluator) -> None:
    """Write it without its patterns, which are those of `best`."""
    is_extended = model.model.slopes and model.model.slopes.extension
    games = f"{CREDIT}; {KYU_CREDIT}" if is_extended else CREDIT
    model.metadata["source"] = (
        f"{games}; adapted from a model of {model.metadata['start']['source']}"
    )
    model.save(path := str(shipped.locate_addition(shipped.HUMAN, 19, 19)))
    file = storage.load(path)
    arrays = {name: each for name, each in file.arrays.items() if not name.startswith("patterns.")}
    storage.save(path, arrays, file.metadata)


def fit_scale(folder: Path) -> None:
    """Measure the games that were held out, and weigh their signals."""
    upper = RankScale.fit(measured(fox_games(folder)[1]), as_rating("3k"), as_rating("9d"))
    kyu = measured(_some(kyu_games(folder)[1], KYU_GAMES_FOR_SCALE, seed=1))
    scale = upper._replace(lower=kyu_scale(kyu))
    about = {"source": f"{CREDIT}; {KYU_CREDIT}", "judges": judges_checksum()}
    scale.save(shipped.RANK_SCALE, about)


def kyu_scale(sides: Sides) -> RankScale:
    """In the ranks of Fox. Few of these players have many games, so all tell how players differ."""
    on_fox = [(name, rating + STONES_TO_FOX, signals) for name, rating, signals in sides]
    return RankScale.fit(on_fox, WEAKEST, KYU_SCALE_ENDS, least_games=1)


def measured(games: list[Game]) -> Sides:
    """Each side that has a name and a rank."""

    def sides(game: Game) -> Iterator[tuple[str, float, RankSignals]]:
        signals, ratings = signals_of(game), stated_ratings(game)
        for colour, name in names_in(game).items():
            if (rating := ratings[colour]) is not None:
                yield name, rating, signals[colour]

    return [side for some in Workers().map(lambda game: list(sides(game)), games) for side in some]


if __name__ == "__main__":
    steps = {"model": fit_model, "extension": fit_extension, "scale": fit_scale}
    steps[sys.argv[1]](Path(sys.argv[2]))
