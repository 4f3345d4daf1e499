"""A group's status: its life, read with either side first, and told in a sentence."""

from dataclasses import dataclass

from haengma.reading.answers import Budget, Reading
from haengma.reading.questions import read
from haengma.rules import Board

_WORDS = {
    "unsettled": "is unsettled",
    "ko": "depends on a ko",
    "unknown": "could not be read to the end",
}


@dataclass(frozen=True)
class GroupStatus:
    """The `status` is `alive`, `dead`, `unsettled`, `ko` or `unknown`. Readings are for the owner.

    A group is `unsettled` if the first to move wins, and `ko` if either reading ends in one.
    """

    status: str
    stones: tuple[str, ...]
    text: str
    if_attacked: Reading
    if_defended: Reading

    @property
    def grade(self) -> str | None:
        """`read`, or None if the status is unknown."""
        return None if self.status == "unknown" else "read"


def group_status(board: Board, vertex: str, budget: Budget | None = None) -> GroupStatus:
    """That of the group with a stone on `vertex`. Each of the two readings gets the `budget`."""
    attacked, defended = (read(board, kind, vertex, budget=budget) for kind in ("kill", "life"))
    attacked, owner = attacked.opposite(), defended.colour
    group = f"{owner}'s group at {vertex.upper()}"
    if attacked.succeeds:
        status, text = "alive", f"{group} lives, even if {owner.opponent} moves first."
    elif defended.fails:
        status, text = "dead", f"{group} is dead, even if {owner} moves first."
    else:
        status = "unsettled" if attacked.fails and defended.succeeds else "unknown"
        status = "ko" if attacked.is_ko or defended.is_ko else status
        after = (_after(defended, str(owner)), _after(attacked, str(owner.opponent)))
        text = f"{group} {_WORDS[status]}. {' '.join(filter(None, after))}".strip()
    stones = defended.stones if status == "dead" else attacked.stones
    return GroupStatus(status, stones, text, attacked, defended)


def _after(reading: Reading, mover: str) -> str:
    """What is known of one side's first move, if anything."""
    if not (reading.grade and reading.line):
        return ""
    fate = "it lives" if reading.succeeds else "it dies" if reading.fails else "there is a ko"
    return f"If {mover} plays {reading.line[0].vertex}, {fate}."
