"""What solving gives."""

from dataclasses import dataclass, field

from haengma.records import Game
from haengma.records.trees.tree import GameTree
from haengma.records.trees.writer import as_tree
from haengma.rules import Board
from haengma.rules.board import in_board_order
from haengma.text import printable

FATE_WORDS = {"lives": "lives", "seki": "lives in seki", "ko": "is in ko", "dies": "dies"}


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
class Question:
    """What a problem may ask about some `stones`, with the task as a `text`.

    The `kind` is `kill`, `capture` or `cut` if the `goal` is to `kill` them, and `live`, `rescue`
    or `connect` if it is to `live`; a `race` may be either. `targets` has a stone of each block,
    and `target` one of the largest. The `surrounding` stones are taken to live. The fight seems to
    be in the `region`, which a frame walls in, but for the `gaps`.
    """

    kind: str
    goal: str
    text: str
    target: str
    targets: tuple[str, ...]
    stones: tuple[str, ...]
    surrounding: tuple[str, ...]
    region: tuple[str, ...]
    gaps: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Judgement:
    """Whether a move in a problem is `right` or `wrong`, or `unknown`; and the same as a `text`.

    `outcome` is the fate of the stones after it, if that is known. It is `proven`, or else holds in
    the frame. `line` is best play from there, and starts with the `reply`. There is none if the
    problem is solved.
    """

    verdict: str
    text: str
    outcome: str | None = None
    proven: bool = False
    line: tuple[str, ...] = ()

    @property
    def reply(self) -> str | None:
        """The opponent's best answer."""
        return self.line[0] if self.line else None


@dataclass(frozen=True, kw_only=True)
class ProblemSolution:
    """The answer to a life-and-death problem, whose `goal` is to `kill` the `group`, or to `live`.

    The `target` is a stone of the group, and the `region` is where the fight seems to be. The
    `outcome` is `lives`, `seki`, `ko` or `dies`; the group dies only if all of it does. `value` is
    1 if that is a success without a ko, and else 0. If it is not `proven`, those two and the moves
    are guesses. A proof allows for every move on the board, and assumes only that the
    surrounding stones in `assumed_alive` live. An answer that is not proven may still be known to
    hold in the region (`holds_in_region`), which is to say if the attacker's stones wall that in.

    `best_moves` all get the outcome. `refutations` are for the moves that get less, the likeliest
    first, as far as there was time. `variations`, if they were asked for, are the lines after
    `move` against each sensible reply. `questions` are all that the problem may mean, and the first
    is the `question` that was taken.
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
    holds_in_region: bool = False
    group: tuple[str, ...] = ()
    assumed_alive: tuple[str, ...] = ()
    variations: tuple[tuple[str, ...], ...] = ()
    question: Question
    questions: tuple[Question, ...]

    @property
    def is_hopeless(self) -> bool:
        """Whether the outcome is the mover's worst, so that no move is better than another."""
        return self.outcome == ("dies" if self.goal == "live" else "lives")

    def to_sgf(self, board: Board, source: Game | None = None) -> str:
        """The problem on `board`, with the main line first and a variation for each other line.

        It keeps the handicap and the rules of the record that the problem came from.
        """
        return self.to_tree(board, source).to_sgf()

    def to_tree(self, board: Board, source: Game | None = None) -> GameTree:
        """The same as a game tree."""
        mover, owner = board.to_move, board[self.target]
        task = f"{self.question.text}."
        task += f" {assumption_of(self, board)}" if self.proven else " The lines are not proven."
        handicap, rules = (source.handicap, source.rules) if source else (0, None)
        game = Game.from_board(board, handicap=handicap, rules=rules and printable(rules))
        tree = as_tree(game, task)
        *_, start = tree.root.line()
        sure, fate = "Proven" if self.proven else "Not proven", FATE_WORDS[self.outcome]
        verdict = "No move works" if self.is_hopeless else "Correct"
        verdict = "No move seems to work" if self.is_hopeless and not self.proven else verdict
        for line in (self.line, *self.variations):
            tree.add_line(start, mover, line, f"{verdict}. {sure}: {owner} {fate}.")
        for move in () if self.is_hopeless else self.best_moves:
            tree.add_line(start, mover, (move,), f"Correct too: {owner} {fate}.")
        for each in self.refutations:
            tree.add_line(start, mover, each.line, f"Wrong: {owner} {FATE_WORDS[each.outcome]}.")
        return tree


def assumption_of(solution: ProblemSolution, board: Board) -> str:
    """What a proof rests on, in a sentence. Each block is named by one of its stones."""
    blocks = dict.fromkeys(
        in_board_order(board, board.block(at))[0] for at in solution.assumed_alive
    )
    if not blocks:
        return "The proof assumes nothing about the surrounding stones."
    return f"The proof assumes that the surrounding stones at {', '.join(blocks)} live."
