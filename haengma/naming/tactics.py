"""The names that come from counting liberties and reading ahead: captures, ataris, nets and kos."""

from collections.abc import Iterator

from haengma.naming.candidate import NEARBY, Candidate
from haengma.naming.description import MoveName, vertices_of
from haengma.rules.atari import is_self_atari
from haengma.rules.blocks import find_liberty
from haengma.rules.grid import EMPTY, NO_POINT
from haengma.rules.ladders import is_caught, is_ladder_atari, is_laddered
from haengma.rules.nets import MOST_LIBERTIES, is_net
from haengma.rules.sacrifices import is_throw_in, snapback_victim

NAMES = (
    "ko capture",
    "capture",
    "snapback",
    "throw-in",
    "self-atari",
    "ko connection",
    "double atari",
    "ladder",
    "atari",
    "net",
    "escape",
)


def tactical_names(move: Candidate) -> Iterator[MoveName]:
    """Those of NAMES that are true of the move, in that order."""
    for find in (_captures, _sacrifices, _ko_connections, _ataris, _nets, escapes):
        yield from list(find(move))  # a finder may have a move on the board until it ends


def captured_blocks(move: Candidate) -> list[int]:
    """A stone from each block that the move takes."""
    return [stone for stone in move.blocks(move.enemy) if move.liberties(stone) == 1]


def _named(name: str, text: str, move: Candidate, *blocks: int) -> MoveName:
    """`text` has a gap for the blocks."""
    points = vertices_of(move.stones(*blocks))
    return MoveName(name, "tactics", points, text.format(move.phrase(*blocks)))


def _starts_ko(move: Candidate, point: int, colour: int) -> bool:
    with move.after(point, colour):
        return move.board.ko_point != NO_POINT


def _captures(move: Candidate) -> Iterator[MoveName]:
    if blocks := captured_blocks(move):
        if _starts_ko(move, move.point, move.mover):
            yield _named("ko capture", "takes the ko, capturing {}", move, *blocks)
        yield _named("capture", "captures {}", move, *blocks)


def _sacrifices(move: Candidate) -> Iterator[MoveName]:
    board, point, mover = move.board, move.point, move.mover
    if len(move.around(point, EMPTY)) > 1 or captured_blocks(move):
        return
    if (victim := snapback_victim(board, point, mover)) != NO_POINT:
        yield _named("snapback", "catches {} in a snapback", move, victim)
    if is_throw_in(board, point, mover):
        weakest = min(move.blocks(move.enemy), key=move.liberties)
        yield _named("throw-in", "throws in a stone next to {}", move, weakest)
    elif is_self_atari(board, point, mover):
        if blocks := move.blocks(mover):
            yield _named("self-atari", "leaves itself and {} with one liberty", move, *blocks)
        else:
            yield MoveName("self-atari", "tactics", (), "puts itself in atari")


def _ko_connections(move: Candidate) -> Iterator[MoveName]:
    """The opponent's stone on this point would take a ko, now or after a threat."""
    if move.around(move.point, EMPTY) or move.around(move.point, move.enemy):
        return
    weak = [stone for stone in move.blocks(move.mover) if move.liberties(stone) == 1]
    if weak and _starts_ko(move, move.point, move.enemy):
        yield _named("ko connection", "fills the ko, connecting {}", move, *weak)


def _ataris(move: Candidate) -> Iterator[MoveName]:
    blocks = [stone for stone in move.blocks(move.enemy) if move.liberties(stone) == 2]
    if not blocks:
        return
    with move.played():
        is_safe = move.liberties(move.point) > 1
        ways_out = {find_liberty(move.board, stone, NO_POINT) for stone in blocks}
        if is_safe and len(ways_out) > 1:
            yield _named("double atari", "gives double atari to {}", move, *blocks)
        for stone in blocks:
            if is_caught(move.board, stone) and _runs_in_a_ladder(move, stone):
                yield _named("ladder", "catches {} in a ladder", move, stone)
                break
        yield _named("atari", "puts {} in atari", move, *blocks)


def _runs_in_a_ladder(move: Candidate, stone: int, steps: int = 2) -> bool:
    """Whether a caught block can zigzag for some steps. Nobody calls a shorter chase a ladder."""
    way_out = find_liberty(move.board, stone, NO_POINT)
    ahead = move.around(way_out, EMPTY)
    if move.line(way_out) <= steps or len(ahead) != 2:
        return False
    if steps == 1:
        return True
    with move.after(way_out, move.enemy):
        for atari in ahead:
            if move.liberties(stone) == 2 and is_ladder_atari(move.board, stone, atari):
                with move.after(atari, move.mover):
                    if _runs_in_a_ladder(move, stone, steps - 1):
                        return True
    return False


def _nets(move: Candidate) -> Iterator[MoveName]:
    for stone in move.blocks(move.enemy, NEARBY):
        if _looks_like_a_net(move, stone) and is_net(move.board, stone, move.point):
            yield _named("net", "catches {} in a net", move, stone)
            break


def _looks_like_a_net(move: Candidate, stone: int) -> bool:
    """A net is cast in the open. It covers two ways out, or else stands clear of all stones."""
    if move.liberties(stone) > MOST_LIBERTIES:
        return False
    stones, beside = move.stones(stone), move.around(move.point, EMPTY)
    covered = {each for stone in stones for each in move.around(stone, EMPTY) if each in beside}
    is_in_the_open = min(map(move.line, [move.point, *stones])) >= 3
    return is_in_the_open and (len(covered) >= 2 or len(beside) == 4)


def escapes(move: Candidate, by_connecting: bool = False) -> Iterator[MoveName]:
    """Leaving atari by running; or by joining safe stones, which is first of all a connection."""
    blocks = move.blocks(move.mover)
    weak = [stone for stone in blocks if move.liberties(stone) == 1]
    if not weak or (len(weak) < len(blocks)) != by_connecting:
        return
    with move.played():
        is_out = move.liberties(move.point) > 1 and not is_laddered(move.board, move.point)
    if is_out:
        yield _named("escape", "brings {} out of atari", move, *weak)
