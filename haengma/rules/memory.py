"""Making and copying a board's state, at the cost of the part that is in use.

A state has 4 MB of room for the longest game, of which a usual game uses a hundredth. The rest is
neither cleared nor copied, so the system never has to supply it.
"""

from typing import Any

import numpy as np

from haengma.kernels import Array, kernel
from haengma.kernels.copying import copy_bytes
from haengma.kernels.direct import Direct
from haengma.rules.grid import POINTS
from haengma.rules.state import BoardState, JournalEntry, PastMove, clear

_FIELDS: Any = BoardState.dtype.fields
_RECORD = np.dtype((np.record, BoardState.dtype))
_SIZE, _WORD = BoardState.dtype.itemsize, np.dtype(np.int64).itemsize
_MOVE_SIZE, _ENTRY_SIZE = PastMove.dtype.itemsize, JournalEntry.dtype.itemsize
_COLOUR, _HISTORY, _JOURNAL = (_FIELDS[name][1] for name in ("colour", "history", "journal"))
_HISTORY_END = _HISTORY + _FIELDS["history"][0].itemsize
_JOURNAL_END = _JOURNAL + _FIELDS["journal"][0].itemsize

# Places among a state's words. In Python, a word is far quicker to read than a field.
TO_MOVE, MOVE_COUNT = (_FIELDS[name][1] // _WORD for name in ("to_move", "move_count"))


def unset_state() -> tuple[BoardState, Array]:
    """Memory that holds anything: as a state, and as the words that a `Direct` call takes."""
    words = np.empty(_SIZE // _WORD, np.int64)
    return np.ndarray(1, _RECORD, words)[0], words


def empty_state(width: int, height: int) -> tuple[BoardState, Array]:
    """The same, holding an empty board."""
    state, words = unset_state()
    memory = words.view(np.uint8)
    memory[:_HISTORY] = memory[_HISTORY_END:_JOURNAL] = memory[_JOURNAL_END:] = 0
    _CLEAR.call(words, width, height)
    return state, words


def copied_state(source: Array) -> tuple[BoardState, Array]:
    """The same, holding a copy of the state that has these words."""
    state, words = unset_state()
    _COPY.call(source, words)
    return state, words


def colours_of(words: Array) -> Array:
    """The field `colour` of the state that has these words."""
    return words.view(np.uint8)[_COLOUR : _COLOUR + POINTS]


@kernel
def copy_state(source: BoardState, target: BoardState) -> None:
    """Give `target` the position and the past of `source`."""
    copy_bytes(source, target, 0, _HISTORY + source.move_count * _MOVE_SIZE)
    copy_bytes(source, target, _HISTORY_END, _JOURNAL + source.journal_length * _ENTRY_SIZE)
    copy_bytes(source, target, _JOURNAL_END, _SIZE)


_CLEAR = Direct(clear, BoardState, 0, 0)
_COPY = Direct(copy_state, BoardState, BoardState)
