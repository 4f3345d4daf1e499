"""How every command reads its games: filtered, counted, and with skips and repairs named."""

import contextlib
import dataclasses
import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from haengma.errors import HaengmaError
from haengma.kernels import Array
from haengma.parallel import Workers
from haengma.records import Game, Selection, Skipped, read_games
from haengma.records.index import GameIndex
from haengma.records.reader import Split, games_from
from haengma.records.selection import DUPLICATE
from haengma.study.archive.summary import cause_of
from haengma.text import counted
from haengma.tools.display.console import warn, working
from haengma.tools.options.common import parse_size
from haengma.tools.options.games import Source

Judged = Iterator[tuple[Game, str | None]]
_SKIPS_TO_NAME = 20


class GameReader:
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
        self.require_games()

    def chosen_in(self, index: GameIndex) -> Array | None:
        """Which games of the source's one index to work on; None for all."""
        if index.takes_all(self._selection):
            self.used, self.repaired = len(index), index.about["repaired"]
            return None
        chosen = index.chosen_by(self._counted(index.judge(self._selection)))
        self.require_games()
        return chosen

    def require_games(self) -> None:
        """Refuse to go on if no game has been used."""
        if not self.used:
            raise HaengmaError(f"no game is left to use: {self._why_none()}")

    def judged(self, on_skip: Callable[[Skipped], object]) -> Judged:
        """Every game that is read, with the filter that refused it, if one did."""

        def skip(skipped: Skipped) -> None:
            self.skipped[cause_of(skipped.reason)] += 1
            self._first_skip = self._first_skip or skipped
            on_skip(skipped)

        games = read_games(*self._source.archives, on_skip=skip, workers=self.workers)
        return self._counted(self._selection.judge(games))

    def _counted(self, judged: Judged) -> Judged:
        read = 0
        for read, (game, objection) in enumerate(judged, 1):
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
            if objection == DUPLICATE:
                losses.append(f"{counted(count, 'duplicate')} left out")
            else:
                losses.append(f"{count:,} filtered out ({objection})")
        return ", ".join(losses)

    def _why_none(self) -> str:
        if self._first_skip and not self.left_out:
            return f"{self._first_skip.source}: {self._first_skip.reason}"
        return self._losses()


@contextlib.contextmanager
def reading(source: Source) -> Iterator[GameReader]:
    """A reader with its workers, which show their progress."""
    with working(source.jobs, source.scheduler) as workers:
        yield GameReader(source, workers)


def read_one(file: str, number: int, split: Split | None = None) -> Game:
    """One game of a file, with a warning for each repair that it needed, and if it has others."""
    game, *others = itertools.islice(games_from(file, number, split), 2)
    if others or number > 1:
        players = f", {game.black or 'Black'} against {game.white or 'White'}"
        what, players = ("problem", "") if split and game.setup else ("game", players)
        taken = f"This is {what} {number}{players}"
        warn(f"{file} holds several {what}s. {taken}; --game N takes another")
    for note in game.notes:
        warn(f"{game.source}: {note}")
    return game
