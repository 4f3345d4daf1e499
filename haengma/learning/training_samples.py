"""Training samples: labelled positions to fit the value network on, and the file they go in."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from haengma import storage
from haengma.kernels import Array
from haengma.records.game import steps_of
from haengma.rules import Board, Colour
from haengma.rules.grid import BLACK, MAX_SIZE, PASS, POINTS, WHITE, column_of, row_of
from haengma.rules.state import MAX_MOVES
from haengma.rules.steps import STEP

_COLUMNS = ("width", "height", "steps", "to_move", "komi", "win", "lead")
_SUMMARY = np.dtype([(name, np.float32) for name in _COLUMNS])


@dataclasses.dataclass(frozen=True)
class Label:
    """What somebody thinks of a position, from Black's side. The arrays are in board order."""

    win: float  # the probability, at the position's komi
    lead: float  # by area, before komi
    ownership: Array  # from -1 to 1
    policy: Array  # the probability that each move is best, and last the pass; or all 0


@dataclasses.dataclass(frozen=True)
class TrainingSample:
    """A position, as the steps that lead to it, and its label."""

    width: int
    height: int
    steps: Array
    to_move: Colour
    komi: float
    label: Label

    @classmethod
    def of(cls, board: Board, label: Label) -> "TrainingSample":
        """The sample for a board as it stands."""
        return cls(board.width, board.height, steps_of(board), board.to_move, board.komi, label)


def save_samples(
    path: storage.PathLike, samples: Sequence[TrainingSample], about: dict[str, Any]
) -> None:
    """Write at least one sample. `about` says where they are from, and who labelled them."""
    labels = [sample.label for sample in samples]
    summaries = [
        (each.width, each.height, len(each.steps), each.to_move, each.komi, label.win, label.lead)
        for each, label in zip(samples, labels, strict=True)
    ]
    arrays: dict[str, Array] = {
        "summaries": np.array(summaries, np.float32),
        "steps": np.concatenate([sample.steps for sample in samples]).view(np.uint8),
        "ownership": np.concatenate([label.ownership for label in labels]).astype(np.float16),
        "policy": np.concatenate([label.policy for label in labels]).astype(np.float16),
    }
    storage.save(path, arrays, {"lessons": about})


def load_samples(path: storage.PathLike) -> tuple[Iterator[TrainingSample], dict[str, Any]]:
    """The reverse of `save_samples`. Whether the steps are legal is left to whoever takes them."""
    file = storage.load(path, storage.Kind.SAMPLES)
    summaries = file.array("summaries", np.float32, None, len(_COLUMNS)).view(_SUMMARY).ravel()
    limits = {"width": (1, MAX_SIZE), "height": (1, MAX_SIZE), "steps": (0, MAX_MOVES)}
    limits |= {"to_move": (BLACK, WHITE), "win": (0, 1)}
    for name in _COLUMNS:
        lowest, highest = limits.get(name, (-POINTS, POINTS))
        is_within = (lowest <= summaries[name]) & (summaries[name] <= highest)
        file.require(is_within.all(), f"a sample's {name} is impossible")
    widths, heights, lengths = (summaries[name].astype(int) for name in list(limits)[:3])
    areas = widths * heights
    steps = file.array("steps", np.uint8, lengths.sum() * STEP.itemsize).view(STEP)
    ownership = file.array("ownership", np.float16, areas.sum())
    policy = file.array("policy", np.float16, (areas + 1).sum())
    are_on_board = _fit(steps, widths.repeat(lengths), heights.repeat(lengths))
    file.require(are_on_board, "a move is impossible")
    is_sound = np.all(abs(ownership) <= 1) and np.all((policy >= 0) & (policy <= 1))
    file.require(is_sound, "a label is impossible")

    parts = (
        np.split(array, ends.cumsum()[:-1])
        for array, ends in ((steps, lengths), (ownership, areas), (policy, areas + 1))
    )
    samples = (
        TrainingSample(
            int(width), int(height), steps, Colour(int(mover)), komi, Label(win, lead, *arrays)
        )
        for (width, height, _, mover, komi, win, lead), steps, *arrays in zip(
            summaries.tolist(), *parts, strict=False
        )
    )
    return samples, file.value("lessons", dict)


def _fit(steps: Array, widths: Array, heights: Array) -> bool:
    """Whether every step is a stone on its own board, or a pass."""
    points: Any = steps["point"].astype(np.int32)
    is_on_board = (column_of(points) < widths) & (row_of(points) >= 0) & (row_of(points) < heights)
    is_pass = (points == PASS) & steps["is_move"]
    return bool(np.all((is_on_board | is_pass) & np.isin(steps["colour"], (BLACK, WHITE))))
