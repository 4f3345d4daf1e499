"""What the questions share: their lanes, the check of their types, and the reply to a change."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, TypeVar

import pydantic

from haengma.records import Game
from haengma.study.board.shelf import Shelf
from haengma.study.board.tree_views import position_data, work_data
from haengma.study.board.work import Work
from haengma.tools.server.jobs import Lane

Method = TypeVar("Method", bound=Callable[..., object])

MAX_SECONDS = 30

Seconds = Annotated[float, pydantic.Field(gt=0, le=MAX_SECONDS)]
Number = Annotated[int, pydantic.Field(ge=0, lt=2**53)]
Text = Annotated[str, pydantic.Field(max_length=200)]
Data = dict[str, Any]

_LANES: dict[object, Lane] = {}
_checked = pydantic.validate_call(config={"arbitrary_types_allowed": True, "allow_inf_nan": False})


class At(NamedTuple):
    """A `node` of a `work`, as a page has it at some `revision`."""

    work: Number
    node: Number
    revision: Number = 0


class Question(NamedTuple):
    """`answer` takes a `Job`, and the request's values by name, whose types it checks."""

    lane: Lane
    answer: Callable[..., object]


def question(lane: Lane) -> Callable[[Method], Method]:
    """Marks a method that the page may call."""

    def mark(method: Method) -> Method:
        _LANES[method] = lane
        return method

    return mark


class Questions:
    """Some of them, about the work on a shelf."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf

    def by_name(self) -> dict[str, Question]:
        """All that are marked."""
        methods = inspect.getmembers(self, inspect.ismethod)
        lanes = ((name, method, _LANES.get(method.__func__)) for name, method in methods)
        return {name: Question(lane, _checked(method)) for name, method, lane in lanes if lane}

    def _game(self, at: At) -> Game:
        return self._shelf.read(at.work).game_at(at.node)

    def _change(self, at: At, change: Callable[[Work], int]) -> Data:
        """Make a change, which says what node to show next, and keep it."""
        with self._shelf.changing(at.work) as work:
            node = change(work)
        return self._shown(work, node)

    def _shown(self, work: Work, node: int, known_revision: int = 0) -> Data:
        """A position, and the work's tree unless the page has that."""
        node = work.editor.nearest(node)
        tree = None if work.revision == known_revision else work_data(work)
        return {"work": tree, "position": position_data(work, node)}
