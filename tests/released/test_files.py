"""Files that the releases wrote still load, and give what `outputs.json` says.

Commit b85fbc1 wrote the index, and 94110cf the others. They were made from the first games of the
bundled sample, and the training samples by self-play. So that it packs small, the network of
`interactions.hgm` was rounded and mostly set to 0 before it was saved.
"""

import json
import shutil
from pathlib import Path

import pytest

import haengma
from haengma.patterns import PatternDatabase
from haengma.policy import MoveEvaluator, Recipe, train
from haengma.records import read_games, to_sgf
from haengma.records.index import GameIndex
from haengma.value import StateEvaluator

pytestmark = pytest.mark.usefixtures("files")

OUTPUTS = json.loads(Path(__file__).with_name("outputs.json").read_text())


def released(name):
    """The tolerance is for float32, which each processor adds in an order of its own."""
    return pytest.approx(OUTPUTS[name], rel=1e-3, abs=1e-6)


def games():
    return list(read_games("games.sgf"))


def of_patterns(patterns):
    board = games()[20].board(20)
    matches = {vertex: patterns.match(board, vertex) for vertex in ("C4", "F2", "H3", "E8")}
    counts = ("played", "available", "later", "radius", "is_whole_board")
    totals = {name: sum(getattr(each, name) for each in patterns) for name in counts}
    indices = {vertex: match and match.index for vertex, match in matches.items()}
    return {"patterns": len(patterns), **totals, **indices}


def of_model(model):
    weights, scores = model.weights(), model.evaluate(games()[20:])
    likeliest = model.rank_moves(games()[20].board(20))[:4]
    names = ("played", "available", "gamma", "error")
    totals = {name: sum(getattr(each, name) for each in weights) for name in names}
    chances = {move.vertex: move.probability for move in likeliest}
    return {"log_evidence": scores.log_evidence, **totals, **chances}


def of_value(value):
    found = value.assess(games()[20].board(40))
    owners = {vertex: found.ownership[vertex] for vertex in ("B2", "E5", "G7")}
    return {"score": found.score, "win_probability": found.win_probability, **owners}


def of_samples(cli):
    """The losses depend on the labels. Some samples are held out only if there are many."""
    options = "--start", "value-network.hgm", "--steps", 1, "--rate", 0, "--jobs", 1, "--json"
    fit = json.loads(cli("train-value", *["lessons.hgl"] * 11, "-o", "out.hgm", *options))
    losses = {name: fit["losses"][name] for name in ("win", "lead", "ownership")}
    return {"lessons": fit["lessons"], **losses}


def fit(min_count=None, **options):
    """The model, and the number of steps that it took."""
    steps, recipe = [], Recipe(radius=4, min_count=min_count, held_out=0)
    workers = haengma.Workers(1, progress=lambda *step: steps.append(step))
    return train(games()[:8], recipe, workers=workers, **options), len(steps)


def test_a_pattern_database():
    assert of_patterns(PatternDatabase.load("patterns.hgm")) == OUTPUTS["patterns.hgm"]


@pytest.mark.parametrize("name", ["coulom.hgm", "linear.hgm", "interactions.hgm"])
def test_a_model_of_moves(name):
    assert of_model(MoveEvaluator.load(name)) == released(name)


@pytest.mark.parametrize("name", ["value-linear.hgm", "value-network.hgm"])
def test_a_state_evaluator(name):
    assert of_value(StateEvaluator.load(name)) == released(name)


def test_training_samples(cli):
    assert of_samples(cli) == released("lessons.hgl")


def test_an_index(cli):
    assert list(map(to_sgf, read_games("games.hgi"))) == list(map(to_sgf, games()))
    found = json.loads(cli("find", "XO/OX", "games.hgi", "--jobs", 1, "--json"))
    counts = {name: found[name] for name in ("matching_games", "occurrences", "unanswered")}
    counts |= {each["name"]: each["times"] for each in found["continuations"]}
    assert counts == OUTPUTS["games.hgi"]


def test_an_index_of_format_1_takes_more_games(cli):
    shutil.copy("games.hgi", "more.hgi")
    assert GameIndex.open("more.hgi").about["format"] == 1
    Path("new.sgf").write_text("(;SZ[7]PC[GoQuest];B[dd];W[cc])")
    cli("index", "new.sgf", "-o", "more.hgi", "--add")
    *old, new = read_games("more.hgi")
    assert list(map(to_sgf, old)) == list(map(to_sgf, games()))
    assert new.server == next(read_games("new.sgf")).server is not None
    assert GameIndex.open("more.hgi").about["format"] == 2


@pytest.mark.skipif(haengma.__version__ != "0.1.0", reason="a checkpoint is for one version")
def test_a_fit_that_was_cut_off():
    model, steps = fit(min_count=3, checkpoint="fit.checkpoint", resume=True)
    assert of_model(model) == released("fit.checkpoint")
    assert steps < fit(patterns=model.patterns)[1], "it began again"
