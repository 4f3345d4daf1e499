"""Effects: what a whole model makes of each feature.

A feature's *effect* is the factor by which the model raises the odds that a move with that feature
is played, against picking a legal move at random in the same positions. A gamma cannot say that:
features overlap, so it is only the part of the credit that the other features leave over.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from haengma import storage
from haengma.kernels import Array
from haengma.parallel import Workers
from haengma.policy.measuring.effect_totals import EffectTotals, count_totals
from haengma.policy.model.rater import Model
from haengma.policy.model.slopes import DEEPEST, END, FURTHEST
from haengma.records.corpus import Corpus
from haengma.records.ranks import rank_of

POSITIONS = 2_000_000  # a larger archive is sampled
Z_95 = 1.96  # standard errors either side of a 95% interval

_LEAST_CHANCE = 1e-6  # that a move is not played, as a probability may round to 1
_LARGEST_LOG = 700  # in a file, either way, so that the effect is a number
# These three were chosen on refits with disjoint games. `benchmarks/effects.py` checks them.
_DEPENDENCE = 2.0  # a shape waits on the board for many moves, and is not a fresh trial each time
_PRIOR_INFORMATION = 2.0  # what the prior and the other features know about a rare one
_SPREAD_OF_A_GAME = 3.0  # a variance of the log-odds, for a feature that few games have


@dataclass(frozen=True)
class Effects:
    """The natural logarithm of each feature's effect, and the standard error of that logarithm.

    Both are NaN for a feature that no move had. If the model has interactions, `of_gammas` holds
    the effects that it has without them. If it is by rank, the logarithms have `slopes`, and an
    `extension` if the model has.
    """

    logs: Array
    errors: Array
    of_gammas: "Effects | None" = None
    slopes: Array | None = None
    extension: Array | None = None

    def at(self, offset: float, depth: float) -> "Effects":
        """The effects at the rank that has this offset and this depth."""
        if self.slopes is None:
            return self
        logs = self.logs + offset * self.slopes
        if self.extension is not None:
            logs += depth * self.extension
        return Effects(logs, self.errors, self.of_gammas)

    def of(self, feature: int) -> tuple[float, float] | tuple[None, None]:
        """One feature's effect and error, if it was measured."""
        log, error = self.logs.item(feature), self.errors.item(feature)
        return (None, None) if math.isnan(log) else (float(np.exp(log)), error)


def measure_effects(
    model: Model, corpus: Corpus, fitted_on: int, most: int, workers: Workers
) -> tuple[Effects, dict[str, object]]:
    """The effects in about `most` of the positions, and what a model's metadata says of those.

    The error bars need to know how many positions the model was `fitted_on`.
    """
    corpus.require_stones("measure effects on")
    share = min(most / corpus.stones / (2 if model.slopes else 1), 1)

    def measure(task: str, model: Model) -> tuple[Effects, int]:
        totals, positions = count_totals(task, corpus, model, share, workers)
        return effects_of(totals, fitted_on / (share * corpus.stones)), positions

    if model.slopes:
        ratings = dict.fromkeys([*model.slopes.ranks, model.slopes.span.lowest])
        (low, positions), (high, _), *lowest = (
            measure(f"Measuring effects at {rank_of(rating)}", model.at(rating))
            for rating in ratings
        )
        slopes = (high.logs - low.logs) / (2 * END)
        parts = (low.logs + high.logs) / 2, np.maximum(low.errors, high.errors), slopes
        logs, errors, slopes = np.array(parts, np.float16).astype(np.float64)
        effects = Effects(logs, errors, slopes=slopes)
        if lowest:
            extension = (lowest[0][0].logs - low.logs).astype(np.float16)
            effects = replace(effects, extension=extension.astype(np.float64))
    else:
        effects, positions = measure("Measuring effects", model)
    if model.interactions:
        gammas = model._replace(interactions=None)
        effects = replace(
            effects, of_gammas=measure("Measuring them without interactions", gammas)[0]
        )
    return effects, corpus.describe() | {"positions": positions}


def effects_of(totals: EffectTotals, scale: float) -> Effects:
    """What the totals come to, if the fit saw `scale` times as many positions as they did.

    The error has two parts: other games would have given other positions, and another fit.
    """
    moves, _, by_chance, _ = totals.sums.T
    met = np.flatnonzero(moves > by_chance)  # a forced move says nothing
    games, products = totals.games[met], totals.products[met]
    moves, by_model, by_chance, variance = totals.sums[met].T
    not_by_model = np.maximum(moves - by_model, _LEAST_CHANCE * moves)
    not_by_chance = moves - by_chance
    logs = np.log((by_model / not_by_model) / (by_chance / not_by_chance))

    # The delta method: how far the logarithm moves with each of a game's three sums.
    with_model, with_chance = 1 / by_model + 1 / not_by_model, -1 / by_chance - 1 / not_by_chance
    slopes = np.column_stack([1 / not_by_chance - 1 / not_by_model, with_model, with_chance])
    spread = np.maximum(np.einsum("fi,fij,fj->f", slopes, products, slopes), 0)
    of_positions = spread * games / np.maximum(games - 1, 1) + _SPREAD_OF_A_GAME / games**2

    # A fit knows a log-gamma to one over the root of its information, and the effect follows that.
    information = scale * variance + _PRIOR_INFORMATION
    of_fit = _DEPENDENCE * (variance * with_model) ** 2 / information
    errors = np.sqrt(of_positions + of_fit)
    return _spread(len(totals.games), met, np.array([logs, errors], np.float16))


def interval_of(effect: float, error: float) -> tuple[float, float]:
    """The ends of the 95% interval."""
    reach = np.exp(Z_95 * error).item()
    return effect / reach, effect * reach


def effect_arrays(effects: Effects) -> dict[str, Array]:
    """What a file holds."""
    is_met = ~np.isnan(effects.logs)
    arrays = {"effects.listed": np.packbits(is_met)}
    for name, each in (("effects.whole", effects), ("effects.of_gammas", effects.of_gammas)):
        if each:
            arrays[name] = np.array([each.logs[is_met], each.errors[is_met]], np.float16)
    for name, logs in (("slopes", effects.slopes), ("extension", effects.extension)):
        if logs is not None:
            arrays[f"effects.{name}"] = logs[is_met].astype(np.float16)
    return arrays


def read_effects(file: storage.Contents, model: Model) -> Effects | None:
    """The reverse. A file from before there were effects has none."""
    if "effects.listed" not in file.arrays:
        return None
    count = len(model.gammas)
    bits = file.array("effects.listed", np.uint8, (count + 7) // 8)
    met = np.flatnonzero(np.unpackbits(bits, count=count))

    def read(name: str) -> Effects:
        logs, errors = stored = file.array(name, np.float16, 2, len(met)).astype(np.float32)
        is_sound = (errors >= 0) & (abs(logs) + Z_95 * errors < _LARGEST_LOG)
        file.require(np.all(is_sound), "an effect is impossible")
        return _spread(count, met, stored)

    of_gammas = read("effects.of_gammas") if model.interactions else None
    effects = replace(read("effects.whole"), of_gammas=of_gammas)
    if not model.slopes:
        return effects
    slopes, extension = np.zeros((2, count))
    slopes[met] = file.array("effects.slopes", np.float16, len(met))
    if model.slopes.extension:
        extension[met] = file.array("effects.extension", np.float16, len(met))
        effects = replace(effects, extension=extension)
    by_rank = FURTHEST * abs(slopes) + DEEPEST * abs(extension)
    furthest = abs(effects.logs) + by_rank + Z_95 * effects.errors
    file.require(np.all(furthest[met] < _LARGEST_LOG), "an effect is impossible")
    return replace(effects, slopes=slopes)


def _spread(count: int, met: Array, logs_and_errors: Array) -> Effects:
    """The effects of all the features, from those of the ones that were met."""
    everything = np.full((2, count), np.nan)
    everything[0, met], everything[1, met] = logs_and_errors
    return Effects(*everything)
