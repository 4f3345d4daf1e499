"""`haengma selfplay`: games, and labelled positions."""

import contextlib
import dataclasses
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from haengma import __version__, storage
from haengma.errors import HaengmaError, require_range
from haengma.evaluation import judge_end
from haengma.evaluation.state.choice import ValueChoice
from haengma.evaluation.state.lessons import Lesson, save_lessons
from haengma.parallel import Lender, Workers
from haengma.records import Game, to_sgf
from haengma.records.game import result_of, winner_of
from haengma.rules import Board
from haengma.search import Limits
from haengma.search.selfplay import Labeller, Schedule, SelfPlayer, lessons_from_outcome
from haengma.tools.console import Report, counted, printable, progress_bars, warn
from haengma.tools.intake import Intake
from haengma.tools.matches.client import Clients
from haengma.tools.matches.teacher import Teacher
from haengma.tools.options import Practice, Source, parse_size

_LABELS = ("teacher", "search", "outcome")
_DEEPER = 8  # times the evaluations, for a search that labels
_MOST_OPENINGS = 20_000
_SECONDS_BETWEEN_SAVES = 180


def play_selves(practice: Practice, value: str, output: str | None, lessons: str | None) -> Report:
    """Write new files. They are saved now and then, and when the work is cut short."""
    files = [name for name in (output, lessons) if name is not None]
    if not files:
        raise HaengmaError("name a file for the games with -o, another with --lessons, or both")
    if len({Path(name).resolve() for name in files}) < len(files):
        raise HaengmaError("the games and the lessons need a file each")
    for name in files:
        storage.require_writable(name)
        if Path(name).exists():
            raise HaengmaError(f"will not replace {name}: give the file a new name")
    with progress_bars() as progress:
        school = School(practice, Workers(practice.jobs, progress=progress))
        data = school.practise(value, practice.seed or 0, output, lessons)
    made = f"{counted(data['games'], 'game')} and {counted(data['lessons'], 'lesson')}"
    return Report(data, lambda: [f"Made {made}. Wrote {printable(' and '.join(files))}."])


class School:
    """Self-play as the options describe it."""

    def __init__(self, practice: Practice, workers: Workers) -> None:
        require_range("the number of games", practice.games, 1)
        self._practice, self._workers = practice, workers
        self._limits = Limits(evaluations=practice.evaluations)
        self._labels = practice.labels or ("teacher" if practice.teacher else "search")
        if self._labels not in _LABELS:
            raise HaengmaError(f"labels are by {', '.join(_LABELS)}, not {self._labels!r}")
        if (self._labels == "teacher") != bool(practice.teacher):
            raise HaengmaError("--labels teacher and --teacher go together")
        if practice.follow and not practice.teacher:
            raise HaengmaError("--follow needs a --teacher")
        if self._labels == "outcome" and practice.length:
            raise HaengmaError("--labels outcome needs whole games: leave out --length")
        if practice.length is not None and not practice.openings:
            raise HaengmaError("--length needs --openings")
        self.sizes = [parse_size(size) for size in practice.size or ["9"]]
        self._schedule = Schedule(self.sizes, list(self._openings()), practice.length)

    def practise(
        self,
        value: storage.PathLike,
        seed: int,
        output: storage.PathLike | None,
        lesson_file: storage.PathLike | None,
    ) -> dict[str, Any]:
        """Play with this state evaluator. Returns how many games and lessons there are."""
        values, clients, credits = ValueChoice(value), Clients(), set[str]()
        players = {
            size: SelfPlayer(*values.for_size(*size), self._limits) for size in set(self.sizes)
        }
        teachers = Lender(lambda: Teacher(clients.start(self._practice.teacher or "")))

        def play(number: int) -> tuple[str, list[Lesson]]:
            random = np.random.default_rng([abs(seed), number])
            board, moves = self._schedule.start(number / self._practice.games, random)
            with teachers.lend() if self._practice.teacher else contextlib.nullcontext() as teacher:
                credits.update([teacher.credit] if teacher else [])
                player = players[board.width, board.height]
                taught = self._play(player, teacher, board, moves, random, lesson_file is not None)
                return _record(board) if output else "", taught

        records, lessons = list[str](), list[Lesson]()

        def save() -> None:
            if output and records:
                storage.write_atomically(output, "".join(records).encode())
            if lesson_file and lessons:
                source = self._practice.openings and Path(self._practice.openings).name
                about = {"labels": self._labels, "teachers": sorted(credits), "openings": source}
                save_lessons(lesson_file, lessons, about | {"games": len(records), "seed": seed})

        games = self._practice.games
        results = self._workers._map_here(play, range(games), on_stop=clients.close)
        with clients, _saved_often(save) as save_if_due, contextlib.closing(results):
            for record, taught in self._workers._tracked("Playing", results, games):
                records.append(record)
                lessons += taught
                save_if_due()
        if lesson_file and not lessons:
            raise HaengmaError(
                "these games gave no position to label: play more, or on a larger board"
            )
        return {"games": len(records), "lessons": len(lessons)}

    def _play(
        self,
        player: SelfPlayer,
        teacher: Labeller | None,
        board: Board,
        moves: int,
        random: np.random.Generator,
        wants_lessons: bool,
    ) -> list[Lesson]:
        if teacher and self._practice.follow:
            return list(player.follow_teacher(teacher, board, moves, random))
        first_move, reached = board.state.move_count, player.play(board, moves, random)
        if not wants_lessons or self._labels == "outcome":
            for _ in reached:
                pass
            return list(lessons_from_outcome(board, first_move)) if wants_lessons else []
        deeper = Limits(evaluations=_DEEPER * self._practice.evaluations)
        labeller = teacher or (lambda position: player.label_by_search(position, deeper))
        return [Lesson.of(position, label) for position in reached if (label := labeller(position))]

    def _openings(self) -> Iterator[Game]:
        if self._practice.openings:
            source = Source([self._practice.openings], even=True, limit=_MOST_OPENINGS)
            games = list(Intake(source, self._workers).games())
            if not any((game.width, game.height) in self.sizes for game in games):
                raise HaengmaError(
                    f"{self._practice.openings} has no game of that size: set --size"
                )
            yield from games


def _record(board: Board) -> str:
    name = f"Haengma {__version__}"
    game = Game.from_board(board, black=name, white=name)
    if board.is_over():
        lead = judge_end(board).score
        game = dataclasses.replace(game, winner=winner_of(lead), result=result_of(lead))
    return to_sgf(game)


@contextlib.contextmanager
def _saved_often(save: Callable[[], None]) -> Iterator[Callable[[], None]]:
    """Yields a function to call often. The last save is made however the work ends."""
    last = time.monotonic()

    def save_if_due() -> None:
        nonlocal last
        if time.monotonic() - last > _SECONDS_BETWEEN_SAVES:
            save()
            last = time.monotonic()

    try:
        yield save_if_due
    except KeyboardInterrupt:
        warn("interrupted: keeping the games that are finished")
        raise
    finally:
        save()
