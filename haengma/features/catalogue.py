"""Every feature group, and the presets that choose among them."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from haengma.features import place, tactics
from haengma.features.group import FeatureGroup
from haengma.patterns.database import DEFAULT_RADIUS
from haengma.patterns.rings import MAX_RADIUS, MIN_RADIUS

_TACTICS = (tactics.passing, tactics.capture, tactics.extension, tactics.self_atari, tactics.atari)
_PLACE = (place.line, place.last_distance, place.distance_before, place.influence, place.pattern)

GROUPS: Mapping[str, FeatureGroup] = MappingProxyType(
    {group.name: group for group in (*_TACTICS, *_PLACE)}
)


class Preset(NamedTuple):
    """The groups of a model, the radius that it harvests, and the largest that it will use."""

    groups: tuple[FeatureGroup, ...]
    radius: int
    max_radius: int


PRESETS = {
    "coulom": Preset((*_TACTICS, *_PLACE), DEFAULT_RADIUS, MAX_RADIUS),
    "playout": Preset((*_TACTICS, place.last_distance, place.pattern), MIN_RADIUS, MIN_RADIUS),
}
