"""Shapes around a point: their hashes and symmetries, harvesting, the database, and their names."""

from haengma.patterns.database import Pattern, PatternDatabase
from haengma.patterns.names.description import MoveName
from haengma.patterns.names.of_moves import describe_move, move_names, name_move
from haengma.patterns.names.of_patterns import name_pattern

__all__ = [
    "MoveName",
    "Pattern",
    "PatternDatabase",
    "describe_move",
    "move_names",
    "name_move",
    "name_pattern",
]
