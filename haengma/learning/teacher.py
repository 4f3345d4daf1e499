"""Teachers, which label positions. This one is an engine that knows KataGo's `kata-raw-nn`."""

import json
from collections.abc import Iterable
from typing import Protocol

import numpy as np

from haengma.errors import HaengmaError
from haengma.gtp.client import Client, RefusalError
from haengma.kernels import Array
from haengma.learning.samples import Label, TrainingSample
from haengma.records.game import steps_of
from haengma.rules import Board
from haengma.rules.grid import SYMMETRIES, vertex_of

# On a narrower board KataGo's lead is far off, though its ownership is not.
_LEAST_SIDE_FOR_LEAD = 9
# The rules by which our search counts, as KataGo names them.
_RULES = {
    "ko": "POSITIONAL",
    "scoring": "AREA",
    "tax": "NONE",
    "suicide": False,
    "hasButton": False,
    "whiteHandicapBonus": "0",
    "friendlyPassOk": False,
}


class Teacher(Protocol):
    """`credit` is its name, for the files that come of its labels."""

    credit: str

    def label(self, boards: Iterable[Board]) -> list[TrainingSample]:
        """The samples of those boards that it can judge. Each board is taken as it comes."""


class EngineTeacher:
    """It sets its engine's rules, whatever they were."""

    def __init__(self, client: Client) -> None:
        self._client = client
        if client.ask("known_command kata-raw-nn") != "true":
            raise HaengmaError(f"{client.command!r} cannot teach: it does not know kata-raw-nn")
        try:
            client.ask(f"kata-set-rules {json.dumps(_RULES, separators=(',', ':'))}")
        except RefusalError as error:
            raise HaengmaError(f"a teacher must take Haengma's rules, but {error}") from None
        self.credit = f"{client.ask('name')} {client.ask('version')}"
        self._size: tuple[int, int] | None = None
        self._shown: list[tuple[int, int, bool]] = []  # the steps on the engine's board

    def label(self, boards: Iterable[Board]) -> list[TrainingSample]:
        """See `Teacher`."""
        return [TrainingSample.of(each, label) for each in boards if (label := self._ask(each))]

    def _ask(self, board: Board) -> Label | None:
        """None if the teacher cannot be shown this position, as when its rules forbid a move."""
        steps = steps_of(board).tolist()
        if (steps[-1][1] if steps else board.to_move.opponent) == board.to_move:
            return None
        question = f"kata-raw-nn {_symmetry_for(board)}"
        try:
            reply = self._client.ask(*self._lead_to(board, steps), f"komi {board.komi}", question)
        except RefusalError as error:
            if "refused 'play" in str(error):
                self._shown = []
                return None
            raise
        try:
            return _label(reply.split(), board)
        except ValueError:
            raise HaengmaError(
                f"{self._client.command!r} gave a label that cannot be read"
            ) from None

    def _lead_to(self, board: Board, steps: list[tuple[int, int, bool]]) -> list[str]:
        """The commands that set up a position. Most are only a few moves from the one before."""
        commands = []
        if self._size != (board.width, board.height):
            self._size, self._shown = (board.width, board.height), []
            commands.append(f"boardsize {board.width}:{board.height}")
        pairs = enumerate(zip(self._shown, steps, strict=False))
        same = next((n for n, (old, new) in pairs if old != new), min(len(self._shown), len(steps)))
        surplus, self._shown = len(self._shown) - same, steps
        same = same if surplus < same else 0
        commands += ["undo"] * surplus if same else ["clear_board"]
        commands += [f"play {' bw'[side]} {vertex_of(point)}" for point, side, _ in steps[same:]]
        return commands


def _symmetry_for(board: Board) -> int:
    return int(board.state.hash) % SYMMETRIES


def _label(words: list[str], board: Board) -> Label:
    def numbers(name: str, width: int = 1, height: int = 1) -> Array:
        start = words.index(name) + 1
        rows = np.array(words[start : start + width * height], float).reshape(height, width)
        return np.nan_to_num(rows[::-1].ravel())  # an illegal move's probability is NAN

    size = board.width, board.height
    ownership = -numbers("whiteOwnership", *size).clip(-1, 1)
    lead = trusted_lead(board.komi - numbers("whiteLead")[0], ownership, *size)
    policy = np.append(numbers("policy", *size), numbers("policyPass")).clip(0, 1)
    if not policy.any():
        raise ValueError
    return Label(numbers("whiteLoss").clip(0, 1)[0], lead, ownership, policy)


def trusted_lead(lead: float, ownership: Array, width: int, height: int) -> float:
    """KataGo's lead, on a board where it can be trusted, and else the sum of its ownership."""
    is_wide = min(width, height) >= _LEAST_SIDE_FOR_LEAD
    return min(max(lead, -width * height), width * height) if is_wide else float(ownership.sum())
