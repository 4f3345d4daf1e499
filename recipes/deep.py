"""Make the network of the shipped model `deep`, or a better one. It needs the `train` extra.

    python -m recipes.deep SIZE GAMES OUTPUT.hgm [--scale 1] [--fresh]

SIZE is 9 or 19, and GAMES is the folder of the archives. The fit starts from the shipped `deep`, or
with --fresh from the value network. --scale multiplies the steps. After an interruption, the same
command goes on from its checkpoint.
"""

import argparse
import functools
from pathlib import Path

from haengma.learning import TrainingSettings, fit_correction
from haengma.learning.network.checkpoint import checkpoint_beside
from haengma.parallel import Workers
from haengma.policy import MoveEvaluator
from haengma.policy.modelfile import save_correction
from haengma.records import Game, read_games
from haengma.tools.display.console import working
from haengma.value import StateEvaluator

LARGE = functools.partial(TrainingSettings, channels=64, layers=10, pytorch=True)
STEPS, RATE = 2000, 0.004
ARCHIVES, BATCHES = {9: "nine-train.tar.xz", 19: "pro19-train.tar.gz"}, {9: 192, 19: 64}
# `best` is too good at its own training games, where the network learns to trust it too much.
# So `deep-19` ends on games that `best` has not seen. The first 100 of them stay held out.
UNSEEN, HELD_OUT, LAST_FIT = "pro19-valid.zip", 100, LARGE(steps=800, batch=64, rate=0.0015)


def games_in(archive: Path, size: int) -> list[Game]:
    """Those of one size."""
    return [game for game in read_games(archive) if (game.width, game.height) == (size, size)]


def make(options: argparse.Namespace, workers: Workers) -> None:
    """Fit the network, and write it without the model that it corrects."""
    size, checkpoint = options.size, checkpoint_beside(options.output)
    model = checkpoint if checkpoint.exists() else "best" if options.fresh else "deep"
    deep = fit_correction(
        MoveEvaluator.load(model, size),
        games_in(options.games / ARCHIVES[size], size),
        LARGE(steps=max(round(options.scale * STEPS), 1), batch=BATCHES[size], rate=RATE),
        start=StateEvaluator.load("network", size),
        workers=workers,
        checkpoint=checkpoint,
    )
    if size == 19:
        unseen = games_in(options.games / UNSEEN, size)[HELD_OUT:]
        deep = fit_correction(deep, unseen, LAST_FIT, workers=workers)
    save_correction(options.output, deep.model.correction, deep.metadata["correction"])
    checkpoint.unlink(missing_ok=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("size", type=int, choices=ARCHIVES)
    parser.add_argument("games", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--fresh", action="store_true")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    with working(arguments.jobs) as cores:
        make(arguments, cores)
