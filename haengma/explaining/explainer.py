"""A move in a Go player's words: its purposes, its name, and the themes that make it likely."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from haengma.explaining import themes
from haengma.explaining.findings import Findings, findings_of
from haengma.explaining.remarks import Commentator, Remark
from haengma.features.catalogue import BUILT_IN
from haengma.naming import describe_move
from haengma.policy.attribution import Attribution
from haengma.policy.model.rater import Model
from haengma.policy.rated_move import RatedMove, Share
from haengma.rules import Board
from haengma.rules.board import point_of, require_legal
from haengma.rules.grid import PASS, parse_vertex, vertex_of
from haengma.text import two_figures

if TYPE_CHECKING:
    from haengma.reading.purposes import MoveReader, Purpose

RIVALS = 10
_NOTABLE = 1.25  # the least factor that a comparison speaks of


@dataclass(frozen=True)
class Theme:
    """A theme multiplies a move's odds by `factor`.

    For shape and territory, 1 is the average of the ten likeliest moves, and for the other themes
    that of all legal moves. For the whole board, 1 is no change to what the rest of the model says.
    `text` is a sentence about the move under this theme, and `points` are the ones it is about.
    """

    theme: str
    factor: float
    text: str
    points: tuple[str, ...]

    @property
    def labelled(self) -> str:
        """The text, after the theme's name."""
        return f"{themes.title_of(self.theme).capitalize()}: {self.text}"


@dataclass(frozen=True)
class ExplainedMove:
    """A move's `themes` multiply to its `probability`, times a constant of the position.

    The `summary` is a sentence, which opens with the first of any `purposes`.
    """

    vertex: str
    rank: int  # from 1, the likeliest
    probability: float
    name: str | None
    summary: str
    themes: tuple[Theme, ...]
    purposes: "tuple[Purpose, ...]" = ()

    @property
    def title(self) -> str:
        """Such as `2. C13: 12.5%, hane`."""
        chance = f"{self.probability:.1%}" if self.probability >= 0.001 else "under 0.1%"
        name = "" if self.name in (None, self.vertex) else f", {self.name}"
        return f"{self.rank}. {self.vertex}: {chance}{name}"

    def why_ahead_of(self, other: "ExplainedMove") -> str:
        """A few sentences on what puts this move before a less likely one of its position."""
        ours, theirs = _paired(self, other)
        ratios = {name: _factor(ours, name) / _factor(theirs, name) for name in ours | theirs}
        ratio = self.probability / other.probability
        first, second = (each.replace("pass", "the pass") for each in (self.vertex, other.vertex))
        how = f"{two_figures(ratio)} times" if ratio >= 1.05 else "about"
        sentence = f"{first[0].upper()}{first[1:]} is {how} as likely as {second}"
        if "pass" in (self.vertex, other.vertex):
            return f"{sentence}."
        order = sorted(ratios, key=lambda name: -ratios[name])
        ahead = [name for name in order if ratios[name] >= _NOTABLE][:2] or order[:1]
        gains = " and on ".join(f"{name} (×{two_figures(ratios[name])})" for name in ahead)
        sentence += f". It gains most on {gains}" if ratios[ahead[0]] >= 1.05 else ""
        if ratios[order[-1]] <= 1 / _NOTABLE:
            sentence += f", and loses on {order[-1]} (×{two_figures(ratios[order[-1]])})"
        return f"{sentence}."

    def contrast_with(self, other: "ExplainedMove") -> str:
        """What is said of both moves under the theme that puts this one furthest ahead."""
        ours, theirs = _paired(self, other)
        name = max(ours | theirs, key=lambda name: _factor(ours, name) / _factor(theirs, name))
        texts = [each[name].text for each in (ours, theirs) if name in each]
        return f"{name.capitalize()}: {' '.join(texts)}"


def _paired(*moves: ExplainedMove) -> list[dict[str, Theme]]:
    """Each move's themes by name. One's shape is set against another's opening, which holds it."""
    both = themes.SHAPE, themes.OPENING
    is_mixed = {each.theme for move in moves for each in move.themes}.issuperset(both)
    renamed = dict.fromkeys(both, " and ".join(both)) if is_mixed else {}
    return [
        {themes.title_of(renamed.get(each.theme, each.theme)): each for each in move.themes}
        for move in moves
    ]


def _factor(found: dict[str, Theme], name: str) -> float:
    return found[name].factor if name in found else 1.0


class Explainer:
    """Explains any of the `ranked` moves of a position, which are all that are legal there."""

    def __init__(self, model: Model, board: Board, ranked: Sequence[RatedMove]) -> None:
        self._board, self._moves = board.copy(), ranked
        self._is_corrected = model.correction is not None
        self._ranked = {move.vertex: (rank, move) for rank, move in enumerate(ranked, 1)}
        self._attribution = Attribution(model, self._board)
        self._commentator = Commentator(self._board, self._attribution.context)
        self._sums = functools.cache(self._sums_by_theme)
        # Every move has a shape and a place, and nearly all are so bad that they are no yardstick.
        rivals = [move.vertex for move in ranked[:RIVALS] if move.vertex != "pass"]
        self._baseline = {
            theme: sum(self._sums(vertex)[theme] for vertex in rivals) / max(len(rivals), 1)
            for theme in (themes.SHAPE, themes.TERRITORY)
        }

    def explain(self, vertex: str, *, reads: bool = False) -> ExplainedMove:
        """One legal move, or the pass. To find its purposes, it `reads`, which takes far longer."""
        point = parse_vertex(vertex, self._board.width, self._board.height)
        require_legal(self._board, vertex := vertex_of(point))
        rank, move = self._ranked[vertex]
        total = math.log(move.strength) - self._attribution.average - sum(self._baseline.values())
        if point == PASS:
            text = self._pass_in_words()
            found = Theme(themes.PASSING, math.exp(total), text, ())
            return ExplainedMove(vertex, rank, move.probability, "pass", text, (found,))

        pattern = next((each.pattern for each in move.features if each.pattern), None)
        names = describe_move(self._board, vertex)
        findings = findings_of(self._reader, vertex, names) if reads else Findings(names)
        remarks = self._commentator.remarks(vertex, pattern, findings)
        remarks |= _own_features(move)
        sums = self._sums(vertex)
        sums = sums | {theme: sums[theme] - usual for theme, usual in self._baseline.items()}
        correction = move.correction if self._is_corrected else None
        factors = themes.factors_of(sums, total, remarks, correction)
        if self._is_corrected:
            remarks[themes.WHOLE_BOARD] = self._commentator.on_correction(move, self._moves)
        listed = tuple(
            _theme(name, factor, vertex, remarks[name]) for name, factor in factors.items()
        )
        name = findings.names[0].name if findings.names else None
        summary = f"{vertex} {findings.summary(remarks[themes.TERRITORY][0].text)}."
        return ExplainedMove(
            vertex, rank, move.probability, name, summary, listed, findings.purposes
        )

    def interactions(self, vertex: str) -> list[Share]:
        """As `MoveEvaluator.interactions` gives them, for one of the ranked moves."""
        point = parse_vertex(vertex, self._board.width, self._board.height)
        return self._attribution.interactions(point)

    @functools.cached_property
    def _reader(self) -> "MoveReader":
        from haengma.reading.purposes import MoveReader  # a table of weights need not wait for it

        return MoveReader(self._board)

    def _sums_by_theme(self, vertex: str) -> dict[str, float]:
        return themes.sums_by_theme(self._attribution.log_factors(point_of(self._board, vertex)))

    def _pass_in_words(self) -> str:
        if self._board.is_over():
            return f"{self._board.to_move} passes again, as the game is over."
        ends = any(move.vertex == "pass" for move in self._board.moves[-1:])
        return f"{self._board.to_move} passes{' too, which ends the game' if ends else ''}."


def _own_features(move: RatedMove) -> dict[str, list[Remark]]:
    """The groups that a user has declared speak for themselves."""
    own = [
        each.description
        for each in move.features
        if each.group not in themes.THEMES_OF and each.group not in BUILT_IN
    ]
    return {themes.OWN_FEATURES: list(map(Remark, own))} if own else {}


def _theme(name: str, factor: float, vertex: str, remarks: list[Remark]) -> Theme:
    points = dict.fromkeys([vertex, *(point for each in remarks for point in each.points)])
    text = ", and ".join(each.text for each in remarks)
    return Theme(name, factor, f"{vertex} {text}.", tuple(points))
