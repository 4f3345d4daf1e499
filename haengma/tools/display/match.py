"""How `match` and `compare` show a match."""

from collections.abc import Sequence
from typing import Any

from haengma.arena.rating import SequentialTest
from haengma.arena.referee import Outcome
from haengma.arena.results import USUAL_ENDINGS
from haengma.text import counted, printable
from haengma.tools.display.console import Display, table, warn


def warn_of_fault(number: int, outcome: Outcome) -> None:
    """Say so at once if a game did not end in a usual way."""
    if outcome.ending not in USUAL_ENDINGS:
        warn(f"game {number}: {outcome.remark}")


def match_display(
    data: dict[str, Any], names: Sequence[str], first: str, test: SequentialTest | None = None
) -> Display:
    """What `summary_of` gave, for two engines with these `names`. `first` starts a sentence."""
    wins = data["wins"], data["losses"]
    longest = (f"{seconds:.3f} s" for seconds in data["longest_moves"])
    faults = (", ".join(f"{n} {why}" for why, n in each.items()) for each in data["faults"])
    rows = zip(names, wins, data["wins_as_black"], longest, faults, strict=True)
    yield table(["Engine", ">Wins", ">As Black", ">Longest move", "Forfeits"], rows)
    if data["draws"]:
        yield f"{counted(data['draws'], 'draw')}, of which {data['unfinished']} did not end."
    (low, high), (least, most) = data["interval"], data["elo_interval"]
    yield (
        f"\n{first} scored {data['win_rate']:.1%} in {counted(data['games'], 'game')}"
        f" (95% interval: {low:.1%} to {high:.1%})."
    )
    if least is None or most is None:
        yield f"Elo: at most {most:+.0f}." if least is None else f"Elo: at least {least:+.0f}."
    else:
        yield f"Elo: {data['elo']:+.0f} ({least:+.0f} to {most:+.0f})."
    if test and (decision := data["sprt"]["decision"]):
        chosen, other = (test.high, test.low) if decision == "high" else (test.low, test.high)
        yield f"The sequential test accepts {chosen:+g} Elo over {other:+g}."
        yield "A match that stops early overstates the gap."
    elif test:
        yield "The sequential test is undecided: play more games."


def model_match_display(match: dict[str, Any], first: str, second: str) -> Display:
    """How the two models played, and who won."""
    yield (
        f"\nThey played on {'{}x{}'.format(*match['size'])}, with"
        f" {counted(match['evaluations'], 'evaluation')} a move and the same value network."
    )
    yield "Neither had its policy head, so each model's gammas guided its search.\n"
    yield from match_display(match, [first, second], printable(first))
