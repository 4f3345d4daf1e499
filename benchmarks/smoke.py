"""Run every benchmark script once, on the bundled sample and at a tiny scale, so that none rots.

    python benchmarks/smoke.py

What they print here measures nothing. The exit status says whether they all ran.
"""

import dataclasses
import itertools
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from haengma.records import read_games, to_sgf
from haengma.tools import SAMPLE

HERE = Path(__file__).resolve().parent
PROBLEM = "(;SZ[9]AB[ag][bg][cg][dg][eg][eh][ei]AW[ah][bh][ch][dh][di];B[bi]C[Correct])"
PUZZLE = "tiles\toptimal\n1 2 0 3 4 5 6 7 8 9 10 11 12 13 14 15\t2\n"
GNUGO = shutil.which("gnugo", path=os.pathsep.join([*os.get_exec_path(), "/usr/games"]))
TEACHER = next(Path(os.environ.get("HAENGMA_KATAGO", HERE)).rglob("g170-b6c96-*.bin.gz"), None)
MISSING = {"tsumego.py": not GNUGO and "GNU Go"}
MISSING |= dict.fromkeys(
    ("kyu_mistakes.py", "lost_games.py", "purposes.py", "reviews.py", "sizes.py"),
    not TEACHER and "KataGo",
)
RUNS = [
    "board.py files problems.zip",
    "board.py unaided problems.zip sgf 0.1",
    "board.py memory games.zip problems.zip 1 4",
    "effects.py shipped",
    "effects.py refits games.zip coulom 4 2",
    "endings.py games.zip 3",
    "gammas.py flat 1 10",
    "groups.py games.zip games.zip 1",
    "habits.py 1 2 9",
    "index.py games.zip 2",
    "korf.py puzzles.tsv",
    f"kyu_mistakes.py ranks.zip {TEACHER} 2 1d 5k",
    "kyu_ranks.py ranks.zip",
    f"lost_games.py match {TEACHER}",
    "measure.py games games.zip",
    "mistakes.py games.zip coulom 2",
    "names.py games.zip 2",
    "nodes.py games.zip 2 2",
    "own_search.py games.zip 1 5 1",
    "paper.py .",
    "people.py 1 9 3k 3d",
    "proofs.py values 0",
    "proofs.py techniques 100",
    f"purposes.py games.zip {TEACHER} 4",
    "regression.py .",
    "ranks.py ranks.zip 2",
    f"reviews.py games.zip {TEACHER} 1",
    "search_speed.py games.zip 1 0.05",
    f"sizes.py {TEACHER} 3 10",
    "speed.py . evaluate-linear gtp board.copy() --small --rounds 1 --against .",
    "techniques.py games.zip matches 1 2 1",
    "tromp.py first",
    f"tsumego.py problems.zip 0.1 {GNUGO}",
    "values.py games.zip 3",
]


def make_inputs(folder: Path) -> None:
    """The archives and files that the scripts ask for."""
    games = list(itertools.islice(read_games(SAMPLE), 8))
    for name in ("games", "kgs-2006-01", "kgs-2006-02", "nine-test", "pro19-test"):
        with zipfile.ZipFile(folder / f"{name}.zip", "w") as archive:
            for number, game in enumerate(games):
                archive.writestr(f"{number}.sgf", to_sgf(game))
    with zipfile.ZipFile(folder / "problems.zip", "w") as archive:
        archive.writestr("easy/straight-three.sgf", PROBLEM)
    with zipfile.ZipFile(folder / "ranks.zip", "w") as archive:
        for number, game in enumerate(games):
            named = dataclasses.replace(
                game, black="Same", white=f"{number}", black_rank="1d", white_rank="1k"
            )
            archive.writestr(f"{number}.sgf", to_sgf(named))
    (folder / "match").mkdir()
    for number, game in enumerate(games):
        (folder / "match" / f"game-{number}.sgf").write_text(to_sgf(game))
    (folder / "problem.sgf").write_text(PROBLEM)
    (folder / "reading.tst").write_text("loadsgf problem.sgf 1\n1 attack A2\n#? [1 B1]\n")
    (folder / "puzzles.tsv").write_text(PUZZLE)


def try_script(folder: Path, script: str, *words: str) -> str:
    """Run one script, and say how that went."""
    if missing_program := MISSING.get(script):
        return f"{script} is skipped, as {missing_program} is not installed."
    start, command = time.monotonic(), [sys.executable, str(HERE / script), *words]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode or not done.stdout:
        sys.exit(f"{done.stdout}{done.stderr}{script} failed.")
    return f"{script} ran in {time.monotonic() - start:.0f} s."


def main(folder: Path) -> None:
    """Stop at the first script that fails, or at one that is missing from RUNS."""
    listed = {run.split()[0] for run in RUNS} | {Path(__file__).name}
    if missing := {script.name for script in HERE.glob("*.py")} - listed:
        sys.exit(f"Add {', '.join(sorted(missing))} to RUNS.")
    make_inputs(folder)
    with ThreadPoolExecutor(2) as threads:
        for report in threads.map(lambda line: try_script(folder, *line.split()), RUNS):
            print(report, flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
