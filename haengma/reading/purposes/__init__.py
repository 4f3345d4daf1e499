"""What a move does, what it prevents and what it threatens."""

from haengma.reading.purposes.move_reader import MoveReader, purposes_of
from haengma.reading.purposes.purpose import Purpose

__all__ = ["MoveReader", "Purpose", "purposes_of"]
