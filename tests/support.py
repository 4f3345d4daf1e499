"""Helpers for the tests: random games, symmetries, and ways to run programs."""

import contextlib
import random
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
from hypothesis import strategies as st

from haengma.policy import MoveEvaluator
from haengma.policy.measuring.named_moves import names_of
from haengma.records import Game, read_games
from haengma.rules import Board, Colour, IllegalMoveError, is_simple_eye
from haengma.rules.grid import COLUMN_LETTERS

HAENGMA = [sys.executable, "-m", "haengma"]
HANE = Path(__file__).parents[1] / "examples" / "hane.py"

# Black leads by 45 to 36 once B7 and H3 are taken off.
FINISHED = """
    . . . . X O . . .
    . . . . X O . . .
    . O . . X O . O .
    . . . . X O . . .
    X X X X X O O O O
    . . . . X O . . .
    . . X . X O . X .
    . . . . X O . . .
    . . . . X O . . .
"""
# The two blocks at the bottom left share A1 and E1. Whoever plays there loses.
SEKI = """
    . X . X X X O . O
    X X X X X X O O O
    . X . X X X O . O
    X X X X X X O O O
    X X X X X X O . O
    X X X X X X O O O
    X X X X X X X O .
    O O O O O O X O O
    . X X X . O X O .
"""


MARKUP = "</script><img src=x onerror=alert(1)><b>&amp;"


def puppet(*words):
    """The command line of the scripted engine."""
    return shlex.join(
        [sys.executable, "-S", str(Path(__file__).with_name("puppet.py")), *map(str, words)]
    )


def random_play(board, seed, moves=None):
    """Yields the board before each move of a random game in which eyes are kept."""
    chooser = random.Random(seed)
    for _ in range(moves or 3 * board.width * board.height):
        yield board
        legal = [
            each for each in board.legal_moves() if not is_simple_eye(board, each, board.to_move)
        ]
        board.play(chooser.choice(legal or ["pass"]))
        if board.is_over():
            return


def unruly_play(board, seed, steps):
    """Yields the board after each step of a game with undos, moves out of turn and repetitions."""
    chooser = random.Random(seed)
    for _ in range(steps):
        luck = chooser.random()
        if luck < 0.1 and board.moves:
            board.undo()
        elif luck < 0.15:
            board.to_move = board.to_move.opponent
        else:
            with contextlib.suppress(IllegalMoveError):
                colour = board.to_move.opponent if luck > 0.95 else None
                board.play(chooser.choice([*board.vertices(), "pass"]), colour, ko="basic")
        yield board


def random_board(width, height, seed, moves=None, **rules):
    board = Board(width, height, **rules)
    for _ in random_play(board, seed, moves):
        pass
    return board


def after(board, moves):
    """The board, once these moves are played."""
    for vertex in moves.split():
        board.play(vertex)
    return board


def coordinates(vertex):
    return COLUMN_LETTERS.index(vertex[0]), int(vertex[1:]) - 1


def vertex_at(column, row):
    return f"{COLUMN_LETTERS[column]}{row + 1}"


def turned(vertex, size, symmetry):
    """A vertex of a square board under one of its eight symmetries."""
    if vertex == "pass":
        return vertex
    column, row = coordinates(vertex)
    for _ in range(symmetry % 4):
        column, row = row, size - 1 - column
    return vertex_at(column, row) if symmetry < 4 else vertex_at(row, column)


def mirror_image(board, symmetry):
    """The same game under a symmetry, with the colours exchanged."""
    image = Board(board.width, ko=board.ko)
    for colour, vertex in board.moves:
        image.play(turned(vertex, board.width, symmetry), colour.opponent)
    return image


def drawn_game(models, size, moves, seed, habit=None):
    """Each side draws its moves from its model. Black takes only one in six that lack the habit."""
    board, chance = Board(size), np.random.default_rng(seed)
    while len(board.moves) < moves:
        chances = models[len(board.moves) % 2].probabilities(board)[:-1]
        move = board.vertex_at(chance.choice(len(chances), p=chances / chances.sum()))
        is_plain = habit is None or board.to_move == Colour.WHITE or habit in names_of(board, move)
        if is_plain or chance.random() < 1 / 6:
            board.play(move)
    return Game.from_board(board, black="Black player", white="White player")


def gammas_of(model):
    return model.model.gammas


def with_gammas(model, gammas):
    return MoveEvaluator(model.model._replace(gammas=gammas), model.evidence, {})


def levels_of(model, board, vertex):
    """A move's level in each group."""
    (move,) = (move for move in model.rank_moves(board) if move.vertex == vertex)
    return {weight.group: weight.level for weight in move.features}


def read(folder, data, name="game.sgf"):
    """The games and the skips in a file with these contents."""
    path = folder / name
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    skips = []
    return list(read_games(path, on_skip=skips.append)), skips


def damaged(data):
    """A strategy for these bytes with a few stretches replaced."""

    def edited(edits):
        result = bytearray(data)
        for place, length, insert in edits:
            start = int(place * len(data))
            result[start : start + length] = insert
        return bytes(result)

    inserts = st.binary(max_size=3) | st.sampled_from([b"(", b")", b"[", b"]", b"\\", b"\n", b"99"])
    places = st.integers(0, 999).map(lambda thousandths: thousandths / 1000)
    return st.lists(st.tuples(places, st.integers(0, 3), inserts), min_size=1, max_size=4).map(
        edited
    )


def vertices(game):
    return " ".join(move.vertex for move in game.moves)


def run_process(*words, **options):
    """Run the command line in a process of its own."""
    command = [*HAENGMA, *map(str, words)]
    return subprocess.run(command, capture_output=True, timeout=600, **{"text": True, **options})


class GtpProcess:
    def __init__(self, *command):
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)

    def __call__(self, command):
        print(command, file=self._process.stdin, flush=True)
        lines = []
        while line := self._process.stdout.readline().rstrip("\n"):
            lines.append(line)
        reply = "\n".join(lines)
        assert reply.startswith("="), (command, reply)
        return reply[1:].strip()

    def close(self):
        self._process.communicate("quit\n")
