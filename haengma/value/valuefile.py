"""How a state evaluator is laid out in its file, and the checks that kernels rely on."""

from typing import Any

import numpy as np

from haengma import storage
from haengma.errors import HaengmaError
from haengma.kernels import Array
from haengma.network.files import ARCHITECTURES, MAX_WEIGHT, architecture_of, read_calibration
from haengma.value import linear

# Whoever changes the linear evaluator's features, or their order, must give it a new name here.
_SHAPES_ONLY, _LINEAR = "local-shapes", "local-shapes-and-groups"
_LINEAR_WEIGHTS = {_SHAPES_ONLY: linear.SHAPE_WEIGHTS, _LINEAR: linear.WEIGHTS}
# The first of each is that of a file that names none.
_ARCHITECTURES = {"network": ARCHITECTURES, "linear": tuple(_LINEAR_WEIGHTS)}
_CALIBRATION = "value.calibration"


def save(
    path: storage.PathLike,
    kind: str,
    weights: Array,
    metadata: dict[str, Any],
    calibration: Array | None,
) -> None:
    """Write the weights that are not 0."""
    if kind not in _ARCHITECTURES:
        raise HaengmaError(f"the state evaluator {kind} has no weights to save")
    arrays = {"value.listed": np.packbits(weights != 0), "value.weights": weights[weights != 0]}
    arrays |= {} if calibration is None else {_CALIBRATION: calibration}
    architecture = _LINEAR if kind == "linear" else architecture_of(len(weights))
    about = {"kind": kind, "architecture": architecture, "weights": len(weights)}
    storage.save(path, arrays, about | {"value": metadata})


def from_contents(file: storage.Contents) -> tuple[str, Array, dict[str, Any], Array | None]:
    """The kind, the weights, the metadata and any calibration that were saved."""
    if "value" not in file.metadata:
        raise HaengmaError(f"{file.path} is no state evaluator: fit one with `train-value`")
    kind, count = file.value("kind", str), file.value("weights", int)
    known = _ARCHITECTURES.get(kind, (None,))
    architecture = file.metadata.get("architecture", known[0])
    if kind in _ARCHITECTURES and architecture not in known:
        raise HaengmaError(
            f"{file.path} has the unknown architecture {architecture!r}: upgrade Haengma to read it"
        )
    fits = {
        "network": architecture_of(count) == architecture,
        "linear": count == _LINEAR_WEIGHTS.get(str(architecture)),
    }
    file.require(fits.get(kind), "its number of weights is impossible")
    bits = file.array("value.listed", np.uint8, (count + 7) // 8)
    listed, weights = np.flatnonzero(np.unpackbits(bits, count=count)), np.zeros(count)
    weights[listed] = file.array("value.weights", np.float32, len(listed))
    file.require(np.all(np.abs(weights) <= MAX_WEIGHT), "a weight is impossible")
    if architecture == _SHAPES_ONLY:  # what it lacks weighs nothing
        weights = np.insert(np.append(weights, 0), -3, np.zeros(linear.WEIGHTS - count - 1))
    is_sound = kind != "linear" or np.all(weights[linear.FEATURES :] >= 0)
    file.require(is_sound, "its spread is impossible")
    is_calibrated = kind == "network" and _CALIBRATION in file.arrays
    calibration = read_calibration(file, _CALIBRATION, count) if is_calibrated else None
    return kind, weights, file.value("value", dict), calibration
