"""Which model a policy head corrects, and the search that equal moves get."""

import json
import logging
import math

import pytest

from haengma import HaengmaError, shipped
from haengma.learning import TrainingSettings, fit_network
from haengma.player import Player
from haengma.policy import MoveEvaluator, modelfile
from haengma.rules import Board
from haengma.search import Limits, Searcher, Techniques
from haengma.solver import ProofTechniques, Solver
from haengma.value import StateEvaluator
from tests.networks import some_samples
from tests.support import after, gammas_of, with_gammas

GLANCE = Limits(evaluations=8)


@pytest.fixture(scope="module")
def linear():
    return MoveEvaluator.load("linear", 9)


@pytest.fixture(scope="module")
def flat():
    return MoveEvaluator.load("flat")


def recording(network, **metadata):
    return StateEvaluator("network", network.weights, metadata, calibration=network.calibration)


@pytest.mark.parametrize(
    ("name", "size"), [(name, size) for name in shipped.NAMES for size in shipped.CHECKSUMS[name]]
)
def test_the_listed_checksums_are_those_of_the_shipped_models(name, size):
    model = MoveEvaluator.load(name, size)
    assert modelfile.checksum_of(model.model) == model.checksum


def test_a_checksum_follows_the_probabilities_and_nothing_else(best, games, tmp_path):
    best.save(tmp_path / "copy.hgm")
    copy = MoveEvaluator.load(tmp_path / "copy.hgm")
    assert copy.checksum == best.checksum == copy.with_effects(games[:2]).checksum
    gammas = gammas_of(best).copy()
    gammas[1] *= 1.001
    without = MoveEvaluator(best.model._replace(interactions=None), best.evidence, {})
    assert len({best.checksum, with_gammas(best, gammas).checksum, without.checksum}) == 3


def test_the_head_corrects_only_its_own_model(linear, nine, network, tmp_path):
    board = after(Board(9), "E5 C3")
    linear.save(tmp_path / "mine.hgm")
    models = {linear: True, MoveEvaluator.load(tmp_path / "mine.hgm"): True, nine: False}
    models[MoveEvaluator.load("best", 9)] = False
    for model, fits in models.items():
        searcher = Searcher(model, value=network)
        assert searcher.search(board, GLANCE).policy_head is fits
        named = Searcher(model, Techniques.player(policy_head=fits), value=network)
        assert searcher.priors(board) == named.priors(board)


def test_the_head_by_name(nine, network):
    board = after(Board(9), "E5 C3")
    forced = Searcher(nine, Techniques.player(policy_head=True), value=network)
    assert forced.search(board, GLANCE).policy_head
    assert forced.priors(board) != Searcher(nine, value=network).priors(board)
    assert not Searcher(nine, {"policy_head": True}).search(board, GLANCE).policy_head  # no network
    with pytest.raises(HaengmaError, match="auto"):
        Techniques.player(policy_head="off")


def test_without_a_head_ownership_brings_the_gammas_nearer_to_it(linear, network, games):
    def priors(value=network, **changes):
        searcher = Searcher(linear, {"pruning": False, **changes}, value=value)
        return [searcher.priors(game.board(number)) for game in games[:5] for number in (9, 25)]

    def surprise(guesses):
        pairs = zip(head, guesses, strict=True)
        return -sum(p * math.log(guess[move]) for true, guess in pairs for move, p in true.items())

    head, gammas = priors(), priors(policy_head=False, ownership=False)
    assert head == priors(ownership=False)
    assert surprise(priors(policy_head=False)) < surprise(gammas)
    assert priors("linear") == gammas  # only a network's ownership is used


def test_what_a_network_records(linear, nine, network):
    older = recording(network, model="linear")
    assert (older.was_fitted_with(linear), older.was_fitted_with(nine)) == (True, False)
    newer = recording(network, model="linear", model_checksums=[nine.checksum])
    assert (newer.was_fitted_with(linear), newer.was_fitted_with(nine)) == (False, True)
    assert not recording(network, model=["odd"], model_checksums=7).was_fitted_with(linear)


@pytest.mark.parametrize("size", [5, 9, 13, 19])
def test_the_default_player_keeps_its_head(size, caplog):
    with caplog.at_level(logging.INFO):
        assert Player().searcher(Board(size)).search(Board(size), GLANCE).policy_head
    assert "no policy head" not in caplog.text


def test_a_player_says_that_the_gammas_are_alone(cli, model_file):
    words = "gtp", "--model", model_file, "--evaluations", 4
    cli(*words, typed="boardsize 9\ngenmove b\n")
    assert cli.errors.count("order and prune with no policy head") == 1
    cli(*words, "--techniques", "policy_head=on", typed="boardsize 9\ngenmove b\n")
    assert "no policy head" not in cli.errors


def test_the_solver(nine):
    def nodes(model, head):
        solver = Solver(ProofTechniques(policy_head=head), model=model)
        return solver.solve(Board(3), ko="long-cycle").nodes

    assert nodes(nine, "auto") == nodes(nine, False) != nodes(nine, True)
    assert nodes(None, "auto") == nodes(None, True) != nodes(None, False)


def test_explain_says_which_it_is(cli, archive, model_file):
    words = "explain", archive, "--move", 12, "--top", 0, "--tree"
    own = "--model", model_file
    for more, has_head in (
        ((), True),
        (own, False),
        ((*own, "--techniques", "policy_head=on"), True),
    ):
        search = json.loads(cli(*words, *more, "--json"))["search"]
        assert (search["policy_head"], search["ownership"]) == (has_head, not has_head)
        assert ("no policy head" in cli(*words, *more)) is not has_head
    assert "ownership corrected" in cli(*words, *own)
    assert "ownership corrected" not in cli(*words, *own, "--techniques", "ownership=off")


def test_flat_gives_every_legal_move_the_same(flat):
    board = after(Board(5, 4), "B1 A1 A2")
    assert flat.probabilities(board) == pytest.approx(board.legal_mask() / board.legal_mask().sum())


def test_equal_moves_get_a_full_width_search(flat, network):
    board = after(Board(9), "E5 C3")
    for searcher in (
        Searcher(flat, value=network),
        Searcher(flat),
        Player(model="flat").searcher(board),
    ):
        trace = searcher.trace(board, Limits(depth=1))
        assert (trace.pruned, trace.beyond_horizon, trace.policy_head) == (0, 0, False)
        assert searcher.techniques.killers
    narrowed = Searcher(flat, {"pruning": True}, value=network)
    assert narrowed.trace(board, Limits(depth=1)).pruned
    assert not narrowed.techniques.fractional


def test_with_too_few_evaluations_it_plays_the_best_of_a_fair_sample(flat):
    def height_of_black(board):
        rows = sum(int(vertex[1:]) for vertex in board.stones(1))
        return rows if board.to_move == 1 else -rows

    board = after(Board(9), "C1 D1")
    move = Searcher(flat, value=height_of_black).search(board, Limits(evaluations=30)).move
    assert int(move[1:]) >= 8


def test_a_fitted_network_knows_its_model(model, model_file, nine, tmp_path):
    samples = list(some_samples([(5, 5)] * 4))
    for name, fitted_with in (("coulom", nine), (str(model_file), model)):
        settings = TrainingSettings(steps=1, layers=2, batch=4, model=name)
        fit_network(samples, settings).save(tmp_path / "network.hgm")
        value = StateEvaluator.load(tmp_path / "network.hgm")
        models = nine, model, MoveEvaluator.load("coulom", 19)
        assert [each for each in models if value.was_fitted_with(each)] == [fitted_with]
