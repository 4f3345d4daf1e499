import math

import numpy as np
import pytest

from haengma.policy import Pruning
from haengma.rules.atari import is_capture_or_escape
from haengma.rules.board import point_of
from tests.support import gammas_of, read, with_gammas


def choices(model, games):
    """For every stone played: the board, the ranked moves, and the rank of that one."""
    for game in games:
        for number, move in enumerate(game.moves, 1):
            if move.vertex != "pass":
                ranked = model.rank_moves(board := game.board(number))
                yield board, ranked, [each.vertex for each in ranked].index(move.vertex)


def test_scores_equal_a_count_by_hand(best, games):
    ranks, logs = [], []
    for number, move in enumerate(games[0].moves, 1):
        if move.vertex != "pass":
            ranked = best.rank_moves(games[0].board(number))
            ranks.append([each.vertex for each in ranked].index(move.vertex))
            logs.append(math.log(ranked[ranks[-1]].probability))
    scores = best.evaluate(games[:1])
    assert (scores.games, scores.positions) == (1, len(ranks))
    assert scores.top1 == pytest.approx(np.mean(np.array(ranks) < 1))
    assert scores.top10 == pytest.approx(np.mean(np.array(ranks) < 10))
    assert scores.log_evidence == pytest.approx(np.mean(logs))


def test_ties_are_broken_blind_to_the_answer(model, tmp_path):
    flat = with_gammas(model, np.ones_like(gammas_of(model)))
    games, _ = read(tmp_path, "".join(f"(;SZ[3];B[{x}{y}])" for x in "abc" for y in "abc"))
    scores = flat.evaluate(games)
    assert (scores.top1, scores.log_evidence) == pytest.approx((1 / 9, math.log(1 / 10)))


def test_intervals_count_games_and_not_positions(model, games):
    singles = [model.evaluate([game]) for game in games[:12]]
    whole = model.evaluate(games[:12])
    residuals = [(each.top1 - whole.top1) * each.positions for each in singles]
    margin = 1.96 * np.std(residuals, ddof=1) * math.sqrt(12) / whole.positions
    assert whole.intervals["top1"] == pytest.approx((whole.top1 - margin, whole.top1 + margin))
    assert singles[0].intervals == {}


def test_phases_go_by_the_stones_on_the_board(model, games):
    scores = model.evaluate(games[:4])
    opening = [
        rank
        for board, _, rank in choices(model, games[:4])
        if len(board.stones("b") | board.stones("w")) <= 8
    ]
    assert scores.phases["opening"].positions == len(opening)
    assert scores.phases["opening"].top5 == pytest.approx(np.mean(np.array(opening) < 5))
    assert sum(each.positions for each in scores.phases.values()) == scores.positions


def test_calibration_counts_every_candidate(model, games):
    given, was_played = np.array(
        [
            (move.probability, index == rank)
            for _, ranked, rank in choices(model, games[:3])
            for index, move in enumerate(ranked)
        ]
    ).T
    bands = model.evaluate(games[:3]).calibration
    assert sum(band.moves for band in bands) == len(given)
    for band in bands:
        inside = (band.low <= given) & (given < band.high)
        wanted = inside.sum(), given[inside].mean(), was_played[inside].mean()
        assert (band.moves, band.expected, band.played) == pytest.approx(wanted)


@pytest.mark.parametrize(("most", "mass"), [(3, 1), (50, 0.6), (1, 0)])
def test_survival_equals_a_count_by_hand(model, games, most, mass):
    survived = [
        rank == 0
        or (rank < most and sum(move.probability for move in ranked[:rank]) < mass)
        or is_capture_or_escape(board.state, point_of(board, ranked[rank].vertex))
        for board, ranked, rank in choices(model, games[:3])
    ]
    scores = model.evaluate(games[:3], pruning=Pruning(most, mass))
    assert scores.survival == pytest.approx(np.mean(survived))
