"""Whole games: dead stones and the final score, passing, resigning, and the players."""

from haengma.player.players import Player
from haengma.player.status import FinalStatus, final_status

__all__ = ["FinalStatus", "Player", "final_status"]
