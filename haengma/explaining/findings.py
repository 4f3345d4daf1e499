"""What is so on the board after a move: its purposes, and the names that reading bears out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from haengma.naming import MoveName

if TYPE_CHECKING:
    from haengma.reading.purposes import MoveReader, Purpose

# A name comes from a diagram or a quick look. Each of these also claims an answer to a question
# about the stones that it names.
_CLAIMS = {
    **dict.fromkeys(("ladder", "net", "snapback"), "capture"),
    "escape": "rescue",
}
_SACRIFICES = ("ko capture", "snapback", "throw-in", "self-atari")  # they say that it can be taken
_TELLING = ("tactics", "life")  # kinds of name


@dataclass(frozen=True)
class Findings:
    """A `drawback` reads on from "but"."""

    names: Sequence[MoveName]
    purposes: "tuple[Purpose, ...]" = ()
    drawback: str | None = None

    def summary(self, otherwise: str) -> str:
        """What the move does, in words that read on from its vertex."""
        if self.purposes:
            return "; it also ".join(each.text for each in self.purposes[:2])
        first = self.names[0] if self.names else None
        text = first.text if first else otherwise
        if self.drawback:
            return f"{text}, but {self.drawback}"
        more = (
            each
            for each in self.names
            if each.kind in _TELLING and first and each.kind != first.kind
        )
        return next((f"{text}, and {each.text}" for each in more), text)


def findings_of(reader: "MoveReader", vertex: str, names: Sequence[MoveName]) -> Findings:
    """Read a stone's purposes, and drop those of its `names` that turn out to be false."""
    names = [
        each
        for each in names
        if each.name not in _CLAIMS
        or not reader.after(vertex, _CLAIMS[each.name], each.points[0]).fails
    ]
    if (purposes := reader.purposes(vertex)) or any(each.name in _SACRIFICES for each in names):
        return Findings(names, purposes)
    return Findings(names, drawback=reader.drawback(vertex))
