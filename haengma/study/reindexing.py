"""Whether a new index has every game of the one that it is to replace."""

import operator
from collections import defaultdict
from collections.abc import Iterable, Iterator

from haengma import storage
from haengma.errors import HaengmaError
from haengma.records.index import FINGERPRINT, Block, GameIndex

# A game is known by its stones and these headers, wherever its record now lies.
_Headers = tuple[object, ...]
_HEADERS = operator.attrgetter(
    "black", "white", "black_rank", "white_rank", "date", "result", "komi", "handicap", "rules"
)


def losing_nothing(blocks: Iterable[Block], path: storage.PathLike) -> Iterator[Block]:
    """Pass the blocks on, and at their end refuse them if they lack a game of this index."""
    old = GameIndex.open(path)
    had = {hash(game): game[0] for game in _games_in(old.blocks(keep=False))}
    missing, known_stones = set(had), set(had.values())
    changed = defaultdict[int, set[_Headers]](set)
    for block in blocks:
        for stones, headers in _games_in([block]):
            key = hash((stones, headers))
            missing.discard(key)
            if key not in had and stones in known_stones:
                changed[stones].add(headers)
        yield block
    for stones, headers in _games_in(old.blocks(keep=False)) if missing and changed else ():
        heir = next((each for each in changed[stones] if _says_as_much(each, headers)), None)
        if heir and hash((stones, headers)) in missing:
            missing.remove(hash((stones, headers)))
            changed[stones].remove(heir)
    if missing:
        raise HaengmaError(
            f"will not replace {path}: {len(missing):,} of its games would be lost."
            " Use --add to keep them, or delete the file first"
        )


def _games_in(blocks: Iterable[Block]) -> Iterator[tuple[int, _Headers]]:
    for block in blocks:
        headers = map(_HEADERS, block.games(is_checked=False))
        yield from zip(block.facts[:, FINGERPRINT].tolist(), headers, strict=True)


def _says_as_much(new: _Headers, old: _Headers) -> bool:
    """A record may have gained a header, or a later release may read one more from it."""
    return all(before in (None, now) for now, before in zip(new, old, strict=True))
