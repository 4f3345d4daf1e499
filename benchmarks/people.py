"""The player `human`: whether a higher rank beats a lower one, and what `profile` makes of each.

    python benchmarks/people.py GAMES SIZE RANK RANK…

Each rank plays so many GAMES against the next one, with either colour in turn.
"""

import dataclasses
import itertools
import sys

from haengma import Workers
from haengma.player import Player, final_status
from haengma.records import Game
from haengma.records.game import winner_of
from haengma.rules import Board
from haengma.study.coach.profiles import estimate_ranks, interval_in_words


def play(job: tuple[int, tuple[str, str]], size: int) -> Game:
    """One game, to two passes or a resignation."""
    (seed, ranks), board = job, Board(size)
    players = [
        Player("human", rank=rank, seed=2 * seed + n, resigns=True) for n, rank in enumerate(ranks)
    ]
    while (
        not board.is_over()
        and (move := players[len(board.moves) % 2].choose_move(board)) != "resign"
    ):
        board.play(move)
    winner = winner_of(final_status(board).score) if board.is_over() else board.to_move.opponent
    return dataclasses.replace(
        Game.from_board(board, black=ranks[0], white=ranks[1]), winner=winner
    )


def main(count: int, size: int, ranks: list[str]) -> None:
    """Print the matches, and then the profiles."""
    games = []
    for pair in itertools.pairwise(ranks):
        jobs = [(len(games) + n, pair[:: -1 if n % 2 else 1]) for n in range(count)]
        games += (match := list(Workers().map(play, jobs, size)))
        wins = sum(
            game.winner and (game.black, game.white)[game.winner - 1] == pair[1] for game in match
        )
        passed = sum(game.board().is_over() for game in match)
        print(
            f"{pair[1]} beats {pair[0]} in {wins} of {count}; {passed} end in two passes.",
            flush=True,
        )
    for each in sorted(estimate_ranks(games), key=lambda each: ranks.index(each.player)):
        print(f"{each.player} is profiled at {each.rating:.1f}, {interval_in_words(each)}.")


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
