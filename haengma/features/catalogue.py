"""Every feature group, and the presets that choose among them."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from haengma.errors import HaengmaError
from haengma.features import (
    crossed,
    fights,
    history,
    local,
    pattern_features,
    place,
    squares,
    tactics,
)
from haengma.features.group import FeatureGroup
from haengma.patterns.database import DEFAULT_RADIUS
from haengma.patterns.rings import MAX_RADIUS, MIN_RADIUS

_TACTICS = (tactics.passing, tactics.capture, tactics.extension, tactics.self_atari)
_COULOM = (
    *_TACTICS,
    tactics.atari,
    place.line,
    history.last_distance,
    history.distance_before,
    crossed.influence,
    pattern_features.pattern,
)
_PLAYOUT = (
    tactics.passing,
    local.answer,
    local.nearness,
    squares.neighbourhood,
    squares.reply,
    pattern_features.pattern,
)
_LINEAR = (
    *_TACTICS,
    pattern_features.pattern,
    crossed.urgency,
    crossed.tenuki,
    crossed.later,
    crossed.opening,
    squares.neighbourhood,
    squares.reply,
    squares.approach,
    squares.follow_up,
    crossed.distances,
    crossed.earlier_distances,
    crossed.quiet,
    crossed.last_move,
    crossed.place_by_phase,
    crossed.own_block,
    crossed.enemy_block,
    crossed.crowd,
    crossed.territory,
    crossed.eye,
)
# These read ahead. They take longer than all of `best`, so only `deep` has them.
READING = (crossed.rescue, crossed.catch, crossed.threat, crossed.exposure)
# For the time that they take, these add too little to `linear`. The network of `best` sees most of
# their scales all the same.
SPARE = (
    fights.double,
    crossed.ladder,
    crossed.ko_threat,
    crossed.cut,
    crossed.fate,
    crossed.side,
    crossed.nearest,
    crossed.defence,
    crossed.attack,
    crossed.strength,
    crossed.safety,
    crossed.eye_space,
)


class Preset(NamedTuple):
    """A kind of model."""

    groups: tuple[FeatureGroup, ...]
    method: str
    radius: int  # what it harvests
    max_radius: int  # the largest that it will use
    whole_boards: bool = False
    has_interactions: bool = False


PRESETS = {
    "coulom": Preset(_COULOM, "mm", DEFAULT_RADIUS, MAX_RADIUS),
    "playout": Preset(_PLAYOUT, "sgd", MIN_RADIUS, MIN_RADIUS),
    "linear": Preset(_LINEAR, "sgd", MAX_RADIUS, MAX_RADIUS, True),
    "best": Preset(_LINEAR, "sgd", MAX_RADIUS, MAX_RADIUS, True, True),
}

_known = {group.name: group for group in (*_COULOM, *_PLAYOUT, *_LINEAR, *READING, *SPARE)}
BUILT_IN = frozenset(_known)
GROUPS: Mapping[str, FeatureGroup] = MappingProxyType(_known)


def register(group: FeatureGroup) -> FeatureGroup:
    """Make a user's group known. It replaces an earlier one of the user's with the same name."""
    if group.name in BUILT_IN:
        raise HaengmaError(f"the name {group.name!r} is taken by one of Haengma's own groups")
    _known[group.name] = group
    return group


def group_called(name: str) -> FeatureGroup:
    """A group of the catalogue, or one that a user has declared."""
    if name not in GROUPS:
        raise HaengmaError(f"no feature group {name!r}: there are {', '.join(GROUPS)}")
    return GROUPS[name]
