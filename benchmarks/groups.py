"""What each feature group costs and adds: taken out of `linear`, or put in if it is a spare one.

    python benchmarks/groups.py GAMES/pro19-train.tar.gz GAMES/pro19-valid.zip [REPEATS]

The fits are the quick ones of `train --worth`, with the shipped model's patterns.
"""

import functools
import itertools
import sys
import time

import numpy as np

from haengma import Workers
from haengma.features.catalogue import SPARE
from haengma.features.extractor import Extractor
from haengma.policy import MoveEvaluator
from haengma.policy.fitting.problem import Prior, Problem
from haengma.policy.fitting.trial import Trial
from haengma.policy.measuring.metrics import tally_shards
from haengma.policy.model.rater import Model
from haengma.records import read_games
from haengma.records.corpus import Corpus

GAMES, PRIOR = 1600, 2


def microseconds(extractor: Extractor, games: Corpus) -> float:
    """For one position, in one run."""
    model, start = Model(extractor, np.ones(extractor.offsets[-1])), time.process_time()
    positions = tally_shards([games[0]], model, Workers(1)).scores().positions
    return 1e6 * (time.process_time() - start) / positions


def main(training: str, validation: str, repeats: str = "7") -> None:
    """Print a Markdown table."""
    linear, spare = MoveEvaluator.load("linear"), [group.name for group in SPARE]
    games, held_out = (
        Corpus(itertools.islice(read_games(training), GAMES)),
        Corpus(read_games(validation)),
    )
    names = [*linear.groups, *spare]
    # By the group in question: what the model with it lacks, and what the model without it does.
    pairs = {name: (spare, [*spare, name]) for name in linear.groups}
    pairs |= {name: ([other for other in spare if other != name], spare) for name in spare}

    def extractor_without(left_out: list[str]) -> Extractor:
        return Extractor([name for name in names if name not in left_out], linear.patterns)

    costs = {}
    for name, pair in pairs.items():
        both = list(map(extractor_without, pair))
        runs = [[microseconds(each, held_out) for each in both] for _ in range(int(repeats))]
        costs[name] = np.median([with_it - without for with_it, without in runs])
        print(f"{name}: {costs[name]:.1f} µs", file=sys.stderr)

    everything = extractor_without([])
    prior = Prior(np.ones(everything.offsets[-1]), PRIOR)
    trial = Trial(Problem(games, everything, games.stones, prior, Workers()), everything, held_out)
    score = functools.cache(lambda *left_out: trial.score(PRIOR, left_out))
    print("| Group | In `linear` | Top 1 | Log-evidence | µs |\n|---|:-:|--:|--:|--:|")
    for name, (fewer, more) in pairs.items():
        better, worse = score(*fewer), score(*more)
        top1, evidence = better.top1 - worse.top1, better.log_evidence - worse.log_evidence
        cells = [
            "" if name in spare else "✓",
            f"{top1:+.2%}",
            f"{evidence:+.4f}",
            f"{costs[name]:.1f}",
        ]
        print(f"| `{name}` |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
