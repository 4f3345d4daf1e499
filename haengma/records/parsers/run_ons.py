r"""Values that run on into the next property, because their end is hidden or missing.

    ;B[df]C[not sure :-\];W[gd];B[be]     the comment ends in a backslash, which is not escaped
    ;B[df]C[not sure;W[gd];B[be]          its bracket is missing

Both are sound SGF for a comment that ends in `;W[gd`. So a value is cut only if the record makes
more sense that way: the players then take turns, or a header is then stated exactly once.
"""

import re
from collections.abc import Collection
from typing import NamedTuple

_REACH = 100  # how far before a swallowed bracket the value's real end may be
_TAIL = re.compile(
    rb"(?:(?P<backslash>\\\])(?P<gap>[\s;()]*+)|;\s*+)(?P<name>[A-Za-z]++)\[(?P<value>[^\]]*+)\Z"
)
_LAST_IN_RECORD = re.compile(rb"\\\](?=[\s;]*+\)[^\[\]]{0,999}+\Z)")
_ANY_PROPERTY = rb"[A-Za-z]*+\[[^\]]*+\]"
_NEXT_MOVE = re.compile(rb"(?:[\s;(]|%b){0,40}?(B|W|Black|White)\[" % _ANY_PROPERTY)
_MOVE = re.compile(rb"(?:B|W|Black|White)\[(?:[a-z]{2})?")
_MARK_OR_CLOCK = re.compile(rb"(?:A[BWE]|CR|LB|MA|SQ|T[BRW])\[[a-z]{2}(?::.*)?|[BW]L\[[0-9.]+")


class Context(NamedTuple):
    """What the parser knows when it has read a value."""

    is_header: bool
    last_mover: bytes  # in this line of play, or none
    is_in_variation: bool
    missing_headers: Collection[bytes]  # that a record may have, and this one has not had yet


def real_end(value: bytes, after: bytes, context: Context) -> tuple[int, int] | None:
    """If a value has run on: its real length, and where in it the record goes on."""
    bracket = value.rfind(b"[")
    tail = _TAIL.search(value, max(0, bracket - _REACH))
    if not tail or tail.end("name") != bracket:
        return None
    if not tail["backslash"]:
        return (tail.start(), tail.start()) if _restores_turns(tail, after, context) else None
    is_paired = value.count(b"[", 0, tail.start()) > value.count(b"]", 0, tail.start())
    if _restores_turns(tail, after, context) or (not is_paired and _is_due(tail, after, context)):
        return tail.start() + 1, tail.end("backslash")
    return None


def end_of_last_value(rest: bytes) -> int | None:
    """Where the `]` is, if a value that never seems to end is a record's last."""
    found = _LAST_IN_RECORD.search(rest, max(0, len(rest) - 1000))
    return found.start() + 1 if found else None


def _restores_turns(tail: re.Match[bytes], after: bytes, context: Context) -> bool:
    """Whether a move was swallowed, without which the players would not take turns."""
    if not _MOVE.fullmatch(tail.string, tail.start("name")) or b")" in (tail["gap"] or b""):
        return False
    mover, following = tail["name"][:1], _NEXT_MOVE.match(after)
    if not following:
        return bool(tail["backslash"]) and mover != context.last_mover
    if not re.search(rb"[;(]", following[0]):
        return False  # the node has a move of its own
    if tail["backslash"] and context.last_mover == following[1][:1]:
        return True  # even if all three are one player's, as when a handicap is placed
    return mover not in (context.last_mover, following[1][:1])


def _is_due(tail: re.Match[bytes], after: bytes, context: Context) -> bool:
    """Whether what was swallowed belongs in the record, and is too much like SGF to be text."""
    name, gap = tail["name"], tail["gap"]
    if not name.isupper() or len(name) > 2:
        return False
    if name in context.missing_headers and b"(" not in gap:
        return not re.match(rb"(?:\s|%b)*?%b\[" % (_ANY_PROPERTY, name), after)
    if context.is_header:
        return name in (b"AB", b"AW")
    if b")" in gap:
        return context.is_in_variation or name not in (b"B", b"W")
    if name in (b"B", b"W"):
        return b"(" in gap
    return b";" in gap or bool(_MARK_OR_CLOCK.fullmatch(tail.string, tail.start("name")))
