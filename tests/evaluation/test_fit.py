import math
import random

import numpy as np
import pytest

from haengma import HaengmaError, Workers
from haengma.evaluation import MoveEvaluator, Recipe, mm, sample, train
from haengma.evaluation.census import take_census
from haengma.evaluation.evaluator import Fitted
from haengma.records import Game, corpus
from haengma.rules import Board
from tests.support import read

PLAYOUT = Recipe(preset="playout", held_out=0)


def gammas_of(model):
    return model._fitted.gammas


def slope_of_posterior(model, games):
    """By each gamma's logarithm, in standard errors. At the optimum it is 0."""
    gammas = gammas_of(model)
    census = take_census("", corpus.Corpus(games), model._extractor, gammas, Workers())
    return (census.played - census.expected + (1 - gammas) / (1 + gammas)) * model._fitted.errors


@pytest.fixture
def small_memory(monkeypatch):
    """Only a part of the games fits, as with a large archive."""
    monkeypatch.setattr(corpus, "SHARD_STEPS", 256)
    monkeypatch.setattr(sample, "MAX_BYTES", 1_500_000)


def test_a_fit_ends_where_the_posterior_is_flat(games, monkeypatch):
    monkeypatch.setattr(mm, "SWEEP_TOLERANCE", 1e-8)
    assert np.abs(slope_of_posterior(train(games, PLAYOUT), games)).max() < 0.05


def test_a_fit_on_a_sample_reaches_the_optimum_of_all_the_games(games, small_memory, monkeypatch):
    monkeypatch.setattr(mm, "ROUND_TOLERANCE", 1e-5)
    model = train(games, PLAYOUT)
    assert model.metadata["rounds"] > 2
    assert np.abs(slope_of_posterior(model, games)).max() < 0.3


def test_a_round_that_overshoots_is_taken_back(games, small_memory, monkeypatch):
    wanted = train(games, PLAYOUT).evaluate(games).log_evidence
    run, powers = mm._Round.run, iter([1, 6])

    def too_far(self, workers):
        return self._start * (run(self, workers) / self._start) ** next(powers, 1)

    monkeypatch.setattr(mm._Round, "run", too_far)
    assert train(games, PLAYOUT).evaluate(games).log_evidence == pytest.approx(wanted, abs=0.01)


def test_a_fit_recovers_known_gammas_within_its_error_bars(games):
    blank = train(games[:2], Recipe(preset="playout", min_count=10**6))
    truth = {"2": 8.0, "3": 4.0, "4": 1.0, "5": 0.5}
    gammas = np.ones_like(gammas_of(blank))
    first = blank._extractor.offsets[blank.groups.index("distance")] + 1
    gammas[first : first + 4] = list(truth.values())
    teacher = MoveEvaluator(blank._extractor, Fitted(gammas, *blank._fitted[1:]), {})

    chooser, made = random.Random(1), []
    for _ in range(250):
        board = Board(6, ko="basic")
        for _ in range(14):
            moves = teacher.rank_moves(board)
            board.play(chooser.choices(moves, [move.probability for move in moves])[0].vertex)
        made.append(Game.from_board(board))
    fitted = {
        each.level: each
        for each in train(made, PLAYOUT, patterns=blank.patterns).weights("distance")
    }
    for level, gamma in truth.items():
        found = math.log(fitted[level].gamma / fitted["4"].gamma)
        error = math.hypot(fitted[level].error, fitted["4"].error)
        assert error < 0.15
        assert found == pytest.approx(math.log(gamma), abs=3 * error)


def test_jobs_do_not_matter(games, small_memory):
    one, three = (train(games, workers=Workers(jobs)) for jobs in (1, 3))
    assert np.array_equal(gammas_of(one), gammas_of(three))
    assert one.metadata == three.metadata


def test_an_interrupted_fit_resumes_to_the_same_result(games, small_memory, tmp_path):
    def interrupt(task, *_):
        if task.endswith("round 3"):
            raise KeyboardInterrupt

    checkpoint, tasks = tmp_path / "checkpoint", []
    with pytest.raises(KeyboardInterrupt):
        train(games, workers=Workers(progress=interrupt), checkpoint=checkpoint)
    with pytest.raises(HaengmaError, match="other games or settings"):
        train(games[1:], checkpoint=checkpoint, resume=True)
    workers = Workers(progress=lambda task, *_: tasks.append(task))
    resumed = train(games, workers=workers, checkpoint=checkpoint, resume=True)
    assert tasks[0].endswith("round 3")
    assert np.array_equal(gammas_of(resumed), gammas_of(train(games)))


def test_held_out_games_are_whole_and_unseen(games):
    model = train(games + games, Recipe(preset="playout", held_out=0.3))
    fitted, held_out = model.metadata["data"], model.metadata["scores"]
    assert fitted["games"] + held_out["games"] == 2 * len(games)
    assert held_out["games"] % 2 == 0  # a game's copy went with it
    assert 0.15 < held_out["games"] / (2 * len(games)) < 0.45
    assert model.patterns.metadata["games"] == fitted["games"]


def test_setup_stones_and_other_players_moves_are_not_learnt_from(tmp_path):
    games, _ = read(tmp_path, "(;SZ[9]PB[al]PW[bo];B[cc];B[gg];W[aa];B[ee];W[ai])")
    model = train(games, Recipe(player="Bo"))
    assert {each.level: each.played for each in model.weights("line") if each.played} == {"1": 2}
    assert train(games).metadata["data"]["positions"] == 3


def test_without_passes_the_pass_gammas_come_from_the_prior(games):
    passless = [
        Game.from_board(game.board(20))
        for game in games
        if "pass" not in dict(map(reversed, game.moves[:19]))
    ]
    model = train(passless)
    first, second = model.weights("pass")
    assert (first.played, second.available) == (0, 0)
    assert first.gamma < 0.1
    assert second.gamma == pytest.approx(1, abs=0.1)


def test_scores_equal_a_count_by_hand(model, games):
    ranks, logs = [], []
    for number, move in enumerate(games[0].moves, 1):
        if move.vertex != "pass":
            ranked = model.rank_moves(games[0].board(number))
            ranks.append([each.vertex for each in ranked].index(move.vertex))
            logs.append(math.log(ranked[ranks[-1]].probability))
    scores = model.evaluate(games[:1])
    assert (scores.games, scores.positions) == (1, len(ranks))
    assert scores.top1 == pytest.approx(np.mean(np.array(ranks) < 1))
    assert scores.top10 == pytest.approx(np.mean(np.array(ranks) < 10))
    assert scores.log_evidence == pytest.approx(np.mean(logs))


def test_ties_are_broken_blind_to_the_answer(model, tmp_path):
    gammas = np.ones_like(gammas_of(model))
    flat = MoveEvaluator(model._extractor, Fitted(gammas, *model._fitted[1:]), {})
    games, _ = read(tmp_path, "".join(f"(;SZ[3];B[{x}{y}])" for x in "abc" for y in "abc"))
    scores = flat.evaluate(games)
    assert (scores.top1, scores.log_evidence) == pytest.approx((1 / 9, math.log(1 / 10)))
