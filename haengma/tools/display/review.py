"""A game's mistakes and surprises, as `review` shows them."""

from typing import Any

from rich.text import Text

from haengma.rules import Colour
from haengma.study.coach.game_review import CAVEAT, moves_in_words, sentences_on
from haengma.study.coach.mistakes import Mistake, advice_on, named, title_of
from haengma.tools.display.console import Display, hanging


def mistakes_display(mistakes: list[Mistake]) -> Display:
    """A move that is missed again and again is explained once."""
    firsts = dict[tuple[str, str], int]()
    for each in mistakes:
        better = named(each.better, each.better_name)
        first = firsts.setdefault((each.colour, better), each.move)
        again = [f"Better is {better}, as at move {first}."]
        yield Text(f"\n{title_of(each)}", "bold")
        yield from (hanging("  ", it) for it in (advice_on(each) if first == each.move else again))


def surprises_display(data: dict[str, Any], in_full: bool) -> Display:
    """The moves that the model did not expect."""
    yield f"\nThe model expected {data['top1']:.0%} of the moves."
    if in_full:
        yield CAVEAT
        for each in data["surprises"]:
            title = f"\nMove {each['move']}, {Colour(each['colour'])} {each['vertex']}"
            yield Text(f"{title}, {each['name']}" if each["name"] else title, "bold")
            yield from (hanging("  ", line) for line in sentences_on(each))
    elif numbers := sorted(each["move"] for each in data["surprises"]):
        yield f"It least expected {moves_in_words(numbers)}. Add --surprises to see why."
