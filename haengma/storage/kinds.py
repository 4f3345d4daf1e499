"""The kinds of Haengma's own files, and how they are told apart."""

from collections.abc import Collection
from enum import StrEnum
from typing import Any


class Kind(StrEnum):
    """What a file holds, in the words of a message."""

    MODEL = "a model of moves"
    PATTERNS = "a pattern database"
    VALUE = "a state evaluator"
    SAMPLES = "a file of training samples"
    INDEX = "an index of games"
    FIT_CHECKPOINT = "the checkpoint of a model's fit"
    NETWORK_CHECKPOINT = "the checkpoint of a network's fit"
    PROOF_CHECKPOINT = "a proof's checkpoint"
    OTHER = "a data file of Haengma's own"


# A model and its checkpoint hold patterns too, so the order matters.
_BY_KEY = {
    "fit_of": Kind.FIT_CHECKPOINT,
    "question": Kind.PROOF_CHECKPOINT,
    "lessons": Kind.SAMPLES,
    "value": Kind.VALUE,
    "model": Kind.MODEL,
    "harvest": Kind.PATTERNS,
}


def kind_of(arrays: Collection[str], metadata: dict[str, Any]) -> Kind:
    """By the names of a file's arrays, and its metadata."""
    match metadata:
        case {"value": {"of_steps": _}} | {"model": {"correction": {"of_steps": _}}}:
            return Kind.NETWORK_CHECKPOINT
    if "model" in metadata and "patterns.rings" not in arrays:  # a part of a shipped model
        return Kind.OTHER
    return next((kind for key, kind in _BY_KEY.items() if key in metadata), Kind.OTHER)
