"""Run a haengma command, and report its time and the memory of all its processes together.

python benchmarks/measure.py harvest games.zip -o patterns.hgm
"""

import contextlib
import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import NamedTuple

import psutil

HAENGMA = [sys.executable, "-m", "haengma"]


class Cost(NamedTuple):
    """What a command took, start-up included, and what it wrote to standard output."""

    seconds: float
    cpu_seconds: float
    mebibytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.cpu_seconds:.2f} s of CPU, {self.mebibytes:,.0f} MiB"


def measure(
    *words: object, typed: str = "", checkout: Path | None = None, cache: Path | None = None
) -> Cost:
    """Run a command, which must succeed. In a `checkout`, Python takes the package from there."""
    environment = os.environ | ({"HAENGMA_CACHE": str(cache)} if cache else {})
    start, cpu_before = time.perf_counter(), _cpu_of_children()
    sizes, has_ended = [0], threading.Event()
    with tempfile.TemporaryFile("w+") as output:
        command = [*HAENGMA, *map(str, words)]
        process = psutil.Popen(
            command, stdin=subprocess.PIPE, stdout=output, text=True, cwd=checkout, env=environment
        )

        def watch() -> None:
            while not has_ended.wait(0.1):
                with contextlib.suppress(psutil.Error):
                    family = [process, *process.children(recursive=True)]
                    sizes.append(sum(each.memory_info().rss for each in family))

        threading.Thread(target=watch, daemon=True).start()
        process.communicate(typed)
        has_ended.set()
        if process.returncode:
            sys.exit(f"{' '.join(command)} failed")
        output.seek(0)
        seconds, cpu = time.perf_counter() - start, _cpu_of_children() - cpu_before
        return Cost(seconds, cpu, max(sizes) / 2**20, output.read())


def _cpu_of_children() -> float:
    return os.times().children_user + os.times().children_system


if __name__ == "__main__":
    cost = measure(*sys.argv[1:])
    print(cost.output + str(cost))
