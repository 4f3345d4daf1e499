"""A user's function as a state evaluator. Kernels reach it by an address, compiled or not."""

import ctypes
import math
import numbers
from collections.abc import Callable
from typing import Any, NoReturn

import numba
import numpy as np
from numba.extending import is_jitted

from haengma.errors import HaengmaError
from haengma.features.custom import compile_for_board
from haengma.kernels import Record, field, guest, guest_callback
from haengma.rules import Board
from haengma.rules.memory import copied_state
from haengma.rules.state import BoardState

LeadOf = Callable[[Any], float]

_Words = ctypes.c_int64 * (BoardState.dtype.itemsize // ctypes.sizeof(ctypes.c_int64))
_Callback = ctypes.CFUNCTYPE(None, ctypes.POINTER(_Words), ctypes.POINTER(ctypes.c_double))


class Answer(Record):
    """No exception can pass through a kernel, so a function that fails answers NaN."""

    lead: float = field(np.float64)


class UsersFunction:
    """The kernel at `address` takes a board and an `Answer`."""

    def __init__(self, lead_of: LeadOf) -> None:
        self._lead_of = lead_of
        self._error: BaseException | None = None
        if is_jitted(lead_of):
            self._callback = _compiled(lead_of)
            self.address = self._callback.address
        else:
            self._callback = _Callback(self._call_python)
            self.address = ctypes.cast(self._callback, ctypes.c_void_p).value

    def raise_error(self) -> NoReturn:
        """Once it has failed: raise what a plain function did, with its traceback."""
        raise self._error or HaengmaError(
            "the compiled state evaluator raised an error, or gave a lead that is not finite"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return UsersFunction, (self._lead_of,)

    def _call_python(self, words: Any, answer: Any) -> None:
        try:
            lead = self._lead_of(_board_of(words.contents))
            if not (isinstance(lead, numbers.Real) and math.isfinite(lead)):
                raise HaengmaError(f"a state evaluator must give a finite number, not {lead!r}")
            answer[0] = float(lead)
        except BaseException as error:
            self._error, answer[0] = error, math.nan


def _board_of(words: Any) -> Board:
    """A copy. A value must hold for any komi, and however the position was reached."""
    state, copied_words = copied_state(np.frombuffer(words, np.int64))
    board = Board(state.width, state.height, komi=0, ko="basic")
    board.state, board.state_words = state, copied_words
    return board


def _compiled(function: Any) -> Any:
    lead_of: Any = guest(function.py_func)
    takes_board = function.py_func.__code__.co_argcount == 1
    problem = compile_for_board(lead_of) if takes_board else "it must take only a board"
    if problem:
        raise HaengmaError(f"the state evaluator does not compile: {problem}")
    result = lead_of.nopython_signatures[0].return_type
    if not isinstance(result, numba.types.Integer | numba.types.Float):
        raise HaengmaError(f"a state evaluator must always give a number, not {result}")

    def answer_for(board: BoardState, answer: Answer) -> None:
        try:
            answer.lead = lead_of(board)
        except Exception:
            answer.lead = np.nan

    return guest_callback(answer_for, BoardState.blank(), Answer.blank())
