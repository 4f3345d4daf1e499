"""Fit the value network with which the solver looks at a problem. It needs the `train` extra.

    python -m recipes.problem_network PROBLEMS TEACHER.bin.gz NEW.hgm [SEARCHES [STEPS]]

The first line of each problem is taken to be right, and so many short games start from it. The
samples are kept beside the result, and the same command goes on after an interruption.
"""

import sys
from pathlib import Path

import numpy as np

from haengma.learning import TrainingSettings
from haengma.learning.network.value_training import fit_on_files, save_fitted
from haengma.learning.samples.network_teacher import NetworkTeacher
from haengma.learning.samples.self_player import SelfPlayer
from haengma.learning.training_samples import TrainingSample, save_samples
from haengma.parallel import Workers
from haengma.policy import MoveEvaluator
from haengma.search import Limits
from haengma.shipped import locate_value
from haengma.tools.display.console import working
from haengma.value import StateEvaluator
from recipes.problem_network.samples import book_samples, framed_problems, searched_samples

MODEL = "playout"  # the quickest gammas; those for games know little of problems anyway
EVALUATIONS = 12  # for a move
START = locate_value("network", 19, 19)


def label(
    archive: str, teacher: NetworkTeacher, searches: int, file: Path, workers: Workers
) -> None:
    """Write the samples."""
    problems, random = list(framed_problems(archive)), np.random.default_rng(0)
    evaluators = StateEvaluator.load(START), MoveEvaluator.load("best", 19)
    player = SelfPlayer(*evaluators, Limits(evaluations=EVALUATIONS))
    samples = list[TrainingSample]()
    for problem in workers.track("Labelling", problems, len(problems)):
        samples += book_samples(problem, teacher, random)
        samples += searched_samples(problem, player, teacher, searches, random)
    save_samples(file, samples, {"labels": "teacher", "teachers": [teacher.credit]})


def main(archive: str, teacher: str, output: str, searches: int = 6, steps: int = 2500) -> None:
    """The fit starts from the shipped network for 19x19."""
    samples, checkpoint = Path(f"{output}.hgl"), Path(f"{output}.checkpoint")
    settings = TrainingSettings(steps=steps, batch=128, rate=0.004, model=MODEL)
    with working(None) as workers:
        if not samples.exists():
            label(archive, NetworkTeacher(teacher), searches, samples, workers)
        start = checkpoint if checkpoint.exists() else START
        save_fitted(fit_on_files([samples], settings, start, workers, output), output)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], sys.argv[3], *map(int, sys.argv[4:]))
