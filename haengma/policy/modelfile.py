"""How a model is laid out in its file, and the checks that kernels rely on."""

import hashlib
import json
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from haengma import shipped, storage
from haengma.errors import HaengmaError
from haengma.features import GROUPS, FeatureGroup
from haengma.features.catalogue import BUILT_IN
from haengma.features.custom import code_digests
from haengma.features.extractor import Extractor
from haengma.features.group import NONE
from haengma.features.inputs import SCALES, Inputs
from haengma.features.stored import StoredGroup
from haengma.kernels import Array
from haengma.network.encoding import HINTS
from haengma.network.files import ARCHITECTURES, MAX_WEIGHT, architecture_of, read_calibration
from haengma.network.interaction_net import parameter_count
from haengma.network.value_net import shape_of
from haengma.patterns import PatternDatabase
from haengma.patterns.database import pattern_contents, read_patterns
from haengma.patterns.opening_book import ROW
from haengma.patterns.rings import BYTES_IN
from haengma.patterns.shapes import Shapes
from haengma.policy.measuring.effects import Effects, effect_arrays, read_effects
from haengma.policy.model.bradley_terry import GAMMA_LIMIT
from haengma.policy.model.correction import Correction
from haengma.policy.model.head import MAX_GROUPS, MAX_WEIGHTS, Head, row_counts
from haengma.policy.model.rater import Interactions, Model
from haengma.policy.model.slopes import DEEPEST, FURTHEST, Extension, RankRange, Slopes
from haengma.records.ranks import STRONGEST, WEAKEST

_MAX_LOG_STRENGTH = 300  # of any team, either way: then no probability overflows or is 0
# The arrays that have a column for each listed feature.
_BY_FEATURE = (
    *(f"features.{name}" for name in ("gammas", "errors", "played", "available")),
    *("effects.whole", "effects.of_gammas"),
)


class Evidence(NamedTuple):
    """What a fit found out about each feature besides its gamma, in the extractor's order."""

    errors: Array
    played: Array
    available: Array


def as_stored(model: Model, evidence: Evidence) -> tuple[Model, Evidence]:
    """Rounded as a file rounds them, so that saving a model does not change it."""
    interactions = model.interactions
    if interactions:
        rounded = interactions.parameters.astype(np.float16).astype(np.float32)
        interactions = interactions._replace(parameters=rounded)
    gammas, slopes = _within_limits(model.gammas.astype(np.float32)), model.slopes
    if slopes:
        slopes = slopes._replace(values=slopes.values.astype(np.float16).astype(np.float64))
    errors, played, available = evidence
    return Model(model.extractor, gammas, interactions, slopes=slopes), (
        Evidence(
            np.minimum(errors, 1000).astype(np.float16).astype(np.float64),
            played.astype(np.int64),
            available.astype(np.int64),
        )
    )


def _within_limits(gammas: Array) -> Array:
    return np.clip(gammas.astype(np.float64), 1 / GAMMA_LIMIT, GAMMA_LIMIT)


def to_contents(
    model: Model, evidence: Evidence, effects: Effects | None
) -> tuple[dict[str, Array], dict[str, Any]]:
    """The arrays and the metadata. Features that the fit left untouched are not listed."""
    arrays, metadata = pattern_contents(model.extractor.patterns)
    blank_error = evidence.errors[NONE]
    is_listed = (model.gammas != 1) | (evidence.available > 0) | (evidence.errors != blank_error)
    is_listed |= model.slopes.values != 0 if model.slopes else False
    if extension := model.slopes and model.slopes.extension:
        is_listed |= extension.log_gammas != 0
    is_listed[NONE] = True
    arrays |= {
        "features.listed": np.packbits(is_listed),
        "features.gammas": model.gammas[is_listed].astype(np.float32),
        "features.errors": evidence.errors[is_listed].astype(np.float16),
        "features.played": storage.narrowed(evidence.played[is_listed]),
        "features.available": storage.narrowed(evidence.available[is_listed]),
    }
    metadata["groups"] = [[group.name, group.levels.signature] for group in model.extractor.groups]
    if own := [group for group in model.extractor.groups if group.name not in BUILT_IN]:
        metadata["own_groups"] = {
            group.name: [group.description, list(group.levels.values()), group.code()]
            for group in own
        }
    if model.slopes:
        arrays["features.slopes"] = model.slopes.values[is_listed].astype(np.float16)
        metadata["ranks"] = list(model.slopes.ranks)
    if extension:
        arrays["extension.log_gammas"] = extension.log_gammas[is_listed].astype(np.float16)
        arrays["extension.parameters"] = extension.parameters.astype(np.float16)
        metadata["extended_to"] = float(extension.lowest)
    if model.interactions:
        inputs, parameters = model.interactions
        arrays["interactions.parameters"] = parameters.astype(np.float16)
        metadata["input_scales"] = [[name, list(SCALES[name].names)] for name in inputs.scales]
        metadata["input_groups"] = inputs.groups
    if model.correction:
        more = _correction_contents(model.correction)
        arrays, metadata = arrays | more[0], metadata | more[1]
    return arrays | (effect_arrays(effects) if effects else {}), metadata


def checksum_of(model: Model) -> str:
    """A hash of all that decides the probabilities, rounded as a file rounds it.

    Value networks hold these, so the way that it is made must not change.
    """
    extractor, gammas, interactions, correction, slopes = model
    groups = [[group.name, group.levels.signature] for group in extractor.groups]
    inputs = interactions and [interactions.inputs.scales, interactions.inputs.groups]
    ranks = slopes and list(map(float, slopes.ranks))
    digest = hashlib.sha256(
        json.dumps([groups, code_digests(extractor.groups), inputs, ranks]).encode()
    )
    arrays = [array for _, array in sorted(extractor.patterns.shapes.to_arrays().items())]
    arrays.append(gammas.astype(np.float32))
    arrays += [interactions.parameters.astype(np.float16)] if interactions else []
    arrays += [slopes.values.astype(np.float16)] if slopes else []
    if slopes and slopes.extension:
        arrays += [np.asarray(each, np.float16) for each in slopes.extension]
    for array in (*arrays, *(correction.arrays.values() if correction else ())):
        digest.update(array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes())
    return digest.hexdigest()[:32]


def save_addition(
    path: storage.PathLike, whole: storage.Contents, base: storage.Contents, about: dict[str, Any]
) -> None:
    """Write what `deep` adds to `best`: groups after its last, and a correction. See `read`."""
    arrays = {
        name: array
        for name, array in whole.arrays.items()
        if name.startswith("correction.") or name.endswith(".listed")
    }
    for name in _BY_FEATURE:
        arrays[f"added.{name}"] = whole.arrays[name][..., base.arrays[name].shape[-1] :].copy()
    metadata = {key: whole.metadata[key] for key in ("groups", "correction", "head_groups")}
    storage.save(path, arrays, metadata | {"model": {"correction": about, "scores": None}})


def _correction_contents(correction: Correction) -> tuple[dict[str, Array], dict[str, Any]]:
    arrays = {f"correction.{name}": array for name, array in correction.arrays.items()}
    of_head = {"head_groups": list(correction.head.groups)} if correction.head else {}
    return arrays, {"correction": architecture_of(len(correction.weights)), **of_head}


def read(model: storage.PathLike, width: int, height: int) -> storage.Contents:
    """A user's file, or a shipped model's, which may hold only how it differs from `best`."""
    if model == shipped.FLAT:
        return _flat()
    file = storage.load(shipped.locate(model, width, height))
    if not (path := shipped.locate_addition(model, width, height)):
        return file
    added = storage.load(path)
    about = file.value("model", dict) | added.value("model", dict)
    metadata = file.metadata | added.metadata | {"model": about}
    arrays = file.arrays | added.arrays
    for name in _BY_FEATURE:
        if (more := arrays.pop(f"added.{name}", None)) is not None:
            arrays[name] = np.concatenate([arrays[name], more], axis=-1)
    return storage.Contents(added.path, arrays, metadata)


def _flat() -> storage.Contents:
    """A model needs a group, so it has the quickest. Its gammas and effects are exactly 1."""
    stones, boards = np.zeros((0, BYTES_IN[1]), np.uint8), np.zeros((0, ROW), np.uint16)
    no_shapes = Shapes(stones, np.zeros(0, np.uint8), boards, np.zeros((0, 3), np.int64))
    extractor = Extractor(["pass"], PatternDatabase(no_shapes, {}))
    zeros = np.zeros(extractor.offsets[-1])
    model, evidence = Model(extractor, zeros + 1), Evidence(zeros, zeros, zeros)
    arrays, metadata = to_contents(model, evidence, Effects(zeros, zeros))
    about = {"preset": shipped.FLAT, "source": "no games, so every move is equally likely"}
    return storage.Contents(shipped.FLAT, arrays, metadata | {"model": about})


def from_contents(
    file: storage.Contents, name: object, weights_only: bool = False
) -> tuple[Model, Evidence, dict[str, Any], Effects | None]:
    """The reverse of `to_contents`, with the model's metadata. `name` is what the user asked for.

    The shipped model `linear` is the file of `best` without its interactions. For `weights_only`,
    the user's groups need not be declared.
    """
    model, evidence = _read_model(file, weights_only)
    about, effects = file.value("model", dict), read_effects(file, model)
    if name == "linear":
        about = about | {"preset": "linear", "scores": about["interactions"]["scores_without"]}
        del about["interactions"]
        model, effects = model._replace(interactions=None), effects and effects.of_gammas
    return model, evidence, about, effects


def _read_model(file: storage.Contents, weights_only: bool) -> tuple[Model, Evidence]:
    for key, what in (("value", "a state evaluator, for --value"), ("lessons", "training samples")):
        if key in file.metadata:
            raise HaengmaError(f"{file.path} is no model of moves: it holds {what}")
    if "correction" in file.metadata and "features.gammas" not in file.arrays:
        raise HaengmaError(f"{file.path} holds only the network of a shipped model: ask for `deep`")
    if "ranks" in file.metadata and "patterns.rings" not in file.arrays:
        raise HaengmaError(
            f"{file.path} holds only the weights of a shipped model: ask for `human`"
        )
    if file.kind == storage.Kind.PATTERNS:
        raise HaengmaError(f"{file.path} has patterns but no gammas: fit them with `train`")
    if "groups" not in file.metadata:
        raise HaengmaError(f"{file.path} is no model of moves: it is {file.kind}")
    groups = [_group(file, *each, weights_only) for each in _signatures(file, "groups").items()]
    file.require(groups, "it has no group")
    extractor = Extractor(groups, PatternDatabase(*read_patterns(file)))
    count = int(extractor.offsets[-1])
    bits = file.array("features.listed", np.uint8, (count + 7) // 8)
    listed = np.flatnonzero(np.unpackbits(bits, count=count))
    file.require(len(listed) and listed[0] == NONE, "its first feature is missing")

    def spread(values: Array) -> Array:  # the first feature is no level, and so is untouched
        everything = np.full(count, values[0])
        everything[listed] = values
        return everything

    stored = file.array("features.gammas", np.float32, len(listed))
    file.require(np.all(np.isfinite(stored) & (stored > 0)), "a gamma is impossible")
    gammas = spread(_within_limits(stored))
    _require_sound_gammas(file, gammas, extractor)
    errors = file.array("features.errors", np.float16, len(listed))
    file.require(np.all(np.isfinite(errors)) and np.all(errors >= 0), "an error bar is impossible")
    counts = (file.counts(f"features.{name}", len(listed)) for name in ("played", "available"))
    evidence = Evidence(spread(errors.astype(np.float64)), *map(spread, counts))
    networks, slopes = (_interactions(file, extractor), _correction(file, extractor)), None
    if "ranks" in file.metadata:
        values = file.array("features.slopes", np.float16, len(listed)).astype(np.float64)
        file.require(np.all(FURTHEST * abs(values) < _MAX_LOG_STRENGTH), "a slope is impossible")
        ranks = _ranks(file)
        extension = _extension(file, ranks, networks[0], len(listed), spread)
        slopes = Slopes(ranks, spread(values), extension)
        for rating in (WEAKEST, STRONGEST):
            _require_sound_gammas(file, slopes.gammas_at(gammas, rating), extractor)
    return Model(extractor, gammas, *networks, slopes), evidence


def _group(file: storage.Contents, name: str, signature: Any, weights_only: bool) -> FeatureGroup:
    """One of Haengma's groups, or one of the user's. An older file names only the levels."""
    if name in BUILT_IN or not (_are_texts(signature) and signature):
        _require_same(
            file, name, signature, GROUPS[name].levels.signature if name in GROUPS else None
        )
        return GROUPS[name]
    own = file.value("own_groups", dict) if "own_groups" in file.metadata else {}
    sentences = [f"has the level {level}" for level in signature]
    match own.get(name, ["A group of the user's.", sentences, None]):
        case [str(description), list(sentences), str() | None as digest] if _are_texts(sentences):
            levels = dict(zip(signature, sentences, strict=False))
        case _:
            levels = {}
    file.require(list(levels) == signature, f"its group {name!r} is malformed")
    stored = StoredGroup.of(name, description, levels, file.path, digest)
    return stored if weights_only else stored.declared()


def _are_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)


def _ranks(file: storage.Contents) -> RankRange:
    ends = file.value("ranks", list)
    is_sound = len(ends) == 2 and all(type(end) in (int, float) for end in ends)
    file.require(is_sound and WEAKEST <= ends[0] < ends[1] <= STRONGEST, "its ranks are impossible")
    return RankRange(*ends)


def _extension(
    file: storage.Contents,
    ranks: RankRange,
    interactions: Interactions | None,
    listed: int,
    spread: Callable[[Array], Array],
) -> Extension | None:
    """So many features are `listed`, and `spread` makes an array for all out of theirs."""
    if "extended_to" not in file.metadata:
        return None
    lowest = file.value("extended_to", float)
    file.require(WEAKEST <= lowest < ranks.lowest, "its ranks are impossible")
    logs = file.array("extension.log_gammas", np.float16, listed).astype(np.float64)
    file.require(np.all(DEEPEST * abs(logs) < _MAX_LOG_STRENGTH), "a slope is impossible")
    count = parameter_count(interactions.inputs.count) if interactions else 0
    parameters = file.array("extension.parameters", np.float16, count).astype(np.float32)
    file.require(np.all(abs(parameters) <= MAX_WEIGHT), "its network is impossible")
    return Extension(lowest, spread(logs), parameters)


def _require_sound_gammas(file: storage.Contents, gammas: Array, extractor: Extractor) -> None:
    """Refuse a file's gammas unless every team has a strength that can be worked with."""
    starts = extractor.offsets[:-1]
    file.require(np.all(gammas > 0) and np.all(gammas[starts + NONE] == 1), "a gamma is impossible")
    for extreme in (np.minimum, np.maximum):
        furthest = abs(np.log(extreme.reduceat(gammas, starts)).sum())
        file.require(furthest <= _MAX_LOG_STRENGTH, "its gammas are too extreme")


def _interactions(file: storage.Contents, extractor: Extractor) -> Interactions | None:
    if "input_scales" not in file.metadata:
        return None
    scales = _signatures(file, "input_scales")
    for name, signature in scales.items():
        _require_same(file, name, signature, list(SCALES[name].names) if name in SCALES else None)
    groups, possible = file.value("input_groups", list), Inputs.all_for(extractor).groups
    is_sound = all(name in possible for name in groups) and len(set(groups)) == len(groups)
    file.require(is_sound, "its network has impossible inputs")
    inputs = Inputs(extractor, list(scales), groups)
    count = parameter_count(inputs.count + ("ranks" in file.metadata))
    stored = file.array("interactions.parameters", np.float16, count)
    parameters = stored.astype(np.float32)
    file.require(np.all(np.abs(parameters) <= MAX_WEIGHT), "its network is impossible")
    return Interactions(inputs, parameters)


def _correction(file: storage.Contents, extractor: Extractor) -> Correction | None:
    if "correction" not in file.metadata:
        return None
    if (architecture := file.value("correction", str)) not in ARCHITECTURES:
        raise HaengmaError(
            f"{file.path} has the unknown architecture {architecture!r}: upgrade Haengma to read it"
        )
    weights = file.array("correction.weights", np.float32, None)
    file.require(architecture_of(len(weights)) == architecture, "its network is impossible")
    hints = file.array("correction.hints", np.float32, HINTS * shape_of(len(weights)).channels)
    file.require(
        all(np.all(abs(each) <= MAX_WEIGHT) for each in (weights, hints)), "a weight is impossible"
    )
    calibration = read_calibration(file, "correction.calibration", len(weights))
    head = _head(file, extractor, shape_of(len(weights)).channels)
    return Correction(weights, hints, calibration, head)


def _head(file: storage.Contents, extractor: Extractor, channels: int) -> Head | None:
    if "head_groups" not in file.metadata:
        return None
    groups = file.value("head_groups", list)
    is_sound = 0 < len(groups) <= MAX_GROUPS and all(name in extractor.names for name in groups)
    file.require(is_sound, "its network's head has impossible inputs")
    rows = sum(row_counts(groups, extractor, channels))
    file.require(rows * channels <= MAX_WEIGHTS, "its network's head is too large")
    weights = file.array("correction.head", np.float32, rows, channels)
    file.require(np.all(abs(weights) <= MAX_WEIGHT), "a weight is impossible")
    return Head(tuple(groups), weights)


def _signatures(file: storage.Contents, key: str) -> dict[str, Any]:
    """By name, from a list of the file's: what identifies the levels of a group or a scale."""
    signatures: dict[str, Any] = {}
    for entry in file.value(key, list):
        is_pair = isinstance(entry, list) and len(entry) == 2 and isinstance(entry[0], str)
        file.require(is_pair and entry[0] not in signatures, f"its list of {key} is malformed")
        signatures[entry[0]] = entry[1]
    return signatures


def _require_same(file: storage.Contents, name: str, signature: Any, ours: Any) -> None:
    """A name must mean here what it meant in the fit. `ours` is None if it means nothing here."""
    if ours is None:
        raise HaengmaError(f"{file.path} needs the features {name!r}: upgrade Haengma")
    if signature != ours:
        raise HaengmaError(f"{file.path} was fitted when {name!r} had other levels")
