"""Playing and undoing moves, and which moves are legal."""

from haengma.errors import HaengmaError
from haengma.kernels import Array, kernel
from haengma.rules.blocks import (
    add_stone,
    adjacent_blocks,
    count_neighbours,
    is_in_atari,
    liberty_count,
    remove_block,
)
from haengma.rules.grid import EMPTY, NEIGHBOURS, NO_POINT, PASS, opponent
from haengma.rules.state import (
    STONE_KEYS,
    BoardState,
    PastMove,
    follows_a_pass,
    index_of,
    past_move,
    points_of,
    rewind,
)

BASIC, POSITIONAL, SITUATIONAL = range(3)
KO_RULES = {"basic": BASIC, "positional": POSITIONAL, "situational": SITUATIONAL}

LEGAL, OCCUPIED, SUICIDE, KO, SUPERKO = range(5)
WHY_ILLEGAL = {
    OCCUPIED: "the point is occupied",
    SUICIDE: "it would be suicide",
    KO: "it retakes the ko at once",
    SUPERKO: "it repeats an earlier position",
}


def require_ko_rule(name: str) -> None:
    """Refuse a name that is not in KO_RULES."""
    if name not in KO_RULES:
        raise HaengmaError(f"the ko rule is one of {', '.join(KO_RULES)}, not {name!r}")


@kernel
def play(board: BoardState, point: int, colour: int) -> None:
    """Play a stone, or pass. The move is taken to be legal, even if it is a suicide."""
    move = board.history[board.move_count]
    board.move_count += 1
    move.point, move.colour, move.captured = point, colour, 0
    move.hash, move.to_move, move.ko_point = board.hash, board.to_move, board.ko_point
    move.journal_length = board.journal_length
    board.to_move, board.ko_point = opponent(colour), NO_POINT
    if point == PASS:
        return

    add_stone(board, point, colour)
    last_captured = NO_POINT
    for step in NEIGHBOURS:
        if board.colour[point + step] == board.to_move and liberty_count(board, point + step) == 0:
            last_captured = point + step
            move.captured += board.stones[board.block[last_captured]]
            remove_block(board, board.block[last_captured])

    stones, liberties = board.stones[board.block[point]], liberty_count(board, point)
    if liberties == 0:
        move.captured -= stones
        remove_block(board, board.block[point])
    elif move.captured == 1 and stones == 1 and liberties == 1:
        board.ko_point = last_captured


@kernel
def undo(board: BoardState) -> None:
    """Take back the last move. There must be one."""
    board.move_count -= 1
    move = board.history[board.move_count]
    rewind(board, move.journal_length)
    board.hash, board.to_move, board.ko_point = move.hash, move.to_move, move.ko_point
    board.stone_count += abs(move.captured) - int(move.point != PASS)


@kernel
def is_over(board: BoardState) -> bool:
    """Whether the last two moves were passes."""
    return past_move(board, 1) == PASS and past_move(board, 2) == PASS


@kernel
def is_suicide(board: BoardState, point: int, colour: int) -> bool:
    """Whether a stone on this empty point would have no liberty, even after its captures."""
    lives = False
    for step in NEIGHBOURS:
        beside, liberties = board.colour[point + step], liberty_count(board, point + step)
        lives |= (beside == EMPTY) | ((beside == opponent(colour)) & (liberties == 1))
        lives |= (beside == colour) & (liberties > 1)
    return not lives


@kernel
def retakes_ko(board: BoardState, point: int, colour: int) -> bool:
    """Whether the move is the immediate recapture. The ko's taker may fill it."""
    return point == board.ko_point and count_neighbours(board, point, colour) == 0


@kernel
def is_playable(board: BoardState, point: int, colour: int) -> bool:
    """Whether a stone is legal here under basic ko."""
    return (
        board.colour[point] == EMPTY
        and not is_suicide(board, point, colour)
        and not retakes_ko(board, point, colour)
    )


@kernel
def is_repetition(board: BoardState, ko_rule: int) -> bool:
    """Whether the move just played broke the superko rule. A pass never does."""
    if ko_rule == BASIC or follows_a_pass(board):
        return False
    return last_seen(board, ko_rule) >= 0


@kernel
def last_seen(board: BoardState, ko_rule: int) -> int:
    """After how many moves this position or situation last stood on the board; -1 if it is new."""
    for index in range(board.move_count - 1, -1, -1):
        if _was_played_in(board.history[index], board.hash, board.to_move, ko_rule):
            return index
    return -1


@kernel
def _was_played_in(move: PastMove, position: int, mover: int, ko_rule: int) -> bool:
    """Whether a past move was played in the position that has this hash, as superko sees it."""
    return move.hash == position and (ko_rule == POSITIONAL or move.colour == mover)


@kernel
def _hash_after(board: BoardState, point: int, colour: int) -> int:
    """The hash that the board would have after a stone on this empty point, and its captures."""
    position, enemy = board.hash ^ STONE_KEYS[colour, point], opponent(colour)
    for block in adjacent_blocks(board, point):
        if is_in_atari(board, block, enemy):
            stone = block
            for _ in range(board.stones[block]):
                position ^= STONE_KEYS[enemy, stone]
                stone = board.next_stone[stone]
    return position


@kernel
def judge(board: BoardState, point: int, colour: int, ko_rule: int) -> int:
    """LEGAL, or the reason why the move is not. The board is only read."""
    if point == PASS:
        return LEGAL
    if board.colour[point] != EMPTY:
        return OCCUPIED
    if is_suicide(board, point, colour):
        return SUICIDE
    if retakes_ko(board, point, colour):
        return KO
    if ko_rule != BASIC:
        position = _hash_after(board, point, colour)
        for index in range(board.move_count):
            if _was_played_in(board.history[index], position, opponent(colour), ko_rule):
                return SUPERKO
    return LEGAL


@kernel
def play_if_legal(board: BoardState, point: int, colour: int, ko_rule: int) -> int:
    """Judge a move, and play it if it is LEGAL."""
    legality = judge(board, point, colour, ko_rule)
    if legality == LEGAL:
        play(board, point, colour)
    return legality


@kernel
def mark_legal(board: BoardState, colour: int, ko_rule: int, is_legal: Array) -> None:
    """Fill in `is_legal`, which is in board order and ends in the pass."""
    for index, point in enumerate(points_of(board)):
        is_legal[index] = is_playable(board, point, colour)
    is_legal[index_of(board, PASS)] = True
    forbid_repetitions(board, colour, ko_rule, is_legal)


@kernel
def forbid_repetitions(board: BoardState, colour: int, ko_rule: int, values: Array) -> None:
    """Set `values`, which are in board order, to 0 for the moves that superko forbids.

    A stone can only repeat a position in which one of its colour stood on its point. That one has
    since been captured, so it is enough to look at the captives, which the journal lists.
    """
    if ko_rule == BASIC:
        return
    end = board.journal_length
    for index in range(board.move_count - 1, -1, -1):
        move = board.history[index]
        if move.captured and (move.colour != colour or move.captured < 0):
            for entry in board.journal[move.journal_length : end]:
                is_captive = entry.colour == colour and board.colour[entry.point] == EMPTY
                if is_captive and _repeats_its_life(board, entry.point, colour, ko_rule, index):
                    values[index_of(board, entry.point)] = 0
        end = move.journal_length


@kernel
def _repeats_its_life(board: BoardState, point: int, colour: int, ko_rule: int, last: int) -> bool:
    """Whether a move repeats a position from the life of the stone that stood there at `last`."""
    position = _hash_after(board, point, colour)
    for index in range(last, -1, -1):
        if board.history[index].point == point:
            break
        if _was_played_in(board.history[index], position, opponent(colour), ko_rule):
            return True
    return False


@kernel
def set_up(board: BoardState, point: int, colour: int) -> None:
    """Put a stone on a point, or empty it, outside play. The board forgets its past moves."""
    board.colour[point] = colour
    for each in points_of(board):
        board.stones[each] = board.colour[each]  # kept here while the blocks are built anew
        board.colour[each] = EMPTY
        board.block[each] = 0
    board.hash = board.stone_count = 0
    for each in points_of(board):
        if board.stones[each] != EMPTY:
            add_stone(board, each, board.stones[each])
            board.journal_length = 0
    board.move_count = board.journal_length = 0
    board.ko_point = NO_POINT


@kernel
def has_captured_stones(board: BoardState) -> bool:
    """Whether some block has no liberty, which only `set_up` can bring about."""
    for point in points_of(board):
        if board.colour[point] != EMPTY and liberty_count(board, point) == 0:
            return True
    return False
