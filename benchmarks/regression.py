"""Right verdicts, and the mean CPU time, on files in the form of GNU Go's regression suite.

    python benchmarks/regression.py FOLDER [--cases odd] [--question capture] [--list]

The folder has the `.tst` files, and the records that they load. A case counts if it asks one of the
six questions, and expects plain success or failure. A ko is then a wrong verdict.
"""

import argparse
import contextlib
import logging
import re
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from haengma.errors import HaengmaError
from haengma.gtp.engine import Engine
from haengma.gtp.protocol import Command
from haengma.player import Player

FILES = ("reading", "capture", "connection", "connect", "owl", "owl1", "ld_owl")
QUESTIONS = {
    "capture": ("attack", "defend"),
    "connection": ("connect", "disconnect"),
    "life": ("owl_attack", "owl_defend"),
}
REMAINDERS = {"odd": (1,), "even": (0,), "all": (0, 1)}


class Case(NamedTuple):
    """A numbered command, those that set up its position, and a pattern for the right reply."""

    name: str
    number: int
    set_up: list[list[str]]
    words: list[str]
    expected: str


def cases_in(file: Path) -> Iterator[Case]:
    """Those without a ko. A command's expected reply stands in a comment after it."""
    set_up: list[list[str]] = []
    numbered: list[str] = []
    for line in file.read_text(errors="replace").splitlines():
        words = line.partition("#")[0].split()
        if numbered and (expected := re.match(r"#\? *\[([01]( .*)?)\]", line)):
            number = int(numbered[0])
            yield Case(f"{file.stem} {number}", number, set_up, numbered[1:], expected[1])
        elif words:
            numbered = words if words[0].isdecimal() else []
            if words[0] in ("loadsgf", "clear_board", "boardsize"):
                set_up = [words]
            elif words[0] in ("play", "undo", "trymove", "popgo"):
                set_up = [*set_up, words]


def ask(commands: Mapping[str, Command], case: Case) -> tuple[str, float]:
    """The engine's reply, and the seconds that it took without the set-up."""
    try:
        for name, *words in case.set_up:
            commands[name](*words)
        start = time.process_time()
        return str(commands[case.words[0]](*case.words[1:])), time.process_time() - start
    except HaengmaError as error:
        return f"? {error}", 0


def main() -> None:
    """Print a line for each question."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cases", choices=REMAINDERS, default="all")
    parser.add_argument("--question", choices=QUESTIONS, action="append")
    parser.add_argument("--list", action="store_true", help="name each case with a wrong verdict")
    options, commands = parser.parse_args(), Engine(Player("go0")).commands()
    logging.disable(logging.WARNING)  # about the rules that a record is taken to have
    by_command = defaultdict(list)
    for file in sorted(options.folder.glob("*.tst")):
        for case in cases_in(file) if file.stem in FILES else ():
            if case.number % 2 in REMAINDERS[options.cases]:
                by_command[case.words[0]].append(case)
    with contextlib.chdir(options.folder):
        for question in options.question or QUESTIONS:
            if cases := [case for name in QUESTIONS[question] for case in by_command[name]]:
                ask(commands, cases[0])  # which loads the kernels
                report(question, cases, [ask(commands, case) for case in cases], options.list)


def report(question: str, cases: list[Case], asked: list[tuple[str, float]], lists: bool) -> None:
    """A reply that has the right verdict need not have one of the expected moves."""
    verdicts = moves = 0
    for case, (reply, _) in zip(cases, asked, strict=True):
        verdicts += reply[0] == case.expected[0]
        moves += bool(re.fullmatch(case.expected, reply))
        if lists and reply[0] != case.expected[0]:
            print(f"{case.name}: {' '.join(case.words)} gives {reply}, not {case.expected}")
    print(
        f"{question}: {verdicts} of {len(cases)} right verdicts ({verdicts / len(cases):.1%}),"
        f" {moves} with an expected move, in {fmean(each for _, each in asked) * 1000:.1f} ms each"
    )


if __name__ == "__main__":
    main()
