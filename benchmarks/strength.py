"""Play 9x9 games between two GTP engines, each opening with both colours.

    python benchmarks/strength.py "haengma gtp --seconds 0.1" "haengma gtp --player go1" 100

An opening is four moves drawn from the shipped model. Komi is 7.5, and every stone counts as alive.
"""

import math
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from haengma.rules import Board, Colour
from haengma.search import Player

SIZE, OPENING_MOVES, MOST_MOVES = 9, 4, 1000


def ask(engine: subprocess.Popen[str], command: str) -> str:
    """Send a command that has a reply of one line."""
    assert engine.stdin and engine.stdout
    print(command, file=engine.stdin, flush=True)
    reply, _ = engine.stdout.readline(), engine.stdout.readline()
    if not reply.startswith("="):
        raise RuntimeError(f"{engine.args!r} answered {command} with {reply!r}")
    return reply[1:].strip()


def winner(black: subprocess.Popen[str], white: subprocess.Popen[str], opening: int) -> Colour:
    """Referee one game. An illegal move, or a game that does not end, is an error."""
    board, opener = Board(SIZE), Player("sample", seed=opening)
    for _ in range(OPENING_MOVES):
        board.play(opener.choose_move(board))
    for engine in (black, white):
        plays = [f"play {colour} {vertex}" for colour, vertex in board.moves]
        for command in (f"boardsize {SIZE}", "clear_board", f"komi {board.komi}", *plays):
            ask(engine, command)
    for _ in range(MOST_MOVES):
        colour = board.to_move
        mover, other = (black, white) if colour == Colour.BLACK else (white, black)
        vertex = ask(mover, f"genmove {colour}")
        if vertex.lower() == "resign":
            return colour.opponent
        board.play(vertex)
        ask(other, f"play {colour} {vertex}")
        if board.is_over():
            return Colour.BLACK if board.score() > 0 else Colour.WHITE
    raise RuntimeError(f"the game from opening {opening} does not end")


def wins(commands: list[str], colour: Colour, openings: int) -> int:
    """How often the first engine wins with one colour."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen(shlex.split(commands[0]), **pipes) as first,
        subprocess.Popen(shlex.split(commands[1]), **pipes) as second,
    ):
        pair = (first, second) if colour == Colour.BLACK else (second, first)
        return sum(winner(*pair, opening) == colour for opening in range(openings))


def wilson_interval(won: int, games: int, z: float = 1.96) -> tuple[float, float]:
    """The 95% interval of a winning rate."""
    centre, spread = won + z * z / 2, z * math.sqrt(won * (games - won) / games + z * z / 4)
    return (centre - spread) / (games + z * z), (centre + spread) / (games + z * z)


if __name__ == "__main__":
    openings = int(sys.argv[3]) // 2
    with ThreadPoolExecutor(2) as pool:
        as_black, as_white = pool.map(lambda colour: wins(sys.argv[1:3], colour, openings), Colour)
    low, high = wilson_interval(as_black + as_white, 2 * openings)
    print(f"{as_black + as_white} of {2 * openings} ({as_black} as Black): {low:.0%} to {high:.0%}")
