"""From games to a model: split, harvest, choose the prior, fit, score, and measure effects."""

import dataclasses
import functools
import hashlib
import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from haengma import __version__, shipped, storage
from haengma.errors import HaengmaError
from haengma.features.catalogue import PRESETS, group_called
from haengma.features.custom import code_digests
from haengma.features.extractor import Extractor
from haengma.features.group import kernel_address
from haengma.features.inputs import Inputs
from haengma.parallel import Workers
from haengma.patterns import PatternDatabase
from haengma.patterns.database import up_to_radius
from haengma.patterns.harvest import harvested
from haengma.policy.fitting import interactions, sgd
from haengma.policy.fitting.checkpoint import Checkpoint
from haengma.policy.fitting.methods import method_called
from haengma.policy.fitting.problem import Prior, Problem, Saver, State
from haengma.policy.fitting.recipe import Recipe, groups_of, method_of, preset_of, radius_of
from haengma.policy.fitting.split import split, split_as_given
from haengma.policy.fitting.trial import Trial, best_blend
from haengma.policy.measuring.effects import POSITIONS, measure_effects
from haengma.policy.measuring.metrics import headline, tally_shards
from haengma.policy.measuring.named_moves import shares_by_rank
from haengma.policy.model.rater import Interactions, Model
from haengma.policy.model.slopes import RankRange, Slopes
from haengma.policy.modelfile import Evidence, as_stored
from haengma.policy.move_evaluator import MoveEvaluator, for_corpus
from haengma.records import Game
from haengma.records.corpus import Corpus

# The prior's strength before any trial: the paper's, and for other presets, and to adapt a model.
_PAPERS_PRIOR, _USUAL_PRIOR, _ADAPTING_PRIOR = 1.0, 4.0, 64.0


def train(
    games: Iterable[Game],
    recipe: Recipe | None = None,
    *,
    patterns: PatternDatabase | None = None,
    start: MoveEvaluator | None = None,
    held_out: Iterable[Game] | None = None,
    workers: Workers | None = None,
    checkpoint: storage.PathLike | None = None,
    resume: bool = False,
) -> MoveEvaluator:
    """Fit a move evaluator, after harvesting its patterns unless they are given.

    A fit from `start` keeps that model's groups and patterns, and leaves its weights only as far
    as the games call for. Games given as `held_out` take the place of the recipe's share, and their
    copies among the `games` are left out.

    The file `checkpoint` is rewritten as the fit goes on. If it exists, it must be this fit's, and
    you must `resume`, which carries on to the same result. Delete it once the model is saved.
    """
    if start and start.metadata.get("preset") == shipped.FLAT:
        start = None  # gammas of 1 are where every fit starts
    recipe, workers = _completed(recipe or Recipe(), patterns, start), workers or Workers()
    names = groups_of(recipe, start.groups if start else None)
    for name in names:
        kernel_address(group_called(name))  # a user's group may not compile: better to fail now
    kept = Checkpoint(checkpoint, resume)
    if held_out is None:
        training, scoring = split(games, recipe)
    else:
        recipe = dataclasses.replace(recipe, held_out=0)
        training, scoring = split_as_given(games, held_out, recipe)
    training.require_stones("train on")
    ranks = RankRange.of(training.stones_by_rating) if recipe.by_rank else None
    if recipe.worth and not scoring.stones:
        raise HaengmaError("a group's worth is measured on held-out games, and there are none")
    start = start and for_corpus(start, training)
    about = _describe(recipe, training, scoring, patterns, start)
    if code := code_digests(map(group_called, names)):
        about["code"] = code

    def find_patterns() -> PatternDatabase:
        if start:
            return start.patterns
        if patterns is not None:
            return up_to_radius(patterns, recipe.radius or preset_of(recipe).max_radius)
        is_whole = preset_of(recipe).whole_boards and recipe.radius is None
        radius = radius_of(recipe)
        return PatternDatabase(*harvested(training, radius, is_whole, recipe.min_count, workers))

    extractor = Extractor(names, kept.patterns(about, find_patterns))
    prior, descent = _prior(extractor, start), (recipe.epochs, recipe.seed, ranks)
    problem = Problem(training, extractor, training.stones, prior, workers, *descent)
    fit = _Fit(recipe, problem, extractor, scoring, start, kept)
    about |= kept.decision("trials", fit.run_trials)
    model, evidence, about["rounds"] = fit.fit_gammas(about["prior"])
    about["scores"] = fit.score(model)
    if preset_of(recipe).has_interactions:
        model, blend = fit.fit_interactions(model)
        model, evidence = as_stored(model, evidence)
        about["interactions"] = {"trust": blend, "scores_without": about["scores"]}
        about["scores"] = fit.score(model)
    if start:
        about["start"] = about["start"] | {"scores": fit.score(start.model)}
    effects, about["effects"] = measure_effects(
        model, training, training.stones, POSITIONS, workers
    )
    if ranks:
        about["named_moves"] = shares_by_rank(model, training, workers)
    return MoveEvaluator(model, evidence, about, effects)


class _Fit:
    """The stages of one fit."""

    def __init__(
        self,
        recipe: Recipe,
        problem: Problem,
        extractor: Extractor,
        scoring: Corpus,
        start: MoveEvaluator | None,
        kept: Checkpoint,
    ) -> None:
        self._recipe, self._problem, self._extractor = recipe, problem, extractor
        self._scoring, self._start, self._kept = scoring, start, kept

    def run_trials(self) -> dict[str, Any]:
        """The strength of the prior, what others scored, and each group's worth if it is asked."""
        recipe = self._recipe
        is_papers = recipe.preset == "coulom" and not self._start
        usual = _ADAPTING_PRIOR if self._start else _USUAL_PRIOR
        prior = recipe.prior or (_PAPERS_PRIOR if is_papers else usual)
        problem = self._problem._replace(prior=self._problem.prior._replace(strength=prior))
        trial = functools.cache(lambda: Trial(problem, self._extractor, self._scoring))
        tried = {}
        if recipe.prior is None and not is_papers and self._scoring.stones:
            tried = trial().try_strengths(prior)
            prior = max(tried, key=tried.__getitem__)
        return {
            "prior": prior,
            "priors_tried": [list(each) for each in sorted(tried.items())],
            "worth": trial().worth_of_groups(prior) if recipe.worth else None,
        }

    def fit_gammas(self, strength: float) -> tuple[Model, Evidence, int]:
        """The model without interactions, and the number of rounds that it took."""
        method = method_called(method_of(self._recipe))
        problem = self._problem._replace(prior=self._problem.prior._replace(strength=strength))

        def run(state: State, save: Saver) -> State:
            state, counts = method.fit(problem, state, save)
            errors = counts.standard_errors(state["gammas"], problem.prior)
            evidence = Evidence(errors, counts.played, counts.available)
            result = evidence._asdict() | {key: state[key] for key in ("gammas", "rounds")}
            slopes = sgd.slopes_in(problem, state)
            return result | ({"slopes": slopes.values} if slopes else {})

        features = np.zeros(self._extractor.offsets[-1])
        columns = *Evidence._fields, "gammas", *(["slopes"] if problem.ranks else [])
        like = dict.fromkeys(columns, features) | {"rounds": np.zeros(1, int)}
        end = self._kept.stage("gammas", method.start(problem), run, like)
        evidence = Evidence(*(end[key] for key in Evidence._fields))
        slopes = Slopes(problem.ranks, end["slopes"]) if problem.ranks else None
        model = Model(self._extractor, end["gammas"], slopes=slopes)
        return *as_stored(model, evidence), int(end["rounds"][0])

    def fit_interactions(self, model: Model) -> tuple[Model, float]:
        """The model with a network, and the share of its learning that held-out games bear out."""
        network = self._inherited_network() or self._new_network()
        inputs, origin = network.with_slope() if model.slopes else network
        problem = self._problem._replace(epochs=self._recipe.interaction_epochs)
        is_new = not interactions.has_learnt(origin)
        model = model._replace(interactions=Interactions(inputs, origin))

        def run(state: State, save: Saver) -> State:
            return {"parameters": interactions.fit(problem, model, state, save, is_new)}

        first = interactions.start(origin)
        learnt = self._kept.stage("network", first, run, {"parameters": origin})["parameters"]
        origin = interactions.silenced(learnt) if is_new else origin

        def blended(blend: float) -> Model:
            parameters = origin + np.float32(blend) * (learnt - origin)
            return model._replace(interactions=Interactions(inputs, parameters))

        blend = best_blend(blended, self._scoring, problem.workers) if self._scoring.stones else 1.0
        return blended(blend), blend

    def score(self, model: Model) -> dict[str, float] | None:
        """On the held-out games, if there are any."""
        if not self._scoring.stones:
            return None
        return headline(tally_shards(self._scoring, model, self._problem.workers).scores())

    def _inherited_network(self) -> Interactions | None:
        old = self._start.model.at(None).interactions if self._start else None
        if old is None:
            return None
        return old._replace(inputs=Inputs(self._extractor, old.inputs.scales, old.inputs.groups))

    def _new_network(self) -> Interactions:
        """It is not fed a scale that only the groups which are left out have."""
        dropped, kept = (
            {scale.name for name in names for scale in group_called(name).scales}
            for names in (self._recipe.without, self._extractor.names)
        )
        inputs = Inputs.all_for(self._extractor, sorted(dropped - kept))
        return Interactions(inputs, interactions.random_parameters(inputs, self._recipe.seed))


def _completed(
    recipe: Recipe, patterns: PatternDatabase | None, start: MoveEvaluator | None
) -> Recipe:
    """The recipe with its preset, once it is clear that it suits the other arguments."""
    if start and (patterns is not None or recipe.radius is not None):
        raise HaengmaError("a fit that starts from a model keeps that model's patterns")
    if (start or patterns is not None) and recipe.min_count is not None:
        raise HaengmaError("a minimum count is for a harvest, and these patterns are harvested")
    inherited = str(start.metadata.get("preset")) if start else None
    recipe = dataclasses.replace(recipe, preset=recipe.preset or inherited or "coulom")
    if start and inherited in PRESETS and PRESETS[inherited].groups != preset_of(recipe).groups:
        raise HaengmaError(f"a model of the preset {inherited} cannot start one of {recipe.preset}")
    network = start and preset_of(recipe).has_interactions and start.model.interactions
    if network and (needed := set(network.inputs.groups) & set(recipe.without)):
        raise HaengmaError(f"the network to start from needs the group {min(needed)!r}")
    return recipe


def _prior(extractor: Extractor, start: MoveEvaluator | None) -> Prior:
    """It expects the gammas of the model to start from. For a new group it weakly expects 1."""
    centre = np.ones(extractor.offsets[-1])
    if start is None:
        return Prior(centre)
    old, limits = start.model.extractor, np.full(len(centre), _USUAL_PRIOR)
    is_kept = np.repeat(np.isin(old.names, extractor.names), old.sizes)
    is_inherited = np.repeat(np.isin(extractor.names, old.names), extractor.sizes)
    centre[is_inherited], limits[is_inherited] = start.model.gammas[is_kept], np.inf
    return Prior(centre, limits=limits)


def _describe(
    recipe: Recipe,
    training: Corpus,
    scoring: Corpus,
    patterns: PatternDatabase | None,
    start: MoveEvaluator | None,
) -> dict[str, Any]:
    """All that decides the result, in the form that it has after a trip through JSON."""
    about = {
        "haengma": __version__,
        **dataclasses.asdict(recipe),
        "method": method_of(recipe),
        "data": training.describe(),
        "held_out_data": scoring.describe(),
        "given_patterns": None if patterns is None else patterns.metadata,
        "start": start
        and {
            "source": start.metadata.get("source"),
            "sha256": hashlib.sha256(start.model.gammas.tobytes()).hexdigest(),
            "checksum": start.checksum,
            "has_interactions": start.has_interactions,
        },
    }
    if not recipe.by_rank:
        del about["by_rank"]  # which a checkpoint of release 0.1.0 does not have
    return json.loads(json.dumps(about))
