"""How `train` and `evaluate` show a model's scores."""

from collections.abc import Mapping

from haengma.policy import Scores
from haengma.text import counted
from haengma.tools.display.console import Display, table

_ENOUGH_GAMES = 30
_COLUMNS = {
    "top1": (">Top 1", ".1%"),
    "top5": (">Top 5", ".1%"),
    "top10": (">Top 10", ".1%"),
    "top20": (">Top 20", ".1%"),
    "log_evidence": (">Log-evidence", ".3f"),
}


def score_table(scores: Mapping[str, Scores]) -> Display:
    """A row for each. The first gets its 95% intervals, and a caution if its games are few."""
    rows = [
        [name, f"{each.games:,}", f"{each.positions:,}"]
        + [format(getattr(each, key), form) for key, (_, form) in _COLUMNS.items()]
        for name, each in scores.items()
    ]
    first = next(iter(scores.values()))
    if intervals := first.intervals:
        for end, name in ((1, "  to"), (0, "  95% from")):
            ends = [format(intervals[key][end], form) for key, (_, form) in _COLUMNS.items()]
            rows.insert(1, [name, "", "", *ends])
    yield table(["", ">Games", ">Positions", *(header for header, _ in _COLUMNS.values())], rows)
    if first.games < _ENOUGH_GAMES:
        yield f"From only {counted(first.games, 'game')}, all such figures are rough."
