"""Questions about the stones near the next move, in random positions of games and problems."""

import itertools
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from haengma.kernels import Array
from haengma.reading.canonical import Turned, turned
from haengma.reading.capture import CAPTURE
from haengma.reading.connection import CONNECTION
from haengma.reading.pursuit import Goal
from haengma.reading.survey import MANY
from haengma.records import Game, read_games
from haengma.rules import Board, Colour
from haengma.rules.grid import PASS, STRIDE, vertex_of

GAMES_PER_ARCHIVE = 4000
_PER_POSITION = 5
_NEAR = np.array([up * STRIDE + across for up in range(-3, 4) for across in range(-3, 4)])

Asker = Callable[[Sequence[Game], np.random.Generator], Iterator[Turned]]


def games_in(archives: Sequence[str]) -> list[Game]:
    """The first games of each, without those that end before a fight can start."""
    games = (itertools.islice(read_games(archive), GAMES_PER_ARCHIVE) for archive in archives)
    return [
        game for game in itertools.chain(*games) if game.move_count >= (1 if game.setup else 30)
    ]


def captures(games: Sequence[Game], random: np.random.Generator) -> Iterator[Turned]:
    """Blocks that have not yet escaped, with either side first."""
    for board, colours, blocks, stones in _positions(games, random):
        for stone in stones[board.state.liberties[blocks[stones]] < MANY][:_PER_POSITION]:
            seeker = Colour(colours[stone]).opponent
            yield turned(board, seeker, _either(random), _block(blocks, stone), [])


def connections(games: Sequence[Game], random: np.random.Generator) -> Iterator[Turned]:
    """Pairs of blocks of one colour that are near each other."""
    for board, colours, blocks, stones in _positions(games, random):
        for stone in stones[:_PER_POSITION]:
            near = stone + _NEAR
            friends = near[(colours[near] == colours[stone]) & (blocks[near] != blocks[stone])]
            if len(friends):
                both = _block(blocks, stone) + _block(blocks, random.choice(friends))
                yield turned(board, Colour(colours[stone]), _either(random), both, [])


def _positions(
    games: Sequence[Game], random: np.random.Generator
) -> Iterator[tuple[Board, Array, Array, Array]]:
    """Each with its colours and blocks by point, and the blocks near the next move, shuffled."""
    while True:
        game = games[random.integers(len(games))]
        number = int(random.integers(game.move_count))
        played = int(game.steps["point"][game.steps["is_move"]][number])
        if played != PASS:
            board = game.board(number + 1)
            blocks = board.state.block
            near = np.setdiff1d(blocks[played + _NEAR], [0]).astype(int)
            yield board, board.state.colour, blocks, random.permutation(near)


def _block(blocks: Array, stone: int) -> list[str]:
    return list(map(vertex_of, np.flatnonzero(blocks == blocks[stone]).tolist()))


def _either(random: np.random.Generator) -> Colour:
    return Colour.BLACK if random.random() < 0.5 else Colour.WHITE


QUESTIONS: dict[str, tuple[Goal, Asker]] = {
    "capture": (CAPTURE, captures),
    "connection": (CONNECTION, connections),
}
