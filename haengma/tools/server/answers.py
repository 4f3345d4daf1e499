"""The questions that the page may ask. Each is a method, whose types are checked before it runs.

None of them takes a path: a model is one of those that are shipped, and the games are the server's.
"""

import base64
import functools
import time
from typing import Annotated, Any, Literal

from pydantic import Field

from haengma import shipped
from haengma.errors import HaengmaError
from haengma.kernels import Array
from haengma.parallel import Pool, Workers
from haengma.player import Player
from haengma.policy import MoveEvaluator
from haengma.records import Selection, read_games
from haengma.records.index import GameIndex
from haengma.records.ranks import as_rating
from haengma.records.tree_data import OpenedRecord, TreeData, open_record
from haengma.solver import Solver
from haengma.study.archive.finder import find_shape
from haengma.study.archive.indexing import index_in_memory
from haengma.study.archive.look_up import Query, findings_data
from haengma.study.board import playing, position_views, problem_attempts
from haengma.study.coach.coaching import coach_for
from haengma.study.coach.game_review import require_reviewable
from haengma.study.coach.mistakes import find_mistakes
from haengma.study.coach.wording import mistake_in_words
from haengma.tools import SAMPLE
from haengma.tools.options.players import LEVELS, PlayerOptions
from haengma.tools.server.jobs import Job
from haengma.value import StateEvaluator

MAX_UPLOAD_BYTES = 2 * 2**20
MAX_SECONDS = 30
LISTED = 10  # mistakes, or games

Seconds = Annotated[float, Field(gt=0, le=MAX_SECONDS)]
Text = Annotated[str, Field(max_length=200)]
Data = dict[str, Any]


class Answers:
    """It keeps nothing of any page but what is slow to load, so two tabs cannot meet here.

    A `line` is a game tree without branches, which ends at the position in question.
    """

    def __init__(self, record: OpenedRecord | None, index: GameIndex | None) -> None:
        self._record, self._index, self._solvers = record, index, Pool(Solver)

    def start(self, job: Job) -> Data:
        """What the command line gave, and the choices and limits."""
        return {
            "record": self._record,
            "indexed": self._index and len(self._index),
            "models": shipped.NAMES,
            "levels": len(LEVELS),
            "max_upload": MAX_UPLOAD_BYTES,
        }

    def open(self, job: Job, name: Text, data: str, number: int = 1) -> OpenedRecord:
        """A file, whose bytes are in Base64. Its name is only for messages."""
        try:
            content = base64.b64decode(data, validate=True)
        except ValueError:
            raise HaengmaError("the file is not in Base64") from None
        if len(content) > MAX_UPLOAD_BYTES:
            raise HaengmaError(f"{name} is over the limit of {MAX_UPLOAD_BYTES // 2**20} MiB")
        return open_record(name, content, number)

    def save(self, job: Job, tree: TreeData) -> str:
        """The tree as SGF."""
        return tree.tree().to_sgf()

    def new(
        self,
        job: Job,
        size: int,
        handicap: int = 0,
        komi: float | None = None,
        scoring: Literal["area", "territory"] = "area",
    ) -> TreeData:
        """A game that has not begun."""
        return TreeData.of(playing.new_game(size, size, handicap, komi, scoring))

    def board(self, job: Job, line: TreeData) -> Data:
        """The stones, or else why the last move is illegal."""
        return position_views.board_data(line.game())

    def overview(self, job: Job, line: TreeData, model: Text, rank: Text | None = None) -> Data:
        """The likeliest moves, and who owns what."""
        size = _size_of(line)
        return position_views.overview(line.game(), _model(model, rank, size), _value(size))

    def explain(
        self, job: Job, line: TreeData, vertex: Text, model: Text, rank: Text | None = None
    ) -> Data:
        """One move in words."""
        return position_views.explained(line.game(), _model(model, rank, _size_of(line)), vertex)

    def search(self, job: Job, line: TreeData, seconds: Seconds) -> Data:
        """The search's line, which is also sent as it grows."""
        game = line.game()
        reports = position_views.searched(game, _player(None, None, "area").searcher(game.board()))
        found, start = next(reports), time.monotonic()
        while (spent := time.monotonic() - start) < seconds:
            job.progress("Searching", round(100 * spent / seconds), 100)
            job.partial(found := next(reports))
        return found

    def review(self, job: Job, line: TreeData, rank: Text | None = None) -> Data:
        """The lead after each move, and the worst mistakes."""
        require_reviewable(game := line.game())
        size, rating = _size_of(line), None if rank is None else as_rating(rank)
        coach = coach_for(game, _model(shipped.DEFAULT, None, size), _value(size), rating)
        leads, mistakes = find_mistakes(game, coach, LISTED, Workers(progress=job.progress))
        listed = list(map(mistake_in_words, mistakes))
        return {"leads": leads, "mistakes": listed, "assumptions": game.assumptions}

    def move(
        self, job: Job, line: TreeData, level: int | None = None, rank: Text | None = None
    ) -> str:
        """Haengma's move, which may be `pass` or `resign`."""
        game = line.game()
        player = _player(level, rank, game.rule_set.scoring)
        return player.choose_move(game.position(ko="positional"))

    def count(
        self, job: Job, line: TreeData, dead: list[Text] | None = None, toggled: Text | None = None
    ) -> Data:
        """The dead stones and the score."""
        return playing.final_count(line.game(), dead, toggled)

    def find(
        self,
        job: Job,
        line: TreeData,
        region: Text | None = None,
        player: Text | None = None,
        since: Text | None = None,
        until: Text | None = None,
    ) -> Data:
        """What was played next in a region."""
        query, index = Query.of(line.game().board(), region), self._index or _sample()
        job.progress("Choosing the games")
        chosen = _chosen(index, Selection(player=player, since=since, until=until))
        found = find_shape(
            query.shape, index, LISTED, Workers(progress=job.progress), chosen=chosen
        )
        games = len(index) if chosen is None else int(chosen.sum())
        return findings_data(query, found) | {"games": games, "numbers": found.numbers}

    def game(self, job: Job, number: int) -> TreeData:
        """One of the games that `find` has listed."""
        return TreeData.of((self._index or _sample()).game(number))

    def solve(self, job: Job, line: TreeData, seconds: Seconds, target: Text | None = None) -> Data:
        """The solution of a problem, with its variations."""
        with self._solvers.borrow() as solver:
            return problem_attempts.solution_data(line.game(), solver, target, seconds)

    def judge(self, job: Job, line: TreeData, seconds: Seconds, target: Text | None = None) -> Data:
        """The verdict on the last move of a problem, and the reply."""
        with self._solvers.borrow() as solver:
            return problem_attempts.judge_try(line.game(), solver, target, seconds)


def _size_of(line: TreeData) -> int:
    return shipped.size_for_values(line.info.width, line.info.height)


@functools.lru_cache(6)
def _model(name: str, rank: str | None, size: int) -> MoveEvaluator:
    if name not in shipped.NAMES:
        raise HaengmaError(f"the model is one of {', '.join(shipped.NAMES)}")
    if rank is not None:
        return _model(name, None, size).at_rank(rank)
    return MoveEvaluator.load(name, size)


@functools.cache
def _value(size: int) -> StateEvaluator:
    return StateEvaluator.load(size=size)


@functools.lru_cache(4)
def _player(level: int | None, rank: str | None, scoring: str) -> Player:
    return PlayerOptions(level=level, rank=rank, scoring=scoring).make_player(None)


@functools.cache
def _sample() -> GameIndex:
    return index_in_memory(SAMPLE.name, Selection().apply(read_games(SAMPLE)))


@functools.lru_cache(16)
def _chosen(index: GameIndex, selection: Selection) -> Array | None:
    return None if index.takes_all(selection) else index.chosen_by(index.judge(selection))
