"""`haengma compile`."""

import json
import os
import subprocess
import sys
from pathlib import Path

from haengma.features.catalogue import PRESETS
from haengma.kernels.cache import cache_root
from haengma.policy.fitting.methods import METHODS
from haengma.records import to_sgf
from haengma.shipped import VALUES

# A wrapper is loaded for each kernel and signature that is new to the process, whether or not it
# is on disk. So this finds a gap even if the cache is full.
WATCHER = """
import io, json, pickle, sys
from pathlib import Path
from haengma.kernels import machine_code
from haengma.kernels.dispatcher import Dispatcher
from haengma.policy import MoveEvaluator, Playouts
from haengma.rules import Board
from haengma.tools.cli import app

app(["compile", "--json"], standalone_mode=False)
missed, (lines, typed) = [], json.load(sys.stdin)
def watched(self, symbol, *rest, load=Dispatcher._load_wrapper):
    if symbol not in known:
        missed.append(f"{line}: {self.__name__}")
    return load(self, symbol, *rest)
known, Dispatcher._load_wrapper = set(machine_code._loaded), watched
for line in lines:
    sys.stdin = io.TextIOWrapper(io.BytesIO(typed.encode()))
    app(line.split(), standalone_mode=False)
line, board = "the library", Board(9)
assert len({board, pickle.loads(pickle.dumps(board))}) == 1
MoveEvaluator.load(size=9).rank_moves(board), Playouts(size=9).scores(board, 1)
Path("missed").write_text("\\n".join(missed))
"""
GAMES = "games.sgf --limit 12"
COMMANDS = [
    "games games.sgf",
    f"harvest {GAMES} -o patterns",
    *(f"train {GAMES} -o model --preset {preset} --epochs 1" for preset in PRESETS),
    *(f"train {GAMES} -o model --preset playout --method {name} --worth" for name in METHODS),
    f"train {GAMES} -o model --start best --epochs 1 --interaction-epochs 1",
    f"train {GAMES} -o model --patterns patterns",
    *(f"evaluate {GAMES} --model {preset}" for preset in (*PRESETS, "deep")),
    *(f"gtp --player {name} --nodes 30" for name in ("search", "greedy", "sample", "go0", "go1")),
    *(f"gtp --value {value} --nodes 30 --scoring territory" for value in VALUES),
    "gtp --nodes 99 --techniques quiescence=on,killers=on,history=on,aspiration=on",
    "gtp --seconds 0.05 --jobs 2 --ponder",
    "play --size 5 --nodes 30",
    "explain games.sgf --move 20 --nodes 30 -o picture.svg",
    "explain games.sgf --game 9 --move 44 --top 81 --tree",
    *(f"review games.sgf --game {game} -o {game}.html -o {game}.sgf" for game in (1, 7)),
    "review games.sgf --rank 3k --top 1 --problems homework.sgf",
    "train ranked.sgf -o ranked --by-rank --start best --epochs 1 --interaction-epochs 1",
    "profile ranked.sgf --player Weak -o profile.html --problems problems.sgf",
    "gtp --rank 2d",
    "index games.sgf -o games.hgi",
    "find games.sgf games.hgi --move 3 --region A1:E5 --limit 9",
    "find XO games.hgi --depth 2",
    f"effects model {GAMES} -o measured",
    "patterns --name hane",
    "weights linear --size 9",
    "weights --value linear",
    "patterns eye-spaces",
    "patterns model --sort gamma",
    "compare model coulom --size 9",
    f"report -o report.html --games {GAMES}",
    f"find ...#/.X.#/...#/#### {GAMES}",
    f"export --format cmput455 -o table --games {GAMES}",
    f"export --format mm -o teams --games {GAMES}",
    "export model --format csv -o rows",
    "solve --size 3 --ko long-cycle -o proof.sgf",
    "solve --size 5 --nodes 500 --value linear",
    "solve problem.sgf --region A1:E3 --goal kill -o answer.sgf",
    "selfplay --games 1 --evaluations 4 --labels outcome --size 5 --samples outcomes",
    "selfplay --games 1 --evaluations 4 --openings games.sgf --length 3 --samples searched",
    f"train-value {'outcomes ' * 300} -o value --steps 1 --layers 2",
    "train-value games.sgf --limit 2 -o value --kind network --start network --steps 1",
    f"train-value {GAMES} -o value",
    "count go --size 3 --legal",
    "puzzle 1 4 2 3 0 5 6 7 8 --algorithm astar --heuristic linear-conflict",
    "puzzle 1 2 3 0 4 5 6 7 8 9 10 11 12 13 14 15",
]


def test_no_command_compiles_afterwards(archive, ranked_games, tmp_path):
    (tmp_path / "ranked.sgf").write_text("".join(map(to_sgf, ranked_games[:8])))
    (tmp_path / "games.sgf").write_bytes(archive.read_bytes())
    (tmp_path / "problem.sgf").write_text("(;SZ[9]PL[B]AB[ag:eg][eh:ei]AW[ah:dh][di])")
    gtp = (Path(__file__).parents[1] / "released" / "conversation.gtp").read_text()
    result = subprocess.run(
        [sys.executable, "-c", WATCHER],
        input=json.dumps([COMMANDS, f"hint\npass\n{gtp}"]),
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout.splitlines()[0])["cache"] == str(cache_root().absolute())
    assert "Compiling the solver" in result.stderr
    assert (tmp_path / "missed").read_text().splitlines() == []


def test_a_cache_that_cannot_be_written_is_refused(cli, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("HAENGMA_CACHE", str(tmp_path / "file" / "cache"))
    message = cli("compile", status=1)
    assert "cannot write the cache" in message
    assert "set HAENGMA_CACHE" in message


def test_a_cache_that_fills_up_is_no_success(tmp_path):
    program = """
import errno, sys
from haengma.__main__ import main
from haengma.kernels import cache
from haengma.rules import Board
from haengma.tools.commands import compile
def replace(*_):
    raise OSError(errno.ENOSPC, "No space left on device")
cache.Path.replace, sys.argv[1:] = replace, ["compile"]
compile._run_unseen = lambda *_: Board(5).is_over()
main()
"""
    environment = os.environ | {"HAENGMA_CACHE": "cache"}
    command = [sys.executable, "-c", program]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 1
    assert f"cannot write the cache {tmp_path / 'cache'} (No space left on device)" in done.stderr
