"""What kinds of error decide the games that Haengma lost in a match. It needs the `train` extra.

    python benchmarks/lost_games.py MATCH_FOLDER TEACHER.bin.gz

The teacher judges every position, without a search. The *turning point* of a game is the stretch of
six moves over which Haengma's chance to win fell most. Prints a line for each game, and the counts.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

from haengma.learning.samples.network_teacher import NetworkTeacher
from haengma.player import Player
from haengma.records import Game, read_games
from haengma.rules import Colour
from haengma.rules.board import SIGNS, all_points
from haengma.rules.grid import NO_POINT

STRETCH = 6  # moves
SLOW_FALL = 0.2  # of the chance to win: a game with no larger fall has no turning point
STONES = 3  # that must change owner, for a fall to be a matter of life and death


def error_of(game: Game, side: Colour, teacher: NetworkTeacher, player: Player) -> tuple[str, str]:
    """Its kind, and the details."""
    boards = [game.board(move, ko="positional") for move in range(1, game.move_count + 1)]
    labels, sign = [each.label for each in teacher.label(boards)], SIGNS[side]
    chances = np.array([0.5 + sign * (label.win - 0.5) for label in labels])
    turns = [n for n, board in enumerate(boards[:-STRETCH]) if board.to_move == side]
    start = max(turns, key=lambda n: chances[n] - chances[n + STRETCH])
    board, before, after = boards[start], labels[start], labels[start + STRETCH]
    fall = f"{chances[start]:.0%} to {chances[start + STRETCH]:.0%} from move {start + 1}"
    if chances[start] - chances[start + STRETCH] < SLOW_FALL:
        return "no turning point", f"{chances[4]:.0%} after the drawn opening; at most {fall}"

    tried = player.searcher(board).priors(board)
    better = board.vertex_at(int(before.policy.argmax()))
    details = f"{fall}; the teacher's {better} is {'searched' if better in tried else 'pruned'}"
    is_stone = boards[start + STRETCH].state.colour[all_points(board)] != 0
    lost = np.sum(is_stone * np.maximum(sign * (before.ownership - after.ownership), 0)) / 2
    if any(each.state.ko_point != NO_POINT for each in boards[start : start + STRETCH + 1]):
        return "a ko", details
    if lost >= STONES:
        return "life and death", details
    filled = board.state.stone_count / (board.width * board.height)
    return (
        "the opening" if filled < 0.2 else "the middle game" if filled < 0.45 else "the endgame",
        details,
    )


def main(folder: str, network: str) -> None:
    """Haengma is the first engine, which has Black in the odd games."""
    teacher, player, kinds = NetworkTeacher(network), Player(), Counter[str]()
    for file in sorted(Path(folder).glob("*.sgf")):
        (game,), side = read_games(file), Colour.BLACK if int(file.stem[-1]) % 2 else Colour.WHITE
        if game.winner == side.opponent:
            kind, details = error_of(game, side, teacher, player)
            kinds[kind] += 1
            print(f"{file.name}, {game.result}: {kind}: {details}")
    print(f"Lost games: {kinds.total()}.", *(f"{n} by {kind}." for kind, n in kinds.most_common()))


if __name__ == "__main__":
    main(*sys.argv[1:])
