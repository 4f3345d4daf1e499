"""Repeat Coulom's experiment, and time the model that it gives against sgfmill.

    python benchmarks/paper.py FOLDER

The folder holds kgs-2006-01.zip, kgs-2006-02.zip and pro19-test.zip.
"""

import contextlib
import json
import statistics
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from measure import measure
from sgfmill import sgf, sgf_moves

from haengma.policy import MoveEvaluator

PUBLISHED = {
    "pass": {"first": 0.17, "second": 24.37},
    "capture": {
        "rescue": 30.68,
        "recapture": 0.53,
        "prevent-connection": 2.88,
        "free": 3.43,
        "ladder": 0.30,
    },
    "extension": {"free": 11.37, "ladder": 0.70},
    "self-atari": {"yes": 0.06},
    "atari": {"ladder": 1.58, "ko": 10.24, "other": 1.70},
    "line": {"1": 0.89, "2": 1.49, "3": 1.75, "4": 1.28},
    "distance": {"2": 4.32, "3": 2.84, "4": 2.22, "5": 1.58, "16": 0.33, "17+": 0.21},
    "distance-before": {"2": 3.08, "3": 2.38, "4": 2.27, "5": 1.68, "16": 0.66, "17+": 0.70},
}


def print_gammas(model: MoveEvaluator) -> None:
    """Our gammas beside the paper's, as a Markdown table."""
    print("| Group | Level | Published | Ours | Played |\n|---|---|--:|--:|--:|")
    for group, published in PUBLISHED.items():
        for weight in model.weights(group):
            if weight.level in published:
                cells = [group, weight.level, published[weight.level], f"{weight.gamma:#.3g}"]
                print("|", " | ".join(map(str, cells)), f"| {weight.played:,} |")


def sgfmill_seconds(path: Path) -> float:
    """The CPU time that sgfmill takes to parse and replay the games, without any start-up."""
    start = time.process_time()
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            with contextlib.suppress(ValueError):
                board, moves = sgf_moves.get_setup_and_moves(
                    sgf.Sgf_game.from_bytes(archive.read(name))
                )
                for colour, point in moves:
                    if point:
                        board.play(*point, colour)
    return time.process_time() - start


def main(folder: Path, model: Path) -> None:
    """Train, evaluate, and time."""
    print("train:", measure("train", folder / "kgs-2006-01.zip", "--preset", "coulom", "-o", model))
    print(measure("evaluate", folder / "kgs-2006-02.zip", "--model", model).output)
    print_gammas(MoveEvaluator.load(model))

    games, ours, theirs = folder / "pro19-test.zip", [], []
    for _ in range(5):
        cost = measure("evaluate", games, "--model", model, "--jobs", 1, "--json")
        ours.append(cost.cpu_seconds)
        theirs.append(sgfmill_seconds(games))
    seconds, yardstick = statistics.median(ours), statistics.median(theirs)
    rate = json.loads(cost.output)["positions"] / seconds
    print(f"\nevaluate: {seconds:.2f} s of CPU, {rate:,.0f} positions/s")
    print(f"sgfmill: {yardstick:.2f} s; the ratio is {seconds / yardstick:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch, "kgs.hgm"))
