"""Evaluators and players travel to other processes, and give the same answers there."""

import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor
from operator import methodcaller

import joblib
import pytest

from haengma import shipped
from haengma.features import GROUPS, feature_group, load_groups
from haengma.player import Player
from haengma.policy import Explanation, Playouts, Recipe, train
from haengma.rules import Board
from haengma.search import Limits, Searcher, SearchResult
from haengma.solver import Solver
from haengma.value import Assessment, StateEvaluator
from tests.support import HANE, after

LIMITS = Limits(evaluations=30)


def there_and_back(value):
    return pickle.loads(pickle.dumps(value))


def model_with(name, games):
    return train(games[:9], Recipe(preset="playout", added=[name], epochs=1, held_out=0))


@pytest.fixture
def jobs(games, best):
    """Pairs of a call and an object, which has answered once already."""
    load_groups(HANE)
    board, own = games[0].board(20), model_with("hane", games)
    move = methodcaller("choose_move", board)
    pairs = [
        (methodcaller("explain", board), best),
        (methodcaller("explain", board), own),
        (methodcaller("scores", board, 3), Playouts(own, seed=1)),
        *((methodcaller("assess", board), StateEvaluator.load(kind, 9)) for kind in shipped.VALUES),
        (methodcaller("search", board, LIMITS), Searcher(own)),
        (move, Player(limits=LIMITS)),
        (move, Player(model=own, limits=LIMITS)),
        *((move, Player(name, seed=1)) for name in ("greedy", "sample", "go1", "go0")),
        (move, Player.from_function(Player("greedy").choose_move)),
    ]
    for call, target in pairs:
        call(target)
    return pairs


def gist(answer):
    """What is exact, and the floats, which another process may add up in another order."""
    match answer:
        case Explanation(board, moves, explained):
            return (board, explained[0].summary), [move.probability for move in moves]
        case Assessment(score, win_probability):
            return None, [score, win_probability]
        case SearchResult(move, score):
            return move, [score]
    return answer, []


def by_spawning(jobs):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return [pool.submit(call, target).result() for call, target in jobs]


def by_joblib(jobs):
    """With so small a limit, it sends every array as a read-only file."""
    tasks = (joblib.delayed(call)(target) for call, target in jobs)
    return joblib.Parallel(2, batch_size=len(jobs), max_nbytes=100)(tasks)


def by_dask(jobs):
    distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")
    options = {"n_workers": 1, "threads_per_worker": 2, "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        return client.gather([client.submit(call, target) for call, target in jobs])


@pytest.mark.filterwarnings("ignore:Sending large graph")
@pytest.mark.parametrize("send", [by_spawning, by_joblib, by_dask])
def test_another_process_gives_the_same_answers(jobs, send):
    for answer, (call, target) in zip(send(jobs), jobs, strict=True):
        (words, numbers), (our_words, our_numbers) = gist(answer), gist(call(target))
        assert (words, numbers) == (our_words, pytest.approx(our_numbers, rel=1e-3))


def test_a_solver_that_has_worked():
    solver = Solver()
    assert solver.solve(Board(2)).value == there_and_back(solver).solve(Board(2)).value == 1


def test_a_players_pickle_leaves_out_the_shipped_models():
    player = Player(limits=LIMITS)
    player.choose_move(Board(9))
    assert len(pickle.dumps(player)) < 20_000


def test_copies_without_a_seed_draw_their_own_numbers():
    playouts, player = Playouts(size=9), Player("go0")
    assert len({there_and_back(playouts).play(Board(9)).moves for _ in range(3)}) == 3
    assert len({there_and_back(player).choose_move(Board(19)) for _ in range(9)}) > 1


def test_a_model_keeps_its_group_when_the_name_has_been_given_to_another(games):
    load_groups(HANE)
    model, board = model_with("hane", games), after(Board(9), "E5 E4")
    pickled = pickle.dumps(model)
    other = feature_group("hane", {"other": "is something else"})(lambda board, point: 0)
    assert pickle.loads(pickled).rank_moves(board) == model.rank_moves(board)
    assert GROUPS["hane"] is other
