"""A player's own mistakes as problems to drill, in one SGF collection."""

from collections.abc import Iterable

from haengma.parallel import Workers
from haengma.records import Game
from haengma.records.trees.writer import as_tree
from haengma.rules.board import point_of
from haengma.study.coach.coaching import Coach
from haengma.study.coach.homework import Problem, problem_from
from haengma.study.coach.wording import Mistake, goal_in_words, named, points_in_words


def problems_of(
    mistakes: Iterable[tuple[Game, Mistake]], coach: Coach, workers: Workers
) -> list[str]:
    """A record for each that makes a fair problem. A move that is given twice is one problem."""
    moves = {(game, each.move): (game, each) for game, each in mistakes}.values()
    found = workers.map(_record_of, moves, coach)
    return list(filter(None, workers.track("Setting problems", found, len(moves))))


def title_of_game(game: Game) -> str:
    """Such as `Lee against Kim, 2020-05-01`."""
    players = f"{game.black or 'Black'} against {game.white or 'White'}"
    return ", ".join(filter(None, [players, game.date]))


def _record_of(move: tuple[Game, Mistake], coach: Coach) -> str | None:
    problem = problem_from(*move, coach)
    return _as_sgf(problem) if problem else None


def _as_sgf(problem: Problem) -> str:
    """A right line has a comment that starts with `Correct`, and the stones at stake are marked."""
    game, mistake, answers = problem
    board = game.position(mistake.move)
    mover, played = board.to_move, named(mistake.vertex, mistake.name)
    last = f" {mover.opponent} has just played {board.moves[-1].vertex}." if board.moves else ""
    source = f"This is move {mistake.move} of {title_of_game(game)}."
    task = f"{goal_in_words(board, mistake)}{last.replace('played pass', 'passed')} {source}"
    tree = as_tree(Game.from_board(board.with_stones([], None), rules=game.rules), task)
    tree.root.set("PL", [mover.letter])
    if mistake.stakes:
        tree.root.set("TR", [tree.value_of(point_of(board, it)) for it in mistake.stakes.stones])
    for move, (_, *rest) in answers.items():
        why = f" {mistake.summary}" if move == mistake.better else ""
        then = f" Play may go on with {' '.join(rest)}." if rest else ""
        tree.add_line(tree.root, mover, [move], f"Correct.{why}{then}")
    wrong = f"Wrong. {played} was played in the game, and loses {points_in_words(mistake.loss)}."
    tree.add_line(tree.root, mover, mistake.refutation, wrong)
    return tree.to_sgf()
