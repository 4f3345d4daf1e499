"""What solving gives."""

from dataclasses import dataclass, field

from haengma.records import Game
from haengma.records.writer import Variation, with_variations
from haengma.rules import Board, Colour, Move


@dataclass(frozen=True, kw_only=True)
class Solution:
    """The value of a whole board: Black's lead by area, without komi, if both play their best.

    It is certain to be from `low` to `high`. Unless those are equal it is not `proven`, `value` is
    None, and `estimate` and `move` are guesses. `nodes` counts the positions entered to get that
    far, and `more_nodes` those for the rest.

    `line` is best play until the result is plain. `best_moves` all get the value, and so may any
    that are `undecided`.
    """

    proven: bool
    value: int | None
    low: int
    high: int
    estimate: int
    move: str
    nodes: int
    more_nodes: int = 0
    line: tuple[str, ...] = ()
    best_moves: tuple[str, ...] = ()
    undecided: tuple[str, ...] = ()


@dataclass(frozen=True)
class Alternative:
    """Another first move. Its `line` starts with it, and ends in the `outcome`."""

    outcome: str
    line: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class ProblemSolution:
    """The answer to a life-and-death problem, whose `goal` is to `kill` the `target`, or to `live`.

    The target's `outcome` is `lives`, `seki`, `ko` or `dies`. `value` is 1 if that is a success
    without a ko, and else 0. If it is not `proven`, those two and the `line` are guesses.
    A proof takes all but the `region` to be the attacker's living stones.

    `best_moves` all get the outcome. `refutations` are for the moves that get less, the likeliest
    first, as far as there was time.
    """

    proven: bool
    value: int
    outcome: str
    move: str
    nodes: int
    goal: str
    target: str
    region: tuple[str, ...]
    line: tuple[str, ...] = ()
    best_moves: tuple[str, ...] = ()
    refutations: tuple[Alternative, ...] = field(default=())

    def to_sgf(self, board: Board, source: Game | None = None) -> str:
        """The problem on `board`, with the main line first and a variation for each refutation.

        It keeps the handicap and the rules of the record that the problem came from.
        """
        mover, sure = board.to_move, "Proven" if self.proven else "Not proven"
        variations = [_variation(mover, self.line, f"{sure}: {self._fate(self.outcome)}")]
        variations += [
            _variation(mover, (move,), f"As good: {self._fate(self.outcome)}")
            for move in self.best_moves
            if move != self.move
        ]
        variations += [
            _variation(mover, each.line, f"Worse: {self._fate(each.outcome)}")
            for each in self.refutations
        ]
        task = f"{mover} to {self.goal}. At stake is {self.target}."
        handicap, rules = (source.handicap, source.rules) if source else (0, None)
        game = Game.from_board(board, handicap=handicap, rules=rules)
        return with_variations(game, task, variations)

    def _fate(self, outcome: str) -> str:
        return f"{self.target} {'is in ' * (outcome in ('ko', 'seki'))}{outcome}."


def _variation(mover: Colour, line: tuple[str, ...], comment: str) -> Variation:
    """The comment goes on the last move."""
    if len(line) == 1:
        return Variation(Move(mover, line[0]), comment)
    return Variation(Move(mover, line[0]), "", [_variation(mover.opponent, line[1:], comment)])
