import dataclasses
import math
import random

import numpy as np
import pytest

from haengma import HaengmaError, Workers
from haengma.policy import MoveEvaluator, Recipe, train
from haengma.policy.fitting import interactions, lbfgs, mm, sample, sgd
from haengma.policy.fitting.expected_counts import count_expected
from haengma.policy.fitting.problem import Prior, Problem
from haengma.records import Game, corpus
from haengma.rules import Board
from tests.support import gammas_of, read, with_gammas

SMALL = Recipe(
    preset="playout", without=["neighbourhood", "reply"], held_out=0, method="mm", prior=1
)


def problem_of(model, games):
    shards, prior = corpus.Corpus(games), Prior(np.ones_like(gammas_of(model)))
    return Problem(shards, model.model.extractor, shards.stones, prior, Workers())


def slope_of_posterior(model, games):
    """By each gamma's logarithm, in standard errors. At the optimum it is 0."""
    gammas = gammas_of(model)
    counts = count_expected("", problem_of(model, games), gammas)
    return (counts.played - counts.expected + (1 - gammas) / (1 + gammas)) * model.evidence.errors


def posterior(model, games):
    problem = problem_of(model, games)
    counts = count_expected("", problem, gammas_of(model))
    return (counts.log_likelihood + problem.prior.log_density(gammas_of(model))) / counts.positions


@pytest.fixture
def small_memory(monkeypatch):
    """Only a part of the games fits, as with a large archive."""
    monkeypatch.setattr(corpus, "SHARD_STEPS", 256)
    monkeypatch.setattr(mm, "WHOLE_POSITIONS", 1000)
    monkeypatch.setattr(mm, "SAMPLED_POSITIONS", 2500)


def test_a_fit_ends_where_the_posterior_is_flat(games, monkeypatch):
    monkeypatch.setattr(mm, "SWEEP_TOLERANCE", 1e-8)
    assert np.abs(slope_of_posterior(train(games, SMALL), games)).max() < 0.05


def test_all_three_methods_reach_the_same_optimum(games, monkeypatch):
    monkeypatch.setattr(mm, "SWEEP_TOLERANCE", 1e-8)
    by_mm, by_lbfgs, by_sgd = models = [
        train(games[:30], dataclasses.replace(SMALL, method=method, epochs=150))
        for method in ("mm", "lbfgs", "sgd")
    ]
    assert [model.metadata["method"] for model in models] == ["mm", "lbfgs", "sgd"]
    optimum = np.log(gammas_of(by_mm))
    for model in (by_lbfgs, by_sgd):
        assert posterior(model, games[:30]) == pytest.approx(posterior(by_mm, games[:30]), abs=1e-3)
        assert np.abs(np.log(gammas_of(model)) - optimum).max() < 0.1 < optimum.max() / 10


def test_lbfgs_takes_the_same_steps_on_games_that_do_not_fit_in_memory(games, monkeypatch):
    monkeypatch.setattr(corpus, "SHARD_STEPS", 256)
    monkeypatch.setattr(lbfgs, "MAX_ROUNDS", 1)
    monkeypatch.setattr(lbfgs, "STEPS_PER_ROUND", 5)
    recipe = dataclasses.replace(SMALL, method="lbfgs")
    in_memory = gammas_of(train(games[:20], recipe))
    monkeypatch.setattr(sample, "MAX_BYTES", 1000)
    assert gammas_of(train(games[:20], recipe)) == pytest.approx(in_memory, rel=1e-3)
    assert in_memory.max() > 2


def test_a_fit_on_a_sample_reaches_the_optimum_of_all_the_games(games, small_memory, monkeypatch):
    monkeypatch.setattr(mm, "ROUND_TOLERANCE", 1e-6)
    monkeypatch.setattr(mm, "SWEEP_TOLERANCE", 1e-8)
    model = train(games, SMALL)
    assert model.metadata["rounds"] > 2
    assert np.abs(slope_of_posterior(model, games)).max() < 0.3


def test_a_thinned_sample_expects_what_the_whole_does(games):
    model = train(games, SMALL)
    problem, gammas = problem_of(model, games), gammas_of(model)
    thinned = sample.Sample("", problem, gammas, problem.positions)
    thinned.reset(gammas)
    expected = np.concatenate([thinned.expected(group) for group in range(len(model.groups))])
    exact = count_expected("", problem, gammas).expected
    assert thinned.counts.expected == pytest.approx(exact)
    assert np.count_nonzero(exact > 100) > 5
    assert expected[exact > 100] == pytest.approx(exact[exact > 100], rel=0.1)


def test_a_round_that_overshoots_is_taken_back(games, small_memory, monkeypatch):
    wanted = train(games, SMALL).evaluate(games).log_evidence
    run, powers = mm._Round.run, iter([6])

    def too_far(self, sweeps):
        power = next(powers, 1) if self.counts.positions > mm.SAMPLED_POSITIONS else 1
        return self._start * (run(self, sweeps) / self._start) ** power

    monkeypatch.setattr(mm._Round, "run", too_far)
    model = train(games, SMALL)
    assert model.metadata["rounds"] > 3
    assert model.evaluate(games).log_evidence == pytest.approx(wanted, abs=0.01)


def test_a_fit_recovers_known_gammas_within_its_error_bars(games):
    blank = train(games[:2], dataclasses.replace(SMALL, min_count=10**6))
    truth = {"2": 8.0, "3": 4.0, "4": 1.0, "5": 0.5}
    gammas = np.ones_like(gammas_of(blank))
    first = blank.model.extractor.offsets[blank.groups.index("nearness")] + 1
    gammas[first : first + 4] = list(truth.values())
    teacher = with_gammas(blank, gammas)

    chooser, made = random.Random(1), []
    for _ in range(250):
        board = Board(6, ko="basic")
        for _ in range(14):
            moves = teacher.rank_moves(board)
            board.play(chooser.choices(moves, [move.probability for move in moves])[0].vertex)
        made.append(Game.from_board(board))
    fitted = {
        each.level: each for each in train(made, SMALL, patterns=blank.patterns).weights("nearness")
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
        if task.endswith("round 2"):
            raise KeyboardInterrupt

    checkpoint, tasks = tmp_path / "checkpoint", []
    with pytest.raises(KeyboardInterrupt):
        train(games, workers=Workers(progress=interrupt), checkpoint=checkpoint)
    with pytest.raises(HaengmaError, match="other games or settings"):
        train(games[1:], checkpoint=checkpoint, resume=True)
    workers = Workers(progress=lambda task, *_: tasks.append(task))
    resumed = train(games, workers=workers, checkpoint=checkpoint, resume=True)
    assert tasks[0].endswith("round 2")
    assert np.array_equal(gammas_of(resumed), gammas_of(train(games)))


def test_best_resumes_in_both_stages_and_on_other_cores(games, tmp_path, monkeypatch):
    stages, rounds = ["Fitting gammas, round", "Fitting interactions, round"], []

    def interrupt(task, done, _):
        if task in stages:
            rounds.append(done)
            if len(rounds) in (3, 8):
                raise KeyboardInterrupt

    def fit(**options):
        recipe = Recipe(preset="best", prior=4, epochs=4, interaction_epochs=4)
        return train(games[:3], recipe, held_out=games[3:6], **options)

    for module in (sgd, interactions):
        monkeypatch.setattr(module, "ROUNDS_PER_SAVE", 2)
    kept = {"checkpoint": tmp_path / "kept", "resume": True}
    for jobs in (1, 3):
        with pytest.raises(KeyboardInterrupt):
            fit(workers=Workers(jobs, progress=interrupt), **kept)
    resumed, unbroken = fit(workers=Workers(1, progress=interrupt), **kept), fit()
    assert rounds == [1, 2, 3, 3, 4, 1, 2, 3, 3, 4]
    resumed.save(tmp_path / "a")
    unbroken.save(tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert unbroken.metadata["interactions"]["trust"] > 0


def test_the_prior_is_the_best_of_those_tried_on_held_out_games(best):
    tried = dict(best.metadata["priors_tried"])
    assert min(tried) < best.metadata["prior"] == max(tried, key=tried.get) < max(tried)


def test_a_stronger_prior_keeps_the_gammas_nearer_to_1(games):
    weak, strong = (train(games[:20], dataclasses.replace(SMALL, prior=n)) for n in (1, 30))
    assert np.abs(np.log(gammas_of(strong))).sum() < np.abs(np.log(gammas_of(weak))).sum() / 2


@pytest.fixture(scope="module")
def afresh(games):
    """What fifty games give without a model to start from."""
    return train(games[:50], Recipe(preset="linear", epochs=4))


@pytest.mark.parametrize("name", ["linear", "best"])
def test_fifty_games_adapt_a_shipped_model(games, afresh, name):
    start, own, unseen = MoveEvaluator.load(name, 9), games[:50], games[50:]
    adapted = train(own, start=start)
    assert (adapted.groups, adapted.has_interactions) == (start.groups, name == "best")
    scores = [model.evaluate(unseen).log_evidence for model in (adapted, start, afresh)]
    assert scores[0] > max(scores[1:]) + 0.02


def test_worth_tells_a_needed_group_from_one_that_another_repeats(games):
    recipe = Recipe(preset="playout", without=["reply"], held_out=0.3, worth=True)
    model = train(games, dataclasses.replace(recipe, added=["distance", "distance-before"]))
    worth = {name: gain["log_evidence"] for name, gain in model.metadata["worth"].items()}
    assert list(worth) == model.groups
    assert "reply" not in worth
    assert worth["distance-before"] > 0.01 > abs(worth["nearness"])


def test_games_given_for_scoring_are_not_fitted(games):
    about = train(games[:20], SMALL, held_out=games[15:25]).metadata
    assert (about["data"]["games"], about["scores"]["games"]) == (15, 10)


def test_held_out_games_are_whole_and_unseen(games):
    model = train(games + games, Recipe(preset="playout", held_out=0.3, epochs=1))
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
