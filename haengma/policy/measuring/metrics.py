"""How well a model predicts the stones that were played."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from haengma.errors import require_range
from haengma.features.context import MAX_CANDIDATES, FeatureContext
from haengma.features.place import phase_of
from haengma.kernels import Array, kernel, loose_kernel
from haengma.parallel import Workers
from haengma.policy.model.bradley_terry import normalise
from haengma.policy.model.rater import Model, Rater, rate_candidates
from haengma.records import Game
from haengma.records.corpus import Corpus, Shard
from haengma.rules.atari import is_capture_or_escape
from haengma.rules.state import BoardState
from haengma.rules.steps import is_turn, start_game, take_step

_TOPS = (1, 5, 10, 20)
_MEANS = ("top1", "top5", "top10", "top20", "log_evidence", "survival")
_POSITIONS, _FIRST_TOP, _LOG_EVIDENCE, _SURVIVED, _COLUMNS = 0, 1, 5, 6, 7
# Each phase begins when this many in a hundred points hold a stone.
PHASES = {"opening": 0, "early middle game": 10, "late middle game": 25, "endgame": 45}
_PHASE_STARTS = tuple(PHASES.values())
_BANDS = 10
_MOVES, _EXPECTED, _PLAYED = range(3)
_STANDARD_ERRORS = 1.96


@dataclass(frozen=True)
class Pruning:
    """Keeps the likeliest `max_moves` moves, or fewer once their probabilities add up to `mass`.

    Captures and escapes from atari are always kept.
    """

    max_moves: int = 10
    mass: float = 0.9

    def __post_init__(self) -> None:
        require_range("the number of moves to keep", self.max_moves, 1, 1000)
        require_range("the probability mass to keep", self.mass, 0, 1)


@dataclass(frozen=True)
class Band:
    """The candidate `moves` that were given a probability from `low` to `high`.

    `expected` is their mean probability, and `played` the share of them that were played.
    """

    low: float
    high: float
    moves: int
    expected: float
    played: float


@dataclass(frozen=True)
class Scores:
    """`top5` is how often the played move was among the model's first five, and so on.

    `log_evidence` is the mean natural logarithm of the probability of the played move, and
    `survival` how often pruning kept it. `intervals` has a 95% interval for each of these, in
    which games count as independent and positions do not; it is empty for a single game.
    """

    games: int
    positions: int
    top1: float
    top5: float
    top10: float
    top20: float
    log_evidence: float
    survival: float = field(default=math.nan, repr=False)
    intervals: Mapping[str, tuple[float, float]] = field(default_factory=dict, repr=False)
    phases: Mapping[str, "Scores"] = field(default_factory=dict, repr=False)
    calibration: Sequence[Band] = field(default=(), repr=False)


def headline(scores: Scores) -> dict[str, float]:
    """The figures that a model's file keeps."""
    return {name: getattr(scores, name) for name in ("games", "positions", *_MEANS[:-1])}


class Tally(NamedTuple):
    """Totals that can be added up over shards.

    A game gives a row for each phase and one for all: 1 if it has a position, then its sums.
    `products` adds up each row's products with itself, which hold the means and their spread.
    """

    products: Array
    bands: Array

    @classmethod
    def total(cls, tallies: Iterable["Tally"]) -> "Tally":
        """The sum."""
        products = np.zeros((len(PHASES) + 1, _COLUMNS + 1, _COLUMNS + 1))
        bands = np.zeros((_BANDS, 3))
        for tally in tallies:
            products += tally.products
            bands += tally.bands
        return cls(products, bands)

    def scores(self) -> Scores:
        """What the totals come to."""
        phases = {
            name: _scores(products)
            for name, products in zip(PHASES, self.products, strict=False)
            if products[0, 0]
        }
        calibration = tuple(
            Band(band / _BANDS, (band + 1) / _BANDS, int(moves), expected / moves, played / moves)
            for band, (moves, expected, played) in enumerate(self.bands.tolist())
            if moves
        )
        return _scores(self.products[-1], phases, calibration)


def _scores(
    products: Array, phases: Mapping[str, Scores] | None = None, calibration: Sequence[Band] = ()
) -> Scores:
    games, positions = products[0, :2].tolist()
    means, intervals = (products[0, 2:] / positions).tolist(), {}
    for column, (name, mean) in enumerate(zip(_MEANS, means, strict=True) if games > 1 else (), 2):
        # The sum over games of (its sum - mean * its positions) squared.
        spread = (
            products[column, column] - 2 * mean * products[1, column] + mean**2 * products[1, 1]
        )
        margin = _STANDARD_ERRORS * math.sqrt(max(spread, 0) * games / (games - 1)) / positions
        low, high = (-math.inf, 0.0) if name == "log_evidence" else (0.0, 1.0)
        intervals[name] = max(mean - margin, low), min(mean + margin, high)
    return Scores(
        int(games),
        int(positions),
        **dict(zip(_MEANS, means, strict=True)),
        intervals=intervals,
        phases=phases or {},
        calibration=calibration,
    )


def score_games(
    games: Iterable[Game],
    model_for: Callable[[int, int], Model],
    workers: Workers,
    pruning: Pruning | None,
    player: str | None,
) -> Scores:
    """Predict each game, or one player's moves in it, by the model for its width and height."""
    parts: dict[int, tuple[Corpus, Model]] = {}
    for game in games:
        if id(model := model_for(game.width, game.height)) not in parts:
            parts[id(model)] = Corpus((), player, by_rank=bool(model.slopes)), model
        parts[id(model)][0].add(game)
    corpora = [corpus for corpus, _ in parts.values()]
    for corpus in corpora:
        corpus.flush()
    fullest = max(corpora, key=lambda corpus: corpus.stones, default=Corpus((), player))
    fullest.require_stones("evaluate")
    return Tally.total(tally_shards(*part, workers, pruning) for part in parts.values()).scores()


def tally_shards(
    shards: Sequence[Shard],
    model: Model,
    workers: Workers,
    pruning: Pruning | None = None,
    *,
    quietly: bool = False,
) -> Tally:
    """Predict every stone that is a choice."""
    results = workers.map(_tally_shard, shards, model, pruning or Pruning())
    return Tally.total(results if quietly else workers.track("Evaluating", results, len(shards)))


class _Accumulator(NamedTuple):
    """What a kernel adds its scores to."""

    sums: Array  # by game and phase
    bands: Array
    probabilities: Array
    max_moves: int
    mass: float


def _tally_shard(shard: Shard, model: Model, pruning: Pruning) -> Tally:
    shard, rater = shard.without_passes(), model.at(shard.rating).new_rater()
    sums, bands = np.zeros((len(shard.entries), len(PHASES) + 1, _COLUMNS)), np.zeros((_BANDS, 3))
    limits = pruning.max_moves, float(pruning.mass)
    totals = _Accumulator(sums, bands, np.empty(MAX_CANDIDATES), *limits)
    _score_games(BoardState.blank(), rater, shard.entries, shard.steps, shard.is_choice, totals)
    model.extractor.require_sound(rater.context)
    sums[:, -1] = sums.sum(axis=1)
    rows = np.dstack([sums[..., _POSITIONS] > 0, sums])
    products = (rows[..., np.newaxis] * rows[..., np.newaxis, :]).sum(axis=0)
    products[:, 0, 0] -= rows[sorted(shard.repeats), :, 0].sum(axis=0)
    return Tally(products, bands)


@kernel
def _score_games(
    board: BoardState,
    rater: Rater,
    entries: Array,
    steps: Array,
    is_choice: Array,
    totals: _Accumulator,
) -> None:
    for game in range(len(entries)):
        for index in start_game(board, entries, game):
            if is_turn(board, steps, is_choice, index):
                count = rate_candidates(board, rater, totals.probabilities)
                normalise(totals.probabilities[:count])
                winner = rater.context.index[steps[index].point]
                _score_position(board, rater.context, game, winner, totals)
            take_step(board, steps, index)


@loose_kernel
def _score_position(
    board: BoardState, context: FeatureContext, game: int, winner: int, totals: _Accumulator
) -> None:
    probabilities, phase = totals.probabilities[: context.candidate_count], -1
    for start in _PHASE_STARTS:
        phase += phase_of(board) >= start
    sums, chance = totals.sums[game, phase], probabilities[winner]

    rank, mass_before = 0, 0.0
    for index in range(len(probabilities)):  # ties go by board order, blind to the answer
        other = probabilities[index]
        is_before = (other > chance) | ((other == chance) & (index < winner))
        rank += is_before
        mass_before += other if is_before else 0.0
    sums[_POSITIONS] += 1
    for column, top in enumerate(_TOPS):
        sums[_FIRST_TOP + column] += rank < top
    sums[_LOG_EVIDENCE] += np.log(chance)
    is_likely = rank == 0 or (rank < totals.max_moves and mass_before < totals.mass)
    sums[_SURVIVED] += is_likely or is_capture_or_escape(board, context.candidates[winner])
    _calibrate(totals.bands, probabilities, chance)


@kernel
def _calibrate(bands: Array, probabilities: Array, chance: float) -> None:
    """Nearly all moves are in the lowest band, so it gets everything, less what others take."""
    bands[0, _MOVES] += len(probabilities)
    bands[0, _EXPECTED] += 1
    for probability in probabilities:
        if _band_of(probability):
            for band, sign in ((_band_of(probability), 1), (0, -1)):
                bands[band, _MOVES] += sign
                bands[band, _EXPECTED] += sign * probability
    bands[_band_of(chance), _PLAYED] += 1


@kernel
def _band_of(probability: float) -> int:
    return min(int(probability * _BANDS), _BANDS - 1) if probability >= 1 / _BANDS else 0
