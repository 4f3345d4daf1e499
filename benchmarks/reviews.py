"""How much of a review KataGo agrees with. A network's file needs the `train` extra.

    python benchmarks/reviews.py ARCHIVE NETWORK.bin.gz [GAMES]

The network is asked without a search. A mistake is *real* if it is among the 15% of its game's
moves that lose most. Stakes are *true* if the stones' ownership differs by 0.5 between the two
moves, after three more by the network. The GAMES (40) are drawn from those with more moves than a
quarter of the board has points.
"""

import random
import sys
import time
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from haengma import Workers
from haengma.kernels import Array
from haengma.learning.samples.network_teacher import NetworkTeacher
from haengma.learning.training_samples import Label
from haengma.policy import MoveEvaluator
from haengma.records import Game, read_games
from haengma.rules import Colour
from haengma.rules.board import SIGNS
from haengma.study.analysts import Position
from haengma.study.coach.coaching import Coach, coach_for
from haengma.study.coach.game_review import mistakes_in, review_game
from haengma.study.coach.homework import problem_from
from haengma.study.coach.wording import Mistake
from haengma.value import StateEvaluator

LISTED, WORST, FOLLOWED, LEAST_DIFFERENCE = 10, 0.15, 3, 0.5


class Judge:
    """One of KataGo's networks."""

    def __init__(self, path: str) -> None:
        self._teacher = NetworkTeacher(path)

    def label(self, position: Position) -> Label:
        """What it says of a position, from Black's side and before komi."""
        return self._teacher.label([position.by_area()])[0].label

    def move(self, position: Position) -> str:
        """Its likeliest."""
        return position.board.vertex_at(int(self.label(position).policy.argmax()))

    def losses(self, game: Game) -> Array:
        """What each move loses."""
        numbers = range(game.first_number, game.last_number + 2)
        boards = [Position.of(game, number).by_area() for number in numbers]
        leads = [each.label.lead - each.komi for each in self._teacher.label(boards)]
        return -np.diff(leads) * SIGNS[[each.colour for each in game.moves]]

    def ownership_after(self, position: Position, move: str) -> Array:
        """From the mover's side, after a few more moves."""
        later = position.after(move)
        for _ in range(FOLLOWED):
            later = later.after(self.move(later))
        return position.sign * self.label(later).ownership


def verdicts(
    game: Game, mistakes: list[Mistake], coach: Coach, judge: Judge
) -> Iterator[tuple[str, float]]:
    """Each figure's name with one observation of it."""
    losses = judge.losses(game)
    told = {number - game.first_number for each in mistakes for number in each.episode}
    yield "Mistakes listed in a game", len(mistakes)
    for side in Colour:
        own = np.where([each.colour == side for each in game.moves], losses, -np.inf)
        yield "A player's worst move is told", own.argmax() in told
    for each in mistakes:
        position, loss = Position.of(game, each.move), losses[each.move - game.first_number]
        yield "Mistakes that are real", loss >= np.quantile(losses, 1 - WORST)
        yield "Moves in an episode", len(each.episode)
        yield "Mistakes with stakes", each.stakes is not None
        if each.stakes:
            held, kept = (judge.ownership_after(position, at) for at in (each.vertex, each.better))
            places = list(map(position.board.index_of, each.stakes.stones))
            yield "Stakes that are true", (kept - held)[places].mean() >= LEAST_DIFFERENCE
        yield "Mistakes that are set as problems", bool(problem := problem_from(game, each, coach))
        if problem:
            asked = Position.of(game, problem.mistake.move)
            move = judge.move(asked._replace(board=asked.board.with_stones([], None)))
            yield "Problems that accept the network's move", move in problem.answers


def drawn(archive: str, count: int) -> list[Game]:
    """Always the same games."""
    games = [game for game in read_games(archive) if 4 * game.move_count > game.width * game.height]
    return random.Random(0).sample(games, count)


def measure(games: list[Game], judge: Judge) -> None:
    """Print each figure's mean, with its standard error and its number of cases."""
    size, figures = (games[0].width, games[0].height), defaultdict[str, list[float]](list)
    model, value = MoveEvaluator.load(size=size), StateEvaluator.load(size=size)
    for game in games:
        start, coach = time.process_time(), coach_for(game, model, value)
        review = review_game(game, model, value, LISTED, coach=coach, workers=Workers(1))
        figures["Seconds of CPU for a review"].append(time.process_time() - start)
        for name, figure in verdicts(game, mistakes_in(review), coach, judge):
            figures[name].append(figure)
    for name, each in figures.items():
        error = np.std(each) / np.sqrt(len(each))
        print(f"{name}: {np.mean(each):.3f} ± {error:.3f}, of {len(each)}")


if __name__ == "__main__":
    measure(drawn(sys.argv[1], int(sys.argv[3]) if sys.argv[3:] else 40), Judge(sys.argv[2]))
