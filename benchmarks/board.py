"""The board in the browser: whether Solve can be believed, and whether its memory stays level.

    python benchmarks/board.py files PROBLEMS.zip
    python benchmarks/board.py unaided PROBLEMS.zip [PART_OF_THE_NAMES [SECONDS]]
    python benchmarks/board.py memory GAMES PROBLEMS.zip [ROUNDS [MOVES [MINUTES]]]

A move of a problem is right if a line through it has a comment that starts by calling it correct.
`files` tries every move that the files have for the side to solve. `unaided` takes the solutions
out, and tries the first right first move and up to two wrong ones. `memory` asks a running server
for rounds of work. Each is a game of at most so many moves, against a new opponent on a new size,
with its count and its review; four positions of a record in Ask; and three solves that are stopped.
With MINUTES, the rounds are spread over that long.
"""

import base64
import contextlib
import functools
import http.client
import itertools
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import Counter
from collections.abc import Iterator
from typing import Any

import psutil
from sgfmill import common, sgf

from haengma.records import read_games, to_sgf
from haengma.records.record_files import RecordFile, open_record
from haengma.records.trees.editor import ROOT, TreeEditor
from haengma.solver import Solver
from haengma.study.board import editing
from haengma.study.board.problem_attempts import Problem
from haengma.study.board.problem_goals import ProblemJudge
from haengma.study.board.work import Work

CORRECT = re.compile(r"(this is )?(also )?correct", re.IGNORECASE)
KINDS = {"right": True, "solved": True, "wrong": False}
OPPONENTS = [3, "3k", 1, 4, "2d", 2, 5]
SIZES = [19, 9, 13]


def problems(path: str, part: str = "") -> Iterator[tuple[str, bytes]]:
    """Each file's name and bytes."""
    with zipfile.ZipFile(path) as archive:
        names = sorted(each for each in archive.namelist() if each.endswith(".sgf"))
        yield from ((name, archive.read(name)) for name in names if part in name)


def is_right(node: sgf.Tree_node) -> bool:
    """Whether a line through a node is called correct."""
    line = [node]
    for each in line:
        line += each
    while (node := node.parent).parent is not None:
        line.append(node)
    return any(each.has_property("C") and CORRECT.match(each.get("C")) for each in line)


def vertex_in(node: sgf.Tree_node) -> str:
    """A node's move."""
    return common.format_vertex(node.get_move()[1])


def work_on(data: bytes) -> Work:
    """As the page opens it."""
    work = Work(TreeEditor(open_record([RecordFile("problem", data)]).tree, None))
    editing.hide_answers(work)
    return work


def files(path: str) -> None:
    """Print how the verdicts on the files' own moves compare with the files."""
    counts = Counter[str]()
    for name, data in problems(path):
        work, root = work_on(data), sgf.Sgf_game.from_bytes(data).get_root()
        solver, waiting = root[0].get_move()[0], [(root, ROOT)]
        counts["problems"] += 1
        for parent, at in waiting:
            for node, ours in zip(parent, list(work.editor[at].children), strict=False):
                waiting.append((node, work.editor.number_of(ours)))
                if node.get_move()[0] == solver:
                    tried = (problem := Problem(work, at)).try_move(at, vertex_in(node))
                    outcome = compared(problem.attempt.verdicts[tried].kind, node)
                    counts[outcome] += 1
                    if outcome != "agree":
                        print(name, outcome, problem.moves_to(tried), file=sys.stderr)
    print(dict(counts))


def unaided(path: str, part: str = "", seconds: str = "3") -> None:
    """The same for the verdicts that Haengma gives when it has only the stones."""
    counts, judge = Counter[str](), ProblemJudge(functools.cache(Solver))
    for _, data in problems(path, part):
        record = sgf.Sgf_game.from_bytes(data)
        root = record.get_root()
        tries = [*filter(is_right, root)][:1] + [*itertools.filterfalse(is_right, root)][:2]
        root.set("PL", root[0].get_move()[0])
        for node in list(root):
            node.delete()
        work = work_on(record.serialise())
        counts["problems"] += 1
        for node in tries:
            tried = (problem := Problem(work, ROOT)).try_move(ROOT, vertex_in(node))
            counts[compared(judge.verdict(problem, tried, float(seconds))[0].kind, node)] += 1
    print(dict(counts))


def compared(kind: str, node: sgf.Tree_node) -> str:
    """A verdict beside the file's."""
    if kind not in KINDS:
        return "not known"
    return "agree" if KINDS[kind] == is_right(node) else "contradict"


class Page:
    """Asks what the page would. `shown` is the last reply to a change."""

    def __init__(self, port: int, token: str, server: psutil.Process) -> None:
        self._server, self.most_bytes = server, 0
        self._port, self._headers = port, {"Authorization": f"token {token}"}
        self._headers["Content-Type"] = "application/json"
        self.shown: dict[str, Any] = {}

    def ask(self, name: str, /, patience: float = 3600, **values: Any) -> Any:
        """The result, unless it is refused, or is stopped after so many seconds."""
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self._port)) as connection:
            connection.request("POST", f"/api/{name}", json.dumps(values), self._headers)
            start = time.monotonic()
            with connection.getresponse() as lines:
                for line in map(json.loads, lines):
                    self.most_bytes = max(self.most_bytes, self._server.memory_info().rss)
                    if "result" in line or time.monotonic() - start > patience:
                        return line.get("result")
        return None

    def here(self, name: str, /, **values: Any) -> Any:
        """The same about the position that is shown, which a change moves on."""
        at = self.shown["work"]["id"], self.shown["position"]["node"]
        found = self.ask(name, at=at, **values)
        if isinstance(found, dict) and "position" in found:
            self.shown = found
        return found

    def open(self, data: bytes) -> None:
        """Show a record."""
        self.shown = self.ask("open", uploads=[("a.sgf", base64.b64encode(data).decode())])

    def play(self, size: int, opponent: int | str, moves: int) -> None:
        """Play the likeliest moves, count, and review."""
        self.shown = self.ask("new", size=size)
        self.here("begin", person="B", name="Player", opponent=opponent)
        self.here("hint")
        while self.shown["work"]["match"]["state"] == "playing":
            if self.shown["position"]["number"] >= moves:
                self.here("stop_play")
            elif self.shown["position"]["to_move"] == "W":
                self.here("answer")
            else:
                self.here("move", vertex=self.here("overview", model="best")["moves"][0][0])
        self.here("accept")
        self.here("review", sides="B")

    def study(self, model: str) -> None:
        """Ask about four positions of the record that is open."""
        work = self.shown["work"]
        for node in range(1, len(work["nodes"]) - 1, max(len(work["nodes"]) // 4, 1)):
            at, vertex = (work["id"], node), work["nodes"][str(node + 1)]["move"][1]
            self.ask("overview", at=at, model=model)
            self.ask("compare", at=at, vertices=[vertex], model=model)
            self.ask("group", at=at, vertex=work["nodes"][str(node)]["move"][1])
        self.ask("search", 0.5, at=at, seconds=30)


def memory(
    games: str, path: str, rounds: str = "7", moves: str = "120", minutes: str = "0"
) -> None:
    """Print the server's resident memory after each round, and its work once it is left alone."""
    records, hard = read_games(games), itertools.cycle(data for _, data in problems(path))
    command = [sys.executable, "-m", "haengma", "serve", "--no-browser", "--port", "0"]
    with tempfile.TemporaryDirectory() as folder:
        variables = os.environ | {"HAENGMA_DATA": folder}
        with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True) as server:
            try:
                printed = re.findall(r":(\d+)/\?token=(\w+)", next(server.stdout or iter("")))[0]
                process = psutil.Process(server.pid)
                page = Page(int(printed[0]), printed[1], process)
                print("| Round | Seconds of work | MB | Most MB | Seconds of work after Stop |")
                for number in range(int(rounds)):
                    page.most_bytes, end = 0, time.monotonic() + 60 * float(minutes) / int(rounds)
                    page.play(SIZES[number % 3], OPPONENTS[number % 7], int(moves))
                    page.open(to_sgf(next(records)).encode())
                    page.study(("best", "deep", "coulom")[number % 3])
                    for patience in (1, 1, 8 if float(minutes) else 1):
                        page.open(next(hard))
                        page.here("solve", patience=patience, seconds=30)
                    stopped = sum(process.cpu_times()[:2])
                    time.sleep(2)
                    spent, size = sum(process.cpu_times()[:2]), process.memory_info().rss / 1e6
                    cells = (f"{each:.0f}" for each in (spent, size, page.most_bytes / 1e6))
                    print("|", " | ".join([str(number + 1), *cells, f"{spent - stopped:.2f}"]), "|")
                    time.sleep(max(end - time.monotonic(), 0))
            finally:
                server.terminate()
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss  # in bytes on macOS, else in KiB
    print(f"The peak was {peak * (1 if sys.platform == 'darwin' else 1024) / 1e6:.0f} MB.")


if __name__ == "__main__":
    {"files": files, "unaided": unaided, "memory": memory}[sys.argv[1]](*sys.argv[2:])
