"""Quick fits on a part of the games, scored on held-out ones, to settle what the real fit does."""

from collections.abc import Callable, Sequence

import numpy as np

from haengma.features.extractor import Extractor
from haengma.features.group import NONE
from haengma.kernels import Array
from haengma.parallel import Workers
from haengma.policy.fitting import sgd
from haengma.policy.fitting.examples import draw_examples
from haengma.policy.fitting.problem import Problem
from haengma.policy.measuring.metrics import Scores, tally_shards
from haengma.policy.model.rater import Model
from haengma.records.corpus import Shard, evenly

MAX_SHARDS = 40
MAX_HELD_OUT_SHARDS = 16
WEAKEST, STRONGEST = 0.25, 4096.0
_BLENDS = (1.0, 0.9, 0.75, 0.5, 0.25, 0.0)


class Trial:
    """Examples that are drawn once and kept in memory, so that a fit takes seconds."""

    def __init__(self, problem: Problem, extractor: Extractor, held_out: Sequence[Shard]) -> None:
        shards = evenly(problem.shards, MAX_SHARDS)
        positions = max(1, problem.positions * len(shards) // len(problem.shards))
        self._problem = problem._replace(shards=shards, positions=positions, epochs=None)
        self._extractor = extractor
        self._held_out = evenly(held_out, MAX_HELD_OUT_SHARDS)
        self.positions = positions

        # A rough fit on a few shards tells which candidates are worth keeping.
        seeded = list(zip(shards, range(len(shards)), strict=True))
        problem.workers.progress("Preparing trials", 0, 2)
        self._examples = draw_examples(self._problem, evenly(seeded, 6), problem.prior.centre)
        rough = self._fit(max(problem.prior.strength, 4), (), 1)
        problem.workers.progress("Preparing trials", 1, 2)
        self._examples = draw_examples(self._problem, seeded, rough)
        problem.workers.progress("Preparing trials", 2, 2)

    def score(self, strength: float, without: Sequence[str] = ()) -> Scores:
        """The held-out scores of a fit with a prior of this strength, and without these groups."""
        gammas = self._fit(strength, without, sgd.epochs_for(self._problem))
        names, sizes = self._extractor.names, self._extractor.sizes
        kept = [name for name in names if name not in without] or names  # else all gammas are 1
        extractor = Extractor(kept, self._extractor.patterns)
        model = Model(extractor, gammas[np.repeat(np.isin(names, kept), sizes)])
        return tally_shards(self._held_out, model, self._problem.workers, quietly=True).scores()

    def try_strengths(self, first: float) -> dict[float, float]:
        """Go up from `first` by factors of 2, or else down, for as long as that scores better.

        Returns the log-evidence of each strength that was tried.
        """
        tried = {first: self.score(first).log_evidence}
        for factor in (2, 1 / 2):
            while WEAKEST <= (strength := factor * max(tried, key=tried.__getitem__)) <= STRONGEST:
                if strength in tried:
                    break
                self._problem.workers.progress("Choosing the prior, trial", len(tried), None)
                tried[strength] = self.score(strength).log_evidence
        return tried

    def worth_of_groups(self, strength: float) -> dict[str, dict[str, float]]:
        """What the scores lose without each group, when the others are fitted anew."""
        names, workers = self._extractor.names, self._problem.workers
        scores = (self.score(strength, without) for without in [[], *([name] for name in names)])
        whole, *others = workers.track("Leaving out groups", scores, len(names) + 1)
        return {
            name: {
                "top1": whole.top1 - less.top1,
                "log_evidence": whole.log_evidence - less.log_evidence,
            }
            for name, less in zip(names, others, strict=True)
        }

    def _fit(self, strength: float, without: Sequence[str], epochs: int) -> Array:
        offsets, names = self._extractor.offsets, self._extractor.names
        dropped = [np.arange(*offsets[names.index(name) :][:2]) for name in without]
        prior = self._problem.prior._replace(strength=strength)
        table = sgd.blank_table(prior, np.concatenate([offsets[:-1] + NONE, *dropped]))
        for epoch in range(epochs):
            progress = epoch / epochs, (epoch + 1) / epochs
            sgd.descend(table, len(table), self._examples, prior, 1, progress, epoch)
        return sgd.gammas_in(table)


def best_blend(
    blended: Callable[[float], Model], held_out: Sequence[Shard], workers: Workers
) -> float:
    """How much of what a network has learnt to keep: from all of it down, while less is better."""
    shards, best = evenly(held_out, MAX_HELD_OUT_SHARDS), (-np.inf, 1.0)
    for count, blend in enumerate(_BLENDS):
        workers.progress("Checking interactions, trial", count, None)
        score = tally_shards(shards, blended(blend), workers, quietly=True).scores().log_evidence
        if score <= best[0]:
            break
        best = score, blend
    return best[1]
