"""Reading a move: each question is asked with the move, and again without it.

    The move...     with it, and the opponent to play    without it
    achieves it     success                              failure, if the opponent plays first
    threatens it    success after one more move          failure, even if the mover plays first

A local search can win a fight that the rest of the board undoes, as when it saves a block inside a
dead group. So a purpose is left out if the value network doubts it. The network also says which
groups are worth reading for life. It never supplies a purpose of its own.
"""

import functools
from collections.abc import Iterable, Iterator, Sequence

from haengma import shipped
from haengma.kernels import Array
from haengma.naming.candidate import Candidate
from haengma.naming.tactics import captured_blocks
from haengma.reading.answers import Budget, Reading
from haengma.reading.purposes.purpose import (
    THREATS,
    Purpose,
    achievement_in_words,
    stones_to_own,
    threat_in_words,
)
from haengma.reading.purposes.questions import nearest_blocks, pairs_across, weak_blocks
from haengma.reading.questions import read
from haengma.rules import Board, Colour
from haengma.rules.board import (
    in_board_order,
    point_of,
    require_board,
    require_legal,
    scratch_state,
)
from haengma.rules.grid import NO_POINT, PASS, colour_sign, parse_vertex, vertex_of
from haengma.value import StateEvaluator

MOST_PURPOSES = 3
_BUDGETS = dict.fromkeys(("capture", "rescue"), Budget(1000))
_BUDGETS |= dict.fromkeys(("cut", "connection"), Budget(1000))
_BUDGETS |= dict.fromkeys(("kill", "life"), Budget(3000))
# In ownership, from -1 for the opponent to 1 for the mover.
_CREDIBLE = 0.2  # the least that stones must have at the end of a line
_SWING = 0.6  # by which a move must change a group's, for its life to be read


def purposes_of(board: Board, vertex: str) -> tuple[Purpose, ...]:
    """What a legal move of the player to move does or threatens, the weightiest first.

    A move whose purpose cannot be read has none. The same position always gives the same answer.
    """
    return MoveReader(board).purposes(vertex)


@functools.cache
def _network(width: int, height: int) -> StateEvaluator:
    return StateEvaluator.load(shipped.DEFAULT_VALUE, (width, height))


class MoveReader:
    """Reads the moves of one position, and keeps what does not depend on the move."""

    def __init__(self, board: Board) -> None:
        require_board(board)
        self._board, self._mover = board.copy(), board.to_move
        self._read = functools.cache(self._read_anew)
        self._ownership = functools.cache(self._ownership_anew)

    def purposes(self, vertex: str) -> tuple[Purpose, ...]:
        """See `purposes_of`."""
        board = self._board
        require_legal(board, vertex)
        if (point := parse_vertex(vertex, board.width, board.height)) == PASS:
            return ()
        move = Candidate(scratch_state(board), point, self._mover)
        found = [*self._of_blocks(move)]
        settled = {move.block[point_of(board, stone)] for each in found for stone in each.stones}
        settled |= {move.block[stone] for stone in captured_blocks(move)}
        found += [*self._of_links(move, settled, any(not each.is_threat for each in found))]
        return tuple(sorted(found, key=_weight, reverse=True)[:MOST_PURPOSES])

    def after(self, move: str, kind: str, *vertices: str) -> Reading:
        """How a question about some stones ends, once the mover has played `move`."""
        budget = _BUDGETS[kind]
        return read(self._board, kind, *vertices, first=self._mover, move=move, budget=budget)

    def drawback(self, move: str) -> str | None:
        """If the opponent can capture the stone, words that say so."""
        enemy, position = self._mover.opponent, self._position((move,))
        found = read(position, "capture", move, budget=_BUDGETS["capture"])
        if not found.succeeds or self._owned(found.stones, (move, *_vertices(found))) > -_CREDIBLE:
            return None
        stones = "it" if len(found.stones) == 1 else f"those {len(found.stones)} stones"
        return f"{enemy} can capture {stones}" + (
            f" with {found.move}" if found.move != "pass" else ""
        )

    def _of_blocks(self, move: Candidate) -> Iterator[Purpose]:
        vertex, captives = vertex_of(move.point), captured_blocks(move)
        if captives and not _is_ko(move):
            yield from self._taking(vertex, tuple(map(vertex_of, captives)))
        gone, saved = set(move.stones(*captives)), set[str]()
        for stone in weak_blocks(move, move.enemy):
            if stone not in gone:
                yield from self._ask(vertex, "capture", (vertex_of(stone),))
        for name in map(vertex_of, weak_blocks(move, move.mover)):
            if name not in saved and (found := self._ask(vertex, "rescue", (name,))):
                saved |= self._position((vertex,)).block(name)
                yield from found

    def _of_links(
        self, move: Candidate, settled: set[int], is_explained: bool
    ) -> Iterator[Purpose]:
        """At most one cut and one connection, as a second would tell the same story.

        So would a looser link than one of blocks that it touches, if the move `is_explained`.
        """
        for kind, colour in (("cut", move.enemy), ("connection", move.mover)):
            for pair in pairs_across(move, colour, settled):
                if is_explained and not set(pair) <= set(move.around(move.point, colour)):
                    continue
                if found := self._ask(vertex_of(move.point), kind, tuple(map(vertex_of, pair))):
                    yield from found
                    break

    def _of_groups(self, move: Candidate, settled: set[int]) -> Iterator[Purpose]:
        """For each side, the group near the move whose ownership it changes most."""
        vertex = vertex_of(move.point)
        for kind, colour in (("kill", move.enemy), ("life", move.mover)):
            stones = nearest_blocks(move, colour, is_wide=True)
            names = [vertex_of(stone) for stone in stones if move.block[stone] not in settled]
            for lines in (((vertex,), ("pass",)), ((vertex, "pass"), ())):
                swings = {name: self._swing(self._board.block(name), *lines) for name in names}
                if likely := [name for name in names if swings[name] >= _SWING]:
                    name = max(likely, key=lambda each: swings[each] * len(self._board.block(each)))
                    yield from self._ask(vertex, kind, (name,))
                    break

    def _taking(self, move: str, captives: tuple[str, ...]) -> Iterator[Purpose]:
        """The move takes these blocks off the board."""
        stones = set().union(*map(self._board.block, captives))
        escapes = (self._read((), "capture", (each,), self._mover.opponent) for each in captives)
        prevented = next((_vertices(each) for each in escapes if each.fails), ())
        if self._owned(stones, (move,)) >= _CREDIBLE:
            prevented = () if len(captives) > 1 else prevented
            text = achievement_in_words(self._board, "capture", captives, move, prevented)
            yield Purpose("capture", False, self._in_order(stones), (move,), text, prevented)

    def _ask(self, move: str, kind: str, vertices: tuple[str, ...]) -> list[Purpose]:
        """The purpose, if the move achieves the goal or threatens to."""
        without = self._read((), kind, vertices, self._mover.opponent)
        if without.succeeds:
            return []
        if (done := self.after(move, kind, *vertices)).succeeds:
            found = self._achievement(done, without, vertices) if without.fails else None
        else:
            found = self._threat(move, kind, vertices) if kind in THREATS else None
        return [found] if found and self._is_credible(found) else []

    def _achievement(self, done: Reading, without: Reading, vertices: tuple[str, ...]) -> Purpose:
        line, prevented = _vertices(done), _vertices(without)
        text = achievement_in_words(self._board, done.kind, vertices, line[0], prevented)
        return Purpose(done.kind, False, without.stones, line, text, prevented, str(done.grade))

    def _threat(self, move: str, kind: str, vertices: tuple[str, ...]) -> Purpose | None:
        """An atari is one, even if another move would have made sure of the capture."""
        after = self._position((move,))
        if len(after.liberties(move)) == 1 or not all(after[each] for each in vertices):
            return None
        again = self._read((move, "pass"), kind, vertices, self._mover)
        if not again.succeeds or not (follow_up := _vertices(again)):
            return None
        at_once = self._read((), kind, vertices, self._mover)
        liberties = [len(each.liberties(vertices[0])) for each in (self._board, after)]
        if not at_once.fails and (kind, liberties) != ("capture", [2, 1]):
            return None
        text = threat_in_words(self._board, kind, vertices, follow_up[0])
        line = move, "pass", *follow_up
        return Purpose(kind, True, at_once.stones, line, text, grade=str(again.grade))

    def _is_credible(self, purpose: Purpose) -> bool:
        parts = stones_to_own(self._board, purpose)
        return all(self._owned(each, purpose.line) >= _CREDIBLE for each in parts)

    def _swing(self, stones: set[str], line: tuple[str, ...], other: tuple[str, ...]) -> float:
        owned = self._owned(stones, line)
        return owned - self._owned(stones, other) if owned >= _CREDIBLE else 0

    def _owned(self, stones: Iterable[str], line: tuple[str, ...]) -> float:
        """The mover's mean ownership of some points after a line."""
        return float(self._ownership(line)[list(map(self._board.index_of, stones))].mean())

    def _ownership_anew(self, line: tuple[str, ...]) -> Array:
        network = _network(self._board.width, self._board.height)
        return colour_sign(self._mover) * network.estimate(self._position(line), symmetries=1)[2]

    def _read_anew(
        self, line: tuple[str, ...], kind: str, vertices: tuple[str, ...], first: Colour
    ) -> Reading:
        return read(self._position(line), kind, *vertices, first=first, budget=_BUDGETS[kind])

    def _position(self, line: Sequence[str]) -> Board:
        board = self._board.copy()
        for vertex in line:
            board.play(vertex)
        return board

    def _in_order(self, stones: Iterable[str]) -> tuple[str, ...]:
        return tuple(in_board_order(self._board, stones))


def _vertices(reading: Reading) -> tuple[str, ...]:
    """Its line, which is empty if it starts with a pass, and does not end in one."""
    line = [move.vertex for move in reading.line]
    while line[-1:] == ["pass"]:
        line.pop()
    return () if line[:1] == ["pass"] else tuple(line)


def _is_ko(move: Candidate) -> bool:
    with move.played():
        return move.board.ko_point != NO_POINT


def _weight(purpose: Purpose) -> tuple[bool, bool, int]:
    """What is done comes before what is threatened, and the fate of stones before their links."""
    return not purpose.is_threat, purpose.kind not in ("cut", "connection"), len(purpose.stones)
