"""A teacher labels positions under our rules, whatever its own configuration says."""

import json

import pytest

from haengma import HaengmaError
from haengma.gtp import Client
from haengma.learning.samples.teacher import EngineTeacher
from tests.support import puppet


def test_a_teacher_is_given_our_rules(tmp_path):
    with Client(puppet("teach", f"log={tmp_path / 'log'}")) as engine:
        EngineTeacher(engine)
    lines = (tmp_path / "log").read_text().splitlines()
    (rules,) = (json.loads(line.split()[1]) for line in lines if line.startswith("kata-set-rules"))
    assert (rules["scoring"], rules["suicide"], rules["whiteHandicapBonus"]) == ("AREA", False, "0")


def test_a_teacher_that_keeps_its_own_rules_is_refused():
    with Client(puppet("teach", "stubborn")) as engine, pytest.raises(HaengmaError, match="rules"):
        EngineTeacher(engine)
