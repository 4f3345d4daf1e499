"""Where a model goes wrong: its scores by the kind of move played, and its worst positions.

    python benchmarks/mistakes.py ARCHIVE MODEL [GAMES]

Use games that are not a test set, since what is seen here shapes the features.
"""

import heapq
import itertools
import math
import statistics
import sys
from collections import defaultdict
from collections.abc import Iterator

from haengma.features.history import distance_between
from haengma.policy import MoveEvaluator
from haengma.policy.move_evaluator import legal_strengths
from haengma.records import read_games
from haengma.rules import Board, is_self_atari
from haengma.rules.atari import is_capture_or_escape
from haengma.rules.board import point_of

WORST = 10


def kinds_of(board: Board, vertex: str) -> Iterator[str]:
    """The rows of the table that a move counts in."""
    yield "any move"
    if board.moves and board.moves[-1].vertex != "pass":
        far = distance_between(point_of(board, vertex), point_of(board, board.moves[-1].vertex))
        yield f"at distance {'2 to 4' if far <= 4 else '5 to 9' if far <= 9 else '10 or more'}"
    if is_capture_or_escape(board.state, point_of(board, vertex)):
        yield "a capture or an escape"
    if is_self_atari(board, vertex):
        yield "a self-atari"
    if board.state.ko_point > 1:
        yield "a ko threat"


def main(archive: str, name: str, count: str = "100") -> None:
    """Print a Markdown table, and the commands that explain the worst positions."""
    losses, hits, surprises = defaultdict(list), defaultdict(int), []
    games = list(itertools.islice(read_games(archive), int(count)))
    model = MoveEvaluator.load(name, (games[0].width, games[0].height))
    for index, game in enumerate(games, 1):
        for number, move in enumerate(game.moves, 1):
            board = game.board(number)
            strengths = legal_strengths(model, board)
            if move.vertex != "pass" and move.vertex in strengths:
                loss = math.log(sum(strengths.values()) / strengths[move.vertex])
                surprises.append((loss, index, number))
                for kind in kinds_of(board, move.vertex):
                    losses[kind].append(loss)
                    hits[kind] += strengths[move.vertex] == max(strengths.values())

    print(
        "| The move played is | Moves | Top 1 | Log-evidence | Of the loss |\n|---|--:|--:|--:|--:|"
    )
    for kind, each in sorted(losses.items()):
        moves, loss = len(each) / len(surprises), sum(each) / sum(losses["any move"])
        top1, evidence = hits[kind] / len(each), -statistics.mean(each)
        print(f"| {kind} | {moves:.1%} | {top1:.1%} | {evidence:.2f} | {loss:.1%} |")
    for _, index, number in heapq.nlargest(WORST, surprises):
        print(f"haengma explain {archive} --game {index} --move {number} --model {name}")


if __name__ == "__main__":
    main(*sys.argv[1:])
