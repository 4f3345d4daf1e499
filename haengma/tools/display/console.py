"""The terminal: results on standard output, and progress and warnings on standard error.

Names and paths come from users' files, so nothing is read as markup or sent as a control code.
"""

import contextlib
import json
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rich import box
from rich.columns import Columns
from rich.console import Console, RenderableType
from rich.table import Column, Table
from rich.text import Text

from haengma.parallel import Progress, Workers
from haengma.text import listed, printable

Display = Iterator[RenderableType]
# A command's result. It does its work, yields the data for programs, and then the parts that people
# read. With `--json` it is not taken past the data.
Report = Iterator[dict[str, Any] | RenderableType]

PATTERN_LEGEND = "* is the move, X the mover's stones, O the opponent's, and # the edge."
_PIPE_WIDTH = 120
_SECONDS_BETWEEN_LINES = 30


def show_report(report: Iterator[Any], as_json: bool) -> None:
    """Run a command, and write either its data or its display."""
    data = next(report)
    if as_json:
        write_json(data)
    else:
        show(*report)


def show(*parts: RenderableType) -> None:
    """Write to standard output. Pass text from a file through `printable` first."""
    width = None if sys.stdout.isatty() else _PIPE_WIDTH
    console = Console(markup=False, highlight=False, emoji=False, width=width)
    for part in parts:
        console.print(part, soft_wrap=isinstance(part, str) and not sys.stdout.isatty())


def write_json(data: dict[str, Any]) -> None:
    """Write one object, on one line."""
    print(json.dumps(data))


def warn(text: str) -> None:
    """Write one line to standard error."""
    print(f"haengma: {printable(text)}", file=sys.stderr, flush=True)


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    """A table. A header that starts with `>` has a column of numbers, which never wrap."""
    columns = [
        Column(header[1:], justify="right", no_wrap=True)
        if header.startswith(">")
        else Column(header, overflow="fold")
        for header in headers
    ]
    result = Table(
        *columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0)
    )
    for row in rows:
        result.add_row(*map(printable, row))
    return result


def hanging(prefix: str, text: str) -> RenderableType:
    """A line whose text, if a terminal must wrap it, goes on under its own start."""
    if not sys.stdout.isatty():
        return prefix + printable(text)
    grid = Table.grid(Column(no_wrap=True, min_width=len(prefix)), Column())
    grid.add_row(prefix, printable(text))
    return grid


def cards(texts: Iterable[str]) -> Columns:
    """Diagrams side by side. The first line of each is its title, in bold."""
    parts = (text.partition("\n") for text in texts)
    drawn = (Text.assemble((title, "bold"), *rest, no_wrap=True) for title, *rest in parts)
    return Columns(drawn, padding=(1, 4), equal=True)


def wrote(*files: str) -> str:
    """The sentence that names the files which a command has written."""
    return f"Wrote {printable(listed(files))}."


@contextlib.contextmanager
def working(jobs: int | None, scheduler: str | None = None) -> Iterator[Workers]:
    """Workers that show their progress. A log gets a line now and then in place of bars."""
    with _progress_bars() as report, Workers(jobs, scheduler=scheduler, progress=report) as workers:
        yield workers


@contextlib.contextmanager
def _progress_bars() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _log_lines()
        return
    from rich import progress  # slow to import

    columns = (
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
    )
    console = Console(stderr=True, markup=False, highlight=False, emoji=False)
    with progress.Progress(
        *columns, console=console, transient=True, redirect_stdout=False
    ) as bars:

        def report(task: str, done: int, total: int | None) -> None:
            if not bars.tasks or bars.tasks[-1].description != task:
                bars.add_task(task, total=total)
            bars.update(bars.task_ids[-1], completed=done, total=total)

        yield report


def _log_lines() -> Progress:
    start = last = time.monotonic()

    def report(task: str, done: int, total: int | None) -> None:
        nonlocal last
        now = time.monotonic()
        if done == total or now - last > _SECONDS_BETWEEN_LINES:
            last = now
            count = f"{done:,}" if total is None else f"{done:,}/{total:,}"
            print(f"{now - start:6.1f} s  {task} {count}", file=sys.stderr, flush=True)

    return report
