"""A match between two models of moves, in which nothing else differs."""

import sys
from collections.abc import Sequence

from haengma.features import load_groups
from haengma.features.stored import StoredGroup
from haengma.policy import MoveEvaluator


def engine_for(model: str, feature_files: Sequence[str], evaluations: int) -> list[str]:
    """The command of the player with a model, or a refusal if the model lacks its code.

    It has no policy head, which would favour the one model that it was fitted with.
    """
    options = [f"--model={model}", f"--evaluations={evaluations}", "--techniques=policy_head=off"]
    options += [f"--features={file}" for file in _files_for(model, feature_files)]
    return [sys.executable, "-m", "haengma", "gtp", *options]


def _files_for(model: str, feature_files: Sequence[str]) -> list[str]:
    """Those that declare its groups. Two models may need two versions of one group."""
    groups = MoveEvaluator.load(model, 9, weights_only=True).model.extractor.groups
    own = {group.name: group for group in groups if isinstance(group, StoredGroup)}
    files = [
        file
        for file in (feature_files if own else ())
        if (named := [group for group in load_groups(file) if group.name in own])
        and not any(own[group.name].objection_to(group) for group in named)
    ]
    for file in files if len(feature_files) > 1 else ():
        load_groups(file)  # as the engine will, over any other version
    for group in own.values():
        group.declared()  # or else it says what is wrong
    return files
