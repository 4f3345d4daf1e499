"""What a move is called. Tactics are read out, and every other name is drawn as a small diagram."""

from haengma.naming.description import MoveName
from haengma.naming.of_moves import describe_move, move_names, name_move
from haengma.naming.of_patterns import name_pattern

__all__ = ["MoveName", "describe_move", "move_names", "name_move", "name_pattern"]
