"""A batch of self-play games on several cores, and the files that its records and samples go to."""

import contextlib
import dataclasses
import logging
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from haengma import __version__, storage
from haengma.errors import HaengmaError, require_range
from haengma.gtp.client import Clients, Program
from haengma.learning.extra import needing_pytorch
from haengma.learning.samples.self_player import Schedule, SelfPlayer, samples_from_outcome
from haengma.learning.samples.teacher import EngineTeacher, Teacher
from haengma.learning.training_samples import TrainingSample, load_samples, save_samples
from haengma.parallel import Pool, Workers, batches, map_in_threads
from haengma.player import final_status
from haengma.records import Game, to_sgf
from haengma.records.game import result_of, winner_of
from haengma.rules import Board
from haengma.rules.rule_sets import RULES_BY_SCORING
from haengma.search.settings import MAX_NODES, Limits
from haengma.value.value_choice import ValueChoice

EVALUATIONS = 48
_GAMES_AT_ONCE = 100  # for a teacher that labels many positions at a time
_DEEPER = 8  # times the evaluations, for a search that labels
_SECONDS_BETWEEN_SAVES = 180


class _Start(NamedTuple):
    player: SelfPlayer
    board: Board
    moves: int
    random: np.random.Generator


@dataclass(frozen=True, kw_only=True)
class SelfPlay:
    """Some `games` by a `schedule`, in which a search spends so many `evaluations` on a move.

    With no evaluations, the moves are drawn from the gammas. A `teacher` is an engine's command, or
    the file of a KataGo network. It labels the positions that are reached; with `follow` it also
    plays. Without one they are labelled by a deeper search, or `by_outcome` of their game.
    The `noise` is the share of the moves that the gammas draw even so. By default it varies.
    """

    games: int = 100
    schedule: Schedule = dataclasses.field(default_factory=Schedule)
    evaluations: int = EVALUATIONS
    teacher: Program | None = None
    follow: bool = False
    by_outcome: bool = False
    noise: float | None = None
    openings_name: str | None = None  # for the samples' file to credit

    def __post_init__(self) -> None:
        require_range("the number of games", self.games, 1)
        require_range("the number of evaluations", self.evaluations, 0, MAX_NODES)
        if self.noise is not None:
            require_range("the noise", self.noise, 0, 1)
            if not (self.evaluations or self.follow):
                raise HaengmaError("with 0 evaluations every move is drawn, so no noise can be set")
        if self.by_outcome and (self.teacher or self.schedule.length):
            raise HaengmaError("labels by outcome need whole games, and no teacher")

    def run(
        self,
        value: storage.PathLike,
        workers: Workers,
        *,
        seed: int = 0,
        game_file: storage.PathLike | None = None,
        sample_file: storage.PathLike | None = None,
        resume: bool = False,
    ) -> tuple[int, int]:
        """Play with this state evaluator, and return the numbers of games and of samples.

        The files are saved now and then, and when the work is cut short. To `resume` is to keep
        the samples that such a run has left, and to play only the games that they lack.
        """
        values, clients, credits = ValueChoice(value), Clients(), set[str]()
        limits, sizes = Limits(evaluations=self.evaluations or 1), set(self.schedule.sizes)
        players = {size: SelfPlayer(*values.for_size(*size), limits, self.noise) for size in sizes}
        teachers = Pool(lambda: self._new_teacher(clients))
        records, samples, first = list[str](), list[TrainingSample](), 0
        if resume and sample_file and Path(sample_file).exists():
            kept, about = load_samples(sample_file)
            samples, first = list(kept), about.get("games", self.games)
            if about.get("seed") != seed or first >= self.games:
                return first, len(samples)
            credits.update(about["teachers"])

        def play(numbers: list[int]) -> tuple[list[str], list[TrainingSample]]:
            written = list[str]()

            def games() -> Iterator[_Start]:
                for number in numbers:
                    random = np.random.default_rng([abs(seed), number])
                    board, moves = self.schedule.start(number / self.games, random)
                    yield _Start(players[board.width, board.height], board, moves, random)
                    written.append(_record(board) if game_file else "")

            with teachers.borrow() if self.teacher else contextlib.nullcontext() as teacher:
                credits.update([teacher.credit] if teacher else [])
                return written, self._play(games(), teacher, bool(sample_file))

        def save() -> None:
            try:
                if game_file and records:
                    storage.write_atomically(game_file, "".join(records).encode())
            finally:  # one file's failure must not cost the other
                save_labelled()

        def save_labelled() -> None:
            if sample_file and samples:
                labels = "teacher" if self.teacher else "outcome" if self.by_outcome else "search"
                about = {"labels": labels, "teachers": sorted(credits), "seed": seed}
                more = {"games": first + len(records), "openings": self.openings_name}
                save_samples(sample_file, samples, about | more)

        at_once = 1 if self.follow or not _is_network(self.teacher) else _GAMES_AT_ONCE
        parts = list(batches(range(first, self.games), at_once))
        results = map_in_threads(workers.jobs, play, parts, on_stop=clients.close)
        with clients, _saved_often(save) as save_if_due, contextlib.closing(results):
            for written, labelled in workers.track("Playing", results, len(parts)):
                records += written
                samples += labelled
                save_if_due()
        if sample_file and not samples:
            raise HaengmaError(
                "these games gave no position to label: play more, or on a larger board"
            )
        return first + len(records), len(samples)

    def _new_teacher(self, clients: Clients) -> Teacher:
        if not _is_network(self.teacher):
            return EngineTeacher(clients.start(self.teacher or ""))
        with needing_pytorch("a teacher that is a network's file"):
            from haengma.learning.samples.network_teacher import NetworkTeacher

        return NetworkTeacher(str(self.teacher))

    def _play(
        self, games: Iterator[_Start], teacher: Teacher | None, wants_samples: bool
    ) -> list[TrainingSample]:
        """Play the games one after another, and return their samples."""
        if teacher and wants_samples and not self.follow:
            return teacher.label(board for game in games for board in self._reached(game))
        samples = list[TrainingSample]()
        for game in games:
            first_move = game.board.state.move_count
            if teacher and self.follow:
                samples += game.player.follow_teacher(teacher, game.board, game.moves, game.random)
                continue
            for board in self._reached(game):
                if wants_samples and not self.by_outcome:
                    deeper = Limits(evaluations=_DEEPER * (self.evaluations or EVALUATIONS))
                    samples.append(
                        TrainingSample.of(board, game.player.label_by_search(board, deeper))
                    )
            if wants_samples and self.by_outcome:
                samples += samples_from_outcome(game.board, first_move)
        return samples

    def _reached(self, game: _Start) -> Iterator[Board]:
        play = game.player.play if self.evaluations else game.player.sample
        return play(game.board, game.moves, game.random)


def _is_network(teacher: Program | None) -> bool:
    """KataGo's command line may end in a network's file too, but it has several words."""
    if not isinstance(teacher, str) or not teacher.endswith(".gz"):
        return False
    return " " not in teacher or Path(teacher).is_file()


def _record(board: Board) -> str:
    name = f"Haengma {__version__}"
    game = Game.from_board(board, black=name, white=name, rules=RULES_BY_SCORING["area"])
    if board.is_over():
        lead = final_status(board).score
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
        logging.getLogger(__name__).warning("interrupted: keeping the games that are finished")
        raise
    finally:
        save()
