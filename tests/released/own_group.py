"""A user's group. It compiles only if every tool, and every field of its board, is still there."""

from haengma.features import feature_group, toolkit


@feature_group("curious", {"odd": "has an odd sum"})
def curious(board, point):
    near, far = point + toolkit.NEIGHBOURS[0], point + toolkit.DIAGONALS[0] + toolkit.step(1, 0)
    total = toolkit.side(board, near) + toolkit.block(board, near) + toolkit.line(board, far)
    total += toolkit.liberties(board, near) + toolkit.stones(board, near)
    total += toolkit.distance(point, toolkit.past_move(board, 1)) + toolkit.is_eye(board, point)
    total += toolkit.is_self_atari(board, point) + toolkit.is_laddered(board, near)

    total += board.width + board.height + board.points[0] + board.to_move + board.ko_point
    total += board.hash + board.stone_count + board.move_count + board.journal_length
    total += board.colour[point] + board.block[point] + board.next_stone[point]
    total += board.stones[point] + board.liberties[point]

    move, entry = board.history[0], board.journal[0]
    total += move.point + move.colour + move.captured + move.hash
    total += move.to_move + move.ko_point + move.journal_length
    total += entry.point + entry.colour + entry.block
    total += entry.next_stone + entry.stones + entry.liberties
    return int(total) % 2
