"""`haengma patterns eye-spaces`: a gallery of enclosed spaces."""

import dataclasses
from collections.abc import Iterator

from rich.columns import Columns
from rich.console import RenderableType
from rich.text import Text

from haengma.errors import require_range
from haengma.patterns.eyespaces import LARGEST
from haengma.study.eye_diagrams import EyeSpace, eye_spaces
from haengma.text import counted
from haengma.tools.console import Report


def draw_eye_spaces(top: int, points: int | None, place: str | None) -> Report:
    """The first `top` of those with so many points, in that place."""
    require_range("the number of patterns", top, 0, 10**9)
    require_range("the number of points", 1 if points is None else points, 1, LARGEST)
    spaces = [
        each
        for each in eye_spaces()
        if points in (None, each.points) and place in (None, each.place)
    ]
    data = {"total": len(spaces), "spaces": [dataclasses.asdict(each) for each in spaces[:top]]}
    return Report(data, lambda: _display(spaces[:top], len(spaces)))


def _display(spaces: list[EyeSpace], total: int) -> Iterator[RenderableType]:
    shown = f"{len(spaces):,} of {counted(total, 'eye space')}"
    yield f"{shown}. X has no other liberty, and # is the edge."
    yield "* is a vital point for both players, a only for the attacker, d only for the defender."
    yield ""
    yield Columns(map(_card, spaces), padding=(1, 4), equal=True)


def _card(space: EyeSpace) -> Text:
    title = f"{counted(space.points, 'point')}, {space.place}"
    fates = f"attacked: {space.if_attacked}\ndefended: {space.if_defended}"
    card = Text(f"{title}\n{fates}\n{space.diagram}", no_wrap=True)
    card.stylize("bold", 0, len(title))
    return card
