"""The catalogue of boolean move features, and their extraction."""

from haengma.features.catalogue import GROUPS
from haengma.features.custom import feature_group, load_groups
from haengma.features.group import FeatureGroup

__all__ = ["GROUPS", "FeatureGroup", "feature_group", "load_groups"]
