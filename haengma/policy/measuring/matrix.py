"""The features of games as a sparse matrix, for SciPy and scikit-learn."""

import functools

import numpy as np
import scipy.sparse

from haengma.errors import HaengmaError
from haengma.features.extractor import Extractor, Teams
from haengma.features.group import NONE
from haengma.kernels import Array
from haengma.records.corpus import Corpus

FIRST = 0  # the column that marks a position's first row
MAX_ENTRIES = 2**31 - 1


class FeatureMatrix:
    """A row for each candidate of each move that was played, passes included.

    `X` is boolean, in CSR form. Its column 0 marks the first row of each position, so that any
    choice of whole games can stand alone. Every other column is a feature, and `names` names them.
    By row, `y` says whether the move was played, `games` numbers its game from 0, and `positions`
    its position. A position's rows are its legal points, row by row from A1, and then the pass.
    """

    def __init__(self, corpus: Corpus, extractor: Extractor) -> None:
        corpus.require_stones("describe")
        area = max(width * height for width, height in corpus.sizes)
        if corpus.stones > (most := MAX_ENTRIES // ((area + 1) * (len(extractor.groups) + 1))):
            raise HaengmaError(
                f"a matrix of these features holds {most:,} positions, not {corpus.stones:,}"
            )
        self._extractor = extractor
        games = [_rows_of(teams, extractor) for shard in corpus for teams in extractor.teams(shard)]
        self.X: scipy.sparse.csr_array = scipy.sparse.vstack([rows for rows, _ in games], "csr")
        self.y: Array = np.concatenate([is_played for _, is_played in games])
        self.games: Array = np.repeat(np.arange(len(games)), [len(each) for _, each in games])
        self.positions: Array = np.cumsum(is_first(self.X)) - 1

    @functools.cached_property
    def names(self) -> list[str]:
        """`group:level` for each column."""
        offsets = self._extractor.offsets
        features = np.delete(np.arange(offsets[-1]), offsets[:-1] + NONE).tolist()
        described = map(self._extractor.describe, features)
        return ["first of its position", *(f"{group}:{level}" for group, level, *_ in described)]

    def __repr__(self) -> str:
        return "<FeatureMatrix of {:,} candidates and {:,} columns>".format(*self.X.shape)


def is_first(matrix: scipy.sparse.csr_array) -> Array:
    """By row: whether a position starts there."""
    return matrix[:, [FIRST]].toarray().ravel() != 0


def _rows_of(teams: Teams, extractor: Extractor) -> tuple[scipy.sparse.csr_array, Array]:
    """The mark is treated as one more group. No group's NONE gets a column."""
    count, groups = int(teams.starts[-1]), len(extractor.groups)
    levels = np.zeros((count, 1 + groups), np.int32)
    levels[teams.starts[:-1], FIRST] = 1
    levels[:, 1:] = teams.levels[:, :count].T
    has_level = levels != NONE
    levels += np.array([FIRST - 1, *(extractor.offsets[:-1] - np.arange(groups))], np.int32)
    ends = np.concatenate([[0], has_level.sum(axis=1).cumsum()]).astype(np.int32)
    rows = scipy.sparse.csr_array(
        (np.ones(ends[-1], np.bool_), levels[has_level], ends),
        shape=(count, int(extractor.offsets[-1]) - groups + 1),
    )
    is_played = np.zeros(count, np.bool_)
    is_played[teams.winners] = True
    return rows, is_played
