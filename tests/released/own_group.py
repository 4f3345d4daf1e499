"""A user's group. It compiles only if every tool still works in compiled code."""

from haengma.features import feature_group, toolkit


@feature_group("curious", {"odd": "has an odd sum"})
def curious(board, point):
    near, far = point + toolkit.NEIGHBOURS[0], point + toolkit.DIAGONALS[0] + toolkit.step(1, 0)
    total = toolkit.side(board, near) + toolkit.block(board, near) + toolkit.line(board, far)
    total += toolkit.liberties(board, near) + toolkit.stones(board, near)
    total += toolkit.distance(point, toolkit.past_move(board, 1)) + toolkit.is_eye(board, point)
    total += toolkit.is_self_atari(board, point) + toolkit.is_laddered(board, near)
    return int(total) % 2
