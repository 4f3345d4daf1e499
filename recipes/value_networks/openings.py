"""Gather the games from which the labelled lines start, into a file for each size of board.

    python -m recipes.value_networks.openings GAMES FOLDER

GAMES is the folder of the archives. A size that has no archive gets games drawn from the gammas.
"""

import random
import sys
from pathlib import Path

import numpy as np

from haengma.kernels import Array
from haengma.policy import MoveEvaluator
from haengma.records import read_games
from haengma.records.game import steps_of
from haengma.rules import Board
from haengma.rules.grid import PASS

# By size: each archive, and the most games to take from it.
ARCHIVES = {
    9: {"nine-train.tar.xz": 70_000},
    19: {
        "pro19-train.tar.gz": 20_000,
        "ranks-train.tar.xz": 18_000,
        "kyu-train.tar.xz": 6600,
        "tsumego-classic.zip": 2000,
    },
}
DRAWN_GAMES = {7: 4000, 11: 3000, 13: 3000}


def recorded_games(archive: Path, size: int, most: int) -> list[Array]:
    """The steps of a fair sample of its games of one size, up to the first pass."""
    games = [game for game in read_games(archive) if (game.width, game.height) == (size, size)]
    chosen = random.Random(0).sample(games, min(most, len(games)))
    return [game.steps[np.cumsum(game.steps["point"] == PASS) == 0] for game in chosen]


def drawn_games(size: int, count: int) -> list[Array]:
    """The steps of games in which each move is drawn by its probability."""
    model, generator, games = MoveEvaluator.load("linear", size), np.random.default_rng(size), []
    for _ in range(count):
        board = Board(size)
        for _ in range(size * size * 7 // 8):
            totals = model.probabilities(board).cumsum()
            move = board.vertex_at(int(totals.searchsorted(generator.random() * totals[-1])))
            if move == "pass":
                break
            board.play(move)
        games.append(steps_of(board))
    return games


def save(folder: Path, size: int, games: list[Array]) -> None:
    """Write the games of one size."""
    lengths = [len(steps) for steps in games]
    np.savez(folder / f"openings-{size}.npz", steps=np.concatenate(games), lengths=lengths)


def load(folder: Path, size: int) -> list[Array]:
    """The reverse of `save`."""
    with np.load(folder / f"openings-{size}.npz") as file:
        return np.split(file["steps"], file["lengths"].cumsum()[:-1])


def main(archives: Path, folder: Path) -> None:
    """Make all the files."""
    folder.mkdir(parents=True, exist_ok=True)
    for size, sources in ARCHIVES.items():
        parts = [recorded_games(archives / name, size, most) for name, most in sources.items()]
        save(folder, size, [steps for part in parts for steps in part])
    for size, count in DRAWN_GAMES.items():
        save(folder, size, drawn_games(size, count))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
