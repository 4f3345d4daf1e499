import dataclasses
import json
import pickle
import random

import numpy as np
import pytest

from haengma import HaengmaError, storage
from haengma.policy import MoveEvaluator, Recipe, train
from haengma.policy.model.slopes import Extension
from haengma.records import Game, to_sgf
from haengma.rules import Board, Colour
from tests.support import after, coordinates


def is_on_the_edge(vertex):
    return bool({0, 8} & set(coordinates(vertex)))


@pytest.fixture(scope="module")
def edgy_games():
    """Black is 5k and plays on the edge nine times in ten. White is 5d, and does so once in ten."""
    chance, games = random.Random(0), []
    for _ in range(150):
        board = Board(9)
        for _ in range(20):
            wanted = chance.random() < (0.9 if board.to_move == Colour.BLACK else 0.1)
            board.play(
                chance.choice(
                    [
                        at
                        for at in board.legal_moves()
                        if at != "pass" and is_on_the_edge(at) == wanted
                    ]
                )
            )
        games.append(
            dataclasses.replace(Game.from_board(board), black_rank="5k", white_rank="5 dan")
        )
    return games


@pytest.fixture(scope="module", params=["coulom", "best"])
def by_rank(request, edgy_games):
    return train(
        edgy_games,
        Recipe(preset=request.param, by_rank=True, prior=4, epochs=6, interaction_epochs=1),
    )


def edge_share(model):
    board = after(Board(9), "A5 E5 J2 C3")
    return sum(
        each.probability
        for each in model.rank_moves(board)
        if each.vertex != "pass" and is_on_the_edge(each.vertex)
    )


def test_slopes_learn_what_differs_between_ranks(by_rank):
    weak, middle, strong = (edge_share(by_rank.at_rank(rank)) for rank in ("5k", 0.5, "5D"))
    assert (by_rank.ranks, weak > 0.75 > middle > 0.25 > strong) == (("5k", "5d"), True)
    assert edge_share(by_rank) == pytest.approx(middle, rel=1e-3)


def test_a_record_gives_the_rank_for_each_move(by_rank, edgy_games):
    scores = by_rank.evaluate(edgy_games)
    assert (scores.games, scores.positions) == (150, 3000)
    assert scores.phases["opening"].games == 150  # though each is in two shards
    assert scores.log_evidence > by_rank.at_rank("1d").evaluate(edgy_games).log_evidence + 0.2


def test_a_file_and_a_pickle_keep_the_slopes(by_rank, tmp_path):
    by_rank.save(tmp_path / "m.hgm")
    for copy in (MoveEvaluator.load(tmp_path / "m.hgm"), pickle.loads(pickle.dumps(by_rank))):
        assert edge_share(copy.at_rank("2k")) == edge_share(by_rank.at_rank("2k"))
        assert copy.at_rank("2k").weights(patterns=5) == by_rank.at_rank("2k").weights(patterns=5)


@pytest.mark.parametrize("ranks", [[3, 3], [1], ["1k", "2d"], [0, 99]])
def test_impossible_ranks_are_refused(by_rank, tmp_path, ranks):
    by_rank.save(tmp_path / "m.hgm")
    file = storage.load(tmp_path / "m.hgm")
    storage.save(tmp_path / "m.hgm", file.arrays, file.metadata | {"ranks": ranks})
    with pytest.raises(HaengmaError, match="ranks are impossible"):
        MoveEvaluator.load(tmp_path / "m.hgm")


@pytest.fixture(scope="module")
def extended(by_rank, edgy_games):
    """Its 15k plays as its 5d does."""
    weak, strong = (by_rank.model.at(rating) for rating in by_rank.model.slopes.ranks)
    gain = (
        strong.interactions.parameters - weak.interactions.parameters if weak.interactions else []
    )
    extension = Extension(-14, np.log(strong.gammas / weak.gammas), np.float32(gain))
    model = by_rank.model._replace(slopes=by_rank.model.slopes._replace(extension=extension))
    return MoveEvaluator(model, by_rank.evidence, by_rank.metadata).with_effects(edgy_games[:30])


def test_an_extension_changes_only_the_ranks_below(by_rank, extended, tmp_path):
    extended.save(tmp_path / "m.hgm")
    copy = MoveEvaluator.load(tmp_path / "m.hgm")
    assert (copy.ranks, copy.checksum) == (("15k", "5d"), extended.checksum)
    assert copy.checksum != by_rank.checksum
    for rank, like in (("5d", "5d"), ("5k", "5k"), ("10k", 0.5), ("15k", "5d")):
        share = edge_share(by_rank.at_rank(like))
        assert edge_share(copy.at_rank(rank)) == pytest.approx(share, rel=0.02)
    effects = [copy.at_rank(rank).weights("pattern")[1].effect for rank in ("15k", "5d")]
    assert effects[0] == pytest.approx(effects[1], rel=0.02)


def test_an_impossible_extension_is_refused(extended, tmp_path):
    extended.save(path := tmp_path / "m.hgm")
    file = storage.load(path)
    logs = np.full_like(file.arrays["extension.log_gammas"], np.nan)
    for arrays, metadata in (({}, {"extended_to": 0.0}), ({"extension.log_gammas": logs}, {})):
        storage.save(tmp_path / "bad.hgm", file.arrays | arrays, file.metadata | metadata)
        with pytest.raises(HaengmaError, match="impossible"):
            MoveEvaluator.load(tmp_path / "bad.hgm")


def test_a_fit_by_rank_needs_ranks_and_sgd(games, edgy_games):
    with pytest.raises(HaengmaError, match="they state none"):
        train(games[:3], Recipe(by_rank=True))
    alike = [dataclasses.replace(game, white_rank="5k") for game in edgy_games[:3]]
    with pytest.raises(HaengmaError, match="every rank in them is 5k"):
        train(alike, Recipe(by_rank=True))
    with pytest.raises(HaengmaError, match="sgd"):
        Recipe(by_rank=True, method="mm")


def test_the_commands_take_a_rank(cli, edgy_games, tmp_path):
    (games := tmp_path / "g.sgf").write_text("".join(map(to_sgf, edgy_games)))
    cli("train", games, "-o", model := tmp_path / "m.hgm", "--by-rank", "--prior", 4)

    def first_line(*rank):
        return json.loads(cli("weights", model, "--group", "line", "--json", *rank))["weights"][0]

    weak, strong = first_line("--rank", "5k"), first_line("--rank", "5d")
    assert (weak["effect"] > 2, strong["effect"] < 0.5, cli.errors) == (True, True, "")
    assert first_line()["per_rank"] ** 9 == pytest.approx(strong["gamma"] / weak["gamma"])
    cli("explain", games, "--model", model, "--rank", "9d")
    assert "9d is outside the ranks that the model was fitted on, 5k to 5d" in cli.errors
    assert "same for every rank" in cli(
        "evaluate", games, "--model", "best", "--rank", "3k", status=1
    )


def test_the_shipped_model_knows_that_the_weak_answer_and_the_strong_play_elsewhere(cli):
    data = json.loads(cli("weights", "human", "--group", "pass", "--json"))
    factors = {each["name"]: each["factor"] for each in data["named_moves"]}
    assert (data["ranks"], factors["tenuki"] > 1.2, factors["empty triangle"] < 0.9) == (
        ["20k", "9d"],
        True,
        True,
    )
    assert "Named moves that fade with strength" in cli("weights", "--rank", "3k", "--top", 2)
    human, board = MoveEvaluator.load("human", 9), after(Board(19), "Q16 D4 Q4 D16")
    weak, strong = (human.at_rank(rank).probabilities(board) for rank in ("3k", "9d"))
    assert not np.allclose(weak, strong, atol=0.02)
