"""A model's weights as CSV or JSON, with all that another program needs to know to use them."""

import csv
import io
import itertools
import json
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from haengma.features.catalogue import BUILT_IN
from haengma.features.group import NONE
from haengma.parallel import Workers, batches
from haengma.patterns import Pattern
from haengma.patterns.database import pattern_rows
from haengma.policy import MoveEvaluator, Weight
from haengma.policy.move_evaluator import FEW_LEVELS, weight_of

Row = dict[str, Any]

# Programs read the first nine by their places, so a new column goes at the end.
_COLUMNS = (
    "id,group,level,gamma,error,played,available,description,diagram,"
    "effect,effect_error,name,pattern_index,notation,"
    "radius,shape_played,shape_available,shape_later,method,left_out"
)
NOTATION = (
    "A diagram gives a pattern's rows from the top, with / between them. * is the move, X a stone"
    " of the mover, O one of the opponent, . an empty point, # a point off the board, and ? a point"
    " outside the pattern, which matches anything. Only one line beyond an edge is drawn. It stands"
    " for its rotations and reflections too. For example,"
    " .../.*./.OX is a hane: the opponent has a stone just below the move, the mover has one to the"
    " right of that, and the other six points are empty."
)
METHOD = (
    "The candidates are the legal moves and the pass. A candidate has at most one level of each"
    " group, and its strength is the product of those levels' gammas, or 1 if it has none. Its"
    " probability is its strength over the sum for all the candidates. Where several levels of a"
    " group apply, it has the one with the lowest id, and a level without a row has the gamma 1."
    " The group pattern is different: a stone has the pattern with the largest radius that matches"
    " it, and if none matches, the level unknown. The pass has neither. The radius 72 stands for a"
    " whole board. In CSV, a text that starts with =, +, - or @ has an apostrophe put before it."
)
_ROWS_AT_ONCE = 2000
_USERS_TEXTS = ("group", "level", "description")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def left_out_of_weights(evaluator: MoveEvaluator) -> list[str]:
    """Whatever else decides the model's probabilities, in words."""
    own = ", ".join(name for name in evaluator.groups if name not in BUILT_IN)
    return left_out_of_gammas(evaluator) + ([f"the code of your own groups ({own})"] if own else [])


def left_out_of_gammas(evaluator: MoveEvaluator) -> list[str]:
    """The parts of a model that are no gamma."""
    parts = {
        "the network of interactions": evaluator.has_interactions,
        "the whole-board network": evaluator.has_correction,
        "the slopes by rank": evaluator.ranks,
    }
    return [words for words, is_there in parts.items() if is_there]


def as_csv(evaluator: MoveEvaluator, workers: Workers) -> Iterator[bytes]:
    """A header, and a row for each weight. CSV has no comments, so the first row has the notes."""
    yield f"{_COLUMNS}\r\n".encode()
    left_out = "; ".join(left_out_of_weights(evaluator)) or "nothing"
    notes = {"notation": NOTATION, "method": METHOD, "left_out": left_out}
    columns = _COLUMNS.split(",")
    for number, rows in enumerate(_exported_rows(evaluator, workers)):
        rows[0] |= {} if number else notes
        for row, key in itertools.product(rows, _USERS_TEXTS):
            row[key] = _inert(row[key])
        text = io.StringIO()
        csv.writer(text).writerows(map(row.get, columns) for row in rows)
        yield text.getvalue().encode(errors="replace")


def as_json(evaluator: MoveEvaluator, workers: Workers) -> Iterator[bytes]:
    """One object, with a line for each weight."""
    notes = {"notation": NOTATION, "method": METHOD, "left_out": left_out_of_weights(evaluator)}
    header = notes | {"model": evaluator.metadata, "groups": evaluator.groups}
    yield f'{json.dumps(header).removesuffix("}")}, "weights": [\n'.encode()
    for number, rows in enumerate(_exported_rows(evaluator, workers)):
        yield ((",\n" if number else "") + ",\n".join(map(json.dumps, rows))).encode()
    yield b"\n]}\n"


def _exported_rows(evaluator: MoveEvaluator, workers: Workers) -> Iterator[list[Row]]:
    """Every feature but the unmet levels of large groups. Its `id` is as in the format mm.

    Even a pattern whose gamma is 1 must be there, as it hides the smaller ones inside it.
    """
    extractor = evaluator.model.extractor
    is_whole = [len(group.levels) <= FEW_LEVELS for group in extractor.groups]
    is_listed = np.repeat(is_whole, extractor.sizes)
    is_listed |= (evaluator.model.gammas != 1) | (evaluator.evidence.available > 0)
    if evaluator.effects:
        is_listed |= ~np.isnan(evaluator.effects.logs)
    features = np.delete(np.arange(extractor.offsets[-1]), extractor.offsets[:-1] + NONE)
    ids = np.flatnonzero(is_listed[features]).tolist()
    parts = (
        [_row(number, weight_of(evaluator, int(features[number]))) for number in batch]
        for batch in batches(ids, _ROWS_AT_ONCE)
    )
    return workers.track("Writing weights", parts, math.ceil(len(ids) / _ROWS_AT_ONCE))


def _row(number: int, weight: Weight) -> Row:
    pattern = weight.pattern
    return {
        "id": number,
        "group": weight.group,
        "level": weight.level,
        "gamma": weight.gamma,
        "error": weight.error,
        "played": weight.played,
        "available": weight.available,
        "description": weight.description,
        "diagram": pattern and _diagram(pattern),
        "effect": weight.effect,
        "effect_error": weight.effect_error,
        "name": weight.name,
        "pattern_index": weight.pattern_index,
        "radius": pattern and pattern.radius,
        "shape_played": pattern and pattern.played,
        "shape_available": pattern and pattern.available,
        "shape_later": pattern and pattern.later,
    }


def _diagram(pattern: Pattern) -> str:
    """As `find` takes it."""
    rows = pattern_rows(pattern)
    width = max(map(len, rows))
    return "/".join([row.ljust(width) for row in rows]).replace(" ", "?")


def _inert(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running a text as a formula."""
    return f"'{cell}" if cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell
