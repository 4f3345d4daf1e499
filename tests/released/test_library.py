"""Every line of `library.txt` still holds."""

import dataclasses
import importlib
import inspect
import math
import re
from ast import literal_eval
from inspect import Parameter
from pathlib import Path

import pytest

from haengma import classroom, evaluation
from haengma.features import GROUPS, load_groups
from haengma.records import read_game
from haengma.rules import Board
from haengma.search import Player, Techniques
from haengma.solver import ProofTechniques

pytestmark = pytest.mark.usefixtures("files")

HERE = Path(__file__).parent
_, *SECTIONS = re.split(r"^\[(.+)\]$", (HERE / "library.txt").read_text(), flags=re.MULTILINE)
LINES = {
    module: text.strip().splitlines()
    for module, text in zip(SECTIONS[::2], SECTIONS[1::2], strict=True)
}
POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def model():
    return evaluation.MoveEvaluator.load("coulom.hgm")


def matrix():
    return model().feature_matrix([read_game("games.sgf", 1)])


def fitted():
    data = matrix()
    return evaluation.BradleyTerry().fit(data.X, data.y)


# For the attributes that only an instance has.
EXAMPLES = {
    "BradleyTerry": fitted,
    "FeatureMatrix": matrix,
    "Go": lambda: classroom.Go(Board(3)),
    "MoveEvaluator": model,
    "PatternDatabase": lambda: model().patterns,
    "Player": lambda: Player("go0"),
    "ProofTechniques": ProofTechniques,
    "StateEvaluator": lambda: evaluation.StateEvaluator.load("value-linear.hgm"),
    "Techniques": Techniques,
    "levels": lambda: GROUPS["pass"].levels,
}


def check_parameters(function, text):
    was = inspect.signature(eval(f"lambda {text}: None", {"inf": math.inf})).parameters
    now = inspect.signature(function).parameters
    for place, (name, old) in enumerate(was.items()):
        assert name in now
        new = now[name]
        if old.kind == Parameter.KEYWORD_ONLY:
            assert new.kind in (old.kind, Parameter.POSITIONAL_OR_KEYWORD), name
        else:
            assert new.kind == old.kind, name
        if old.kind in POSITIONAL:
            assert list(now).index(name) == place, name
        if old.default is not old.empty:
            assert new.default is not new.empty, name
            assert old.default in (..., new.default), name
    for name, new in now.items():
        is_optional = new.default is not new.empty or new.kind in VARIADIC
        assert name in was or is_optional or name.startswith("_"), f"{name} is now required"


def fields_of(kind):
    if dataclasses.is_dataclass(kind):
        return [field.name for field in dataclasses.fields(kind)]
    return list(getattr(kind, "_fields", ()))


def look_up(module, name, member):
    if name == "levels":
        owner = type(EXAMPLES[name]())
    else:
        assert name in module.__all__
        owner = getattr(module, name)
    if not member:
        return owner
    return getattr(owner if hasattr(owner, member) else EXAMPLES[name](), member)


def check(module, line):
    name, member, rest = re.fullmatch(r"(\w+)\.?(\w*) ?(.*)", line).groups()
    found, (verb, _, words) = look_up(module, name, member), rest.partition(" ")
    if rest.startswith("("):
        check_parameters(found, rest[1:-1])
    elif verb == "=":
        assert found == literal_eval(words)
    elif verb == "is":
        assert set(words.split()) <= {base.__name__ for base in found.__mro__}
    elif verb == "has":
        assert [field for field in fields_of(found) if field in words.split()] == words.split()
    elif verb == "holds":
        assert set(words.split()) <= set(found)
    elif verb == "defines":
        for special in words.split():
            assert getattr(found, special) not in (None, getattr(object, special, None)), special
    elif verb == "settable":
        assert not isinstance(found, property) or found.fset
    else:
        assert not rest
        assert not inspect.isfunction(found), "it has become a method"


@pytest.mark.parametrize("name", LINES)
def test_a_module_has_lost_nothing(name):
    module, lost = importlib.import_module(name), {}
    for line in LINES[name]:
        try:
            check(module, line)
        except (AssertionError, AttributeError, KeyError, TypeError) as error:
            lost[line] = repr(error)
    assert not lost


@pytest.mark.parametrize("name", ["minimax", "alphabeta", "boolean_negamax"])
def test_the_options_that_no_signature_shows(name):
    options = {"depth": 1, "evaluate": lambda _: 0, "order": lambda _: [4], "trace": True}
    found = getattr(classroom, name)(classroom.TicTacToe(), **options)
    assert (found.nodes, found.tree.size()) == (2, 2)


def test_the_fields_of_a_games_steps():
    assert {"point", "colour", "is_move"} <= set(read_game("games.sgf", 1).steps.dtype.names)


def test_a_users_group_can_ask_what_it_could():
    assert [group.name for group in load_groups(HERE / "own_group.py")] == ["curious"]
