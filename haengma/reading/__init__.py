"""Local questions, each answered by a search for one goal: capture, connection, life, a race."""

from haengma.reading.answers import Budget, Outcome, Reading
from haengma.reading.questions import read

__all__ = ["Budget", "Outcome", "Reading", "read"]
