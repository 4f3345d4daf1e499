"""Files and archives in, `Game`s out; and games back to SGF."""

from haengma.records.game import Game, Skipped
from haengma.records.reader import read_game, read_games
from haengma.records.selection import Selection
from haengma.records.trees.writer import to_sgf

__all__ = ["Game", "Selection", "Skipped", "read_game", "read_games", "to_sgf"]
