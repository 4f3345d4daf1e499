"""Training data for Rémi Coulom's `mm` tool: every candidate of every move, as a team of ids."""

import logging
from collections.abc import Iterator

import numpy as np

from haengma.features.extractor import Extractor, Teams
from haengma.features.group import NONE
from haengma.kernels import Array, kernel
from haengma.records.corpus import Corpus

_LONGEST_ID = 11  # with its space
_HASH, _NEWLINE, _SPACE, _ZERO = b"#\n 0"


def first_ids(extractor: Extractor) -> Array:
    """By group: the id of its first level. Ids run on from 0, and having no level has none."""
    return extractor.offsets[:-1] - np.arange(len(extractor.groups))


def mm_input(extractor: Extractor, corpus: Corpus) -> Iterator[bytes]:
    """The file, a part at a time."""
    groups = [
        f"{size - 1} {name}" for size, name in zip(extractor.sizes, extractor.names, strict=True)
    ]
    header = [f"! {sum(extractor.sizes) - len(groups)}", str(len(groups)), *groups, "!", ""]
    yield "\n".join(header).encode()
    firsts, positions, left_out = first_ids(extractor), 0, 0
    for shard in corpus:
        for teams in extractor.teams(shard):
            lines = teams.starts[-1] + 2 * len(teams.winners)
            text = np.empty(lines * (_LONGEST_ID * len(firsts) + 2), np.uint8)
            yield text[: _write_game(teams, firsts, text)].tobytes()
            positions += len(teams.winners)
            left_out += int((teams.levels[:, teams.winners] == NONE).all(axis=0).sum())
    if left_out:
        logging.getLogger(__name__).warning(
            f"the export leaves out {left_out:,} of {positions:,} positions, because the format"
            " cannot hold a played move that has none of the model's features"
        )


@kernel
def _write_game(teams: Teams, firsts: Array, text: Array) -> int:
    end = 0
    for position, winner in enumerate(teams.winners):
        text[end], text[end + 1] = _HASH, _NEWLINE
        after = _write_team(teams.levels, winner, firsts, text, end + 2)
        if after > end + 2:  # the format cannot hold a team without members
            end = after
            for candidate in range(teams.starts[position], teams.starts[position + 1]):
                end = _write_team(teams.levels, candidate, firsts, text, end)
    return end


@kernel
def _write_team(levels: Array, candidate: int, firsts: Array, text: Array, start: int) -> int:
    end = start
    for group, first in enumerate(firsts):
        if levels[group, candidate] != NONE:
            end = _write_number(first + levels[group, candidate] - 1, text, end)
    if end > start:
        text[end - 1] = _NEWLINE
    return end


@kernel
def _write_number(number: int, text: Array, start: int) -> int:
    end, rest = start + 1, number // 10
    while rest:
        end, rest = end + 1, rest // 10
    for place in range(end - 1, start - 1, -1):
        text[place], number = _ZERO + number % 10, number // 10
    text[end] = _SPACE
    return end + 1
