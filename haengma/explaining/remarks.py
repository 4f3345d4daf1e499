"""What there is to say of a move under each theme. Every word of it is read off the board."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from haengma.explaining import themes
from haengma.explaining.findings import Findings
from haengma.features.context import FeatureContext
from haengma.features.history import distance_between
from haengma.features.pattern_features import TRUSTED_PLAYS
from haengma.naming import name_move
from haengma.naming.candidate import Candidate
from haengma.naming.description import vertices_of
from haengma.naming.tactics import captured_blocks
from haengma.naming.whole_board import TENUKI
from haengma.patterns import Pattern
from haengma.policy.rated_move import RatedMove
from haengma.rules import Board, Colour
from haengma.rules.board import all_points, point_of
from haengma.rules.grid import NO_POINT, opponent, vertex_of
from haengma.rules.state import past_move
from haengma.text import counted, listed, two_figures

_CLOSE, _LOCAL = 5, 8  # in Coulom's distance: a knight's move, and a three-space jump
_RECENT = 10  # moves
_CLEAR_SHIFT = 0.05  # of a probability
_FEW_LIBERTIES = 3
_FELT, _DOMINANT = 0.03, 2.5  # an influence, and its ratio to the opponent's
_SHAPES = ("connection", "contact", "shape", "endgame", "opening")  # kinds of name
_LINES = ("first", "second", "third", "fourth", "fifth")


class Remark(NamedTuple):
    """`text` reads on from the move's vertex, and `points` are those that it names."""

    text: str
    points: tuple[str, ...] = ()


class Commentator:
    """Remarks on the moves of one position. The `context` holds what the model has measured."""

    def __init__(self, board: Board, context: FeatureContext) -> None:
        self._board, self._context = board, context
        points = np.array(all_points(board))
        colours = board.state.colour[points]
        self._stones = {side: points[colours == side].tolist() for side in Colour}
        self._earlier_moves = board.moves[-_RECENT:-1][::-1]
        self._last = past_move(board.state, 1)
        self._last_move = _last_move_in_words(board) if self._last > NO_POINT else ""

    def remarks(
        self, vertex: str, pattern: Pattern | None, findings: Findings
    ) -> dict[str, list[Remark]]:
        """The remarks of each theme that applies to a stone."""
        move = Candidate(self._board.state, point_of(self._board, vertex), self._board.to_move)
        names = findings.names

        def named(*kinds: str) -> list[Remark]:
            return [Remark(each.text, each.points) for each in names if each.kind in kinds][:1]

        is_known = pattern is not None and pattern.is_whole_board
        if is_known or (self._is_early() and names and names[0].kind == "opening"):
            theme, shape = themes.OPENING, named("opening") or named(*_SHAPES)
        else:
            theme, shape = themes.SHAPE, named(*_SHAPES)
        found = {
            theme: [*shape, *_record_of(pattern)] or [self._beside(move)],
            themes.ANSWERING: [*self._answering(move, TENUKI in (each.name for each in names))],
            themes.FOLLOWING_UP: [*self._following_up(move)],
            themes.TACTICS: [
                *(named("tactics") or _liberties(move)),
                *_rescues(move),
                *_ko(move, findings),
            ],
            themes.SAFETY: named("life") or _of_groups(findings),
            themes.TERRITORY: [self._territory(move)],
        }
        return {theme: remarks for theme, remarks in found.items() if remarks}

    def on_correction(self, move: RatedMove, ranked: Sequence[RatedMove]) -> list[Remark]:
        """What the whole-board network does to a move, and to its part of the board."""
        old, new = (_percent(move.probability / each) for each in (move.correction, 1))
        verb = "rise" if move.correction > 1 else "fall"
        change = f"is {new} with or without" if old == new else f"{verb}s from {old} to {new} by"
        remarks = [Remark(f"{change} the judgement of a network that sees the whole board")]
        point = point_of(self._board, move.vertex)
        near = [
            each
            for each in ranked
            if each.vertex != "pass"
            and distance_between(point, point_of(self._board, each.vertex)) <= _LOCAL
        ]
        before = sum(each.probability / each.correction for each in near)
        after = sum(each.probability for each in near)
        if (after - before if move.correction > 1 else before - after) >= _CLEAR_SHIFT:
            shift = f"{verb} from {before:.0%} to {after:.0%}"
            remarks.append(Remark(f"all the moves in that part of the board together {shift}"))
        return remarks

    def _is_early(self) -> bool:
        """A shoulder hit or an invasion belongs to the opening only while the board is open."""
        return 8 * self._board.state.stone_count <= self._board.width * self._board.height

    def _nearest(self, move: Candidate, colour: int) -> int | None:
        taken = _captives(move)
        stones = (each for each in self._stones[Colour(colour)] if each not in taken)
        return min(stones, key=lambda stone: distance_between(move.point, stone), default=None)

    def _beside(self, move: Candidate) -> Remark:
        nearest = (self._nearest(move, colour) for colour in (move.mover, move.enemy))
        near = [each for each in nearest if each and distance_between(move.point, each) <= _LOCAL]
        text = f"stands near {_owned(move, near)}" if near else "takes an open point"
        return Remark(text, vertices_of(near))

    def _answering(self, move: Candidate, is_tenuki: bool) -> Iterator[Remark]:
        if not self._last_move:
            return
        far = distance_between(move.point, self._last)
        away = "plays elsewhere, away from" if is_tenuki else "is away from"
        how = "answers" if far <= _CLOSE else "stays in the area of" if far <= _LOCAL else away
        yield Remark(f"{how} {self._last_move}", vertices_of([self._last]))

    def _following_up(self, move: Candidate) -> Iterator[Remark]:
        """The latest of the earlier moves that is close, and still on the board."""
        for moves_ago, (colour, vertex) in enumerate(self._earlier_moves, 2):
            stone = past_move(move.board, moves_ago)
            if move.colour[stone] == colour and distance_between(move.point, stone) <= _CLOSE:
                how = "follows up" if colour == move.mover else "comes back to"
                yield Remark(f"{how} {colour}'s {vertex}, played {moves_ago} moves ago", (vertex,))
                return

    def _territory(self, move: Candidate) -> Remark:
        line = move.line(move.point)
        place = f"is on the {_LINES[line - 1]} line" if line <= len(_LINES) else "is in the centre"
        reach = {side: self._context.influence.reach[side, move.point] for side in Colour}
        least = max(_FELT, max(reach.values()) / _DOMINANT)
        nearest = (self._nearest(move, side) for side in Colour if reach[side] >= least)
        if not (sources := [stone for stone in nearest if stone]):
            return Remark(place)
        how = "within the influence of" if len(sources) == 1 else "on the border between"
        return Remark(f"{place}, {how} {_owned(move, sources)}", vertices_of(sources))


def _last_move_in_words(board: Board) -> str:
    """Such as `White's last move, the hane at C14`."""
    (colour, vertex), before = board.moves[-1], board.copy()
    before.undo()
    name = name_move(before, vertex, colour) if before.is_legal(vertex, colour) else None
    is_telling = name not in (None, TENUKI) and not str(name).endswith("point")
    return f"{colour}'s last move, {f'the {name} at ' if is_telling else ''}{vertex}"


def _percent(probability: float) -> str:
    return f"{two_figures(100 * probability)}%" if probability >= 0.001 else "under 0.1%"


def _captives(move: Candidate) -> list[int]:
    return move.stones(*captured_blocks(move))


def _owned(move: Candidate, stones: list[int]) -> str:
    """Such as `Black's D4 and White's C6`."""
    return listed(f"{Colour(move.colour[each])}'s {vertex_of(each)}" for each in stones)


def _liberties(move: Candidate) -> Iterator[Remark]:
    """What the move does for the weakest block of each side that it touches, if that is weak."""
    for colour in (move.mover, move.enemy):
        stone = min(move.blocks(colour), key=move.liberties, default=None)
        if stone and move.liberties(stone) <= _FEW_LIBERTIES and _is_pressed(move, stone):
            before = move.liberties(stone)
            with move.played():
                after = move.liberties(stone)
            if after != before:
                how = "raises" if after > before else "reduces"
                text = f"{how} the liberties of {move.phrase(stone)} from {before} to {after}"
                yield Remark(text, vertices_of(move.stones(stone)))


def _rescues(move: Candidate) -> Iterator[Remark]:
    """A block in atari that gets liberties from the stones that the move captures."""
    beside = (each for stone in _captives(move) for each in move.around(stone, move.mover))
    for stone in [each for each in beside if move.liberties(each) == 1]:
        with move.played():
            is_out = move.liberties(stone) > 1
        if is_out:
            points = vertices_of(move.stones(stone))
            yield Remark(f"so frees {move.phrase(stone)} from atari", points)
            return


def _is_pressed(move: Candidate, stone: int) -> bool:
    """Whether a block has lost liberties to the opponent, and not only to the edge."""
    other = opponent(move.colour[stone])
    return any(move.around(each, other) for each in move.stones(stone))


def _ko(move: Candidate, findings: Findings) -> Iterator[Remark]:
    threatens = any(each.is_threat for each in findings.purposes)
    threatens |= any(each.name == "atari" for each in findings.names)
    if threatens and (ko := move.board.ko_point) != NO_POINT:
        yield Remark(f"is a threat in the ko at {vertex_of(ko)}", vertices_of([ko]))


def _of_groups(findings: Findings) -> list[Remark]:
    """The first purpose that is about a group's life."""
    return [
        Remark(each.text, (*each.stones, *each.line[2:3], *each.prevented[:1]))
        for each in findings.purposes
        if each.kind in ("kill", "life")
    ][:1]


def _record_of(pattern: Pattern | None) -> list[Remark]:
    """How readily the move was played in its pattern, in the games that the model learnt from."""
    if pattern is None:
        return []
    where = "in this very position" if pattern.is_whole_board else "in this pattern"
    percent = 100 * pattern.played / pattern.available
    often = f"{two_figures(percent if percent == 100 else min(percent, 99))}% of the time"
    if pattern.played < TRUSTED_PLAYS:
        often = f"on {pattern.played} of {counted(pattern.available, 'turn')}"
    return [Remark(f"was played at once {often} {where} (#{pattern.index})")]
