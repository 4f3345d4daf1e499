"""A match: many games at once, each opening played with both colours."""

import contextlib
import dataclasses
import os
import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from haengma import storage
from haengma.arena.rating import SequentialTest
from haengma.arena.referee import Conditions, Outcome, Referee, set_up
from haengma.arena.results import GameResult, MatchLog
from haengma.errors import require_range
from haengma.gtp.client import Client, Clients, EngineError, Program, command_line
from haengma.parallel import Pool, Workers, map_in_threads
from haengma.player import Player
from haengma.records import Game, to_sgf
from haengma.records.game import fingerprint_of
from haengma.rules import Board, Colour

MAX_GAMES = 100_000
_INPUTS = (".py", ".cfg", ".gz", ".bin")  # the last three are KataGo's
_TRIES_FOR_A_NEW_OPENING = 20


@dataclass(frozen=True)
class Match:
    """Two `engines`, as a `Client` takes them. Openings are drawn from the shipped model."""

    engines: tuple[Program, Program]
    size: tuple[int, int] = (9, 9)
    komi: float = 7.5
    ko: str = "positional"
    opening_moves: int = 4
    seed: int = 0
    conditions: Conditions = dataclasses.field(default_factory=Conditions)

    def __post_init__(self) -> None:
        require_range("the number of opening moves", self.opening_moves, 0, 1000)
        require_range("the timeout", self.conditions.timeout, 0.001, 1_000_000)
        Board(*self.size, komi=self.komi, ko=self.ko)  # checks them

    def play(
        self,
        games: int,
        workers: Workers,
        folder: str | Path | None = None,
        test: SequentialTest | None = None,
        on_game: Callable[[int, Outcome], object] = lambda *_: None,
    ) -> list[GameResult]:
        """The first `games` games, or as many as the test needs. Those in `folder` count too."""
        require_range("the number of games", games, 1, MAX_GAMES)
        settings = dataclasses.asdict(self)
        settings["engines"] = list(map(command_line, self.engines))
        settings["contents of the engines' files"] = list(map(_digests_in, self.engines))
        del settings["conditions"]["timeout"]
        log, results, clients = MatchLog(folder, settings), list[GameResult](), Clients()
        pairs = Pool(lambda: _EnginePair(self, clients))

        def play_game(task: tuple[int, Board]) -> GameResult:
            number, board = task
            if number not in log.results:
                first = Colour.BLACK if number % 2 else Colour.WHITE
                with pairs.borrow() as pair:
                    outcome = pair.play(board, first)
                if not clients.is_closed:  # or else it was we who ended the game
                    record = to_sgf(outcome.game, outcome.remark)
                    log.add(_result_of(number, first, outcome), record)
                    on_game(number, outcome)
            return log.results[number]

        tasks = zip(range(1, games + 1), self._openings(), strict=False)
        played = map_in_threads(workers.jobs, play_game, tasks, on_stop=clients.close)
        with log, clients, contextlib.closing(played):
            points = 0.0
            for game in workers.track("Playing", played, games):
                results.append(game)
                points += game.points
                if test and len(results) % 2 == 0 and test.decision(points, len(results)):
                    break
        return results

    def _openings(self) -> Iterator[Board]:
        """Each twice. None is repeated, even turned, while new ones are easy to find."""
        opener, seen = Player("sample", seed=self.seed), set()
        while True:
            for _ in range(_TRIES_FOR_A_NEW_OPENING):
                board = Board(*self.size, komi=self.komi, ko=self.ko)
                for _ in range(self.opening_moves):
                    if (vertex := opener.choose_move(board)) != "pass":
                        board.play(vertex)
                if (fingerprint := fingerprint_of(Game.from_board(board))) not in seen:
                    break
            seen.add(fingerprint)
            yield from (board.copy(), board)


def _digests_in(engine: Program) -> list[str]:
    """Of the weights, code and settings that a command names, and not of any log that it writes."""
    try:
        words = shlex.split(engine, posix=os.name != "nt") if isinstance(engine, str) else engine
    except ValueError:  # which `Client` will explain
        return []
    names = (str(word).strip('"').split("=", 1)[-1] for word in words)
    files = filter(os.path.isfile, names)
    return [storage.digest_of(it) for it in files if it.endswith(_INPUTS) or storage.is_ours(it)]


class _EnginePair:
    """Two running engines. One that has failed is started again for its next game."""

    def __init__(self, match: Match, clients: Clients) -> None:
        self._match, self._clients = match, clients
        self._engines: dict[int, Client] = {}

    def play(self, board: Board, first: Colour) -> Outcome:
        """One game, in which the first engine has the colour `first`."""
        engines = {first: self._ready(0, board), first.opponent: self._ready(1, board)}
        outcome = Referee(board, engines, self._match.conditions).run()
        black, white = (engines[side].command for side in Colour)
        game = dataclasses.replace(outcome.game, black=black, white=white)
        return dataclasses.replace(outcome, game=game)

    def _ready(self, index: int, board: Board) -> Client:
        """An engine that fails even when it is new cannot play at all, and that ends the match."""
        if (engine := self._engines.get(index)) and not engine.is_stopped:
            try:
                set_up(engine, board, self._match.conditions)
                return engine
            except EngineError:
                engine.stop()
        engine = self._engines[index] = self._clients.start(self._match.engines[index])
        set_up(engine, board, self._match.conditions)
        return engine


def _result_of(number: int, first: Colour, outcome: Outcome) -> GameResult:
    winner = outcome.game.winner
    points = 0.5 if winner is None else float(winner == first)
    longest = [round(outcome.longest_moves[side], 3) for side in (first, first.opponent)]
    return GameResult(number, points, outcome.ending, outcome.game.result or "", longest)
