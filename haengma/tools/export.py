"""`haengma export`: weights and training data for other programs."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from haengma import shipped, storage
from haengma.errors import HaengmaError
from haengma.features.group import NONE
from haengma.parallel import batches
from haengma.patterns import Pattern
from haengma.patterns.database import pattern_rows
from haengma.policy import MoveEvaluator
from haengma.records.corpus import Corpus
from haengma.rules.grid import parse_colour
from haengma.study.cmput455 import fit_squares, is_of_squares, table_of
from haengma.study.mm_format import mm_input
from haengma.text import printable
from haengma.tools.console import Report, warn
from haengma.tools.intake import require_output, take_in
from haengma.tools.options import Source

_COLUMNS = (
    "id",
    "group",
    "level",
    "gamma",
    "error",
    "played",
    "available",
    "description",
    "diagram",
)
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def export_model(
    name: str, size: tuple[int, int], form: str, output: str, source: Source, colour: str | None
) -> Report:
    """Write one file. `source` may have no archives."""
    require_output(output, source.archives, is_model=False)
    if form == "mm" and not source.archives:
        raise HaengmaError("the format mm holds training data: name some games with --games")
    if form in ("csv", "json") and source.archives:
        raise HaengmaError(f"--games is for the formats mm and cmput455, not {form}")
    if colour and form != "cmput455":
        raise HaengmaError(f"--colour is for the format cmput455, not {form}")

    evaluator = MoveEvaluator.load(name, size)
    if form == "cmput455":
        table = table_of(_squares(evaluator, name, size, source), parse_colour(colour or "black"))
        parts: Iterable[bytes] = [
            "".join(f"{address} {weight:.7g}\n" for address, weight in enumerate(table)).encode()
        ]
    elif form == "mm":
        with take_in(source) as intake:
            corpus = Corpus(intake.games())
        corpus.require_stones("export")
        parts = mm_input(evaluator.model.extractor, corpus)
    else:
        if evaluator.has_interactions:
            warn("only the gammas are exported, which are the model `linear`, and not the network")
        parts = _as_csv(evaluator) if form == "csv" else _as_json(evaluator)
    written = storage.write_atomically(output, parts)
    data = {"format": form, "file": output, "bytes": written}
    return Report(data, lambda: [f"Wrote {written:,} bytes to {printable(output)}."])


def _squares(
    evaluator: MoveEvaluator, name: str, size: tuple[int, int], source: Source
) -> MoveEvaluator:
    if source.archives:
        with take_in(source) as intake:
            return fit_squares(intake.games(), intake.workers)
    if name in shipped.NAMES:
        return MoveEvaluator.load(shipped.locate_squares(*size))
    if not is_of_squares(evaluator):
        warn(
            "the table is estimated from the model's counts of 3x3 squares; --games fits it exactly"
        )
    return evaluator


def _rows(evaluator: MoveEvaluator) -> Iterator[dict[str, Any]]:
    """Every feature whose gamma is not 1, or that the fit has met. `id` is as in the format mm."""
    extractor, (errors, played, available) = evaluator.model.extractor, evaluator.evidence
    features = np.delete(np.arange(extractor.offsets[-1]), extractor.offsets[:-1] + NONE)
    is_listed = (evaluator.model.gammas[features] != 1) | (available[features] > 0)
    columns = (
        each[features[is_listed]].tolist()
        for each in (evaluator.model.gammas, errors, played, available)
    )
    for number, *numbers in zip(np.flatnonzero(is_listed).tolist(), *columns, strict=True):
        group, level, description, pattern = extractor.describe(int(features[number]))
        diagram = pattern and _diagram(pattern)
        yield dict(
            zip(_COLUMNS, (number, group, level, *numbers, description, diagram), strict=True)
        )


def _diagram(pattern: Pattern) -> str:
    """As `find` takes it."""
    rows = pattern_rows(pattern)
    width = max(map(len, rows))
    return "/".join(row.ljust(width) for row in rows).replace(" ", "?")


def _as_csv(evaluator: MoveEvaluator) -> Iterator[bytes]:
    yield (",".join(_COLUMNS) + "\r\n").encode()
    for rows in batches(_rows(evaluator), 10_000):
        text = io.StringIO()
        csv.writer(text).writerows(map(_inert, row.values()) for row in rows)
        yield text.getvalue().encode(errors="replace")


def _inert(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running a text as a formula."""
    return (
        f"'{cell}"
        if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS)
        else cell
    )


def _as_json(evaluator: MoveEvaluator) -> Iterator[bytes]:
    """With a line for each weight."""
    about, groups = json.dumps(evaluator.metadata), json.dumps(evaluator.groups)
    yield f'{{"model": {about}, "groups": {groups}, "weights": ['.encode()
    for index, row in enumerate(_rows(evaluator)):
        yield f"{',' if index else ''}\n{json.dumps(row)}".encode()
    yield b"\n]}\n"
