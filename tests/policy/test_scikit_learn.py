import pickle

import numpy as np
import pytest
from sklearn import metrics
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score

from haengma import HaengmaError
from haengma.policy import BradleyTerry, Recipe, train
from haengma.policy.measuring import matrix


@pytest.fixture(scope="module")
def small(games):
    recipe = Recipe(without=["influence"], radius=3, method="lbfgs", held_out=0)
    return train(games[:24], recipe)


@pytest.fixture(scope="module")
def data(small, games):
    return small.feature_matrix(games[:24])


def test_a_row_holds_the_features_that_explain_its_move(small, data, games):
    assert (data.X.dtype, data.X.format, data.X.shape[1]) == (bool, "csr", len(set(data.names)))
    assert np.bincount(data.games, data.y).tolist() == [game.move_count for game in games[:24]]
    board, rows = games[1].board(12), np.flatnonzero(data.positions == games[0].move_count + 11)
    rated = {move.vertex: move for move in small.rank_moves(board)}
    for row, vertex in zip(rows, [*board.legal_moves(), "pass"], strict=True):
        names = {f"{each.group}:{each.level}" for each in rated[vertex].features}
        assert {data.names[column] for column in data.X[[row]].indices if column} == names
        assert data.X[row, 0] == (row == rows[0])
        assert data.y[row] == (vertex == games[1].moves[11].vertex)


@pytest.mark.parametrize("method", ["mm", "lbfgs", "sgd"])
def test_the_estimator_finds_what_train_finds(small, data, method):
    fitted = BradleyTerry(method=method, epochs=100).fit(data.X, data.y)
    gammas = dict(zip(data.names, fitted.gammas_, strict=True))
    for weight in small.weights("capture") + small.weights("atari"):
        assert gammas[f"{weight.group}:{weight.level}"] == pytest.approx(weight.gamma, rel=0.1)
    chances = fitted.predict_proba(data.X)[:, 1]
    assert np.bincount(data.positions, chances) == pytest.approx(1)
    assert fitted.score(data.X, data.y) == pytest.approx(np.log(chances[data.y]).mean())
    assert np.all(np.bincount(data.positions, fitted.predict(data.X)) == 1)


def test_clone_grid_search_and_pickle(data):
    estimator = clone(BradleyTerry(prior=5, method="mm"))
    with pytest.raises(NotFittedError):
        estimator.predict(data.X)
    search = GridSearchCV(estimator, {"prior": [1, 1000]}, cv=GroupKFold(2), error_score="raise")
    search.fit(data.X, data.y, groups=data.games)
    assert search.best_params_ == {"prior": 1}
    again = pickle.loads(pickle.dumps(search.best_estimator_))
    assert again.score(data.X, data.y) > search.best_score_
    top1 = cross_val_score(
        estimator, data.X, data.y, groups=data.games, cv=GroupKFold(2), scoring="recall"
    )
    assert np.all((top1 > 0.15) & (top1 < 0.6))


def test_any_dense_matrix_of_teams_will_do():
    """A beats B three times in four, and they share a column that says nothing."""
    rows, winners = [[1, 1, 0, 1], [0, 0, 1, 1]] * 400, [1, 0, 1, 0, 1, 0, 0, 1] * 100
    _, a, b, shared = BradleyTerry(prior=0.01).fit(rows, winners).gammas_
    assert (a / b, shared) == pytest.approx((3, 1), rel=0.01)


def test_bad_matrices_are_refused(data, small, games, monkeypatch):
    for rows, winners, cause in [
        (data.X[1:], data.y[1:], "split by game"),
        (data.X, ~data.y, "just one row"),
        (data.X * 2, data.y, "only 0 and 1"),
    ]:
        with pytest.raises(HaengmaError, match=cause):
            BradleyTerry().fit(rows, winners)
    monkeypatch.setattr(matrix, "MAX_ENTRIES", 10_000)
    with pytest.raises(HaengmaError, match="holds 12 positions"):
        small.feature_matrix(games)


def test_negative_jobs_count_back_from_all_the_cores(data):
    one, most = (BradleyTerry(method="mm", n_jobs=jobs).fit(data.X, data.y) for jobs in (None, -2))
    assert most.gammas_ == pytest.approx(one.gammas_)


def test_what_the_scorers_make_of_log_probabilities(data):
    fitted = BradleyTerry(method="mm").fit(data.X, data.y)
    chances, is_chosen = fitted.predict_proba(data.X)[:, 1], fitted.predict(data.X)
    assert np.all(fitted.decision_function(data.X) <= 0)
    expected = {
        "roc_auc": metrics.roc_auc_score(data.y, chances),
        "average_precision": metrics.average_precision_score(data.y, chances),
        "neg_log_loss": -metrics.log_loss(data.y, chances),
        "recall": is_chosen[data.y].mean(),
    }
    for name, score in expected.items():
        assert metrics.get_scorer(name)(fitted, data.X, data.y) == pytest.approx(score)
    assert expected["roc_auc"] > 0.8
