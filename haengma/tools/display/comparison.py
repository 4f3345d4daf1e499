"""Two models' differences, as `compare` shows them."""

from haengma.explaining.explanation import gamma_text
from haengma.study.listings import EFFECT, MARGIN, effect_texts
from haengma.study.weights.comparison import Comparison, Difference
from haengma.text import counted
from haengma.tools.display.console import PATTERN_LEGEND, Display, cards, table

_ON_EFFECTS = (
    "Between fits on different games, one in twenty would by chance. The clearest come first.",
    EFFECT,
    f"B/A is the ratio of the two effects. {MARGIN}",
    "Elo is how much larger the gamma is in B.",
)


def comparison_display(found: Comparison, first: str, second: str) -> Display:
    """The features in a table, and the shapes as cards."""
    if not found.compared:
        yield f"{first} and {second} have no measured feature in common."
        return
    if not found.different:
        yield f"No difference between {first} and {second} is larger than twice its standard error."
        return
    yield (
        f"A is {first}, and B is {second}. Of the {counted(found.compared, found.by)} that both"
        f" have, {found.different:,} differ by over two standard errors."
    )
    if not (found.features or found.shapes):
        return
    by_effect = found.by == "effect"
    yield from _ON_EFFECTS if by_effect else _on_gammas(found)
    if found.features:
        effects = [">B/A", ">Margin", ">Effect in A", ">in B"] if by_effect else []
        headers = [*effects, ">Elo", ">Played in A", ">in B", "Group", "The move"]
        yield ""
        yield table(headers, (_row(each, by_effect) for each in found.features))
    if found.shapes:
        yield f"\n{PATTERN_LEGEND}\n"
        yield cards(_card(each, by_effect) for each in found.shapes)


def _on_gammas(found: Comparison) -> Display:
    yield "Elo is how much larger a gamma is in B than in A. The clearest differences come first."
    yield "A factor that is common to a whole group changes no probability, and is left out."
    yield "The standard errors (±) are too small, as the positions of a game are much alike."
    if not found.same_groups:
        yield "Their groups differ, so a difference may only be in which group gets the credit."
    if not found.same_patterns:
        yield "Their patterns differ. To compare shapes fairly, train both with one --patterns."


def _row(difference: Difference, by_effect: bool) -> list[str]:
    first, second = difference.first, difference.second
    effects = _effects(difference) if by_effect else []
    counts = f"{first.played:,}", f"{second.played:,}"
    return [*effects, _elo(difference), *counts, first.group, first.description]


def _card(difference: Difference, by_effect: bool) -> str:
    first, second = difference.first, difference.second
    if by_effect:
        ratio, margin, one, other = _effects(difference)
        gaps = [f"B/A {ratio} {margin}", f"effect {one} and {other}"]
        gaps.append(f"gamma {_elo(difference)} Elo")
    else:
        gaps = [f"{_elo(difference)} Elo"]
    numbers = f"#{first.pattern_index} and #{second.pattern_index}"
    counts = "played {:,} and {:,}".format(
        *(each.pattern.played for each in (first, second) if each.pattern)
    )
    return "\n".join([*gaps, counts, numbers, first.name or "", str(first.pattern)])


def _effects(difference: Difference) -> list[str]:
    """The ratio, its margin, and the two effects."""
    both = (gamma_text(each.effect or 0) for each in (difference.first, difference.second))
    return [*effect_texts(difference.effect, difference.effect_error), *both]


def _elo(difference: Difference) -> str:
    """Its standard error is too small, and so is shown only if there is no margin to go by."""
    return f"{round(difference.elo):+}" + ("" if difference.effect else f" ±{difference.error:.0f}")
