"""`selfplay`, `train-value`, `improve`, and `weights` for a state evaluator."""

import json
import statistics

import pytest

from haengma import HaengmaError, storage
from haengma.arena.matches import Match
from haengma.arena.results import GameResult
from haengma.gtp.client import Clients
from haengma.learning.samples.teacher import EngineTeacher
from haengma.learning.training_samples import load_samples
from haengma.records import read_games
from haengma.rules import Board
from haengma.search import Searcher
from haengma.value import StateEvaluator
from tests.support import FINISHED, after, puppet

QUICK = ["--size", 5, "--evaluations", 4]


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_selfplay_is_the_same_on_any_number_of_cores(cli, tmp_path):
    for jobs in (1, 2):
        cli(
            "selfplay", *QUICK, "--games", 3, "--jobs", jobs, "-o", f"{jobs}.sgf", "--samples", jobs
        )
    for name in ("{}.sgf", "{}"):
        assert (tmp_path / name.format(1)).read_bytes() == (tmp_path / name.format(2)).read_bytes()
    games = list(read_games("1.sgf"))
    assert len({tuple(game.moves) for game in games}) == 3
    assert all(game.board().is_over() and game.winner and game.komi == 7.5 for game in games)


def test_outcomes_label_every_position_of_a_game(cli):
    cli(
        "selfplay", *QUICK, "--games", 1, "--labels", "outcome", "-o", "a.sgf", "--samples", "a.hgl"
    )
    (game,), samples = read_games("a.sgf"), list(load_samples("a.hgl")[0])
    assert sorted(len(each.steps) for each in samples) == list(range(game.move_count))
    assert {each.label.win for each in samples} == {game.winner.letter == "B"}
    assert all(each.label.ownership.sum() == each.label.lead for each in samples)


def test_a_teachers_label_is_read_from_blacks_side_and_only_changes_are_sent(tmp_path):
    with Clients() as clients:
        teacher = EngineTeacher(clients.start(puppet("teach", "log=log")))
        label = teacher.label(after(Board(9), f"E5 C3 {last}") for last in ("G7", "G3"))[1].label
    assert (label.win, label.lead, teacher.credit) == (0.75, 9.5, "Puppet 1")
    assert (label.policy.argmax(), label.ownership[72], label.ownership[0]) == (72, 1, -0.5)
    assert "undo\nplay b G3\nkomi 7.5\n" in (tmp_path / "log").read_text()


@pytest.mark.parametrize("more", [[], ["--follow"], ["--evaluations", 0]])
def test_a_network_credits_its_teacher(cli, archive, more):
    teaching = ["--teacher", puppet("teach"), "--openings", archive, "--length", 3, *more]
    cli("selfplay", "--games", 3, "--evaluations", 4, *teaching, "--samples", "a.hgl")
    cli("train-value", "a.hgl", "-o", "a.hgm", "--steps", 1, "--layers", 2)
    assert "Taught by: Puppet 1" in cli("weights", "a.hgm")


def test_without_noise_gammas_learn_the_choices_of_the_search(cli):
    def agreement(noise):
        words = "--games", 4, "--size", 7, "--evaluations", 1, "--noise", noise
        cli("selfplay", *words, "-o", f"{noise}.sgf")
        searcher = Searcher("linear", value="network")
        return statistics.mean(
            game.board().moves[number].vertex in [*searcher.priors(game.board(number + 1))][:1]
            for game in read_games(f"{noise}.sgf")
            for number in range(4, 16)
        )

    assert agreement(0) > 0.9 > 0.6 > agreement(1)
    cli("train", "0.sgf", "-o", "taught.hgm", "--preset", "playout", "--held-out", 0)


def test_a_network_learns_whose_the_stones_are(cli, archive):
    fitting = ["--kind", "network", "--steps", 40, "--layers", 2, "--rate", 0.05, "--limit", 15]
    assert "2 layers" in cli("train-value", archive, "-o", "a.hgm", *fitting)
    ownership = StateEvaluator.load("a.hgm").assess(Board.from_diagram(FINISHED)).ownership
    assert ownership["E5"] > 0.3 > -0.3 > ownership["F5"]


def test_games_give_a_linear_evaluator_that_weights_shows(cli, archive):
    assert "of 30 games" in cli(
        "train-value", archive, "--limit", 30, "--lambda", 0.9, "-o", "v.hgm"
    )
    assert "2x2: The four squares" in cli("weights", "v.hgm")
    rows = json.loads(cli("weights", "--value", "linear", "--group", "1x1", "--json"))["weights"]
    points = {row["description"]: row["points"] for row in rows}
    assert points["own stone; liberties 4 or more"] > 0 > points["enemy stone; liberties 4 or more"]


def test_a_round_is_kept_only_if_it_wins_and_rounds_are_not_repeated(cli, tmp_path, monkeypatch):
    def play(match, *_):
        won = match.engines[0][-3].endswith("round-2.hgm")
        opponents.append(match.engines[1][-3][-11:])
        return [GameResult(1, won, "count", "", [0, 0])]

    opponents, words = [], ["improve", "loop", *QUICK, "--games", 1, "--steps", 1, "--json"]
    monkeypatch.setattr(Match, "play", play)
    cli(*words, "--rounds", 1)
    stamp = (tmp_path / "loop" / "round-1.hgm").stat().st_mtime_ns
    rounds = json.loads(cli(*words))["rounds"]
    assert [each["kept"] for each in rounds] == [False, True, False]
    assert opponents[1:] == ["round-0.hgm", "round-0.hgm", "round-2.hgm"]
    assert (tmp_path / "loop" / "round-1.hgm").stat().st_mtime_ns == stamp
    assert (tmp_path / "loop/best.hgm").read_bytes() == (tmp_path / "loop/round-2.hgm").read_bytes()


@pytest.mark.parametrize("array", ["summaries", "steps", "ownership", "policy"])
def test_damaged_samples_are_refused(cli, array):
    cli("selfplay", *QUICK, "--games", 1, "--labels", "outcome", "--samples", "a.hgl")
    file = storage.load("a.hgl")
    file.arrays[array].flat[:2] = 200
    storage.save("a.hgl", file.arrays, file.metadata)
    with pytest.raises(HaengmaError, match="impossible"):
        load_samples("a.hgl")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["selfplay"], "name a file"),
        (["selfplay", "-o", "a", "--samples", "./a"], "a file each"),
        (["selfplay", "-o", "games.sgf"], "will not replace"),
        (["selfplay", "-o", "a", "--labels", "teacher"], "go together"),
        (["selfplay", "-o", "a", "--teacher", puppet()], "cannot teach"),
        (["selfplay", "-o", "a", "--openings", "games.sgf"], "no game of that size"),
        (["train-value", "games.sgf", "-o", "games.sgf"], "will not replace"),
        (["train-value", "games.sgf", "-o", "a", "--steps", 5], "--kind network"),
        (["train-value", "games.sgf", "-o", "a", "--lambda", 2], "lambda"),
        (["train-value", "games.sgf", "-o", "a", "--kind", "network", "--layers", 3], "even"),
        (["train-value", "games.sgf", "-o", "a", "--kind", "network", "--channels", 3], "32, 64"),
        (["train-value", "games.sgf", "-o", "a", "--kind", "network", "--batch", 0], "batch"),
        (["selfplay", "-o", "a", "--evaluations", -1], "evaluations"),
        (["gtp", "--jobs", 0], "jobs"),
        (["improve", ".", "--games", 1], "in use"),
        (["improve", "loop", "--start", "linear"], "only a network"),
        (["weights", "--value", "playouts"], "no weights"),
        (["gtp", "--value", "games.sgf"], "not a Haengma model"),
        (["gtp", "--level", 7], "level"),
        (["gtp", "--level", 2, "--nodes", 5], "--level chooses"),
        (["gtp", "--techniques", "luck=on"], "techniques are"),
        (["gtp", "--techniques", "evaluation_cache=1"], "on or off"),
        (["gtp", "--scoring", "stones"], "area or territory"),
    ],
)
def test_bad_input(cli, tmp_path, words, message):
    (tmp_path / "games.sgf").write_text("(;SZ[5];B[cc];W[bb])")
    assert message in cli(*words, status=1)
