"""The value network's training loop: play, label, fit, and keep the network if it wins a match."""

import dataclasses
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from haengma import storage
from haengma.arena.matches import MAX_GAMES, Match
from haengma.arena.rating import SequentialTest
from haengma.arena.results import summary_of
from haengma.errors import HaengmaError, require_range
from haengma.gtp.client import command_line
from haengma.learning.network.checkpoint import checkpoint_beside
from haengma.learning.network.value_training import TrainingSettings, fit_on_files, save_fitted
from haengma.learning.samples.self_play import SelfPlay
from haengma.learning.training_samples import load_samples
from haengma.parallel import Workers
from haengma.records.corpus import Corpus
from haengma.value import StateEvaluator

BEST = "best.hgm"
_SETTINGS = "loop.json"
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

    Each stage leaves a file in the folder, and a later call with the same settings goes on from
    those. The best network so far is `best.hgm`. Every round fits on the `sample_files` too.
    """
    require_range("the number of rounds", rounds, 1, _MAX_ROUNDS)
    require_range("the number of trial games", trial_games, 2, MAX_GAMES)
    files, size, results = list(map(Path, sample_files)), self_play.schedule.sizes[0], []
    for file in files:
        load_samples(file)  # so that a bad one is refused at once
    best = _first_network(Path(folder), start, size)
    with storage.locked(Path(folder, BEST)):
        _require_same_loop(Path(folder, _SETTINGS), _describe(self_play, settings, start, files))
        best_file = storage.Claim(Path(folder, BEST))
        if best_file.stamp:
            storage.load(best_file, storage.Kind.VALUE)  # or else it is not ours to replace
        for number in range(1, rounds + 1):
            stem, seed = Path(folder, f"round-{number}"), settings.seed * _MAX_ROUNDS + number
            fitted, files = stem.with_suffix(".hgm"), [*files, stem.with_suffix(".hgl")]
            if not fitted.exists():
                with storage.claimed(files[-1]), storage.claimed(fitted):
                    self_play.run(best, workers, seed=seed, sample_file=files[-1], resume=True)
                    so_far = checkpoint_beside(fitted)
                    origin = so_far if so_far.exists() else best
                    seeded = dataclasses.replace(settings, seed=seed)
                    save_fitted(fit_on_files(files, seeded, origin, workers, fitted), fitted)
            engines = _engine(fitted, self_play.evaluations), _engine(best, self_play.evaluations)
            games = Match(engines, size, seed=seed).play(trial_games, workers, stem, _GATE)
            result = summary_of(games, _GATE)
            results.append({"round": number, "kept": result["win_rate"] > 0.5, **result})
            best = fitted if results[-1]["kept"] else best
            is_latest = not Path(folder, f"round-{number + 1}.hgm").exists()
            if is_latest or not Path(best_file).exists():
                StateEvaluator.load(best).save(best_file)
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
        value.save(storage.Claim(first))
    return first


def _describe(
    self_play: SelfPlay, settings: TrainingSettings, start: storage.PathLike, files: list[Path]
) -> dict[str, Any]:
    """What decides a round, by the names of the options, as it is after a trip through JSON."""
    schedule, teacher = self_play.schedule, self_play.teacher
    about = dataclasses.asdict(settings) | {
        "games": self_play.games,
        "evaluations": self_play.evaluations,
        "teacher": teacher and command_line(teacher),
        "follow": self_play.follow,
        "noise": self_play.noise,
        "labels": self_play.by_outcome,
        "size": schedule.sizes,
        "length": schedule.length,
        "openings": Corpus(schedule.openings).describe()["sha256"],
        "start": Path(start).name,
        "samples": list(map(storage.digest_of, files)),
    }
    return json.loads(json.dumps(about))


def _require_same_loop(file: Path, about: dict[str, Any]) -> None:
    """The first run notes its settings, and a later one must repeat them."""
    claim = storage.Claim(file)
    if not claim.stamp:
        storage.write_atomically(claim, json.dumps(about, indent=1).encode())
    try:
        earlier = dict(json.loads(file.read_bytes()))
    except (ValueError, TypeError, RecursionError):
        raise HaengmaError(
            f"{file} is damaged: delete it, and repeat the loop's settings"
        ) from None
    if changed := [name for name, value in about.items() if earlier.get(name, value) != value]:
        raise HaengmaError(
            f"{file.parent} holds a loop with other settings ({', '.join(changed)}): repeat those,"
            f" or start a new folder from its {BEST}"
        )


def _engine(value: Path, evaluations: int) -> list[str]:
    options = ["--value", str(value), "--evaluations", str(evaluations)]
    return [sys.executable, "-m", "haengma", "gtp", *options]
