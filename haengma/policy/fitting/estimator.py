"""The Bradley-Terry model as a scikit-learn estimator. It is fitted by the same code as `train`."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
import scipy.sparse
from joblib import effective_n_jobs
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from haengma.errors import HaengmaError
from haengma.features.extractor import Teams
from haengma.kernels import Array
from haengma.parallel import Workers
from haengma.policy.fitting.methods import method_called
from haengma.policy.fitting.problem import Prior, Problem
from haengma.policy.fitting.recipe import Recipe
from haengma.policy.measuring.matrix import FIRST, is_first

_POSITIONS_PER_SHARD = 2048


class BradleyTerry(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Which row of each position is chosen. `X` and `y` are as in a `FeatureMatrix`.

    `prior`, `method` and `epochs` are as in a `Recipe`. After `fit`, `gammas_` has each column's
    gamma, and `coef_` its logarithm. Split by game or by position, never within a position.
    `n_jobs` is as in scikit-learn: -1 is all the cores, and -2 all but one.
    """

    def __init__(
        self,
        prior: float = 1.0,
        method: str = "lbfgs",
        epochs: int | None = None,
        random_state: int = 0,
        n_jobs: int | None = 1,
    ) -> None:
        self.prior = prior
        self.method = method
        self.epochs = epochs
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any) -> Self:
        """Find the most probable gammas."""
        Recipe(prior=self.prior, method=self.method, epochs=self.epochs)  # checks them
        matrix, starts = self._checked(X, reset=True)
        source = _Columns(matrix, starts, _winners(y, starts))
        problem = Problem(
            range(0, len(starts) - 1, _POSITIONS_PER_SHARD),
            source,
            len(starts) - 1,
            Prior(np.ones(source.offsets[-1]), float(self.prior)),
            Workers(effective_n_jobs(self.n_jobs or None)),
            self.epochs,
            self.random_state or 0,
        )
        method = method_called(self.method)
        state, _ = method.fit(problem, method.start(problem), lambda _: None)
        self.gammas_ = np.ones(matrix.shape[1])
        self.gammas_[source.columns] = np.delete(state["gammas"], source.offsets[:-1])
        self.coef_ = np.log(self.gammas_)
        self.classes_ = np.array([False, True])
        return self

    def decision_function(self, X: Any) -> Array:
        """The logarithm of each row's probability within its position.

        It is never positive, so unlike most classifiers' its sign says nothing of `predict`.
        Scorers that only rank by it, such as `roc_auc`, work as usual.
        """
        return self._log_probabilities(X)[0]

    def predict_proba(self, X: Any) -> Array:
        """For each row: the probability that it is not chosen, and that it is."""
        chances = np.exp(self.decision_function(X))
        return np.column_stack([1 - chances, chances])

    def predict(self, X: Any) -> Array:
        """True for the likeliest row of each position; of several, the first."""
        logs, starts = self._log_probabilities(X)
        is_best = logs == np.maximum.reduceat(logs, starts[:-1]).repeat(np.diff(starts))
        best, is_chosen = np.flatnonzero(is_best), np.zeros(len(logs), np.bool_)
        is_chosen[best[np.searchsorted(best, starts[:-1])]] = True
        return is_chosen

    def score(self, X: Any, y: Any) -> float:
        """The mean log-evidence of a position. For top-1, use the scorer `recall`."""
        logs, starts = self._log_probabilities(X)
        return float(logs[_winners(y, starts)].mean())

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse, tags.classifier_tags.multi_class = True, False
        return tags

    def _log_probabilities(self, given: Any) -> tuple[Array, Array]:
        check_is_fitted(self)
        matrix, starts = self._checked(given, reset=False)
        logs = matrix @ self.coef_
        return logs - np.logaddexp.reduceat(logs, starts[:-1]).repeat(np.diff(starts)), starts

    def _checked(self, given: Any, reset: bool) -> tuple[scipy.sparse.csr_array, Array]:
        """The matrix with sorted rows that hold only ones, and where its positions start."""
        given = validate_data(self, given, accept_sparse="csr", reset=reset)
        matrix = scipy.sparse.csr_array(given)
        if not (matrix.has_canonical_format and matrix.data.all()):
            matrix = matrix.copy()
            matrix.sum_duplicates()
            matrix.eliminate_zeros()
        if np.any(matrix.data != 1):
            raise HaengmaError("X must hold only 0 and 1")
        starts = np.flatnonzero(is_first(matrix))
        if not len(starts) or starts[0] != 0:
            raise HaengmaError("column 0 of X must mark each position's first row: split by game")
        return matrix, np.append(starts, matrix.shape[0])


def _winners(y: Any, starts: Array) -> Array:
    is_played = column_or_1d(y)
    winners = np.flatnonzero(is_played)
    is_one_each = np.array_equal(np.searchsorted(winners, starts), np.arange(len(starts)))
    if len(is_played) != starts[-1] or not is_one_each:
        raise HaengmaError("y must be true for just one row of each position: split by game")
    return winners


class _Columns:
    """A matrix as a source of teams. A group is a run of columns of which no row has two."""

    def __init__(self, matrix: scipy.sparse.csr_array, starts: Array, winners: Array) -> None:
        self._matrix, self._starts, self._winners = matrix, starts, winners
        self.columns = np.setdiff1d(np.flatnonzero(np.bincount(matrix.indices)), [FIRST])
        if not len(self.columns):
            raise HaengmaError("X holds no feature")
        # For each column, the nearest one before it that shares a row with it.
        before = np.roll(matrix.indices, 1)
        before[matrix.indptr[:-1][np.diff(matrix.indptr) > 0]] = FIRST
        rivals = np.zeros(matrix.shape[1], before.dtype)
        np.maximum.at(rivals, matrix.indices, before)

        self._groups, self._levels = np.zeros((2, matrix.shape[1]), np.int32)
        self.sizes: list[int] = []
        group_start = FIRST
        for column, rival in zip(self.columns.tolist(), rivals[self.columns].tolist(), strict=True):
            if rival >= group_start:
                group_start = column
                self.sizes.append(1)
            self._groups[column], self._levels[column] = len(self.sizes) - 1, self.sizes[-1]
            self.sizes[-1] += 1
        self.names = list(map(str, range(len(self.sizes))))
        self.offsets = np.cumsum([0, *self.sizes])

    def teams(self, shard: int) -> Iterator[Teams]:
        """The positions from number `shard` on."""
        starts = self._starts[shard : shard + _POSITIONS_PER_SHARD + 1]
        rows, columns = self._matrix[starts[0] : starts[-1]].nonzero()
        rows, columns = rows[columns != FIRST], columns[columns != FIRST]
        levels = np.zeros((len(self.sizes), starts[-1] - starts[0]), np.int32)
        levels[self._groups[columns], rows] = self._levels[columns]
        winners = self._winners[shard : shard + _POSITIONS_PER_SHARD]
        yield Teams(levels, starts - starts[0], winners - starts[0])
