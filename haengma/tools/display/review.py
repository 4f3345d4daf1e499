"""A game's mistakes and surprises, as `review` shows them."""

from typing import Any

from rich.text import Text

from haengma.records import Game
from haengma.records.names import names_in
from haengma.rules import Colour
from haengma.study.coach.game_review import CAVEAT, mistakes_by_side, no_mistakes, sentences_on
from haengma.study.coach.wording import advice_on, moves_in_words, title_of
from haengma.text import printable
from haengma.tools.display.console import Display, hanging


def mistakes_display(game: Game, data: dict[str, Any]) -> Display:
    """Each side's own list."""
    names = names_in(game)
    for side, mistakes in mistakes_by_side(data).items():
        name = f" ({printable(names[side])})" if side in names else ""
        yield Text(f"\nLessons for {side}{name}", "bold underline")
        yield from [] if mistakes else [no_mistakes(side)]
        for each in mistakes:
            yield Text(f"\n{title_of(each)}", "bold")
            yield from (hanging("  ", sentence) for sentence in advice_on(each))


def surprises_display(data: dict[str, Any], in_full: bool) -> Display:
    """The moves that the model did not expect."""
    whose = "the" if data["colours"][1:] else f"{Colour(data['colours'][0])}'s"
    yield f"\nThe model expected {data['top1']:.0%} of {whose} moves."
    if in_full:
        yield CAVEAT
        for each in data["surprises"]:
            title = f"\nMove {each['move']}, {Colour(each['colour'])} {each['vertex']}"
            yield Text(f"{title}, {each['name']}" if each["name"] else title, "bold")
            yield from (hanging("  ", line) for line in sentences_on(each))
    elif numbers := sorted(each["move"] for each in data["surprises"]):
        yield f"It least expected {moves_in_words(numbers)}. Add --surprises to see why."
