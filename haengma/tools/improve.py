"""`haengma improve`: the value network's training loop."""

import dataclasses
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rich.console import RenderableType

from haengma.errors import HaengmaError, require_range
from haengma.evaluation import StateEvaluator
from haengma.evaluation.state.lessons import load_lessons
from haengma.parallel import Workers
from haengma.tools.console import Report, printable, progress_bars, table
from haengma.tools.match import summary_of
from haengma.tools.matches.match import MAX_GAMES, Match
from haengma.tools.matches.rating import SequentialTest
from haengma.tools.options import Practice, Schooling
from haengma.tools.selfplay import School
from haengma.tools.train_value import course_of, fit_on_files, save_fitted

_TRIAL = SequentialTest(-50, 50)  # which stops a match once it is plain who is better
_MAX_ROUNDS = 1000


def improve_network(
    name: str,
    rounds: int,
    start: str,
    lessons: list[str],
    practice: Practice,
    schooling: Schooling,
    trial_games: int,
) -> Report:
    """Each stage leaves a file, and is skipped if that is there. The best so far is `best.hgm`."""
    require_range("the number of rounds", rounds, 1, _MAX_ROUNDS)
    require_range("the number of trial games", trial_games, 2, MAX_GAMES)
    folder, seed, files = Path(name), practice.seed or 0, [Path(each) for each in lessons]
    course, results = course_of(schooling, seed), []
    for file in files:
        load_lessons(file)  # so that a bad one is refused at once
    with progress_bars() as progress:
        workers = Workers(practice.jobs, progress=progress)
        school = School(practice, workers)
        best = _first_network(folder, start, school.sizes[0])
        for number in range(1, rounds + 1):
            files.append(folder / f"round-{number}.hgl")
            fitted, seed_of_round = folder / f"round-{number}.hgm", seed * _MAX_ROUNDS + number
            if not files[-1].exists():
                school.practise(best, seed_of_round, None, files[-1])
            if not fitted.exists():
                this_course = dataclasses.replace(course, seed=seed_of_round)
                save_fitted(fit_on_files(files, this_course, best, workers, fitted), fitted)

            engines = _engine(fitted, practice.evaluations), _engine(best, practice.evaluations)
            match = Match(engines, school.sizes[0], seed=seed_of_round)
            entries = match.play(trial_games, workers, folder / f"round-{number}", _TRIAL)
            result = summary_of(entries, _TRIAL)
            results.append({"round": number, "kept": result["win_rate"] > 0.5, **result})
            best = fitted if results[-1]["kept"] else best
            StateEvaluator.load(best).save(folder / "best.hgm")
    data = {"rounds": results, "best": str(folder / "best.hgm")}
    return Report(data, lambda: _display(data))


def _first_network(folder: Path, start: str, size: tuple[int, int]) -> Path:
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


def _engine(value: Path, evaluations: int) -> str:
    options = ["--value", str(value), "--evaluations", str(evaluations)]
    return shlex.join([sys.executable, "-m", "haengma", "gtp", *options])


def _display(data: dict[str, Any]) -> Iterator[RenderableType]:
    rows = [
        (each["round"], f"{each['wins']} of {each['games']}", "yes" if each["kept"] else "no")
        for each in data["rounds"]
    ]
    yield table([">Round", ">Wins against the best before", "Kept"], rows)
    yield f"The best network is {printable(data['best'])}."
