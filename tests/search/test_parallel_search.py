"""Several threads on one search, pondering, and the time that a move gets."""

import contextlib
import time

import pytest

from haengma.gtp import Engine
from haengma.player import Player, players
from haengma.rules import Board
from haengma.search import Limits, Searcher, SearchResult, Techniques, time_management
from haengma.search.clock import Clock
from haengma.search.deepening import DeepeningThread
from haengma.search.evaluation_cache import expand
from haengma.search.time_management import Budget, looks_on_time
from haengma.search.transposition_table import EXACT, best_move_in, key_of, new_table, probe, store
from haengma.search.work_sharing import mark_busy
from tests.support import after


@pytest.mark.parametrize("jobs", [2, 4])
def test_threads_find_the_value_that_one_does(jobs, nine, network, games):
    exact = Techniques.textbook(max_moves=5, mass=1, null_windows=True, evaluation_cache=False)
    alone, together = (Searcher(nine, exact, value=network, jobs=each) for each in (1, jobs))
    for board in (game.board(20) for game in games[:4]):
        limits = Limits(depth=2)  # at which no position is reached by two paths
        assert together.search(board, limits).score == alone.search(board, limits).score


def test_threads_share_a_limit_and_give_a_legal_line(nine, network, games):
    searcher = Searcher(nine, value=network, jobs=3)
    for board in (game.board(30, ko="positional") for game in games[:5]):
        result = searcher.search(board, Limits(evaluations=3000))
        assert 1000 <= result.evaluations <= 3003
        assert after(board, " ".join(result.line)).state.move_count == 29 + len(result.line)


def test_a_new_move_is_left_to_the_thread_that_has_it(nine, network, games):
    thread, board = DeepeningThread(nine, network, Techniques.player(), jobs=2), games[0].board(12)
    root, limits = thread.search.stack[0], Limits(evaluations=200)

    def tried(busy=()):
        thread.prepare(board, limits, may_pass=True)
        key = key_of(board.state) ^ thread.search.table_salt
        for move in busy:
            mark_busy(thread.memory.busy_moves, key, move, True)
        assert board.is_legal(thread.run(board, limits, time.monotonic()).move)
        return [move for move in root.moves["move"][: root.count].tolist() if root.sizes[move]]

    alone = tried()
    assert len(alone) > 1
    assert len(set(tried(busy=alone)) & set(alone)) == 1  # as the root must have some move


def test_an_entry_that_two_threads_wrote_half_of_is_not_trusted(nine, network):
    table, other = new_table(1), new_table(1)
    store(table, 5, 300, 40, -70, EXACT)
    store(other, 5, 100, 41, 9, EXACT)
    assert (probe(table, 5, 300, False, 0, 1), best_move_in(table, 5)) == ((True, -70), 40)
    table["result"] = other["result"]
    assert not probe(table, 5, 100, False, 0, 1)[0]

    thread, board = DeepeningThread(nine, network, Techniques.player()), Board(9)
    thread.prepare(board, Limits(), True)
    board.play("E5")
    for is_torn, evaluations in ((False, 1), (False, 1), (True, 2)):
        if is_torn:
            thread.memory.cache["moves"]["move"][:, 1] += 1
        expand(board.state, thread.search, thread.memory, thread.search.stack[1], True)
        assert thread.search.evaluations == evaluations


def test_pondering_leaves_its_evaluations_for_the_next_search(nine, network):
    board, limits = after(Board(9), "E5 C3"), Limits(depth=3, seconds=600)
    searcher = Searcher(nine, value=network)
    cold = Searcher(nine, value=network).search(board, limits)
    with searcher._borrow(board) as threads:
        pass
    with searcher.pondering(board):
        while threads.first.search.evaluations < 20 * cold.evaluations:
            time.sleep(0.01)
    assert searcher.search(board, limits).evaluations < cold.evaluations / 2
    assert searcher.search(board, Limits(depth=3)) == cold


def test_a_search_in_a_game_keeps_the_evaluations_of_its_earlier_moves(nine, network):
    def evaluations(earlier, in_game=True, **changes):
        searcher = Searcher(nine, changes, value=network)
        searcher.search(after(Board(9), earlier), Limits(depth=7), in_game=True)
        return searcher.search(after(Board(9), line), Limits(depth=4), in_game=in_game).evaluations

    first = Searcher(nine, value=network).search(after(Board(9), "E5 C3"), Limits(depth=7))
    line = f"E5 C3 {first.move}"
    fresh = evaluations("E5 C3", in_game=False)
    assert evaluations("E5 C3") < 0.5 * fresh
    assert evaluations("E5 C3", keep_evaluations=False) == fresh
    assert evaluations(line) == evaluations(f"{line} {first.line[1]}") == fresh


def test_an_engines_game_repeats_whatever_is_asked_between_its_moves(nine, network):
    def engine(**changes):
        limits = Limits(evaluations=30)
        return Player(model=nine, value=network, limits=limits, techniques=changes)

    def game(player, ask=lambda commands: None):
        commands = Engine(player).commands()
        commands["boardsize"]("9")
        return [(ask(commands), commands["genmove"](colour))[1] for colour in "bw" * 12]

    def ask(commands):
        commands["reg_genmove"]("w")
        player.choose_move(after(Board(9), "E5"), limits=Limits(seconds=0.01))

    player = engine()
    assert game(player) == game(player) == game(player, ask) != game(engine(keep_evaluations=False))


class WatchedPlayer(Player):
    """It counts the background searches that are running."""

    running = 0

    @contextlib.contextmanager
    def pondering(self, board):
        with super().pondering(board):
            self.running += 1
            yield
        self.running -= 1


@pytest.mark.parametrize(("limits", "ponders"), [(Limits(seconds=0.01), 1), (Limits(nodes=9), 0)])
def test_an_engine_ponders_until_its_move_is_answered(limits, ponders):
    player = WatchedPlayer(limits=limits)
    engine = Engine(player, ponders=True)
    commands = engine.commands()

    def running_after(name, *words):
        commands[name](*words)
        return player.running

    assert running_after("boardsize", "9") == 0
    assert running_after("genmove", "b") == running_after("showboard") == ponders
    assert running_after("play", "w", "A1") == 0
    assert running_after("genmove", "b") == ponders
    engine.close()
    assert player.running == 0


def test_the_command_ends_while_it_ponders(cli):
    typed = "boardsize 9\ngenmove b\n"
    assert cli("gtp", "--ponder", "--jobs", 2, "--seconds", 0.05, typed=typed).count("=") == 2


class Wavering:
    """A searcher that gives these moves in turn, and counts the seconds that it is given."""

    techniques = Techniques.player()

    def __init__(self, moves):
        self._moves, self.now = iter(moves), 0.0

    def search(self, board, limits, may_pass):
        self.now += limits.seconds
        return SearchResult(next(self._moves), 0, False, 1, 1, ())


@pytest.mark.parametrize(
    ("moves", "limits", "seconds"),
    [
        ("AAA", None, 2),
        ("ABB", None, 2),
        ("AABB", None, 4),
        ("ABCDE", None, 8),
        ("ABCDE", Limits(seconds=3), 3),
        ("ABCDE", Limits(seconds=1), 1),
    ],
)
def test_a_move_gets_more_of_the_clock_while_the_best_one_changes(
    moves, limits, seconds, monkeypatch
):
    searcher, board = Wavering(moves), Board(10)
    monkeypatch.setattr(time_management.time, "monotonic", lambda: searcher.now)
    list(looks_on_time(searcher, board, Budget.of(limits, Clock(100), board), True, 0))
    assert searcher.now == pytest.approx(seconds)


def test_a_hard_move_never_uses_up_a_period_of_byo_yomi():
    budget = Budget.of(None, Clock(0, 10, periods=3), Board(9))
    assert budget.most_seconds == budget.limits.seconds < 10


def test_an_engine_under_a_clock_may_stretch_a_move(monkeypatch):
    budgets, commands = [], Engine(Player()).commands()
    monkeypatch.setattr(players, "search_or_pass", lambda *given: budgets.append(given[2]))
    for name, *words in map(str.split, ["boardsize 10", "time_settings 100 0 0", "genmove b"]):
        commands[name](*words)
    assert budgets == [Budget(Limits(seconds=2), 8, in_game=True)]
