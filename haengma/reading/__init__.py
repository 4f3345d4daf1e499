"""Local questions, each answered by a search for one goal: capture, connection, life, a race."""

from haengma.reading.answers import Budget, Outcome, Reading
from haengma.reading.questions import read
from haengma.reading.status import GroupStatus, group_status

__all__ = ["Budget", "GroupStatus", "Outcome", "Reading", "group_status", "read"]
