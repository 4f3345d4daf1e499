import dataclasses
import json

import numpy as np
import pytest
from sgfmill import sgf_grammar

from haengma import shipped, storage
from haengma.patterns import move_names
from haengma.policy.measuring.named_moves import names_of
from haengma.records import Game, read_games, to_sgf
from haengma.rules import Board, Colour
from haengma.study import estimate_ranks, habits_of
from haengma.study.coach.coaching import human
from haengma.study.coach.rank_scale import RankScale
from haengma.study.coach.rank_signals import RankSignals, judges_checksum
from haengma.study.coach.situations import (
    NEEDLESS_ANSWER,
    PEEP_CONNECTION,
    advice_about,
    labels_of_moves,
    plural_of,
)
from tests.support import MARKUP, after, drawn_game


@pytest.fixture(scope="module")
def uneven_games():
    """Black is like a 3 kyu, and White like a 9 dan."""
    models = [human().at_rank(rank) for rank in ("3k", "9d")]
    return [drawn_game(models, 19, 120, seed) for seed in range(5)]


def test_the_scale_was_fitted_for_the_shipped_judges():
    assert storage.load(shipped.RANK_SCALE).metadata["judges"] == judges_checksum()


def test_a_scale_finds_ratings_and_covers_them_as_often_as_it_claims():
    random = np.random.default_rng(0)

    def players(count):
        for name, rating in enumerate(random.integers(-2, 10, count).tolist()):
            own = np.array([rating + random.normal(0, 0.8), 0, 1])
            yield (
                name,
                rating,
                [RankSignals(100 * (own + random.normal(0, [2, 5, 0])), 100) for _ in range(12)],
            )

    scale = RankScale.fit(
        [(name, rating, each) for name, rating, games in players(400) for each in games], -2, 9
    )
    assert (scale.of_a_move, scale.of_a_player) == pytest.approx((400, 0.64), rel=0.25)
    found = [
        (rating, scale.estimate(games)) for _, rating, games in players(400) if 1 <= rating <= 6
    ]
    assert np.std([each.rating - rating for rating, each in found]) < 1.15
    assert 0.9 < np.mean([each.low <= rating <= each.high for rating, each in found]) < 0.99


def test_a_lower_scale_takes_over_at_the_weak_end(tmp_path):
    line = np.array([1.0, 0])
    upper = RankScale(np.array([1.0, 0]), line, 50.0, 0.5, -2.0, 9.0)
    joined = upper._replace(lower=RankScale(np.array([0, 1.0]), line, 50.0, 4.0, -19.0, 6.0))
    for name, each in (("joined", joined), ("alone", upper)):
        each.save(tmp_path / name, {})
    joined, upper = (RankScale.load(tmp_path / name) for name in ("joined", "alone"))
    assert (joined.span, upper.span) == ((-19, 9), (-2, 9))

    def games(*scores):
        return [RankSignals(100 * np.array(scores), 100)] * 20

    assert joined.estimate(games(4, -12)) == upper.estimate(games(4, -12))
    assert joined.estimate(games(-5, -12)).rating == pytest.approx(-12, abs=0.05)
    found = [joined.estimate(games(score, score - 1)) for score in np.arange(-5, 2, 0.1)]
    assert all(each.low <= each.rating <= each.high for each in found)
    assert 0 < min(steps := np.diff([each.rating for each in found])) < max(steps) < 0.3


def test_a_beginner_is_told_from_a_strong_kyu():
    models = [human().at_rank(rank) for rank in ("20k", "2k")]
    strong, weak = estimate_ranks([drawn_game(models, 19, 120, seed) for seed in range(3)])
    assert (weak.player, weak.rating < -10, weak.rating < strong.rating - 5) == (
        "Black player",
        True,
        True,
    )
    assert "older servers" in weak.caveats[-1]


def test_ranks_come_from_the_moves_alone(cli, uneven_games, tmp_path):
    def players(games):
        (tmp_path / "g.sgf").write_text("".join(map(to_sgf, games)))
        return json.loads(cli("profile", tmp_path / "g.sgf", "--json"))["players"]

    strong, weak = found = players(uneven_games)
    assert (strong["player"], strong["games"], strong["caveats"]) == ("White player", 5, [])
    assert weak["interval"][0] <= weak["rating"] < weak["interval"][1] < strong["rating"]
    lies = {"black_rank": "9d", "white_rank": "9k", "result": "B+R", "black": "Black player (9d)"}
    assert players(dataclasses.replace(game, **lies) for game in uneven_games) == found
    (alone,) = players([dataclasses.replace(uneven_games[0], black=None)])
    assert "rough" in alone["caveats"][0]
    assert "Fox" in cli("profile", tmp_path / "g.sgf")


def test_other_boards_get_a_caveat_and_handicaps_none(uneven_games, planted_games):
    small = estimate_ranks(planted_games[:5])[0]
    assert (small.interval, "a guess" in small.caveats[0]) == ((-19, 9), True)
    mixed, plain = (
        estimate_ranks([*uneven_games, *more], "white player")[0]
        for more in (planted_games[:1], ())
    )
    assert (mixed.games, mixed.rating, "leaves out" in mixed.caveats[0]) == (6, plain.rating, True)
    board = after(Board(19).with_stones(["D4", "Q16"], Colour.BLACK), "D16 Q4")
    (given,) = estimate_ranks([Game.from_board(board, black="B", handicap=2)])
    assert (given.moves, "handicap" in " ".join(given.caveats)) == (1, False)


def test_a_planted_habit_is_found_and_the_opponent_has_none(planted_games):
    profiles = {each.player: each for each in estimate_ranks(planted_games)}
    assert habits_of(planted_games, profiles["White player"]).habits == []
    habits = habits_of(planted_games, profiles["Black player"]).habits
    (habit,) = (each for each in habits[:3] if each.name == "empty triangle")
    assert (habit.played > 1.5 * habit.expected, habit.loss > 0, len(habits) < 3) == (
        True,
        True,
        True,
    )
    for game, move in habit.examples:
        names = [names_of(game.board(move.move), each) for each in (move.vertex, move.better)]
        assert ["empty triangle" in each for each in names] == [True, False]


def test_the_command_writes_problems_and_lists_the_names(cli, planted_games, tmp_path):
    (games := tmp_path / "g.sgf").write_text(
        "".join(to_sgf(dataclasses.replace(game, white=MARKUP)) for game in planted_games[:12])
    )
    words = ["profile", games, "--player", "black PLAYER", "--problems", tmp_path / "p.sgf"]
    data = json.loads(cli(*words, "--json"))
    habit = data["habits"][0]
    assert (
        f"You played {habit['played']} empty triangles, where a strong player" in habit["summary"]
    )
    assert habit["advice"] == "Play fewer empty triangles."
    assert all(each["loss"] > 0 for each in data["habits"])
    examples = {
        planted_games[int(it["source"].split("#")[1]) - 1].board(it["move"]).position_key(): it
        for each in data["habits"]
        for it in each["examples"]
    }
    problem = next(read_games(tmp_path / "p.sgf"))
    *right, wrong = sgf_grammar.parse_sgf_collection((tmp_path / "p.sgf").read_bytes())[0].children
    assert problem.moves[0].vertex == examples[problem.board(1).position_key()]["better"]
    assert {each.sequence[-1]["C"][0][:8] for each in right} == {b"Correct."}
    assert wrong.sequence[-1]["C"][0].startswith(b"Wrong.")

    assert "will not replace" in cli(*words, status=1)
    assert "The players are Black player (12), </script>" in cli(*words[:3], "nobody", status=1)
    assert "add --player NAME" in cli("profile", games, "-o", tmp_path / "p.html", status=1)
    assert "No habit stands out" in cli(*words[:4], "--limit", 1)
    games.write_text("(;B[dd];W[pp])")
    assert "no player who has a name" in cli("profile", games, status=1)


def test_situations_depend_on_the_last_move():
    board = after(Board(19), "K10 A1 K12 L11")
    labels = labels_of_moves(board, {"K11": 0.3, "Q4": 0.6, "B7": 0.1}, frozenset({"peep"}))
    assert {PEEP_CONNECTION, NEEDLESS_ANSWER, "answer to a peep"} <= labels["K11"]
    assert (labels["Q4"], "early second-line move" in labels["B7"]) == (
        {"4-4 point", "tenuki"},
        True,
    )
    assert (
        NEEDLESS_ANSWER not in labels_of_moves(board, {"K11": 0.9, "Q4": 0.1}, frozenset())["K11"]
    )


def test_every_name_has_a_plural():
    assert len(set(map(plural_of, move_names()))) == len(move_names())
    names = "hane at the head", "push", "push through", "approach", PEEP_CONNECTION
    assert (
        ", ".join(map(plural_of, names))
        == "hanes at the head, pushes, pushes through, approaches, connections against a peep"
    )


def test_a_habit_is_worded_as_advice():
    assert advice_about("hane", False) == "Look for more hanes"
    assert advice_about("answer to a peep", True) == "Think before you answer a peep"
    assert advice_about(NEEDLESS_ANSWER, True) == "Ask whether a move needs an answer at all"


def test_two_moves_tell_no_rank(cli, tmp_path):
    (tmp_path / "g.sgf").write_text("(;SZ[19]PB[Ann]PW[Bo];B[pd];W[dp];B[aa];W[dd])")
    assert "do not tell the rank" in cli("profile", tmp_path / "g.sgf", "--player", "Ann")
