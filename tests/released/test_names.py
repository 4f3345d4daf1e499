"""Every line of `names.txt` still holds."""

import importlib
import inspect
import re
from pathlib import Path

import pytest

from haengma import classroom
from haengma.features import GROUPS, load_groups
from haengma.player import Player
from haengma.policy import BradleyTerry, MoveEvaluator
from haengma.records import read_game
from haengma.value import StateEvaluator
from tests.released.listings import sections

pytestmark = pytest.mark.usefixtures("files")

LINES = sections("names.txt")


def matrix():
    return MoveEvaluator.load("coulom.hgm").feature_matrix([read_game("games.sgf", 1)])


def fitted():
    data = matrix()
    return BradleyTerry().fit(data.X, data.y)


# For the attributes that only an instance has.
EXAMPLES = {
    "BradleyTerry": fitted,
    "FeatureGroup": lambda: GROUPS["pass"],
    "FeatureMatrix": matrix,
    "MoveEvaluator": lambda: MoveEvaluator.load("coulom.hgm"),
    "PatternDatabase": lambda: MoveEvaluator.load("coulom.hgm").patterns,
    "Player": lambda: Player("go0"),
    "StateEvaluator": lambda: StateEvaluator.load("value-linear.hgm"),
}


def attributes_of(kind):
    if kind.__name__ in EXAMPLES:
        return set(dir(EXAMPLES[kind.__name__]()))
    return set(dir(kind)).union(*map(inspect.get_annotations, kind.__mro__))


def check_call(function, parameters):
    """Each parameter keeps its place, its name and any default, and no other is required."""
    was = inspect.signature(eval(f"lambda {parameters}: None")).parameters.values()
    now = inspect.signature(function)
    now = now.replace(parameters=[each for each in now.parameters.values() if each.name != "self"])
    by_place = [each.name for each in was if each.kind != each.KEYWORD_ONLY]
    assert list(now.parameters)[: len(by_place)] == by_place
    now.bind_partial(*by_place, **{each.name: 0 for each in was if each.name not in by_place})
    now.bind(*(each.name for each in was if each.default is each.empty))


def check(module, line):
    name, method, rest = re.fullmatch(r"(\w+)\.?(\w*)(.*)", line).groups()
    found = getattr(module, name)
    if rest.startswith("("):
        check_call(getattr(found, method) if method else found, rest[1:-1])
    elif rest:
        assert not set(rest.removeprefix(" has ").split()) - attributes_of(found)


@pytest.mark.parametrize("name", LINES)
def test_a_module_has_lost_nothing(name):
    module, lost = importlib.import_module(name), {}
    for line in LINES[name]:
        try:
            check(module, line)
        except (AssertionError, AttributeError, TypeError) as error:
            lost[line] = repr(error)
    assert not lost


@pytest.mark.parametrize("name", ["minimax", "alphabeta", "boolean_negamax"])
def test_the_options_that_no_signature_shows(name):
    options = {"depth": 1, "evaluate": lambda _: 0, "order": lambda _: [4], "trace": True}
    found = getattr(classroom, name)(classroom.TicTacToe(), **options)
    assert (found.nodes, found.tree.size()) == (2, 2)


def test_a_users_group_can_ask_what_it_could():
    groups = load_groups(Path(__file__).with_name("own_group.py"))
    assert [group.name for group in groups] == ["curious"]
