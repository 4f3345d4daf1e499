"""Make one of the shipped networks, or a better one. It needs the `train` extra.

    python examples/fit_networks.py NAME GAMES TEACHER.bin.gz [--folder runs] [--scale 1] [--fresh]

NAME is value-network-9, value-network-19, deep-9 or deep-19, and the result is FOLDER/NAME.hgm.
GAMES is the folder of the archives that docs/values.md names. Whatever is in FOLDER is not made
again, and a fit goes on from its checkpoint, so run the same command after an interruption.

The fit starts from the shipped network of that name. With --fresh, a value network starts from
random weights, and `deep` from the value network in FOLDER. --scale multiplies samples and steps.
"""

import argparse
import dataclasses
import functools
import zlib
from pathlib import Path
from typing import NamedTuple

from haengma.learning import Schedule, SelfPlay, TrainingSettings, fit_correction
from haengma.learning.network_training import fit_on_files, save_fitted
from haengma.parallel import Workers
from haengma.policy import MoveEvaluator
from haengma.policy.modelfile import save_correction
from haengma.records import Game, read_games
from haengma.shipped import locate_value
from haengma.tools.console import working
from haengma.value import StateEvaluator

NINE, PRO, AMATEUR = "nine-train.tar.xz", "pro19-train.tar.gz", "ranks-train.tar.xz"


class Samples(NamedTuple):
    """So many `files` of samples, each from so many `games`. See `SelfPlay` for the rest."""

    files: int
    games: int
    size: int
    openings: tuple[str, ...] = ()
    length: int | None = None
    evaluations: int = 0
    has_handicap: bool = False


SAMPLES = {
    "value-network-9": {
        "nine": Samples(7, 50_000, 9, (NINE,), 3),
        "nine-long": Samples(1, 10_000, 9, (NINE,), 30),
        "nine-search": Samples(2, 8000, 9, (NINE,), 2, evaluations=32),
    },
    "value-network-19": {
        "pro": Samples(3, 15_000, 19, (PRO,), 3),
        "amateur": Samples(3, 15_000, 19, (AMATEUR,), 2),
        "long": Samples(2, 2000, 19, (AMATEUR,), 50),
        "search": Samples(1, 2000, 19, (AMATEUR,), 2, evaluations=32),
        "handicap": Samples(1, 10_000, 19, (PRO, AMATEUR), 3, has_handicap=True),
        "problems": Samples(1, 5000, 19, ("tsumego-classic.zip",), 3),
        "thirteen": Samples(1, 600, 13),
    },
}
LARGE = functools.partial(TrainingSettings, channels=64, layers=10, pytorch=True)
SETTINGS = {
    "value-network-9": LARGE(steps=12_000, batch=192, model="linear"),
    "value-network-19": LARGE(steps=11_000, batch=64, model="best"),
    "deep-9": LARGE(steps=2000, batch=192, rate=0.004),
    "deep-19": LARGE(steps=2000, batch=64, rate=0.004),
}
# `best` is too good at its own training games, where the network learns to trust it too much.
# So `deep-19` ends on games that `best` has not seen. The first 100 of them stay held out.
UNSEEN, HELD_OUT, LAST_FIT = "pro19-valid.zip", 100, LARGE(steps=800, batch=64, rate=0.0015)


@functools.cache
def games_in(archive: Path, size: int) -> list[Game]:
    """Those of one size."""
    return [game for game in read_games(archive) if (game.width, game.height) == (size, size)]


def sample_file(name: str, samples: Samples, options: argparse.Namespace, workers: Workers) -> Path:
    """Have the teacher label one file's positions, unless that has been done."""
    file, size = options.folder / "samples" / f"{name}.hgl", samples.size
    if not file.exists():
        games = (game for each in samples.openings for game in games_in(options.games / each, size))
        openings = [game for game in games if game.handicap or not samples.has_handicap]
        self_play = SelfPlay(
            games=max(round(options.scale * samples.games), 1),
            schedule=Schedule([(size, size)], openings, samples.length),
            evaluations=samples.evaluations,
            teacher=options.teacher,
            openings_name=", ".join(samples.openings) or None,
        )
        unfinished = file.with_suffix(".part")
        self_play.run("network", workers, seed=zlib.crc32(name.encode()), sample_file=unfinished)
        unfinished.rename(file)
    return file


def make(options: argparse.Namespace, workers: Workers) -> Path:
    """The file of the network that the options name."""
    output = options.folder / f"{options.name}.hgm"
    checkpoint, size = Path(f"{output}.checkpoint"), int(options.name.split("-")[-1])
    settings = SETTINGS[options.name]
    settings = dataclasses.replace(settings, steps=max(round(options.scale * settings.steps), 1))
    if output.exists():
        return output
    (options.folder / "samples").mkdir(parents=True, exist_ok=True)
    if options.name in SAMPLES:
        files = [
            sample_file(f"{name}-{number}", samples, options, workers)
            for name, samples in SAMPLES[options.name].items()
            for number in range(1, samples.files + 1)
        ]
        shipped = None if options.fresh else locate_value("network", size, size)
        start = checkpoint if checkpoint.exists() else shipped
        value = fit_on_files(files, settings, start, workers, output)
        value.metadata["source"] = ", ".join(file.name for file in files)
        save_fitted(value, output)
        return output
    taught = options.folder / f"value-network-{size}.hgm"
    start = StateEvaluator.load(taught if taught.exists() else "network", size)
    model = checkpoint if checkpoint.exists() else "best" if options.fresh else "deep"
    games = games_in(options.games / (NINE if size == 9 else PRO), size)
    deep = fit_correction(
        MoveEvaluator.load(model, size),
        games,
        settings,
        start=start,
        workers=workers,
        checkpoint=checkpoint,
    )
    if size == 19:
        unseen = games_in(options.games / UNSEEN, size)[HELD_OUT:]
        deep = fit_correction(deep, unseen, LAST_FIT, workers=workers)
    save_correction(output, deep.model.correction, deep.metadata["correction"])
    checkpoint.unlink(missing_ok=True)
    return output


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("name", choices=SETTINGS)
    parser.add_argument("games", type=Path)
    parser.add_argument("teacher")
    parser.add_argument("--folder", type=Path, default=Path("runs"))
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--fresh", action="store_true")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    with working(arguments.jobs) as cores:
        print(f"The network is in {make(arguments, cores)}.")
