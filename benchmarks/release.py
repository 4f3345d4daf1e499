"""Whole commands, start-up included, against the same commands of an earlier checkout.

    git worktree add ../released 94110cf && pip install charset-normalizer  # which that one needs
    python benchmarks/release.py GAMES ../released [ROUNDS [JOB…]]

The two take turns, on warm compile caches, and each figure is the median of the rounds. The jobs
are named in `jobs_on`; by default all run, and the last takes about half an hour a round.
"""

import json
import statistics
import sys
import tempfile
from pathlib import Path

from measure import Cost, measure

HERE = Path(__file__).resolve().parents[1]
GTP = "boardsize 19\ngenmove b\n"


def jobs_on(games: Path, output: Path) -> dict[str, list[object]]:
    """The words of each command."""
    train = [games / "pro19-train.tar.gz", "-o", output, "--json"]
    test = [games / "pro19-test.zip", "--json"]
    return {
        "gtp": ["gtp", "--nodes", 100],
        **{
            f"{model}-{cores}": ["evaluate", *test, "--model", model, "--jobs", cores]
            for model in ("linear", "best")
            for cores in (1, 2)
        },
        **{f"harvest-{cores}": ["harvest", *train, "--jobs", cores] for cores in (1, 2)},
        "train-3000": ["train", *train, "--jobs", 2, "--limit", 3000],
        "train": ["train", *train, "--jobs", 2],
    }


def result_of(cost: Cost) -> str:
    """What must be no worse than before."""
    if not cost.output.startswith("{"):
        return cost.output.split()[-1]
    data = json.loads(cost.output)
    scores = data.get("held_out") or data
    if "log_evidence" in scores:
        return f"log-evidence {scores['log_evidence']:.4f}"
    return f"{data['patterns']:,} patterns"


def compare(name: str, words: list[object], old: Path, rounds: int) -> None:
    """Print a line for each checkout, and their ratio."""
    few_games = [] if words[0] == "gtp" else ["--limit", 250]
    for checkout in (old, HERE):
        measure(*words, *few_games, typed=GTP, checkout=checkout)  # this compiles
    pairs = [
        [measure(*words, typed=GTP, checkout=each) for each in (old, HERE)] for _ in range(rounds)
    ]
    medians = []
    for label, costs in zip(("before", "now"), zip(*pairs, strict=True), strict=True):
        figures = map(statistics.median, zip(*(cost[:-1] for cost in costs), strict=True))
        medians.append(median := Cost(*figures, costs[0].output))
        print(f"{name}, {label}: {median}; {result_of(median)}")
    print(f"{name}: {medians[0].seconds / medians[1].seconds:.2f} times as fast", flush=True)


def main(games: str, old: str, rounds: str = "1", *names: str) -> None:
    """Compare the jobs that are named, or all."""
    with tempfile.TemporaryDirectory() as scratch:
        jobs = jobs_on(Path(games).resolve(), Path(scratch, "model.hgm"))
        for name in names or jobs:
            compare(name, jobs[name], Path(old), int(rounds))


if __name__ == "__main__":
    main(*sys.argv[1:])
