"""How many of the purposes of moves a KataGo network supports. It needs the `train` extra.

    python benchmarks/purposes.py ARCHIVE JUDGE.bin.gz [PURPOSES]

It reads moves that were played, three from each game, until it has so many PURPOSES (200). The
judge sees the position after a purpose's line. It supports the purpose if it gives the mover most
of those stones: of each block for a connection, and for a cut, the cutting stone.

Then it counts how many captures, escapes and cuts, by their names, get a purpose, and times
`explain` with its five moves.
"""

import random
import sys
import time
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from haengma.learning.samples.network_teacher import NetworkTeacher
from haengma.naming import describe_move
from haengma.policy import MoveEvaluator
from haengma.reading.purposes import Purpose, purposes_of
from haengma.reading.purposes.purpose import stones_to_own
from haengma.records import Game, read_games
from haengma.rules import Board
from haengma.rules.grid import colour_sign

FROM_A_GAME = 3
NAMED = {"capture": "capture", "escape": "escape", "cut": "cut", "crosscut": "cut"}


def moves_of(games: list[Game], count: int) -> Iterator[tuple[Board, str]]:
    """Some stones of each game, with the positions in which they were played."""
    draw = random.Random(0)
    for game in draw.sample(games, len(games)):
        stones = [number for number, move in game.choices.items() if move.vertex != "pass"]
        for number in draw.sample(stones, min(count, len(stones))):
            board = game.position(number)
            board.to_move, vertex = game.choices[number]
            if board.is_legal(vertex):
                yield board, vertex


def support_for(purpose: Purpose, board: Board, judge: NetworkTeacher) -> float:
    """The mover's ownership of the stones after the line, from -1 to 1."""
    after = board.copy()
    for vertex in purpose.line:
        after.play(vertex)
    ownership = colour_sign(board.to_move) * judge.label([after])[0].label.ownership
    parts = stones_to_own(board, purpose)
    return min(ownership[list(map(board.index_of, part))].mean() for part in parts)


def check(games: list[Game], judge: NetworkTeacher, count: int) -> None:
    """Print the share that is supported, by kind."""
    supported, moves, with_one = defaultdict[str, list[bool]](list), 0, 0
    for board, vertex in moves_of(games, FROM_A_GAME):
        purposes = purposes_of(board, vertex)[: count - len(supported["all"])]
        moves, with_one = moves + 1, with_one + bool(purposes)
        for purpose in purposes:
            is_supported = support_for(purpose, board, judge) > 0
            for kind in ("all", f"{purpose.kind}{' (threat)' * purpose.is_threat}"):
                supported[kind].append(is_supported)
        if len(supported["all"]) == count:
            break
    print(f"{with_one} of {moves} moves have a purpose. The judge supports:")
    for kind, each in sorted(supported.items()):
        print(f"  {kind}: {sum(each)} of {len(each)}")


def cover(games: list[Game], count: int) -> None:
    """Print the share of each name that gets a purpose. The taking of a ko is counted apart."""
    found = defaultdict[str, list[bool]](list)
    for board, vertex in moves_of(games, 10 * FROM_A_GAME):
        names = [each.name for each in describe_move(board, vertex)]
        name = (
            "ko capture"
            if "ko capture" in names
            else next(filter(None, map(NAMED.get, names)), None)
        )
        if name and len(found[name]) < count:
            found[name].append(bool(purposes_of(board, vertex)))
        if all(len(found[each]) == count for each in NAMED.values()):
            break
    for name, each in sorted(found.items()):
        print(f"{name}: {sum(each)} of {len(each)} have a purpose")


def time_explanations(games: list[Game], count: int) -> None:
    """The first is not counted, as it loads the models."""
    model, seconds = MoveEvaluator.load(), []
    for board, _ in moves_of(games[: count + 1], 1):
        start = time.process_time()
        model.explain(board, 5)
        seconds.append(time.process_time() - start)
    print(f"Five moves take {np.mean(seconds[1:]):.2f} s, and at most {max(seconds[1:]):.2f} s.")


def main(archive: str, judge: str, purposes: str = "200") -> None:
    """All three parts."""
    games, count = list(read_games(archive)), int(purposes)
    check(games, NetworkTeacher(judge), count)
    cover(games, count // 2)
    time_explanations(games, count // 2)


if __name__ == "__main__":
    main(*sys.argv[1:])
