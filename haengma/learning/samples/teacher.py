"""Teachers, which label positions. This one is an engine that knows KataGo's `kata-raw-nn`."""

from collections.abc import Iterable
from typing import Protocol

import numpy as np

from haengma.errors import HaengmaError
from haengma.gtp.client import Client, RefusalError
from haengma.gtp.remote_board import SET_RULES, RemoteBoard
from haengma.kernels import Array
from haengma.learning.training_samples import Label, TrainingSample
from haengma.records.game import steps_of
from haengma.rules import Board
from haengma.rules.grid import SYMMETRIES

# On a narrower board KataGo's lead is far off, though its ownership is not.
LEAST_SIDE_FOR_LEAD = 9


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
            client.ask(SET_RULES)
        except RefusalError as error:
            raise HaengmaError(f"a teacher must take Haengma's rules, but {error}") from None
        self.credit = f"{client.ask('name')} {client.ask('version')}"
        self._board = RemoteBoard(client)

    def label(self, boards: Iterable[Board]) -> list[TrainingSample]:
        """See `Teacher`."""
        return [TrainingSample.of(each, label) for each in boards if (label := self._ask(each))]

    def _ask(self, board: Board) -> Label | None:
        """None if the teacher cannot be shown this position, as when its rules forbid a move."""
        steps = steps_of(board).tolist()
        if (steps[-1][1] if steps else board.to_move.opponent) == board.to_move:
            return None
        try:
            reply = self._board.ask(board, f"kata-raw-nn {_symmetry_for(board)}")
        except RefusalError as error:
            if "refused 'play" in str(error):
                return None
            raise
        try:
            return _label(reply.split(), board)
        except ValueError:
            raise HaengmaError(
                f"{self._client.command!r} gave a label that cannot be read"
            ) from None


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
    is_wide = min(width, height) >= LEAST_SIDE_FOR_LEAD
    return min(max(lead, -width * height), width * height) if is_wide else float(ownership.sum())
