"""A batch of self-play games on several cores, and the files that its records and samples go to."""

import contextlib
import dataclasses
import logging
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from haengma import __version__, storage
from haengma.errors import HaengmaError, require_range
from haengma.gtp.client import Clients, Program
from haengma.learning.samples import TrainingSample, save_samples
from haengma.learning.self_player import Labeller, Schedule, SelfPlayer, samples_from_outcome
from haengma.learning.teacher import Teacher
from haengma.parallel import Pool, Workers, map_in_threads
from haengma.player import final_status
from haengma.records import Game, to_sgf
from haengma.records.game import result_of, winner_of
from haengma.rules import Board
from haengma.rules.rule_sets import RULES_BY_SCORING
from haengma.search.settings import Limits
from haengma.value.value_choice import ValueChoice

_DEEPER = 8  # times the evaluations, for a search that labels
_SECONDS_BETWEEN_SAVES = 180


@dataclass(frozen=True, kw_only=True)
class SelfPlay:
    """Some `games` by a `schedule`, in which a search spends so many `evaluations` on a move.

    A `teacher` labels the positions that the searches reach; with `follow` it also plays, in place
    of the search. Without one they are labelled by a deeper search, or `by_outcome` of their game.
    """

    games: int = 100
    schedule: Schedule = dataclasses.field(default_factory=Schedule)
    evaluations: int = 48
    teacher: Program | None = None
    follow: bool = False
    by_outcome: bool = False
    openings_name: str | None = None  # for the samples' file to credit

    def __post_init__(self) -> None:
        require_range("the number of games", self.games, 1)
        Limits(evaluations=self.evaluations)  # checks them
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
    ) -> tuple[int, int]:
        """Play with this state evaluator, and return the numbers of games and of samples.

        The files are saved now and then, and when the work is cut short.
        """
        values, clients, credits = ValueChoice(value), Clients(), set[str]()
        limits, sizes = Limits(evaluations=self.evaluations), set(self.schedule.sizes)
        players = {size: SelfPlayer(*values.for_size(*size), limits) for size in sizes}
        teachers = Pool(lambda: Teacher(clients.start(self.teacher or "")))
        records, samples = list[str](), list[TrainingSample]()

        def play(number: int) -> tuple[str, list[TrainingSample]]:
            random = np.random.default_rng([abs(seed), number])
            board, moves = self.schedule.start(number / self.games, random)
            with teachers.borrow() if self.teacher else contextlib.nullcontext() as teacher:
                credits.update([teacher.credit] if teacher else [])
                player = players[board.width, board.height]
                labelled = self._play(player, teacher, board, moves, random, bool(sample_file))
                return _record(board) if game_file else "", labelled

        def save() -> None:
            if game_file and records:
                storage.write_atomically(game_file, "".join(records).encode())
            if sample_file and samples:
                labels = "teacher" if self.teacher else "outcome" if self.by_outcome else "search"
                about = {"labels": labels, "teachers": sorted(credits), "games": len(records)}
                more = {"openings": self.openings_name, "seed": seed}
                save_samples(sample_file, samples, about | more)

        results = map_in_threads(workers.jobs, play, range(self.games), on_stop=clients.close)
        with clients, _saved_often(save) as save_if_due, contextlib.closing(results):
            for record, labelled in workers.track("Playing", results, self.games):
                records.append(record)
                samples += labelled
                save_if_due()
        if sample_file and not samples:
            raise HaengmaError(
                "these games gave no position to label: play more, or on a larger board"
            )
        return len(records), len(samples)

    def _play(
        self,
        player: SelfPlayer,
        teacher: Labeller | None,
        board: Board,
        moves: int,
        random: np.random.Generator,
        wants_samples: bool,
    ) -> list[TrainingSample]:
        if teacher and self.follow:
            return list(player.follow_teacher(teacher, board, moves, random))
        first_move, reached = board.state.move_count, player.play(board, moves, random)
        if not wants_samples or self.by_outcome:
            for _ in reached:
                pass
            return list(samples_from_outcome(board, first_move)) if wants_samples else []
        deeper = Limits(evaluations=_DEEPER * self.evaluations)
        labeller = teacher or (lambda position: player.label_by_search(position, deeper))
        return [TrainingSample.of(each, label) for each in reached if (label := labeller(each))]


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
