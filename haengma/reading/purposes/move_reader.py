"""Reading a move: each question is asked with the move, and again without it.

    The move      With it, and the opponent to play    Without it
    achieves      success                              failure, if the opponent plays first
    threatens     success, if the opponent passes      failure, even if the mover plays first

A local search can win a fight that the rest of the board undoes, as when it saves a block inside a
dead group. So a purpose is left out if the value network doubts it. The network also says which
groups are worth reading for life. It never supplies a purpose of its own.
"""

from haengma.naming.candidate import Candidate
from haengma.naming.tactics import captured_blocks
from haengma.reading.answers import Outcome, Reading
from haengma.reading.purposes.purpose import (
    ATTACKS,
    LINKS,
    Purpose,
    achievement_in_words,
    stones_to_own,
    threat_in_words,
)
from haengma.reading.purposes.questions import nearest_blocks, pairs_across, weak_blocks
from haengma.reading.purposes.variations import Line, Variations, line_of
from haengma.rules import Board
from haengma.rules.board import in_board_order, require_board, require_legal, scratch_state
from haengma.rules.grid import NO_POINT, PASS, parse_vertex, vertex_of

MOST_PURPOSES = 3
_MOST_EFFORT = 100_000  # no further question about a move is begun after this. See `Variations`
# In ownership, from -1 for the opponent to 1 for the mover.
_CREDIBLE = 0.2  # the least that stones must have at the end of a line
_SWING = 0.7  # by which a move must change a group's, for its life to be read


def purposes_of(board: Board, vertex: str) -> tuple[Purpose, ...]:
    """What a legal move of the player to move does or threatens, the weightiest first.

    A move whose purpose cannot be read has none. The same position always gives the same answer.
    """
    return MoveReader(board).purposes(vertex)


class MoveReader:
    """Reads the moves of one position, and keeps what does not depend on the move."""

    def __init__(self, board: Board) -> None:
        require_board(board)
        self._variations = Variations(board)
        self._board, self._mover = self._variations.board, board.to_move

    def purposes(self, vertex: str) -> tuple[Purpose, ...]:
        """See `purposes_of`."""
        board = self._board
        self._variations.restart()
        require_legal(board, vertex)
        if (point := parse_vertex(vertex, board.width, board.height)) == PASS:
            return ()
        move = Candidate(scratch_state(board), point, self._mover)
        found = self._taking(move)
        self._add_blocks(move, found)
        self._add_links(move, found)
        self._add_group(move, found)
        return tuple(sorted(found, key=_weight, reverse=True)[:MOST_PURPOSES])

    def after(self, move: str, kind: str, *vertices: str) -> Reading:
        """How a question about some stones ends, once the mover has played `move`."""
        return self._variations.read((), kind, vertices, self._mover, move)

    def drawback(self, move: str) -> str | None:
        """If the opponent can capture the stone, words that say so."""
        enemy = self._mover.opponent
        found = self._variations.read((move,), "capture", (move,), enemy)
        if not found.succeeds or not (line := line_of(found)):
            return None
        if self._variations.owned((move, *line), found.stones) > -_CREDIBLE:
            return None
        stones = "it" if len(found.stones) == 1 else f"those {len(found.stones)} stones"
        return f"{enemy} can capture {stones} with {line[0]}"

    def _taking(self, move: Candidate) -> list[Purpose]:
        """The stones that the move takes off the board, unless that is a ko, which can go on."""
        board, vertex, blocks = self._board, vertex_of(move.point), captured_blocks(move)
        with move.played():
            if not blocks or move.board.ko_point != NO_POINT:
                return []
        captives, prevented = tuple(map(vertex_of, blocks)), Line()
        if len(captives) == 1:
            without = self._without("capture", captives)
            prevented = line_of(without) if without.fails else ()
        stones = tuple(in_board_order(board, map(vertex_of, move.stones(*blocks))))
        text = achievement_in_words(board, "capture", captives, vertex, prevented)
        return self._if_credible(Purpose("capture", False, stones, (vertex,), text, prevented))

    def _add_blocks(self, move: Candidate, found: list[Purpose]) -> None:
        """Of the blocks that the move joins into one, only the first that it saves is named."""
        vertex, saved = vertex_of(move.point), set[str]()
        for stone in map(vertex_of, weak_blocks(move, move.mover)):
            if stone not in saved and (rescues := self._ask(vertex, "rescue", stone)):
                saved |= self._variations.after((vertex,)).block(stone)
                found += rescues
        for stone in map(vertex_of, weak_blocks(move, move.enemy)):
            found += self._ask(vertex, "capture", stone)

    def _add_group(self, move: Candidate, found: list[Purpose]) -> None:
        """The group near the move whose fate it changes most, or else one that it threatens."""
        vertex = vertex_of(move.point)
        named = {stone for each in found if each.kind not in LINKS for stone in each.stones}
        own, enemys = (
            [
                each
                for each in map(vertex_of, nearest_blocks(move, colour, is_wide=True))
                if each not in named
            ]
            for colour in (move.mover, move.enemy)
        )
        if stone := self._most_gained(own + enemys, (vertex,), ("pass",)):
            found += self._achievement(vertex, "life" if stone in own else "kill", (stone,))
        elif stone := self._most_gained(enemys, (vertex, "pass"), ()):
            found += self._threat(vertex, "kill", (stone,))

    def _add_links(self, move: Candidate, found: list[Purpose]) -> None:
        """At most one cut and one connection, as a second would tell the same story.

        So would one that is loose or only threatened, beside something that the move achieves.
        """
        vertex, is_first = vertex_of(move.point), not found
        settled = {stone for each in found if not each.is_threat for stone in each.stones}
        for kind, colour in (("cut", move.enemy), ("connection", move.mover)):
            for pair in pairs_across(move, colour, settled):
                if settled and not set(pair) <= set(move.around(move.point, colour)):
                    continue
                if links := self._ask(vertex, kind, *map(vertex_of, pair), may_threaten=is_first):
                    found += links
                    break

    def _most_gained(self, stones: list[str], line: Line, other: Line) -> str | None:
        """The stone whose block the mover gains most of by one line over the other, if any."""
        gains, owned = {}, self._variations.owned
        for stone in stones:
            share = owned(line, block := self._board.block(stone))
            if share >= _CREDIBLE and (swing := share - owned(other, block)) >= _SWING:
                gains[stone] = swing * len(block)
        return max(gains, key=gains.__getitem__, default=None)

    def _ask(
        self, move: str, kind: str, *vertices: str, may_threaten: bool = True
    ) -> list[Purpose]:
        """The purpose, if the move achieves the goal or threatens to."""
        if self._is_spent() or self._without(kind, vertices).guess == Outcome.SUCCESS:
            return []
        if self.after(move, kind, *vertices).succeeds:
            return self._achievement(move, kind, vertices)
        return self._threat(move, kind, vertices) if may_threaten and kind in ATTACKS else []

    def _achievement(self, move: str, kind: str, vertices: Line) -> list[Purpose]:
        """To say that a move saves or joins stones, their danger must be read to the end too."""
        if self._is_spent() or not (done := self.after(move, kind, *vertices)).succeeds:
            return []
        without = self._without(kind, vertices)
        if without.guess == Outcome.SUCCESS or not (without.fails or kind in ATTACKS):
            return []
        prevented = line_of(without) if without.fails else ()
        text = achievement_in_words(self._board, kind, vertices, move, prevented)
        stones, line = self._stones_of(done), line_of(done)
        return self._if_credible(
            Purpose(kind, False, stones, line, text, prevented, str(done.grade))
        )

    def _threat(self, move: str, kind: str, vertices: Line) -> list[Purpose]:
        """An atari is one, even if another move would have made sure of the capture."""
        after = self._variations.after((move,))
        if self._is_spent() or len(after.liberties(move)) == 1:
            return []
        again = self._variations.read((move, "pass"), kind, vertices, self._mover)
        if not again.succeeds or not (follow_up := line_of(again)):
            return []
        liberties = [len(each.liberties(vertices[0])) for each in (self._board, after)]
        if (kind, liberties) != ("capture", [2, 1]):
            at_once = self._variations.read((), kind, vertices, self._mover)
            if at_once.guess == Outcome.SUCCESS:
                return []
        text = threat_in_words(self._board, kind, vertices, follow_up[0])
        stones, line = self._stones_of(again), (move, "pass", *follow_up)
        return self._if_credible(Purpose(kind, True, stones, line, text, (), str(again.grade)))

    def _without(self, kind: str, vertices: Line) -> Reading:
        return self._variations.read((), kind, vertices, self._mover.opponent)

    def _is_spent(self) -> bool:
        return self._variations.effort > _MOST_EFFORT

    def _stones_of(self, reading: Reading) -> Line:
        """Those that are on the board before the move."""
        return tuple(stone for stone in reading.stones if self._board[stone])

    def _if_credible(self, purpose: Purpose) -> list[Purpose]:
        parts = stones_to_own(self._board, purpose)
        least = min(self._variations.owned(purpose.line, each) for each in parts)
        return [purpose] if least >= _CREDIBLE else []


def _weight(purpose: Purpose) -> tuple[bool, bool, int]:
    """What is done comes before what is threatened, and the fate of stones before their links."""
    return not purpose.is_threat, purpose.kind not in LINKS, len(purpose.stones)
