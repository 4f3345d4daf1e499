"""The catalogue of boolean move features, and their extraction."""

from haengma.features.catalogue import GROUPS
from haengma.features.group import FeatureGroup

__all__ = ["GROUPS", "FeatureGroup"]
