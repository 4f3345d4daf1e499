"""What the page may ask: a class for each of its parts, with a method for each question.

None of them takes a path: a model is one of those that are shipped, and the games are the server's.
"""

from haengma.records.index import GameIndex
from haengma.study.board.shelf import Shelf
from haengma.tools.server.questions.ask import Ask
from haengma.tools.server.questions.common import Question
from haengma.tools.server.questions.games import Games
from haengma.tools.server.questions.look_up import LookUp
from haengma.tools.server.questions.play import Play
from haengma.tools.server.questions.solve import Solve
from haengma.tools.server.questions.tree import Tree


def all_questions(shelf: Shelf, index: GameIndex | None) -> dict[str, Question]:
    """By their names. Without an `index`, shapes are looked up in the bundled sample."""
    parts = [Games(shelf, None if index is None else len(index)), LookUp(shelf, index)]
    parts += [Tree(shelf), Ask(shelf), Play(shelf), Solve(shelf)]
    return {name: each for part in parts for name, each in part.by_name().items()}
