"""The value network's training loop: play, label, fit, and keep the network if it wins a match."""

import dataclasses
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from haengma import storage
from haengma.arena.matches import MAX_GAMES, Match
from haengma.arena.rating import SequentialTest
from haengma.arena.results import summary_of
from haengma.errors import HaengmaError, require_range
from haengma.learning.network_training import TrainingSettings, fit_on_files, save_fitted
from haengma.learning.samples import load_samples
from haengma.learning.self_play import SelfPlay
from haengma.parallel import Workers
from haengma.value import StateEvaluator

BEST = "best.hgm"
_GATE = SequentialTest(-50, 50)  # which stops a match once it is plain who is better
_MAX_ROUNDS = 1000


def improve(
    folder: storage.PathLike,
    self_play: SelfPlay,
    settings: TrainingSettings,
    workers: Workers,
    *,
    rounds: int = 3,
    start: storage.PathLike = "network",
    sample_files: Sequence[storage.PathLike] = (),
    trial_games: int = 100,
) -> list[dict[str, Any]]:
    """Improve on `start`, and return the result of each round's match of at most `trial_games`.

    Each stage leaves a file in the folder, and is skipped if that file is there. The best network
    so far is `best.hgm`. Every round fits on the `sample_files` too.
    """
    require_range("the number of rounds", rounds, 1, _MAX_ROUNDS)
    require_range("the number of trial games", trial_games, 2, MAX_GAMES)
    files, size, results = list(map(Path, sample_files)), self_play.schedule.sizes[0], []
    for file in files:
        load_samples(file)  # so that a bad one is refused at once
    best = _first_network(Path(folder), start, size)
    for number in range(1, rounds + 1):
        stem, seed = Path(folder, f"round-{number}"), settings.seed * _MAX_ROUNDS + number
        fitted, files = stem.with_suffix(".hgm"), [*files, stem.with_suffix(".hgl")]
        if not files[-1].exists():
            self_play.run(best, workers, seed=seed, sample_file=files[-1])
        if not fitted.exists():
            seeded = dataclasses.replace(settings, seed=seed)
            save_fitted(fit_on_files(files, seeded, best, workers, fitted), fitted)
        engines = _engine(fitted, self_play.evaluations), _engine(best, self_play.evaluations)
        games = Match(engines, size, seed=seed).play(trial_games, workers, stem, _GATE)
        result = summary_of(games, _GATE)
        results.append({"round": number, "kept": result["win_rate"] > 0.5, **result})
        best = fitted if results[-1]["kept"] else best
        StateEvaluator.load(best).save(Path(folder, BEST))
    return results


def _first_network(folder: Path, start: storage.PathLike, size: tuple[int, int]) -> Path:
    """A copy, so that the folder can be resumed whatever becomes of the original."""
    first = folder / "round-0.hgm"
    if not first.exists():
        value = StateEvaluator.load(start, size)
        if value.kind != "network":
            raise HaengmaError(f"only a network can be improved, and {start} is not one")
        if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
            raise HaengmaError(f"{folder} is in use: give the rounds a new or empty folder")
        folder.mkdir(parents=True, exist_ok=True)
        value.save(first)
    return first


def _engine(value: Path, evaluations: int) -> list[str]:
    options = ["--value", str(value), "--evaluations", str(evaluations)]
    return [sys.executable, "-m", "haengma", "gtp", *options]
