"""Solve Korf's 100 instances of the 15-puzzle, and compare the heuristics.

    python benchmarks/korf.py korf100.tsv

The file has the columns `tiles` and `optimal`. The databases are built afresh.
"""

import csv
import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path


def main(path: Path) -> None:
    """Print the times, and a Markdown table of mean nodes."""
    from haengma.classroom import Puzzle, solve_puzzle
    from haengma.classroom.heuristics import HEURISTICS, manhattan

    rows = list(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))
    puzzles, start = [Puzzle(row["tiles"]) for row in rows], time.perf_counter()
    solve_puzzle(Puzzle(range(16)))
    print(f"compiling and building: {time.perf_counter() - start:.1f} s")

    start = time.perf_counter()
    solutions = list(map(solve_puzzle, puzzles))
    lengths = [len(solution.moves) for solution in solutions]
    if lengths != [int(row["optimal"]) for row in rows]:
        sys.exit("a solution is not of the optimal length")
    nodes = statistics.mean(solution.nodes for solution in solutions)
    print(f"solving: {time.perf_counter() - start:.1f} s, a mean of {nodes:,.0f} nodes")
    print(f"lengths: {sum(lengths):,}; Manhattan distances: {sum(map(manhattan, puzzles)):,}")

    chooser, eights = random.Random(0), [Puzzle(range(9))]
    for _ in range(100 * 1001):
        eights.append(chooser.choice(list(eights[-1].successors()))[1])
    eights = eights[1001::1001]
    easiest = sorted(puzzles, key=lambda puzzle: solutions[puzzles.index(puzzle)].nodes)[:5]
    print("| Heuristic | 8-puzzle, A* | 8-puzzle, IDA* | 15-puzzle, IDA* |\n|---|--:|--:|--:|")
    for name in HEURISTICS:
        trials = [(eights, "astar"), (eights, "idastar"), (easiest, "idastar")]
        means = [
            statistics.mean(solve_puzzle(each, algorithm, name).nodes for each in instances)
            for instances, algorithm in trials[: 2 if name == "misplaced" else 3]
        ]
        print(f"| `{name}` |", " | ".join(f"{mean:,.0f}" for mean in means), "|", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        os.environ["HAENGMA_CACHE"] = cache
        main(Path(sys.argv[1]))
