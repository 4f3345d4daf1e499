"""The CPU time of each command and of the library's calls, on a small input and on a large one.

    python benchmarks/speed.py GAMES [ROW…] [--against CHECKOUT] [--rounds N] [--small | --large]

A command is timed whole, on a warm compile cache unless its name begins with `first`. The row
`library` stands for all the calls. Another checkout, such as one of `git worktree add ../released
b85fbc1`, takes turns with this one. Each figure is the best of the rounds.
"""

import argparse
import contextlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from measure import HAENGMA, measure

HERE = Path(__file__).resolve().parents[1]
TEST, TRAIN, NINE = "{games}/pro19-test.zip", "{games}/pro19-train.tar.gz", "{games}/nine-test.zip"
ENGINE = shlex.quote(shlex.join([*HAENGMA, "gtp", "--evaluations", "16"]))
INVASION = "'......#/......#/..X...#/...O..#/......#/......#/#######'"

# The words that both inputs share, then the small one's and the large one's. After < comes what is
# typed, with ; between its lines.
COMMANDS: dict[str, tuple[str, str | None, str | None]] = {
    "help": ("--help", "", None),
    "first-handshake": ("gtp", "< protocol_version; name; list_commands", None),
    "first-tour": ("tour", None, ""),
    "first-compile": ("compile", None, ""),
    "tour": ("tour", "", None),
    "games": ("games", f"{TEST} --limit 10", TRAIN),
    "harvest": ("harvest -o {out}.hgm", f"{TEST} --limit 100", TRAIN),
    "train": ("train -o {out}.hgm", f"{TEST} --limit 30", f"{TRAIN} --limit 3000"),
    "train-best": (f"train {NINE} --preset best -o {{out}}.hgm", "--limit 30", ""),
    **{
        f"evaluate-{model}": (f"evaluate {TEST} --model {model}", "--limit 1", limit)
        for model, limit in (("linear", ""), ("best", ""), ("deep", "--limit 20"))
    },
    "effects": (f"effects coulom {TEST} -o {{out}}.hgm", "--limit 10", ""),
    "weights": ("weights", "playout", "best --group neighbourhood"),
    "patterns": ("patterns", "coulom", "best --sort effect --top 200"),
    "report": ("report -o {out}.html", "playout", f"best --games {TEST} --limit 100"),
    "compare": ("compare", "coulom playout --size 9", "best coulom"),
    "export": ("export -o {out}", "playout --format cmput455", "linear --format csv"),
    "explain": ("explain", f"{NINE} --move 10", f"{TEST} --move 120 --details --evaluations 200"),
    "review": ("review -o {out}.html", NINE, TEST),
    "profile": (f"profile {TEST} --player 'Cho Chikun'", "--limit 1", "--limit 20"),
    "index": ("index -o {out}.hgi", f"{TEST} --limit 10", TRAIN),
    "find-rare": (f"find {INVASION}", f"{TEST} --limit 10", "{index}"),
    "find-common": ("find XO", f"{TEST} --limit 10", "{index}"),
    "solve": ("solve --ko long-cycle", "--size 3", "--size 4"),
    "solve-written": ("solve --ko long-cycle -o {out}.sgf", "--size 3", "--size 4"),
    "solve-problem": ("solve {games}/tsumego.zip", "--nodes 1000", "--game 150 --nodes 500000"),
    "gtp": ("gtp --evaluations 100", "< boardsize 9; genmove b", "< genmove b; final_score"),
    "play": ("play --evaluations 100", "--size 9 < E5; resign", "--size 19 < D4; resign"),
    "match": (f"match {ENGINE} {ENGINE}", "--size 5 --games 2", "--size 9 --games 4"),
    "selfplay": ("selfplay -o {out} --evaluations 16", "--games 1 --size 5", "--games 4 --size 9"),
    "train-value": (f"train-value {NINE} -o {{out}}.hgm", "--limit 20", ""),
    "improve": ("improve {out} --rounds 1 --games 2 --steps 10 --evaluations 8", "--size 5", None),
    "count": ("count", "tictactoe", "go --size 3x3 --legal"),
    "puzzle": ("puzzle", "8 6 7 2 5 4 3 0 1", "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3"),
}
# What must be no worse than before, by a part of a row's name: a key of the command's JSON.
RESULTS = {"evaluate": "log_evidence", "harvest": "patterns", "find": "occurrences"}

# The small input is a game on 9x9, and the large one a game on 19x19. `board` is in its middle.
SET_UP = """
import itertools, pickle
from haengma import Workers
from haengma.patterns import PatternDatabase, name_move
from haengma.player import final_status
from haengma.policy import MoveEvaluator, Playouts
from haengma.records import read_game, read_games, to_sgf
from haengma.rules import Board, is_in_ladder, unconditionally_alive
from haengma.search import Limits, Searcher
from haengma.study import Shape, find_shape
from haengma.value import StateEvaluator

games = list(itertools.islice(read_games(archive), 10))
game, size, one = games[0], games[0].width, Workers(1)
board, end = game.board(len(game.moves) // 2, ko="positional"), game.board()
stone, move = board.moves[-1].vertex, game.moves[len(board.moves)].vertex
linear, best = MoveEvaluator.load("linear", size), MoveEvaluator.load("best", size)
value, playouts = StateEvaluator.load("network", size), Playouts(size=size, seed=0)

def through_the_game(ask):
    now = game.board(1)
    for colour, vertex in game.moves:
        ask(now)
        now.play(vertex, colour)
"""
CALLS = (
    "Board(size)",
    "board.play(move); board.undo()",
    "board.copy()",
    "board.position_key()",
    "board.legal_mask()",
    "board.legal_moves()",
    "board.stone_array()",
    "board.stones(board.to_move)",
    "board.liberties(stone)",
    "board.with_stones([stone], None)",
    "board.score()",
    "board.to_svg()",
    "pickle.loads(pickle.dumps(board))",
    "is_in_ladder(board, stone)",
    "unconditionally_alive(end, end.to_move)",
    "read_game(archive)",
    "game.moves",
    "game.board(20)",
    "to_sgf(game)",
    "name_move(board, move)",
    "best.patterns.match(board, move)",
    "PatternDatabase.harvest(games, workers=one)",
    "find_shape(Shape.parse('XO/OX'), games, workers=one)",
    "MoveEvaluator.load('best', size).probabilities(board)",
    "through_the_game(linear.probabilities)",
    "through_the_game(best.probabilities)",
    "linear.evaluate(games, workers=one)",
    "best.evaluate(games, workers=one)",
    "linear.feature_matrix(games[:1])",
    "linear.rank_moves(board, top=5)",
    "linear.rank_moves(board)",
    "best.interactions(board, move)",
    "best.explain(board)",
    "best.weights('capture')",
    "playouts.scores(Board(size), 100)",
    "value.values(board)",
    "value.assess(board)",
    "Searcher(best).search(board, Limits(evaluations=20))",
    "final_status(end)",
)


def time_calls(archive: str, calls: list[str]) -> Iterator[float]:
    """Each call's seconds, in this process. It is made once before the clock starts."""
    names: dict[str, Any] = {"archive": archive}
    exec(SET_UP, names)
    for call in calls:
        timer = timeit.Timer(call, timer=time.process_time, globals=names)
        timer.timeit(1)
        count = int(0.02 / max(timer.timeit(1), 1e-6)) + 1
        yield min(timer.repeat(2, count)) / count


class Checkout:
    """A version of Haengma, with a folder for what it writes."""

    def __init__(self, path: Path, games: Path, scratch: Path) -> None:
        self.path, self._games, self._scratch = path, games, scratch

    def run(self, name: str, line: str) -> tuple[float, str]:
        """A command's CPU time, and what there is to say of its memory and its result."""
        index = self._scratch / "games.hgi"
        if "{index}" in line and not index.exists():
            self.run("index", f"index {TRAIN} -o {shlex.quote(str(index))}")
        key = next((key for part, key in RESULTS.items() if part in name), None)
        command, _, typed = line.partition("<")
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            places = {"games": self._games, "index": index, "out": Path(folder, "out")}
            words = [word.format(**places) for word in shlex.split(command)]
            cost = measure(
                *words,
                *(["--json"] if key else []),
                typed=typed.replace(";", "\n") + "\n",
                checkout=self.path,
                cache=Path(folder, "cache") if name.startswith("first") else None,
            )
        result = f", {json.loads(cost.output)[key]:,.8g}" if key else ""
        return cost.cpu_seconds, f" ({cost.mebibytes:,.0f} MiB{result})"

    def time_calls(self, archive: str, calls: list[str]) -> list[float]:
        """As the function of that name does, in a process that takes the package from here."""
        code = "import speed, sys; print(*speed.time_calls(sys.argv[1], sys.argv[2:]))"
        command = [sys.executable, "-c", code, archive.format(games=self._games), *calls]
        environment = os.environ | {"PYTHONPATH": str(Path(__file__).resolve().parent)}
        printed = subprocess.check_output(command, cwd=self.path, env=environment)
        return list(map(float, printed.split()))


def print_row(name: str, size: str, best: list[tuple[float, str]]) -> None:
    """With this checkout's figure last, and then how many times as fast it is."""
    cells = [in_words(seconds) + note for seconds, note in best]
    ratio = [f"{best[0][0] / best[1][0]:.2f}"] if len(best) > 1 else []
    print("|", " | ".join([f"`{name}`", size, *cells, *ratio]), "|", flush=True)


def in_words(seconds: float) -> str:
    """To three digits."""
    unit, factor = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{float(f'{seconds * factor:.3g}'):g} {unit}"


def print_command(name: str, sizes: list[str], checkouts: list[Checkout], rounds: int) -> None:
    """A row for each of the sizes that it has."""
    shared, small, large = COMMANDS[name]
    inputs = {"small": small, "large": large}
    lines = {size: f"{shared} {inputs[size]}" for size in sizes if inputs[size] is not None}
    for checkout in checkouts if lines and not name.startswith("first") else ():
        checkout.run(name, f"{shared} {small}")  # this compiles
    for size, line in lines.items():
        runs = [[each.run(name, line) for each in checkouts] for _ in range(rounds)]
        print_row(name, size, list(map(min, zip(*runs, strict=True))))


def print_calls(calls: list[str], sizes: list[str], checkouts: list[Checkout], rounds: int) -> None:
    """A row for each call and size."""
    for size in sizes if calls else ():
        archive = NINE if size == "small" else TEST
        runs = [[each.time_calls(archive, calls) for each in checkouts] for _ in range(rounds)]
        for number, call in enumerate(calls):
            best = [min(run[side][number] for run in runs) for side in range(len(checkouts))]
            print_row(call, size, [(seconds, "") for seconds in best])


def main() -> None:
    """Print one Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("games", type=Path)
    parser.add_argument("rows", nargs="*", default=[*COMMANDS, "library"])
    parser.add_argument("--against", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    for size in ("small", "large"):
        parser.add_argument(f"--{size}", dest="sizes", action="append_const", const=size)
    options = parser.parse_intermixed_args()
    if unknown := set(options.rows) - {*COMMANDS, *CALLS, "library"}:
        parser.error(f"no row {min(unknown)!r}: name a call, library, {', '.join(COMMANDS)}")
    sizes, paths = options.sizes or ["small", "large"], [*filter(None, [options.against]), HERE]
    columns = ["Before", "Now", "Times as fast"] if options.against else ["CPU time"]
    print(f"| Work | Input | {' | '.join(columns)} |\n|---|---|{'--:|' * len(columns)}")
    with contextlib.ExitStack() as stack:
        folders = [Path(stack.enter_context(tempfile.TemporaryDirectory())) for _ in paths]
        games = options.games.resolve()
        checkouts = [Checkout(path, games, each) for path, each in zip(paths, folders, strict=True)]
        for name in filter(COMMANDS.__contains__, options.rows):
            print_command(name, sizes, checkouts, options.rounds)
        calls = [each for each in CALLS if {each, "library"} & set(options.rows)]
        print_calls(calls, sizes, checkouts, options.rounds)


if __name__ == "__main__":
    main()
