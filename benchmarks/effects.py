"""Whether effects follow play, agree between presets, and have honest error bars.

    python benchmarks/effects.py shipped
    python benchmarks/effects.py refits GAMES/pro19-train.tar.gz PRESET GAMES_IN_A_FIT [FITS] [SEED]

`refits` deals games at random to several fits, each with a harvest of its own. For every two fits
and every feature that both have, the 95% interval of the ratio of the two effects should hold 1.
"""

import itertools
import random
import sys

import numpy as np
from scipy.stats import spearmanr

from haengma import Workers, shipped
from haengma.kernels import Array
from haengma.policy import MoveEvaluator, Recipe, train
from haengma.policy.measuring.effects import Z_95
from haengma.records import Selection, read_games
from haengma.study.weights.comparison import effect_gaps, paired_features

COMMON = 200  # plays of a 3x3 pattern
POOL = 5  # the games are drawn from this many times as many as are needed
SAMPLED = 0.15  # about the share of its positions in which the default model is measured
PLAYS = {"Under 10 plays": (0, 10), "10 to 99": (10, 100), "100 or more": (100, np.inf)}


def of_shipped_models() -> None:
    """Over the common 3x3 patterns: correlations with the play rate, and the gap to `best`."""
    print("| Model | Patterns | Effects | Gammas | Effect against `best` | Gamma against `best` |")
    print("|---|--:|--:|--:|--:|--:|")
    others = shipped.HUMAN, shipped.FLAT  # which are not of the same games
    names = [name for name in reversed(shipped.NAMES) if name not in others]
    for size, name in itertools.product((19, 9), names):
        best, model = MoveEvaluator.load("best", size), MoveEvaluator.load(name, size)
        common = [each for each in model.patterns if each.radius == 3 and each.played >= COMMON]
        rates = [each.played / each.available for each in common]
        numbers = best.patterns.shapes.numbers_of(model.patterns.shapes)
        own = [model.pattern_weight(each.index) for each in common]
        of_best = [best.pattern_weight(numbers[each.index] - 1) for each in common]
        logs = np.log([[(each.effect, each.gamma) for each in side] for side in (own, of_best)])
        correlations = (f"{spearmanr(column, rates).statistic:.3f}" for column in logs[0].T)
        factors = (f"{each:.2f}" for each in np.exp(np.median(abs(logs[0] - logs[1]), axis=0)))
        print(f"| `{name}`, {size}x{size} | {len(common)} |", end=" ")
        print(" | ".join([*correlations, *factors]), "|")


def covered(first: MoveEvaluator, second: MoveEvaluator) -> Array:
    """A row for each feature that both have measured: whether it is covered, and its plays."""
    assert first.effects
    assert second.effects
    pairs = [paired_features(first, second, name) for name in first.groups]
    ours, theirs = np.concatenate(pairs, axis=1)
    gaps, errors = effect_gaps(first.effects, second.effects, ours, theirs)
    plays = (plays_of(first)[ours] + plays_of(second)[theirs]) / 2
    return np.column_stack([abs(gaps) <= Z_95 * errors, plays])[~np.isnan(gaps)]


def plays_of(model: MoveEvaluator) -> Array:
    """By feature. Like its effect, a pattern's count includes the larger patterns around it."""
    plays = model.evidence.played.copy()
    plays[model.model.extractor.features_of_patterns()] = model.patterns.shapes.counts[:, 0]
    return plays


def of_refits(archive: str, preset: str, each: str, fits: str = "3", seed: str = "0") -> None:
    """The share of the intervals that cover, when all positions are measured and when a few are."""
    size, workers = int(each), Workers(1)
    games = list(Selection(limit=POOL * size * int(fits)).apply(read_games(archive)))
    random.Random(int(seed)).shuffle(games)
    whole, sampled = [], []
    for start in range(0, size * int(fits), size):
        part = games[start : start + size]
        whole.append(model := train(part, Recipe(preset=preset), workers=workers))
        positions = round(SAMPLED * model.metadata["data"]["positions"])
        sampled.append(model.with_effects(part, positions=positions, workers=workers))
    print("| Measured in | Intervals | All |", " | ".join(PLAYS), "|\n|---|" + "--:|" * 5)
    for title, models in {"All positions": whole, f"{SAMPLED:.0%} of them": sampled}.items():
        pairs = itertools.combinations(models, 2)
        is_covered, plays = np.concatenate([covered(*pair) for pair in pairs]).T
        parts = [is_covered[(low <= plays) & (plays < high)] for low, high in PLAYS.values()]
        cells = [f"{part.mean():.1%}" if len(part) else "" for part in (is_covered, *parts)]
        print(f"| {title} | {len(plays):,} |", " | ".join(cells), "|")


if __name__ == "__main__":
    {"shipped": of_shipped_models, "refits": of_refits}[sys.argv[1]](*sys.argv[2:])
