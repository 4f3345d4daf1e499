"""A model's gammas as CSV or JSON, a part at a time."""

import csv
import io
import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from haengma.features.group import NONE
from haengma.parallel import batches
from haengma.patterns import Pattern
from haengma.patterns.database import pattern_rows
from haengma.policy import MoveEvaluator

_HEADER = "id,group,level,gamma,error,played,available,description,diagram"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def exported_rows(evaluator: MoveEvaluator) -> Iterator[dict[str, Any]]:
    """Every feature whose gamma is not 1, or that the fit has met. `id` is as in the format mm."""
    extractor, gammas = evaluator.model.extractor, evaluator.model.gammas
    features = np.delete(np.arange(extractor.offsets[-1]), extractor.offsets[:-1] + NONE)
    is_listed = (gammas[features] != 1) | (evaluator.evidence.available[features] > 0)
    columns = (each[features[is_listed]].tolist() for each in (gammas, *evaluator.evidence))
    for number, *numbers in zip(np.flatnonzero(is_listed).tolist(), *columns, strict=True):
        group, level, description, pattern = extractor.describe(int(features[number]))
        cells = number, group, level, *numbers, description, pattern and _diagram(pattern)
        yield dict(zip(_HEADER.split(","), cells, strict=True))


def as_csv(evaluator: MoveEvaluator) -> Iterator[bytes]:
    """A header, and a row for each weight."""
    yield f"{_HEADER}\r\n".encode()
    for rows in batches(exported_rows(evaluator), 10_000):
        text = io.StringIO()
        csv.writer(text).writerows(map(_inert, row.values()) for row in rows)
        yield text.getvalue().encode(errors="replace")


def as_json(evaluator: MoveEvaluator) -> Iterator[bytes]:
    """One object, with a line for each weight."""
    about, groups = json.dumps(evaluator.metadata), json.dumps(evaluator.groups)
    yield f'{{"model": {about}, "groups": {groups}, "weights": ['.encode()
    for index, row in enumerate(exported_rows(evaluator)):
        yield f"{',' if index else ''}\n{json.dumps(row)}".encode()
    yield b"\n]}\n"


def _diagram(pattern: Pattern) -> str:
    """As `find` takes it."""
    rows = pattern_rows(pattern)
    width = max(map(len, rows))
    return "/".join(row.ljust(width) for row in rows).replace(" ", "?")


def _inert(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running a text as a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
