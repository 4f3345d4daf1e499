"""`haengma compile`: fill the compile cache, by running a tiny job of every kind."""

import contextlib
import io
import itertools
import operator
import pickle
import sys
import tempfile
import time
from pathlib import Path

from typer import Context

import haengma
from haengma.errors import HaengmaError
from haengma.shipped import VALUES
from haengma.text import printable
from haengma.tools import SAMPLE
from haengma.tools.commands import run_command
from haengma.tools.display.console import Report
from haengma.tools.lifetime import importing

_GAMES = "games.sgf --jobs 1"
_TRAIN = f"train {_GAMES} -o model --held-out 0.3 --epochs 1"
_SELF_PLAY = "selfplay --size 5 --games 1 --evaluations 4 --jobs 1"
_PROBLEM = "(;SZ[9]PL[B]AB[ag:eg][eh:ei]AW[ah:dh][di])"
_LADDER = "(;SZ[9]PL[B]AB[ed][fc][ge]AW[fd])"
# Numba compiles what is called, so these must between them call every kernel that a user can.
_JOBS = {
    "the rules and the patterns": [f"harvest {_GAMES} -o patterns --whole-boards"],
    # A group of over 256 levels is stored in another type, for which the kernels compile again.
    "the fit of gammas": [f"{_TRAIN} --with reply"],
    "every feature group": [f"{_TRAIN} --preset linear --with {{all_groups}}"],
    "the interactions": [f"{_TRAIN} --preset best --interaction-epochs 1"],
    "the search": [f"explain games.sgf --move 9 --nodes 20 --value {value}" for value in VALUES]
    + ["explain games.sgf --move 9 --model deep"],
    "the purposes of moves": ["explain games.sgf --move 50"],
    "the player": ["gtp --nodes 20"],
    "the tools for study": [
        f"index {_GAMES} -o index",
        "find X./.. index --depth 2",
        f"export model --format mm -o teams --games {_GAMES}",
        "compare model model",
    ],
    "the solver": ["solve --size 2 -o proof.sgf", "solve problem.sgf --nodes 5000"],
    "the training of state evaluators": [
        f"{_SELF_PLAY} --samples samples -o played.sgf",
        "train-value samples -o value --steps 1 --layers 2 --jobs 1",
        f"train-value {_GAMES} -o value --epochs 1",
    ],
    "the classroom, and building its pattern databases": [
        *(f"puzzle 1 0 {' '.join(map(str, range(2, side * side)))}" for side in (2, 3, 4)),
    ],
}
_GTP = b"""boardsize 9
fixed_handicap 2
attack C3
connect C3 G7
genmove white
final_score
haengma-safety
haengma-eyes
attack C3
connect C3 G7
owl_attack C3
"""


def run(context: Context) -> Report:
    """Haengma compiles each part of itself when that is first used, and keeps the result in a
    cache. Run this once when you set up a GUI, an image or a cluster. The variable HAENGMA_CACHE
    chooses the cache's folder. Feature groups of your own are never cached.
    """
    with importing():
        from haengma import storage
        from haengma.features.catalogue import BUILT_IN
        from haengma.records import read_games, to_sgf

    cache, start = _writable_cache(), time.monotonic()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        games = "".join(map(to_sgf, itertools.islice(read_games(SAMPLE), 8)))
        for name, text in {"games": games, "problem": _PROBLEM, "ladder": _LADDER}.items():
            storage.write_atomically(f"{name}.sgf", text.encode())
        for number, (task, lines) in enumerate(_JOBS.items(), 1):
            print(f"{number:2}/{len(_JOBS)}  Compiling {task}", file=sys.stderr, flush=True)
            for line in lines:
                _run_unseen(context, line.format(all_groups=",".join(sorted(BUILT_IN))))
                _require_kept()
        _call_the_library()
    _require_kept()
    seconds = time.monotonic() - start
    yield {"cache": str(cache), "seconds": seconds}
    yield f"Everything is compiled, after {seconds:.0f} s. The cache is in {printable(cache)}."


def _call_the_library() -> None:
    """These have kernels that no command needs, or only one that takes long."""
    import numpy as np

    from haengma.naming import describe_move
    from haengma.network.encoding import PointInput
    from haengma.network.quantisation import calibrate
    from haengma.policy import Playouts
    from haengma.records import read_game
    from haengma.rules import Board
    from haengma.search import PolicyValue
    from haengma.value import StateEvaluator

    for name, move in {"games": 50, "problem": 1, "ladder": 1}.items():
        board = read_game(f"{name}.sgf").board(move)
        for vertex in board.legal_moves():
            describe_move(board, vertex)
    calibrate(StateEvaluator.load(size=5).weights, [np.zeros((1, 1), PointInput.dtype)])
    board = Board(2)
    Playouts(size=2).play(board)
    PolicyValue().evaluate(board)
    StateEvaluator.from_function(lambda board: 0).values(board)
    operator.contains({board}, pickle.loads(pickle.dumps(board)))  # it is hashed, and compared


def _writable_cache() -> Path:
    """Other commands do without a cache that they cannot write. This one would work in vain."""
    from haengma.kernels.cache import cache_root, folders_for

    root = cache_root()
    try:
        root.mkdir(parents=True, exist_ok=True)
        for folder in (root, *folders_for(Path(haengma.__file__).parent, root).values()):
            tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise _unwritable(error) from None
    return root


def _require_kept() -> None:
    from haengma.kernels.cache import failures

    if failures:
        raise _unwritable(failures[-1])


def _unwritable(error: OSError) -> HaengmaError:
    from haengma.kernels.cache import cache_root

    advice = "set HAENGMA_CACHE to a folder that you can write"
    return HaengmaError(f"cannot write the cache {cache_root()} ({error.strerror}): {advice}")


def _run_unseen(context: Context, line: str) -> None:
    """Run a command with its output hidden, and with some GTP as its input."""
    keyboard, sys.stdin = sys.stdin, io.TextIOWrapper(io.BytesIO(_GTP))
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            run_command(context, line)
    finally:
        sys.stdin = keyboard
