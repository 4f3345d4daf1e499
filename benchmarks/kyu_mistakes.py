"""Whether the player `human` loses as much as people of its rank do, in their own positions.

    python benchmarks/kyu_mistakes.py ARCHIVE NETWORK.bin.gz POSITIONS STATED RANK…

The POSITIONS are those of people whose rank in the records is within two stones of STATED. Each
RANK of the player moves in them too, and KataGo's network, without a search, judges all the moves.
"""

import random
import sys

import numpy as np
from reviews import Judge

from haengma.player import Player
from haengma.records import read_games
from haengma.records.ranks import as_rating, stated_ratings
from haengma.study.analysts import Position

BLUNDER = 10  # points


def main(archive: str, network: str, count: int, stated: str, ranks: list[str]) -> None:
    """Print a line for the people, and one for each rank."""
    judge, players = Judge(network), [Player("human", rank=rank, seed=0) for rank in ranks]
    turns = [
        (game, number)
        for game in read_games(archive)
        for colour, rating in stated_ratings(game).items()
        if rating is not None and abs(rating - as_rating(stated)) <= 2
        for number, move in game.choices.items()
        if move.colour == colour
    ]
    rows = []
    for game, number in random.Random(0).sample(turns, count):
        position = Position.of(game, number)
        moves = [game.choices[number].vertex, *(it.choose_move(position.board) for it in players)]
        leads = {move: judge.label(position.after(move)).lead for move in set(moves)}
        before = judge.label(position).lead
        rows.append([position.sign * (before - leads[move]) for move in moves])
    for who, losses in zip([f"People of {stated}", *ranks], np.transpose(rows), strict=True):
        error = np.std(losses - np.array(rows)[:, 0]) / np.sqrt(count)
        print(
            f"{who}: {losses.mean():.2f} points a move (± {error:.2f} against the people),"
            f" and {BLUNDER} or more in {np.mean(losses >= BLUNDER):.1%} of the moves."
        )


if __name__ == "__main__":
    main(*sys.argv[1:3], int(sys.argv[3]), sys.argv[4], sys.argv[5:])
