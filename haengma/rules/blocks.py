"""Blocks and their liberties, kept exact as stones come and go."""

from haengma.kernels import kernel, signed
from haengma.rules.grid import EMPTY, NEIGHBOURS, NO_POINT, STRIDE
from haengma.rules.state import STONE_KEYS, BoardState, remember


@kernel
def liberty_count(board: BoardState, stone: int) -> int:
    """How many liberties the block of `stone` has; 0 where there is no stone."""
    return board.liberties[board.block[stone]]


@kernel
def is_in_atari(board: BoardState, point: int, colour: int) -> bool:
    """Whether `point` holds a stone of `colour` whose block has one liberty."""
    return board.colour[point] == colour and liberty_count(board, point) == 1


@kernel
def touches(board: BoardState, point: int, block: int) -> bool:
    """Whether `point` is next to a stone of `block`."""
    found = False
    for step in NEIGHBOURS:
        found |= board.block[point + step] == block
    return found


@kernel
def count_neighbours(board: BoardState, point: int, colour: int) -> int:
    """How many of the four neighbours of `point` have this colour."""
    count = 0
    for step in NEIGHBOURS:
        count += board.colour[point + step] == colour
    return count


@kernel
def adjacent_blocks(board: BoardState, point: int) -> tuple[int, int, int, int]:
    """The blocks next to `point`, each once. The other places hold 0."""
    south = board.block[point - STRIDE]
    west = board.block[point - 1]
    east = board.block[point + 1]
    north = board.block[point + STRIDE]
    return (
        signed(south),
        west * int(west != south),
        east * int((east != south) & (east != west)),
        north * int((north != south) & (north != west) & (north != east)),
    )


@kernel
def find_liberty(board: BoardState, stone: int, other_than: int) -> int:
    """Some liberty of the block of `stone`, but not `other_than`; NO_POINT if there is none."""
    for _ in range(board.stones[board.block[stone]]):
        for step in NEIGHBOURS:
            if board.colour[stone + step] == EMPTY and stone + step != other_than:
                return stone + step
        stone = board.next_stone[stone]
    return NO_POINT


@kernel
def add_stone(board: BoardState, point: int, colour: int) -> None:
    """Put a stone on an empty point and join it to its neighbours. Nothing is captured."""
    neighbours = adjacent_blocks(board, point)
    remember(board, point)
    board.colour[point] = colour
    board.block[point] = board.next_stone[point] = point
    board.stones[point] = 1
    board.liberties[point] = count_neighbours(board, point, EMPTY)
    board.hash ^= STONE_KEYS[colour, point]
    board.stone_count += 1
    for block in neighbours:
        if block:
            remember(board, block)
            board.liberties[block] -= 1
            if board.colour[block] == colour:
                _merge(board, block, board.block[point])


@kernel
def _merge(board: BoardState, kept: int, absorbed: int) -> None:
    """Join two blocks. Only the stones of the smaller one are visited."""
    if board.stones[kept] < board.stones[absorbed]:
        kept, absorbed = absorbed, kept
    remember(board, kept)
    stone = absorbed
    for _ in range(board.stones[absorbed]):
        for step in NEIGHBOURS:
            if board.colour[stone + step] == EMPTY and not touches(board, stone + step, kept):
                board.liberties[kept] += 1
        remember(board, stone)
        board.block[stone] = kept
        stone = board.next_stone[stone]
    board.stones[kept] += board.stones[absorbed]
    # Swapping one link in each of two rings makes one ring of them.
    after_kept = board.next_stone[kept]
    board.next_stone[kept] = board.next_stone[absorbed]
    board.next_stone[absorbed] = after_kept


@kernel
def remove_block(board: BoardState, block: int) -> None:
    """Take a block off the board, which gives liberties to the blocks around it."""
    stone = block
    for _ in range(board.stones[block]):
        remember(board, stone)
        board.hash ^= STONE_KEYS[board.colour[stone], stone]
        board.colour[stone] = EMPTY
        board.block[stone] = 0
        for neighbour in adjacent_blocks(board, stone):
            if neighbour and neighbour != block:
                remember(board, neighbour)
                board.liberties[neighbour] += 1
        stone = board.next_stone[stone]
    board.stone_count -= board.stones[block]
