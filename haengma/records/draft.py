"""A record as its format's parser saw it, before the rules have checked it."""

from dataclasses import dataclass, field

from haengma.records.limits import MAX_STEPS

# A step is three bytes: one of these kinds, then its column and its row from the top, as SGF
# letters. A run of SGF moves with its punctuation deleted is already in this form.
BLACK_MOVE, WHITE_MOVE, BLACK_SETUP, WHITE_SETUP, ERASE = b"BWbwe"
PASS_LETTERS = b"``"
UNREADABLE_LETTERS = b"??"


class UnreadableError(Exception):
    """Why a record or a file must be skipped, in the form `cause: details`."""


@dataclass
class Draft:
    """Headers go by their SGF names whatever the format, and hold text that is not yet trusted."""

    headers: dict[str, str] = field(default_factory=dict)
    steps: bytearray = field(default_factory=bytearray)
    notes: list[str] = field(default_factory=list)
    sgf: bytes = b""  # the record itself, if it is in that format
    ugf: list[str] = field(default_factory=list)  # a UGF record's lines, which may hold a review
    refusal: str = ""  # why its parser gave up, in the form `cause: details`

    def add(self, kind: int, column: int, row: int) -> None:
        """Add a move or a setup stone. Rows count from the top, and both count from 0."""
        is_letter = 0 <= column < 26 and 0 <= row < 26
        letters = bytes([ord("a") + column, ord("a") + row]) if is_letter else UNREADABLE_LETTERS
        self.add_letters(kind, letters)

    def add_letters(self, kind: int, letters: bytes) -> None:
        """Add a step by its two letters. Past the limit, one more is kept to show the excess."""
        if not self.has_too_many_steps():
            self.steps.append(kind)
            self.steps += letters

    def has_too_many_steps(self) -> bool:
        """Whether it is past the limit on moves and setup stones."""
        return len(self.steps) > 3 * MAX_STEPS

    def note(self, text: str) -> None:
        """Record a repair, once."""
        if text not in self.notes:
            self.notes.append(text)
