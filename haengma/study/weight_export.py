"""A model's weights as CSV or JSON, a part at a time."""

import csv
import io
import json
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from haengma.features.group import NONE
from haengma.parallel import Workers, batches
from haengma.patterns import Pattern
from haengma.patterns.database import pattern_rows
from haengma.policy import MoveEvaluator, Weight
from haengma.policy.move_evaluator import weight_of

Row = dict[str, Any]

# Programs read the first nine by their places, so a new column goes at the end.
_COLUMNS = (
    "id,group,level,gamma,error,played,available,description,diagram,"
    "effect,effect_error,name,pattern_index,notation"
)
NOTATION = (
    "A diagram gives a pattern's rows from the top, with / between them. * is the move, X a stone"
    " of the mover, O one of the opponent, . an empty point, # a point off the board, and ? a point"
    " outside the pattern. It stands for its rotations and reflections too. For example,"
    " .../.*./.OX is a hane: the opponent has a stone just below the move, the mover has one to the"
    " right of that, and the other six points are empty."
)
_ROWS_AT_ONCE = 2000
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def as_csv(evaluator: MoveEvaluator, workers: Workers) -> Iterator[bytes]:
    """A header, and a row for each weight. CSV has no comments, so the first row has the key."""
    yield f"{_COLUMNS}\r\n".encode()
    notation = iter([NOTATION])
    for rows in _exported_rows(evaluator, workers):
        text = io.StringIO()
        cells = ([*map(_inert, row.values()), next(notation, None)] for row in rows)
        csv.writer(text).writerows(cells)
        yield text.getvalue().encode(errors="replace")


def as_json(evaluator: MoveEvaluator, workers: Workers) -> Iterator[bytes]:
    """One object, with a line for each weight."""
    header = {"notation": NOTATION, "model": evaluator.metadata, "groups": evaluator.groups}
    yield f'{json.dumps(header).removesuffix("}")}, "weights": [\n'.encode()
    for number, rows in enumerate(_exported_rows(evaluator, workers)):
        yield ((",\n" if number else "") + ",\n".join(map(json.dumps, rows))).encode()
    yield b"\n]}\n"


def _exported_rows(evaluator: MoveEvaluator, workers: Workers) -> Iterator[list[Row]]:
    """Every feature whose gamma is not 1, or that was met. Its `id` is as in the format mm."""
    offsets = evaluator.model.extractor.offsets
    is_listed = (evaluator.model.gammas != 1) | (evaluator.evidence.available > 0)
    if evaluator.effects:
        is_listed |= ~np.isnan(evaluator.effects.logs)
    features = np.delete(np.arange(offsets[-1]), offsets[:-1] + NONE)
    ids = np.flatnonzero(is_listed[features]).tolist()
    parts = (
        [_row(number, weight_of(evaluator, int(features[number]))) for number in batch]
        for batch in batches(ids, _ROWS_AT_ONCE)
    )
    return workers.track("Writing weights", parts, math.ceil(len(ids) / _ROWS_AT_ONCE))


def _row(number: int, weight: Weight) -> Row:
    first = "group", "level", "gamma", "error", "played", "available", "description"
    last = "effect", "effect_error", "name", "pattern_index"
    return {
        "id": number,
        **{key: getattr(weight, key) for key in first},
        "diagram": weight.pattern and _diagram(weight.pattern),
        **{key: getattr(weight, key) for key in last},
    }


def _diagram(pattern: Pattern) -> str:
    """As `find` takes it."""
    rows = pattern_rows(pattern)
    width = max(map(len, rows))
    return "/".join(row.ljust(width) for row in rows).replace(" ", "?")


def _inert(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running a text as a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
