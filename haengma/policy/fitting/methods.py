"""The three ways to fit gammas, behind one interface."""

from typing import Protocol

from haengma.errors import HaengmaError
from haengma.policy.fitting import lbfgs, mm, sgd
from haengma.policy.fitting.expected_counts import ExpectedCounts
from haengma.policy.fitting.problem import Problem, Saver, State


class Method(Protocol):
    """Each method is a module with these two functions."""

    def start(self, problem: Problem) -> State:
        """The state before the first round."""

    def fit(self, problem: Problem, state: State, save: Saver) -> tuple[State, ExpectedCounts]:
        """Fit from a state, with a call of `save` now and then. Returns the end, and its counts."""


METHODS: dict[str, Method] = {"mm": mm, "lbfgs": lbfgs, "sgd": sgd}


def method_called(name: str) -> Method:
    """One of the METHODS."""
    if name not in METHODS:
        raise HaengmaError(f"the method is one of {', '.join(METHODS)}, not {name!r}")
    return METHODS[name]
