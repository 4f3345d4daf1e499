"""A player's own mistakes as problems to drill, in one SGF collection."""

from collections.abc import Sequence

from haengma.records import Game
from haengma.records.trees.writer import as_tree
from haengma.study.coach.habits import Example, Habit
from haengma.study.coach.profiles import title_of
from haengma.study.coach.wording import named


def problems_of(habits: Sequence[Habit]) -> list[str]:
    """A record for each example. A move that shows two habits is one problem."""
    examples = {
        (each.game, each.mistake.move): (title_of(habit), each)
        for habit in reversed(habits)
        for each in reversed(habit.examples)
    }
    return [_problem(*each) for each in reversed(examples.values())]


def title_of_game(game: Game) -> str:
    """Such as `Lee against Kim, 2020-05-01`."""
    players = f"{game.black or 'Black'} against {game.white or 'White'}"
    return ", ".join(filter(None, [players, game.date]))


def _problem(habit: str, example: Example) -> str:
    game, mistake = example
    board = game.position(mistake.move)
    mover, played = board.to_move, named(mistake.vertex, mistake.name)
    last = f" {mover.opponent} has just played {board.moves[-1].vertex}." if board.moves else ""
    task = f"{mover} to play.{last} This is move {mistake.move} of {title_of_game(game)}."
    tree = as_tree(Game.from_board(board.with_stones([], None), rules=game.rules), task)
    tree.add_line(tree.root, mover, mistake.line, f"Correct. {mistake.summary}")
    wrong = f"Wrong. You played {played}, which loses about {mistake.loss:.1f} points."
    wrong += f" The habit: {habit[0].lower()}{habit[1:]}."
    tree.add_line(tree.root, mover, mistake.refutation, wrong)
    return tree.to_sgf()
