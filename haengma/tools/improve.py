"""`haengma improve`: the value network's training loop."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rich.console import RenderableType

from haengma.learning.loop import BEST, improve
from haengma.parallel import Workers
from haengma.text import printable
from haengma.tools.console import Report, progress_bars, table
from haengma.tools.options import Practice, Schooling
from haengma.tools.selfplay import self_play_of
from haengma.tools.train_value import course_of


def improve_network(
    name: str,
    rounds: int,
    start: str,
    samples: list[str],
    practice: Practice,
    schooling: Schooling,
    trial_games: int,
) -> Report:
    """Run the rounds that the folder still lacks."""
    settings = course_of(schooling, practice.seed or 0)
    with progress_bars() as progress:
        workers = Workers(practice.jobs, progress=progress)
        results = improve(
            name,
            self_play_of(practice, workers),
            settings,
            workers,
            rounds=rounds,
            start=start,
            sample_files=samples,
            trial_games=trial_games,
        )
    data = {"rounds": results, "best": str(Path(name, BEST))}
    return Report(data, lambda: _display(data))


def _display(data: dict[str, Any]) -> Iterator[RenderableType]:
    rows = [
        (each["round"], f"{each['wins']} of {each['games']}", "yes" if each["kept"] else "no")
        for each in data["rounds"]
    ]
    yield table([">Round", ">Wins against the best before", "Kept"], rows)
    yield f"The best network is {printable(data['best'])}."
