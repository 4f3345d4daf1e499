"""Make what the shipped model `deep` adds to `best` on 19x19. It needs the `train` extra.

    python -m recipes.deep ARCHIVE OUTPUT.hgm [--limit GAMES]

First the groups that read ahead get their gammas, beside those of `best`, which stay as they are.
Then a head is fitted for the value network, which stays as it is too. So each position goes through
the network only once. To say what each part is worth, each fit is first made without a fifth of the
positions, and scored on that fifth.

`best` is too good at its own training games, where a head would learn to trust it too much. So the
ARCHIVE should be one that it has not seen, such as `pro19-valid.zip`.
"""

import argparse
import dataclasses
import itertools
from pathlib import Path

import numpy as np
import torch

from haengma import Workers, storage
from haengma.features.catalogue import READING
from haengma.features.extractor import Extractor
from haengma.features.inputs import Inputs
from haengma.kernels import Array
from haengma.network import outputs
from haengma.network.encoding import HINTS
from haengma.network.value_net import matrices_of, weights_of
from haengma.policy import MoveEvaluator, modelfile
from haengma.policy.measuring.effect_totals import MOVES, VARIANCE, count_totals
from haengma.policy.measuring.effects import Effects, effects_of
from haengma.policy.model.correction import Correction
from haengma.policy.model.rater import Interactions, Model
from haengma.policy.modelfile import Evidence
from haengma.records import read_games
from haengma.records.corpus import Corpus
from haengma.value import StateEvaluator
from recipes.deep.choices import HEAD_GROUPS, PLAIN_GROUPS, Choices, choices_in
from recipes.deep.fitting import corrected, fit_gammas, fit_head, report

# Before the head, a move's log-strength is so much of the network's and so much of the prior's.
NETWORK_SHARE, PRIOR_SHARE = 0.6, 0.45


def with_reading(best: Model, gammas: Array | None = None) -> Model:
    """`best` and the groups that read, with these `gammas` or else with gammas of 1."""
    extractor = Extractor([*best.extractor.groups, *READING], best.extractor.patterns)
    added = np.ones(extractor.offsets[-1] - len(best.gammas)) if gammas is None else gammas
    old, parameters = best.interactions
    interactions = Interactions(Inputs(extractor, old.scales, old.groups), parameters)
    return Model(extractor, np.append(best.gammas, added), interactions)


def blend_of(value: StateEvaluator) -> Correction:
    """The value network, with its policy scaled to NETWORK_SHARE, and PRIOR_SHARE added."""
    *matrices, last = matrices_of(value.weights.copy())
    last[:, [outputs.POLICY, outputs.PRIOR_WEIGHT]] *= NETWORK_SHARE
    missing = PRIOR_SHARE - (1 - NETWORK_SHARE) * outputs.USUAL_PRIOR_WEIGHT
    last[-1, outputs.PRIOR_WEIGHT] += missing / outputs.PRIOR_WEIGHT_SCALE  # the bias
    hints = np.zeros(HINTS * last.shape[1], np.float32)
    return Correction(weights_of([*matrices, last]), hints, value.calibration)


def measured(
    model: Model, best: MoveEvaluator, games: Corpus, choices: Choices
) -> tuple[Evidence, Effects]:
    """Those of `best`, followed by those of the added groups in these games."""
    known, workers = len(best.model.gammas), Workers()
    totals, without = (
        count_totals("Measuring effects", games, each, 1, workers)[0]
        for each in (model, model._replace(interactions=None))
    )
    levels = choices.levels[torch.arange(len(choices.played)), choices.played, len(PLAIN_GROUPS) :]
    features = levels.numpy() + model.extractor.offsets[-1 - len(READING) : -1]
    played = np.bincount(features.ravel(), minlength=len(model.gammas))
    errors = np.minimum(best.evidence.errors[0], np.maximum(totals.sums[:, VARIANCE], 1e-9) ** -0.5)

    def joined(old: Array, new: Array) -> Array:
        return np.append(old, new[known:])

    def after(old: Effects, new: Effects) -> Effects:
        return Effects(joined(old.logs, new.logs), joined(old.errors, new.errors))

    evidence = Evidence(
        *map(
            joined, best.evidence, (errors, played, totals.sums[:, MOVES].round().astype(np.int64))
        )
    )
    of_gammas = after(best.effects.of_gammas, effects_of(without, 1))
    return evidence, dataclasses.replace(
        after(best.effects, effects_of(totals, 1)), of_gammas=of_gammas
    )


def make(options: argparse.Namespace) -> None:
    """Fit it, and write it without the model that it adds to."""
    best, value = MoveEvaluator.load("best", 19), StateEvaluator.load("network", 19)
    games = Corpus(itertools.islice(read_games(options.archive), options.limit))
    model = with_reading(best.model)
    choices = choices_in(games, model, best.model)
    everything = torch.arange(len(choices.played))
    scored, fitted = everything.tensor_split([len(everything) // 5])

    report("best", lambda batch: choices.log_priors[batch].float(), choices, scored)
    report("best with reading", fit_gammas(choices, fitted)[1], choices, scored)
    model = with_reading(best.model, fit_gammas(choices, everything)[0])
    evidence, effects = measured(model, best, games, choices)

    correction, extractor = blend_of(value), model.extractor
    choices = choices_in(games, model._replace(correction=correction), best.model)
    plain = choices._replace(log_priors=choices.plain_log_priors)
    report("best and the network", lambda batch: corrected(plain, batch), plain, scored)
    report("with a head", fit_head(plain, fitted, PLAIN_GROUPS, extractor)[1], plain, scored)
    report(
        "with reading too", fit_head(choices, fitted, HEAD_GROUPS, extractor)[1], choices, scored
    )
    head = fit_head(choices, everything, HEAD_GROUPS, extractor)[0]

    model = model._replace(correction=correction._replace(head=head))
    parts = (model, evidence, effects), (best.model, best.evidence, best.effects)
    whole, base = (storage.Contents("", *modelfile.to_contents(*each)) for each in parts)
    modelfile.save_addition(
        options.output, whole, base, {"games": games.games, "start": value.metadata}
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--limit", type=int)
    torch.manual_seed(0)
    make(parser.parse_args())
