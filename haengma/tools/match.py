"""`haengma match`: games between two GTP engines."""

import re
from collections.abc import Iterator
from typing import Any

from rich.console import RenderableType

from haengma.arena.matches import Match
from haengma.arena.rating import SequentialTest
from haengma.arena.referee import Conditions, Outcome
from haengma.arena.results import USUAL_ENDINGS, summary_of
from haengma.errors import HaengmaError
from haengma.parallel import Workers
from haengma.text import counted
from haengma.tools.console import Report, progress_bars, table, warn
from haengma.tools.options import Contest, parse_size


def play_match(engines: tuple[str, str], contest: Contest, folder: str | None) -> Report:
    """Play, or resume, a match."""
    conditions = Conditions(_parse_clock(contest.clock), contest.timeout, contest.all_alive)
    size, seed = parse_size(contest.size), contest.seed or 0
    match = Match(engines, size, contest.komi, contest.ko, contest.opening_moves, seed, conditions)
    test = _parse_test(contest.sprt)
    try:
        with progress_bars() as progress:
            workers = Workers(contest.jobs, progress=progress)
            entries = match.play(contest.games, workers, folder, test, _warn_of_fault)
    except KeyboardInterrupt:
        if folder:
            warn("interrupted: run the same command to carry on")
        raise
    data = {"engines": list(engines), **summary_of(entries, test)}
    return Report(data, lambda: _display(data, test))


def _parse_clock(text: str | None) -> tuple[int, int, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r"([0-9]{1,6})(?:\+([0-9]{1,6})(?:/([1-9][0-9]{0,3}))?)?", text)
    if not match or not (int(match[1]) or int(match[2] or 0)):
        raise HaengmaError(f"{text!r} is not a clock like 300, 0+5 or 300+30/5, in whole seconds")
    period = int(match[2] or 0)
    return int(match[1]), period, int(match[3] or 1) if period else 0


def _parse_test(text: str | None) -> SequentialTest | None:
    if text is None:
        return None
    try:
        low, high = map(float, text.split(","))
    except ValueError:
        raise HaengmaError(f"{text!r} is not two Elo differences like 0,50") from None
    return SequentialTest(low, high)


def _warn_of_fault(number: int, outcome: Outcome) -> None:
    if outcome.ending not in USUAL_ENDINGS:
        warn(f"game {number}: {outcome.remark}")


def _display(data: dict[str, Any], test: SequentialTest | None) -> Iterator[RenderableType]:
    columns = (
        data["engines"],
        (data["wins"], data["losses"]),
        data["wins_as_black"],
        data["longest_moves"],
    )
    rows = [
        (
            engine,
            wins,
            as_black,
            f"{longest:.3f} s",
            ", ".join(f"{n} {why}" for why, n in faults.items()),
        )
        for engine, wins, as_black, longest, faults in zip(*columns, data["faults"], strict=True)
    ]
    yield table(["Engine", ">Wins", ">As Black", ">Longest move", "Forfeits"], rows)
    if data["draws"]:
        yield f"{counted(data['draws'], 'draw')}, of which {data['unfinished']} did not end."
    (low, high), (least, most) = data["interval"], data["elo_interval"]
    yield (
        f"\nThe first engine scored {data['win_rate']:.1%} in {counted(data['games'], 'game')}"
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
