"""What guides a search: a model's gammas, a policy head that corrects them, or neither."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from haengma.policy import MoveEvaluator
from haengma.search.settings import HeadSetting, Techniques
from haengma.value import StateEvaluator

# All the settings, or only some changes to those that suit the model.
GivenTechniques = Techniques | Mapping[str, Any] | None

# Among equal moves, pruning would keep the first points of the board, and fractional depth would
# search one tree again and again. What the search itself finds out has to order them.
_FULL_WIDTH: dict[str, Any] = {
    "pruning": False,
    "ownership": False,
    "fractional": False,
    "prior_penalty": 0.0,
    "feedback": 0.0,
    "mixing": False,
    "cutoff_margin": 0.0,
    "killers": True,
    "history": True,
}


def uses_policy_head(setting: HeadSetting, model: MoveEvaluator, value: StateEvaluator) -> bool:
    """A head all but replaces a model that it was not fitted with, so that must be asked for."""
    if setting == "auto":
        return value.kind == "network" and value.was_fitted_with(model)
    return value.kind == "network" and bool(setting)


def techniques_for(
    model: MoveEvaluator, value: StateEvaluator | None, given: GivenTechniques = None
) -> Techniques:
    """The player's, or without a `value` the textbook's. Equal moves get a full-width search."""
    if isinstance(given, Techniques):
        return given
    usual, changes = Techniques.player() if value else Techniques.textbook(), given or {}
    head = replace(usual, **changes).policy_head
    if model.is_flat and not (value and uses_policy_head(head, model, value)):
        usual = replace(usual, **_FULL_WIDTH)
    return replace(usual, **changes)


def note_unused_head(setting: HeadSetting, model: MoveEvaluator, value: StateEvaluator) -> None:
    """Log it if a network's head is left out, and the user has not said so."""
    if setting == "auto" and value.kind == "network" and not value.was_fitted_with(model):
        logging.getLogger(__name__).info(
            "the gammas order and prune with no policy head, as that was fitted with another model"
        )
