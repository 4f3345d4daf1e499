"""Shapes around a point: their hashes and symmetries, harvesting, and the database.

Users get the names of moves from here too. Those are the job of `naming`, which builds on this.
"""

from typing import TYPE_CHECKING

from haengma.lazy_imports import lazy_exports
from haengma.patterns.database import Pattern, PatternDatabase

if TYPE_CHECKING:
    from haengma.naming import MoveName, describe_move, move_names, name_move, name_pattern

_NAMING = ("MoveName", "describe_move", "move_names", "name_move", "name_pattern")
__all__ = [
    "MoveName",
    "Pattern",
    "PatternDatabase",
    "describe_move",
    "move_names",
    "name_move",
    "name_pattern",
]

__getattr__ = lazy_exports(__name__, **dict.fromkeys(_NAMING, "haengma.naming"))
