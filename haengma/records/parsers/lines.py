"""The lines of play in a game tree, as a parser goes through it."""

_TIMES_AS_MANY_MOVES = 3  # counted from where a variation branches off
_MORE_MOVES = 20  # a commentary often shows a dozen after the last move
_MORE_MOVES_IN_A_SHORT_GAME = 5


class Lines:
    """The parser reports each parenthesis, and sets `moves` and `mover`."""

    def __init__(self) -> None:
        self.moves = 0  # from the root to here
        self.mover = b""  # of the last of those
        self.depth = 1
        self.is_main = True  # until the first line ends
        self._starts = [(0, b"")]  # `moves` and `mover` at each open parenthesis
        self._main_moves = 0
        self._shared_moves = 0  # that this line has in common with the main line
        self._longest = (0, 0)  # the moves of a much longer variation, and those that it shares

    def open(self) -> None:
        """A variation starts."""
        self._starts.append((self.moves, self.mover))
        self.depth += 1

    def close(self) -> None:
        """A variation ends, or the whole tree."""
        if self.is_main:
            self.is_main, self._main_moves, self._shared_moves = False, self.moves, self.moves
        elif self._is_much_longer():
            self._longest = max(self._longest, (self.moves, self._shared_moves))
        self.moves, self.mover = self._starts.pop()
        self.depth -= 1
        self._shared_moves = min(self._shared_moves, self.moves)

    def longer_variation(self) -> str | None:
        """A note, if the real game may be in a variation, as it is after a move was taken back."""
        moves, shared = self._longest
        if not moves:
            return None
        return (
            f"longer variation: the main line is read, which ends at move {self._main_moves},"
            f" but a branch at move {shared + 1} goes on to move {moves}"
        )

    def _is_much_longer(self) -> bool:
        main, shared = self._main_moves, self._shared_moves
        more = min(_MORE_MOVES, max(_MORE_MOVES_IN_A_SHORT_GAME, main // 2))
        is_longer = self.moves >= main + more
        return is_longer and self.moves - shared >= _TIMES_AS_MANY_MOVES * (main - shared)
