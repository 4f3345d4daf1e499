"""What an index costs to build, and how quickly it answers.

    python benchmarks/index.py ARCHIVE [TIMES]

With TIMES, the index is made that many times as large, by adding the archive again and again with
its duplicates kept. The queries are timed in this process, and each figure is the median of five.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from measure import measure

from haengma.patterns.wildcards import Shape
from haengma.records.index import GameIndex
from haengma.study.archive.finder import find_shape
from haengma.study.archive.look_up import Query

INVASION = "......#/......#/..X...#/...O..#/......#/......#/#######"


def shapes(index: GameIndex) -> dict[str, Shape]:
    """The whole boards are from the first game."""
    game = index.game(0)
    return {
        "A corner: the 3-3 invasion": Shape.parse(INVASION),
        "A corner: a lone star point": Shape.parse(INVASION.replace("O", ".")),
        "An empty corner": Query.of(game.board(1), "A1:H8").shape,
        "The empty board": Query.of(game.board(1)).shape,
        "A board after 4 moves": Query.of(game.board(5)).shape,
        "A board after 30 moves": Query.of(game.board(31)).shape,
        "Anywhere: a crosscut": Shape.parse("..../.XO./.OX./...."),
        "Anywhere: a one-space jump": Shape.parse("...../.X.X./....."),
        "Anywhere: any two stones in contact": Shape.parse("XO"),
    }


def main(archive: str, times: int, path: Path) -> None:
    """Print the costs of the commands, and a Markdown table of the queries."""
    again = ["--keep-duplicates"] if times > 1 else []
    built = measure("index", *[archive] * times, "-o", path, *again)
    print(f"{built.output}Building: {built}")
    measure("find", INVASION, path, *again)  # so that nothing is left to compile
    print(f"find, from the index: {measure('find', INVASION, path, *again)}")
    if times == 1:
        print(f"find, with --since: {measure('find', INVASION, path, '--since', 1000)}")
        print(f"find, by a scan: {measure('find', INVASION, archive)}")
    index = GameIndex.open(path)
    print("| Query | Occurrences | ms |\n|---|--:|--:|")
    for name, shape in shapes(index).items():
        seconds = []
        for _ in range(5):
            start, found = time.perf_counter(), find_shape(shape, index)
            seconds.append(time.perf_counter() - start)
        print(f"| {name} | {found.occurrences:,} | {1000 * statistics.median(seconds):,.0f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 1, Path(folder) / "games.hgi")
