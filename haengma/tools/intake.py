"""How every command takes in its games: filtered, counted, and with skips named."""

import contextlib
import dataclasses
import os
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from haengma import storage
from haengma.errors import HaengmaError
from haengma.parallel import Progress, Workers
from haengma.records import Game, Selection, Skipped, read_games
from haengma.records.archives import RECORD_NAME
from haengma.records.reader import starts_like_a_record
from haengma.records.selection import DUPLICATE
from haengma.text import counted
from haengma.tools.console import progress_bars, warn
from haengma.tools.options import Source, parse_size

_SKIPS_TO_NAME = 20


class Intake:
    """One reading of a source. The counts are complete once its games have been gone through."""

    def __init__(self, source: Source, workers: Workers) -> None:
        self.workers = workers
        self.used = self.repaired = 0
        self.skipped: Counter[str] = Counter()  # by cause
        self.left_out: Counter[str] = Counter()  # by filter
        self._source = source
        filters = {each.name: getattr(source, each.name) for each in dataclasses.fields(Selection)}
        filters["size"] = None if source.size is None else parse_size(source.size)
        self._selection = Selection(**filters)
        self._first_skip: Skipped | None = None

    def games(self) -> Iterator[Game]:
        """The games to work on. It is an error if there is none."""
        yield from (game for game, objection in self.judged(self.name_skip) if not objection)
        if not self.used:
            raise HaengmaError(f"no game is left to use: {self._why_none()}")

    def judged(self, on_skip: Callable[[Skipped], object]) -> Iterator[tuple[Game, str | None]]:
        """Every game that is read, with the filter that refused it, if one did."""

        def skip(skipped: Skipped) -> None:
            self.skipped[cause_of(skipped.reason)] += 1
            self._first_skip = self._first_skip or skipped
            on_skip(skipped)

        games = read_games(*self._source.archives, on_skip=skip, workers=self.workers)
        read = 0
        for read, (game, objection) in enumerate(self._selection.judge(games), 1):
            if objection:
                self.left_out[objection] += 1
            else:
                self.used += 1
                self.repaired += bool(game.notes)
            yield game, objection
            if read % 100 == 0:
                self.workers.progress("Reading games", read, None)
        self.workers.progress("Reading games", read, read)

    def name_skip(self, skipped: Skipped) -> None:
        """Warn of a skip, unless there have been many."""
        if self.skipped.total() <= _SKIPS_TO_NAME:
            warn(f"skipped {skipped.source}: {skipped.reason}")
        elif self.skipped.total() == _SKIPS_TO_NAME + 1:
            warn("more are skipped: `haengma games --list` names them all")

    def counts(self) -> dict[str, Any]:
        """What became of the records, for JSON."""
        return {
            "games": self.used,
            "skipped": self.skipped.total(),
            "repaired": self.repaired,
            "duplicates": self.left_out[DUPLICATE],
            "filtered": self.left_out.total() - self.left_out[DUPLICATE],
        }

    def __str__(self) -> str:
        repaired = f" ({self.repaired:,} repaired)" if self.repaired else ""
        return f"{counted(self.used, 'game')}{repaired}; {self._losses() or 'none skipped'}."

    def _losses(self) -> str:
        losses = [f"{self.skipped.total():,} skipped"] if self.skipped else []
        for objection, count in self.left_out.items():
            is_filter = objection != DUPLICATE
            losses += [
                f"{count:,} filtered out ({objection})"
                if is_filter
                else f"{counted(count, 'duplicate')} left out"
            ]
        return ", ".join(losses)

    def _why_none(self) -> str:
        if self._first_skip and not self.left_out:
            return f"{self._first_skip.source}: {self._first_skip.reason}"
        return self._losses()


@contextlib.contextmanager
def take_in(source: Source, *, quietly: bool = False) -> Iterator[Intake]:
    """An intake with its workers, which show their progress unless told to be quiet."""
    silence: Progress | None = None
    with (
        contextlib.nullcontext(silence) if quietly else progress_bars() as progress,
        Workers(source.jobs, scheduler=source.scheduler, progress=progress) as workers,
    ):
        yield Intake(source, workers)


def require_output(output: str, inputs: list[str], is_model: bool = True) -> None:
    """Refuse at once a file that cannot be written, or that must not be."""
    storage.require_writable(output)
    is_input = os.path.realpath(output) in map(os.path.realpath, inputs)
    if storage.is_ours(output) and (is_input or not is_model):
        raise HaengmaError(f"will not replace {output}: it holds a model, or lessons")
    is_named_so = RECORD_NAME.search(output) and Path(output).exists()
    if is_input or is_named_so or starts_like_a_record(output):
        raise HaengmaError(f"will not replace {output}: it holds games")
    if output == "-" and not is_model:
        raise HaengmaError("the output must be a file, and cannot be standard output")


def cause_of(reason: str) -> str:
    """The first part of a note or a reason, which many share."""
    return reason.partition(":")[0]
