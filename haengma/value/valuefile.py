"""How a state evaluator is laid out in its file, and the checks that kernels rely on."""

from typing import Any

import numpy as np

from haengma import storage
from haengma.errors import HaengmaError
from haengma.kernels import Array
from haengma.network import value_net
from haengma.network.layers import WIDTH
from haengma.value import linear

# The weights are one flat array, whose meaning lies in the order that the kernels read them in.
# Whoever changes that order, or the inputs, must give the architecture a new name here.
_ARCHITECTURES = {"network": "pooled-resnet-32", "linear": "local-shapes"}
_UNNAMED = {"network": "pooled-resnet-32", "linear": "local-shapes"}  # of a file that names none
_LAYER_COUNTS = range(2, value_net.MAX_LAYERS + 1, 2)
_WEIGHT_COUNTS = {
    "network": [WIDTH * sum(value_net.row_counts(layers)) for layers in _LAYER_COUNTS],
    "linear": [linear.WEIGHTS],
}
_MAX_WEIGHT = 1000


def save(path: storage.PathLike, kind: str, weights: Array, metadata: dict[str, Any]) -> None:
    """Write the weights that are not 0."""
    if kind not in _ARCHITECTURES:
        raise HaengmaError(f"the state evaluator {kind} has no weights to save")
    arrays = {"value.listed": np.packbits(weights != 0), "value.weights": weights[weights != 0]}
    about = {"kind": kind, "architecture": _ARCHITECTURES[kind], "weights": len(weights)}
    storage.save(path, arrays, about | {"value": metadata})


def from_contents(file: storage.Contents) -> tuple[str, Array, dict[str, Any]]:
    """The kind, the weights and the metadata that were saved."""
    if "value" not in file.metadata:
        raise HaengmaError(f"{file.path} is no state evaluator: fit one with `train-value`")
    kind, count = file.value("kind", str), file.value("weights", int)
    architecture = file.metadata.get("architecture", _UNNAMED.get(kind))
    if kind in _ARCHITECTURES and architecture != _ARCHITECTURES[kind]:
        raise HaengmaError(
            f"{file.path} has the unknown architecture {architecture!r}: upgrade Haengma to read it"
        )
    file.require(count in _WEIGHT_COUNTS.get(kind, ()), "its number of weights is impossible")
    bits = file.array("value.listed", np.uint8, (count + 7) // 8)
    listed, weights = np.flatnonzero(np.unpackbits(bits, count=count)), np.zeros(count)
    weights[listed] = file.array("value.weights", np.float32, len(listed))
    file.require(np.all(np.abs(weights) <= _MAX_WEIGHT), "a weight is impossible")
    is_sound = kind != "linear" or np.all(weights[linear.FEATURES :] >= 0)
    file.require(is_sound, "its spread is impossible")
    return kind, weights, file.value("value", dict)
