"""`haengma improve`: the value network's training loop."""

from pathlib import Path
from typing import Annotated

from haengma import shipped
from haengma.text import printable
from haengma.tools.display.console import Report, table, working
from haengma.tools.lifetime import importing
from haengma.tools.options.common import argument, option
from haengma.tools.options.training import SelfPlayOptions, TrainingOptions


def run(
    folder: Annotated[str, argument("Name the folder that keeps the rounds.", "FOLDER")],
    options: SelfPlayOptions,
    training: TrainingOptions,
    rounds: Annotated[int, option("Go on until the folder has this many rounds.", "N")] = 3,
    start: Annotated[str, option("Improve on this network.", "VALUE")] = shipped.DEFAULT_VALUE,
    samples: Annotated[
        list[str] | None,
        option("Also fit on these training samples.", "FILE", "--samples"),
    ] = None,
    trial_games: Annotated[int, option("End a round's match after this many games.", "N")] = 100,
) -> Report:
    """Each round plays games, labels their positions, fits a network, and keeps it if it beats the
    best so far in a match. Run the same command again to carry on.
    """
    with importing():
        from haengma.learning.loop import BEST, improve
        from haengma.tools.options.outputs import require_name

    require_name(folder, "the folder of rounds")
    settings = training.settings(options.seed)
    with working(options.jobs) as workers:
        results = improve(
            folder,
            options.self_play(workers),
            settings,
            workers,
            rounds=rounds,
            start=start,
            sample_files=samples or [],
            trial_games=trial_games,
        )
    best = str(Path(folder, BEST))
    yield {"rounds": results, "best": best}
    rows = [
        (each["round"], f"{each['wins']} of {each['games']}", "yes" if each["kept"] else "no")
        for each in results
    ]
    yield table([">Round", ">Wins against the best before", "Kept"], rows)
    yield f"The best network is {printable(best)}."
