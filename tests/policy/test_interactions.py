import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from haengma import HaengmaError
from haengma.features.context import MAX_CANDIDATES
from haengma.network import interaction_net
from haengma.policy import MoveEvaluator, Recipe, train
from haengma.policy.model.rater import inputs_of, weigh_candidates
from haengma.rules import Board
from haengma.rules.board import point_of
from tests.support import after, mirror_image, random_board, turned


@pytest.fixture(scope="module")
def shipped():
    return MoveEvaluator.load("best", 9)


@given(width=st.integers(1, 25), height=st.integers(1, 25), seed=st.integers(0, 999))
def test_gammas_and_shares_account_for_a_whole_strength(shipped, width, height, seed):
    board = random_board(width, height, seed, 1 + seed % 30)
    ranked = shipped.rank_moves(board)
    for move in ranked[:2] + ranked[-1:]:
        factors = [each.factor for each in shipped.interactions(board, move.vertex)]
        assert math.prod(factors) == pytest.approx(move.interaction, rel=1e-3)
        gammas = math.prod(each.gamma for each in move.features)
        assert gammas * move.interaction == pytest.approx(move.strength)


def test_a_share_names_the_stone_that_it_is_for(shipped):
    board = after(Board(9), "E5 E4 D4 C3 F4")
    said = {share.description for share in shipped.interactions(board, "E3")}
    assert {"the own stone on E4, in atari", "the way to F4, played last"} <= said
    stones = {text.split(",")[0] for text in said if " stone on " in text}
    wanted = {"own": "E4 C3", "enemy": "E5 D4 F4"}
    assert stones == {f"the {side} stone on {at}" for side in wanted for at in wanted[side].split()}
    with pytest.raises(HaengmaError, match="may not play"):
        shipped.interactions(board, "E4")


def test_linear_is_best_without_its_network(shipped):
    linear, board = MoveEvaluator.load("linear", 9), after(Board(9), "E5 E4 D4")
    products = {move.vertex: move.strength / move.interaction for move in shipped.rank_moves(board)}
    assert {move.vertex: move.strength for move in linear.rank_moves(board)} == pytest.approx(
        products
    )
    assert (linear.has_interactions, linear.interactions(board, "F4")) == (False, [])


@pytest.mark.parametrize("symmetry", range(8))
def test_a_turned_position_is_rated_alike(shipped, games, symmetry):
    board = games[symmetry].board(25)
    images = {move.vertex: move for move in shipped.rank_moves(mirror_image(board, symmetry))}
    for move in shipped.rank_moves(board)[:5]:
        image = images[turned(move.vertex, 9, symmetry)]
        assert image.strength == pytest.approx(move.strength, rel=1e-3)


def test_the_slopes_are_those_of_the_output():
    parameters = (
        np.random.default_rng(0).normal(0, 0.3, interaction_net.parameter_count(9)).astype("f4")
    )
    net, inputs = interaction_net.Network.of(parameters), np.arange(7, dtype=np.uint16)
    activations, slopes = interaction_net.Activations.blank(), interaction_net.Activations.blank()
    output = interaction_net.forward(net, inputs, activations)
    interaction_net.backward(net, activations, slopes)
    way = np.random.default_rng(1).normal(0, 1e-3, interaction_net.WIDTH)
    net.vectors[3] += way
    assert interaction_net.forward(net, inputs, activations) - output == pytest.approx(
        slopes.sums @ way, 0.05
    )


def test_a_network_learns_what_the_gammas_cannot_see(games):
    blind = [name for name in MoveEvaluator.load("linear", 9).groups if name != "pass"]
    model = train(games, Recipe(preset="best", without=blind, held_out=0.2))
    before = model.metadata["interactions"]["scores_without"]
    assert model.metadata["scores"]["log_evidence"] > before["log_evidence"] + 0.5


def test_a_network_is_trusted_no_further_than_held_out_games_bear_out(best):
    before = best.metadata["interactions"]["scores_without"]
    assert best.metadata["scores"]["log_evidence"] >= before["log_evidence"]


def test_rounding_the_vectors_hardly_moves_the_output(shipped, games):
    exact = interaction_net.Network.of(shipped.model.interactions.parameters)
    rater, strengths = shipped.model.new_rater(), np.empty(MAX_CANDIDATES)
    for game in games[:10]:
        board = game.board(20)
        likeliest = shipped.rank_moves(board, top=1)[0]
        count = weigh_candidates(board.state, rater, strengths)
        candidate = int(rater.context.index[point_of(board, likeliest.vertex)])
        share = strengths[candidate] / strengths[:count].sum()
        inputs = rater.inputs[: inputs_of(board.state, rater, candidate, share)]
        output = interaction_net.forward(exact, inputs, interaction_net.Activations.blank())
        assert math.log(likeliest.interaction) == pytest.approx(output, abs=1e-3)
